"""The court in feet: x from 0 to 50 across it, y from 0 to 94 along it."""

from typing import NamedTuple, TypeVar

import numpy as np

from models.arrays import Flags, Floats, Ints

WIDTH, LENGTH, SLACK = 50, 94, 5
HOOP_X, HOOP_Y = 25, 5.25
ARC_RADIUS, CORNER_DISTANCE, CORNER_END = 23.75, 22, 14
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

    def to_court(self, x: Coordinate, y: Coordinate) -> tuple[Coordinate, Coordinate]:
        return self.x_origin + self.x_scale * x, self.y_origin + self.y_scale * y


FRAMES = {
    "court": Frame("feet from the left end of the baseline", 0, 1, 0, 1),
    "nba": Frame("NBA tenths of a foot from the hoop", HOOP_X, 0.1, HOOP_Y, 0.1),
    "nba-shots": Frame("feet from the middle of the baseline, mirrored", HOOP_X, -1, 0, 1),
    "nba-shots-2021": Frame("the NBA_Shots files' scale of 2020-21", HOOP_X, 10, -10 * HOOP_Y, 10),
    "espn": Frame("feet from the left sideline and from the hoop", 0, 1, HOOP_Y, 1),
}
UNKNOWN_FRAME = f"Unknown frame. Use one of: {', '.join(FRAMES)}"
COURT_RULE = (
    f"x must be from {-SLACK} to {WIDTH + SLACK} feet and y from {-SLACK} to {LENGTH + SLACK}"
)


def on_court(x: Coordinate, y: Coordinate) -> bool | Flags:
    return (x >= -SLACK) & (x <= WIDTH + SLACK) & (y >= -SLACK) & (y <= LENGTH + SLACK)


class Geometry(NamedTuple):
    across: Floats  # Feet to the right of the hoop.
    distance: Floats
    angle: Floats  # Degrees to the right of straight on; past 90 is behind the hoop.
    is_three: Flags
    zone: Ints  # Index into ZONES.


def geometry(x: Floats, y: Floats) -> Geometry:
    across, along = x - HOOP_X, y - HOOP_Y
    sideways = np.abs(across) + _ROUNDING
    distance = np.sqrt(across * across + along * along)
    is_wide = sideways >= CORNER_DISTANCE
    is_three = is_wide | (distance >= ARC_RADIUS - _ROUNDING)

    zone = 2 - ((sideways < PAINT_HALF_WIDTH) & (y < PAINT_END)) - (distance < RESTRICTED_RADIUS)
    zone[is_three] = 5
    zone -= (is_wide & (y <= CORNER_END + _ROUNDING)) * (1 + (across < 0))
    zone[y > LENGTH / 2] = 6
    return Geometry(across, distance, np.degrees(np.arctan2(across, along)), is_three, zone)
