"""The court in feet: x from 0 to 50 across it, y from 0 to 94 along it."""

from dataclasses import dataclass
from functools import cached_property
from itertools import product
from typing import NamedTuple, TypeVar

import numpy as np

from hitormiss.models.arrays import Flags, Floats, Ints

WIDTH, LENGTH, SLACK = 50, 94, 5
HOOP_X, HOOP_Y = 25.0, 5.25
RESTRICTED_RADIUS, PAINT_HALF_WIDTH, PAINT_END = 4, 8, 19
ZONES = (
    "restricted_area",
    "paint",
    "mid_range",
    "left_corner_3",
    "right_corner_3",
    "above_the_break_3",
    "backcourt",
)
# Converting a frame can leave a shot on a line a rounding error short of it.
_ROUNDING = 1e-9

Coordinate = TypeVar("Coordinate", float, Floats)


class Frame(NamedTuple):
    """Court feet = origin + scale * coordinate."""

    description: str
    x_origin: float
    x_scale: float
    y_origin: float
    y_scale: float
    has_both_ends: bool = False  # x runs along the court from its middle, and y across it.

    def to_court(self, x: Coordinate, y: Coordinate) -> tuple[Coordinate, Coordinate]:
        if self.has_both_ends:
            # Each shot is taken to be at the nearer hoop, and that half is turned to face one way.
            x, y = y * (1.0 - 2.0 * (x > 0)), abs(x)
        return self.x_origin + self.x_scale * x, self.y_origin + self.y_scale * y


FRAMES = {
    "court": Frame("feet from the left end of the baseline", 0, 1, 0, 1),
    "nba": Frame("NBA tenths of a foot from the hoop", HOOP_X, 0.1, HOOP_Y, 0.1),
    "nba-shots": Frame("feet from the middle of the baseline, mirrored", HOOP_X, -1, 0, 1),
    "nba-shots-2021": Frame("the NBA_Shots files' scale of 2020-21", HOOP_X, 10, -10 * HOOP_Y, 10),
    "espn": Frame("feet from the left sideline and from the hoop", 0, 1, HOOP_Y, 1),
    "espn-centred": Frame("feet from centre court, x along it", HOOP_X, 1, LENGTH / 2, -1, True),
    "pixels": Frame("Basketball-Reference's chart pixels, left and top", 1, 0.1, HOOP_Y - 5, 0.1),
}
UNKNOWN_FRAME = f"Unknown frame. Use one of: {', '.join(FRAMES)}"
COURT_RULE = (
    f"x must be from {-SLACK} to {WIDTH + SLACK} feet and y from {-SLACK} to {LENGTH + SLACK}"
)


_NEAR_BOUNDS = np.array([[-SLACK], [-SLACK]], np.float64)
_FAR_BOUNDS = np.array([[WIDTH + SLACK], [LENGTH + SLACK]], np.float64)


def within_bounds(places: Floats) -> Flags:
    """For a row of x and a row of y, which of them are on the court or just beside it."""
    return (places >= _NEAR_BOUNDS) & (places <= _FAR_BOUNDS)


def on_court(x: Coordinate, y: Coordinate) -> Flags:
    is_x_on, is_y_on = within_bounds(np.vstack([x, y]))
    is_on: Flags = is_x_on & is_y_on
    return is_on


class Geometry(NamedTuple):
    """Where shots are on a court. Each property is worked out when it is asked for."""

    court: "Court"
    y: Floats
    across: Floats  # Feet to the right of the hoop.
    along: Floats  # Feet in front of it.
    distance: Floats

    @property
    def angle(self) -> Floats:
        """Degrees to the right of straight on; past 90 is behind the hoop."""
        return np.degrees(np.arctan2(self.across, self.along))

    @property
    def zone(self) -> Ints:
        """An index into ZONES."""
        court, y, across, _, distance = self
        sideways = np.abs(across)
        is_past = np.array([distance, distance, sideways, sideways, y, y, y, across]) >= court.lines
        zone: Ints = _ZONE_OF.take(_LINE_BITS.dot(is_past.view(np.uint8)))
        return zone

    @property
    def points(self) -> Ints:
        return POINTS.take(self.zone)


@dataclass(frozen=True)
class Court:
    """What differs between leagues: the three-point line, in feet, and the length of a period."""

    name: str
    arc_radius: float
    corner_distance: float  # From the hoop to the straight part of the line.
    corner_end: float  # From the baseline to where the straight part meets the arc.
    period_seconds: float
    overtime_seconds: float

    def __post_init__(self) -> None:
        line = 0 < self.corner_distance <= self.arc_radius < LENGTH and self.corner_end < LENGTH
        if not (line and 0 < self.overtime_seconds <= self.period_seconds < np.inf):
            raise ValueError("the court is impossible")

    def geometry(self, x: Floats, y: Floats) -> Geometry:
        across, along = x - HOOP_X, y - HOOP_Y
        return Geometry(self, y, across, along, np.sqrt(across * across + along * along))

    def zones_worth(self, points: Floats, zone: Ints, x: Floats, y: Floats) -> Ints:
        """`zone`, moved across the three-point line wherever the stated `points` disagree."""
        corner = np.where(x < HOOP_X, ZONES.index("left_corner_3"), ZONES.index("right_corner_3"))
        as_three = np.where(y <= self.corner_end, corner, ZONES.index("above_the_break_3"))
        by_line = POINTS.take(zone)
        zone = np.where((points == 3) & (by_line == 2), as_three, zone)
        return np.where((points == 2) & (by_line == 3), ZONES.index("mid_range"), zone)

    @cached_property
    def lines(self) -> Floats:
        """Where each of _LINES lies, as a column."""
        places = {
            "restricted_arc": RESTRICTED_RADIUS,
            "arc": self.arc_radius - _ROUNDING,
            "paint_side": PAINT_HALF_WIDTH - _ROUNDING,
            "corner_line": self.corner_distance - _ROUNDING,
            "corner_end": self.corner_end + _ROUNDING,
            "paint_end": PAINT_END,
            "half_court": LENGTH / 2 + _ROUNDING,
            "middle": 0,
        }
        return np.array([[places[line]] for line in _LINES])


NBA = Court("NBA", 23.75, 22, 14, period_seconds=720, overtime_seconds=300)
WNBA = Court("WNBA", 22.146, 21.654, 9.9, period_seconds=600, overtime_seconds=300)
COURTS = (NBA, WNBA)
geometry = NBA.geometry


def _zone(past: dict[str, bool]) -> str:
    """The zone of a shot, from which of _LINES it is on or past."""
    if past["half_court"]:
        return "backcourt"
    if past["corner_line"] and not past["corner_end"]:
        return "right_corner_3" if past["middle"] else "left_corner_3"
    if past["corner_line"] or past["arc"]:
        return "above_the_break_3"
    if past["paint_side"] or past["paint_end"]:
        return "mid_range"
    return "paint" if past["restricted_arc"] else "restricted_area"


# In the order of the measures that `Geometry.zone` compares with them. One comparison with all
# the lines gives a shot one bit for each, and those bits index a table of zones.
_LINES = (
    *("restricted_arc", "arc", "paint_side", "corner_line"),
    *("corner_end", "paint_end", "half_court", "middle"),
)
_LINE_BITS = 2 ** np.arange(len(_LINES), dtype=np.uint8)[::-1]
_ZONE_OF = np.array(
    [
        ZONES.index(_zone(dict(zip(_LINES, flags, strict=True))))
        for flags in product((False, True), repeat=len(_LINES))
    ]
)
POINTS = np.array([3 if zone.endswith(("3", "backcourt")) else 2 for zone in ZONES])
