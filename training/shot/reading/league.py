"""Which three-point line a file's point values were counted by."""

from dataclasses import replace

import numpy as np
import polars as pl

from hitormiss.models.arrays import Floats, Ints
from hitormiss.models.shot.court import COURTS, NBA, WNBA, Court
from hitormiss.training.reading import cells

# Women's and college basketball once had these shorter arcs, with no cut at the corners.
_OLDER_ARCS = (20.75, 19.75)
LINES = (*COURTS, *(replace(WNBA, arc_radius=feet, corner_distance=feet) for feet in _OLDER_ARCS))

# In feet. Rounded coordinates put some of the NBA's threes this far inside its line.
_ROUNDING = 0.5
_INSIDE_NBA = replace(
    NBA, arc_radius=NBA.arc_radius - _ROUNDING, corner_distance=NBA.corner_distance - _ROUNDING
)
# Shares of a file's shots that may be slips in the data.
_STRAY_THREES, _STRAY_CLOCKS = 0.01, 0.01
_ROWS_TO_JUDGE = 20_000


def disagreements(x: Floats, y: Floats, points: Floats) -> Ints:
    """For each of LINES, how many of the stated point values it gets wrong."""
    is_stated = ~np.isnan(points + x + y)
    x, y, points = x[is_stated], y[is_stated], points[is_stated]
    return np.array([np.count_nonzero(line.geometry(x, y).points != points) for line in LINES])


def best_line(wrong: Ints) -> Court | None:
    """The line with the fewest `disagreements`, or None if they do not tell the leagues apart."""
    return None if (wrong[: len(COURTS)] == wrong.min()).all() else LINES[int(wrong.argmin())]


def is_wnba_game(games: pl.Series) -> pl.Series:
    """By NBA.com's game ids, which have ten digits, the first two for the league."""
    return games.str.contains(r"^10[1-6]\d\d0\d{4}$").fill_null(False)


def court_of(rows: pl.DataFrame) -> Court | None:
    """The court that tidy rows were played on, or None if nothing in them tells."""
    rows = rows.select("x", "y", "points", "seconds_left", "game")
    rows = cells.even_sample(rows, _ROWS_TO_JUDGE)
    # One game may have no shot from between the two leagues' lines.
    if len(rows) and is_wnba_game(rows["game"]).all():
        return WNBA
    rows = rows.drop("game").drop_nulls("points")
    if rows.is_empty():
        return None
    x, y, points, clock = (column.to_numpy() for column in rows)
    if np.mean(clock > WNBA.period_seconds) > _STRAY_CLOCKS:
        return NBA  # Its own line was shorter from 1994 to 1997.
    nba_wrong, wnba_wrong = disagreements(x, y, points)[: len(COURTS)]
    short_threes = np.count_nonzero((points == 3) & (_INSIDE_NBA.geometry(x, y).points == 2))
    is_shorter = wnba_wrong < nba_wrong and short_threes > _STRAY_THREES * np.sum(points == 3)
    return WNBA if is_shorter else NBA
