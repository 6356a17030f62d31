"""Telling from a file's own outcomes that the model is off for it, as it is for old seasons."""

from collections.abc import Mapping

import numpy as np
import polars as pl

from hitormiss.models.errors import UserError
from hitormiss.models.predictor import Predictor
from hitormiss.training.reading import cells, labels

_BINS = 10  # Of predicted probability.
_SUMS = ("shots", "made", "expected", "variance")
_MIN_SHOTS = 2000
_ROWS_TO_JUDGE = 50_000  # Of one batch.
# A file of makes alone, or of misses, was picked by its outcomes and says nothing of the model.
_RAREST_OUTCOME = 0.05
# The best shooters make this much more than the league. Poor ones don't get so many shots.
_BEST_SKILL = 0.12
_LUCK_STANDARD_ERRORS = 2
# Of the calibration error that neither skill nor luck explains. 2020-21 has a third of this, and
# 2014-15 twice as much.
_LARGEST_ERROR = 0.015


def sums(rows: pl.DataFrame, meant: labels.Labels, positive: str | None) -> dict[str, float]:
    """For tidy rows with a `probability`. Those of several batches can be added up."""
    if not rows["label"].count():
        return {}
    rows = rows.select("label", "probability", "player_id", "player")
    rows = cells.even_sample(rows, _ROWS_TO_JUDGE).drop_nulls(["label", "probability"])
    try:
        made = labels.is_positive(rows["label"], meant, positive).to_numpy()
    except UserError:  # Scoring needs no labels, so strange ones must not stop it.
        return {}
    if not len(made):
        return {}
    chance = rows["probability"].to_numpy()
    bins = np.minimum(chance * _BINS, _BINS - 1).astype(int)
    weights = (np.ones(len(made)), made, chance, chance * (1 - chance))
    found = {
        f"{name} {number}": float(total)
        for name, weight in zip(_SUMS, weights, strict=True)
        for number, total in enumerate(np.bincount(bins, weight, _BINS))
    }
    busiest = rows.group_by("player_id", "player").len().select(pl.col("len").max()).item()
    return found | {"by the busiest shooter": float(busiest)}


def warning(model: Predictor, totals: Mapping[str, float]) -> str | None:
    shots, made, expected, variance = (
        np.array([totals.get(f"{name} {number}", 0.0) for number in range(_BINS)]) for name in _SUMS
    )
    count = shots.sum()
    if count < _MIN_SHOTS or min(made.sum(), count - made.sum()) < _RAREST_OUTCOME * count:
        return None
    # The more shooters a file has, the more their skills cancel out.
    skill = _BEST_SKILL * np.sqrt(totals["by the busiest shooter"] / count) * shots
    gaps = made - expected
    unexplained = np.maximum(gaps - skill, -gaps) - _LUCK_STANDARD_ERRORS * np.sqrt(variance)
    if unexplained.clip(0).sum() <= _LARGEST_ERROR * count:
        return None
    return (
        f"{model.name} is off for these shots: its probabilities miss their outcomes by "
        f"{100 * abs(gaps).sum() / count:.1f} points on average, which luck and skill do not "
        "explain. Other leagues, and seasons before 2017, were logged differently. Fit a model to "
        "them with `hitormiss train shot FILES --out DIR`, and give it with --model."
    )
