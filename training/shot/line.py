"""The court that a model should have, judged by its training rows' point values."""

from dataclasses import replace

import numpy as np
import polars as pl

from hitormiss.models.arrays import Flags, Floats
from hitormiss.models.shot.court import HOOP_X, HOOP_Y, Court

# In feet. Rounded coordinates blur a league's line by less than this.
_DISTINCT_LINE = 0.75
_CORNER_DEPTH = 8  # In feet from the baseline: every line is still straight, or nearly, up to here.
_MIN_SHOTS_A_SIDE = 10
_LARGEST_ERROR_RATIO = 0.25  # Of a fitted line's wrong point values to the league's line's.


def fitted_court(rows: pl.DataFrame, league: Court) -> Court:
    """`league`, unless the rows' point values clearly follow another three-point line."""
    stated = rows.filter(pl.col("points").is_not_null())
    x, y, points = (stated[name].to_numpy() for name in ("x", "y", "points"))
    place, is_corner = league.geometry(x, y), y <= _CORNER_DEPTH
    arc = _boundary(place.distance[~is_corner], points[~is_corner] == 3)
    if arc is None or abs(arc - league.arc_radius) < _DISTINCT_LINE:
        return league
    corner = _boundary(abs(x - HOOP_X)[is_corner], points[is_corner] == 3)
    corner = min(arc, corner or league.corner_distance)
    end = round(HOOP_Y + (arc**2 - corner**2) ** 0.5, 2)
    fitted = replace(league, name="custom", arc_radius=arc, corner_distance=corner, corner_end=end)
    wrong, wrong_before = (np.sum(by.points != points) for by in (fitted.geometry(x, y), place))
    is_clear = wrong_before >= _MIN_SHOTS_A_SIDE and wrong <= _LARGEST_ERROR_RATIO * wrong_before
    return fitted if is_clear else league


def _boundary(feet: Floats, is_three: Flags) -> float | None:
    """The distance that best parts twos from threes, or None if there are too few of either."""
    if min(is_three.sum(), (~is_three).sum()) < _MIN_SHOTS_A_SIDE:
        return None
    order = feet.argsort(kind="stable")
    # Each three left inside the line is one more error, and each two one fewer.
    last_inside = int(np.where(is_three[order], 1, -1).cumsum()[:-1].argmin())
    return round(float(feet[order][last_inside : last_inside + 2].mean()), 2) or None
