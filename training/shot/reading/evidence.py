"""What a file's distances, zones, point values and shot types say about a court frame."""

from typing import NamedTuple

import numpy as np
import polars as pl

from hitormiss.models.arrays import Flags, Floats
from hitormiss.models.shot import court, names
from hitormiss.models.shot.court import Frame
from hitormiss.training.reading import cells
from hitormiss.training.shot.reading import league

# Distances are in feet. Stated ones are rounded, and sources place the hoop a little apart.
_DISTANCE_TOLERANCE = 2.0
_NEAR_RIM, _SHORTEST_THREE, _LONGEST_TWO, _LONGEST_MEDIAN = 10, 19, 26, 32
_BACKBOARD_Y = 4
_LAYUP_DEPTH = (0.5, 3)  # How far in front of the hoop the median layup is logged.
_HOOP_OFFSETS = np.arange(6)
_USUAL_HOOP_OFFSETS = np.array([0, 1, 4])  # Layups are too rough a guide to pick among all.

_MOSTLY, _HARDLY_ANY = 0.8, 0.02
_FEW_ROWS, _MANY_ROWS = 3, 30
_ROWS_TO_JUDGE = 2000


class Evidence(NamedTuple):
    """A sample of a file's shots, in its own coordinates. Unstated numbers are NaN."""

    x: Floats
    y: Floats
    distance: Floats
    points: Floats
    side: Floats  # -1 for left and 1 for right.
    is_at_rim: Flags
    is_jumper: Flags


class Objection(NamedTuple):
    reason: str
    rows: int = 0  # How many shots it rests on, if odd shots could explain it.
    is_firm: bool = True


def gather(shots: pl.DataFrame) -> Evidence:
    """From the columns x, y, distance, points, zone and shot_type."""
    shots = cells.even_sample(shots, _ROWS_TO_JUDGE)
    zone, family = pl.col("zone").str.to_lowercase().str.strip_chars(), pl.col("family")
    columns = shots.with_columns(
        zone=cells.text(shots["zone"]),
        family=cells.by_spelling(shots["shot_type"], names.family_of),
    ).select(
        "x",
        "y",
        "distance",
        points=pl.coalesce("points", pl.when(zone.str.contains(r"(corner|break).3")).then(3.0)),
        side=pl.when(zone.str.starts_with("left"))
        .then(-1.0)
        .when(zone.str.starts_with("right"))
        .then(1.0),
        is_at_rim=family.is_in(["dunk", "layup"]) | zone.str.starts_with("restricted"),
        is_jumper=family == "jumper",
    )
    columns = columns.with_columns(pl.col(pl.Boolean).fill_null(False))
    return Evidence(*(column.to_numpy() for column in columns))


def distances(x: Floats, y: Floats) -> Floats:
    """From the hoop, for court coordinates."""
    distance: Floats = np.sqrt((x - court.HOOP_X) ** 2 + (y - court.HOOP_Y) ** 2)
    return distance


def contradicts_distance(x: Floats, y: Floats, stated: Floats) -> Flags:
    """For court coordinates. A missing value contradicts nothing."""
    contradicts: Flags = abs(distances(x, y) - (stated + 0.5)) > _DISTANCE_TOLERANCE
    return contradicts


def contradicts_points(x: Floats, y: Floats, points: Floats) -> Flags:
    """Threes near the rim, which is where ESPN puts the shots that it has no place for."""
    contradicts: Flags = (points == 3) & (distances(x, y) < _NEAR_RIM)
    return contradicts


def _mostly(flags: Flags) -> bool:
    return not len(flags) or bool(flags.mean() >= _MOSTLY)


def objection(frame: Frame, shots: Evidence) -> Objection | None:
    """The strongest thing that speaks against `frame`."""
    x, y = frame.to_court(shots.x, shots.y)
    distance, is_many = distances(x, y), len(x) >= _MANY_ROWS
    # Every frame agrees about shots at the rim, so only the others count in its favour.
    contradicted = contradicts_distance(x, y, shots.distance)
    if not _mostly(~contradicted[contradicted | (shots.distance > 2 * _DISTANCE_TOLERANCE)]):
        return Objection("the distance column disagrees with the coordinates")
    if np.mean(court.on_court(x, y)) < (_MOSTLY if is_many else 0.5):
        return Objection("many shots are off the court")
    if not _mostly((np.sign(x - court.HOOP_X) == shots.side)[~np.isnan(shots.side)]):
        return Objection("the zone column has left and right the other way round")
    if is_many and np.median(distance) > _LONGEST_MEDIAN and np.isnan(shots.distance).all():
        return Objection("most shots are far from the hoop")

    # A stated distance is better evidence than what follows, and has had its say.
    is_open = np.isnan(shots.distance)
    threes, twos = (distance[is_open & (shots.points == points)] for points in (3, 2))
    rim, jumpers = is_open & shots.is_at_rim, is_open & shots.is_jumper & ~shots.is_at_rim
    tests = {
        "three-pointers are well inside the arc": (threes >= _SHORTEST_THREE, _MOSTLY),
        "two-pointers are well outside the arc": (twos <= _LONGEST_TWO, _MOSTLY),
        "dunks and layups are far from the rim": (distance[rim] < _NEAR_RIM, _MOSTLY),
        "dunks and layups are behind the backboard": (y[rim] >= _BACKBOARD_Y, 0.5),
        "jump shots are at the rim": (distance[jumpers] > court.RESTRICTED_RADIUS, 0.5),
    }
    found = [
        Objection(reason, len(fits), len(fits) >= _MANY_ROWS and fits.mean() < _HARDLY_ANY)
        for reason, (fits, needed) in tests.items()
        if len(fits) and fits.mean() < needed
    ]
    return max(found, key=lambda found: (found.is_firm, found.rows), default=None)


def is_squeezed(frame: Frame, shots: Evidence) -> bool:
    """Whether `frame` puts every shot near the rim, as too small a scale does to any file."""
    return bool((distances(*frame.to_court(shots.x, shots.y)) < _NEAR_RIM).all())


def says_where(shots: Evidence) -> bool:
    """Whether the file states anything that could confirm a frame."""
    has_both_values = (shots.points == 2).any() and (shots.points == 3).any()
    return bool((shots.distance > 0).any() or has_both_values or shots.is_at_rim.any())


def is_centred(shots: Evidence) -> bool:
    """Whether x is ESPN's whole feet, measured from a hoop 41.75 feet from centre court."""
    return _mostly(abs(shots.x) % 1 == (court.LENGTH / 2 - court.HOOP_Y) % 1)


def hoop_offset(frame: Frame, shots: Evidence) -> int | None:
    """How many feet farther along the court the file's hoop is than `frame` has it, if known.

    ESPN has put the hoop at y = 0, 1 and 4, depending on the league and the season.
    """
    x, y = frame.to_court(shots.x, shots.y)
    is_placed = np.asarray(court.on_court(x, y))
    is_stated = is_placed & ~np.isnan(shots.distance)
    if (count := is_stated.sum()) >= _FEW_ROWS:
        gaps = distances(x[is_stated], y[is_stated] - _HOOP_OFFSETS[:, None])
        gaps = abs(gaps - shots.distance[is_stated]).clip(max=_DISTANCE_TOLERANCE)
        gaps = gaps.mean(axis=1)
        if count >= _MANY_ROWS or gaps[0] - gaps.min() > _DISTANCE_TOLERANCE / np.sqrt(count):
            return int(gaps.argmin())
    layups = y[is_placed & shots.is_at_rim]
    if len(layups) < _MANY_ROWS:
        return None
    depth = np.median(layups) - court.HOOP_Y - _USUAL_HOOP_OFFSETS
    possible = _USUAL_HOOP_OFFSETS[(depth >= _LAYUP_DEPTH[0]) & (depth <= _LAYUP_DEPTH[1])].tolist()
    points = np.where(is_placed, shots.points, np.nan)

    def wrong_points(offset: int) -> int:
        return int(league.disagreements(x, y - offset, points)[: len(court.COURTS)].min())

    return min(possible, key=wrong_points, default=None)
