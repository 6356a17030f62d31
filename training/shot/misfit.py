"""Telling from a file's own outcomes that the model is off for it, as it is for old seasons."""

from collections.abc import Mapping

import numpy as np
import polars as pl

from hitormiss.models.errors import UserError
from hitormiss.models.predictor import Predictor
from hitormiss.training.reading import cells, labels

_BINS = 10  # Of predicted probability.
_SUMS = ("shots", "made", "expected", "variance")
_BUSIEST = "by the busiest shooter"
_MIN_SHOTS = 2000
_ROWS_TO_JUDGE = 50_000  # Of one batch.
# A file of makes alone, or of misses, was picked by its outcomes and says nothing of the model.
_RAREST_OUTCOME = 0.05
# The best shooters make this much more than the league. Poor ones don't get so many shots.
_BEST_SKILL = 0.12
_LUCK_STANDARD_ERRORS = 2
# Of the calibration error that neither skill nor luck explains. 2020-21 has a third of this, and
# 2014-15 nearly four times as much.
_LARGEST_ERROR = 0.015


def sums(rows: pl.DataFrame, meant: labels.Labels, positive: str | None) -> dict[str, float]:
    """For tidy rows with a `probability`. Those of several batches can be added up."""
    if not rows["label"].count():
        return {}
    rows = rows.select("label", "probability", "shot_type", "player_id", "player")
    rows = cells.even_sample(rows, _ROWS_TO_JUDGE).drop_nulls(["label", "probability"])
    try:
        made = labels.is_positive(rows["label"], meant, positive)
    except UserError:  # Scoring needs no labels, so strange ones must not stop it.
        return {}
    if not len(made):
        return {}
    # By shot type too, since one type that is overrated would hide another that is underrated.
    chance = pl.col("probability")
    by_cell = rows.with_columns(made=made).group_by(
        "shot_type", (chance * _BINS).floor().alias("bin")
    )
    totals = by_cell.agg(
        shots=pl.len(),
        made=pl.col("made").sum(),
        expected=chance.sum(),
        variance=(chance * (1 - chance)).sum(),
    )
    found = {
        f"{name} {tenth} {shot_type}": float(total)
        for shot_type, tenth, *values in totals.rows()
        for name, total in zip(_SUMS, values, strict=True)
    }
    busiest = rows.group_by("player_id", "player").len().select(pl.col("len").max()).item()
    return found | {_BUSIEST: float(busiest)}


def warning(model: Predictor, totals: Mapping[str, float]) -> str | None:
    names = [key.removeprefix("shots ") for key in totals if key.startswith("shots ")]
    shots, made, expected, variance = (
        np.array([totals.get(f"{figure} {name}", 0.0) for name in names]) for figure in _SUMS
    )
    count = shots.sum()
    if count < _MIN_SHOTS or min(made.sum(), count - made.sum()) < _RAREST_OUTCOME * count:
        return None
    # The more shooters a file has, the more their skills cancel out.
    skill = _BEST_SKILL * np.sqrt(totals[_BUSIEST] / count) * shots
    gaps = made - expected
    unexplained = np.maximum(gaps - skill, -gaps) - _LUCK_STANDARD_ERRORS * np.sqrt(variance)
    error = unexplained.clip(0).sum() / count
    if error <= _LARGEST_ERROR:
        return None
    return (
        f"{model.name} is off for these shots: its probabilities miss their outcomes by "
        f"{100 * error:.1f} points on average, beyond what luck and skill "
        "explain. Other leagues, and seasons before 2017, were logged differently. Fit a model to "
        "them with `hitormiss train shot FILES --out DIR`, and give it with --model."
    )
