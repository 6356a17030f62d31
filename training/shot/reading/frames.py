"""Deciding which court frame a file's coordinates are in, from the file's own evidence."""

from collections.abc import Sequence

import numpy as np
import polars as pl

from hitormiss.models.arrays import Flags, Floats
from hitormiss.models.errors import UserError
from hitormiss.models.shot.court import FRAMES, HOOP_X, geometry, on_court

# Stated distances are rounded down to whole feet, and some sources place the hoop a little apart.
_DISTANCE_TOLERANCE = 2.0
_AGREEMENT = 0.8
# A few rows from the hoop itself fit any frame, and a smaller scale squeezes every shot into it.
_ROWS_TO_JUDGE_SPREAD = 30
_LONGEST_MEDIAN_DISTANCE = 32


def contradicts_distance(x: Floats, y: Floats, stated: Floats) -> Flags:
    """For court coordinates. A missing value contradicts nothing."""
    contradicts: Flags = abs(geometry(x, y).distance - (stated + 0.5)) > _DISTANCE_TOLERANCE
    return contradicts


def _mostly(flags: Flags | bool) -> bool:
    return not np.size(flags) or bool(np.mean(flags) >= _AGREEMENT)


def _objection(frame: str, shots: pl.DataFrame) -> str | None:
    """What speaks against `frame`, given the columns x, y, distance and zone."""
    x, y = FRAMES[frame].to_court(shots["x"].to_numpy(), shots["y"].to_numpy())
    stated = shots["distance"].to_numpy()
    # Every frame agrees about shots at the rim, so only the others are evidence.
    contradicted = contradicts_distance(x, y, stated)
    if not _mostly(~contradicted[contradicted | (stated > 2 * _DISTANCE_TOLERANCE)]):
        return "the distance column disagrees with the coordinates"
    if np.mean(on_court(x, y)) < 0.5 + 0.3 * (len(x) >= _ROWS_TO_JUDGE_SPREAD):
        return "many shots are off the court"
    sides = shots["zone"].str.extract(r"(?i)^\s*(left|right)").str.to_lowercase()
    is_sided = sides.is_not_null().to_numpy()
    if not _mostly((x[is_sided] < HOOP_X) == (sides.drop_nulls() == "left").to_numpy()):
        return "the zone column has left and right the other way round"
    is_far = np.median(geometry(x, y).distance) > _LONGEST_MEDIAN_DISTANCE
    if is_far and len(x) >= _ROWS_TO_JUDGE_SPREAD and np.isnan(stated).all():
        return "most shots are far from the hoop"
    return None


def choose(
    shots: pl.DataFrame, candidates: Sequence[str], file_name: str, earlier: str | None
) -> str:
    """The one candidate that fits. `earlier`, the frame of this file so far, settles a tie."""
    shots = shots.filter(pl.col("x").is_finite() & pl.col("y").is_finite())
    if shots.is_empty():
        return earlier or candidates[0]
    objections = {frame: _objection(frame, shots) for frame in FRAMES}
    fitting = [frame for frame in candidates if not objections[frame]]
    if earlier in fitting:
        return earlier
    if len(fitting) == 1:
        return fitting[0]
    if fitting:
        raise UserError(
            f"The coordinates in {file_name} could be in {_described(fitting)}. "
            "Say which with --frame, or add a shot_distance column."
        )
    reasons = "; ".join(f"as {frame}, {objections[frame]}" for frame in candidates)
    others = [frame for frame in FRAMES if not objections[frame]]
    remedy = f"They would fit {_described(others)}: say so with --frame." if others else ""
    raise UserError(
        f"The coordinates in {file_name} do not fit their frame: {reasons}. "
        + (remedy or "Check the x, y and distance columns.")
    )


def _described(frames: Sequence[str]) -> str:
    return " or ".join(f"{frame} ({FRAMES[frame].description})" for frame in frames)
