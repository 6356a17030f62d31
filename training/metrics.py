"""How good probabilities are. A bootstrap draw is a weight on each row, so resampling is cheap."""

from typing import Any

import numpy as np
import polars as pl

from hitormiss.models.arrays import Flags, Floats, Ints
from hitormiss.models.intervals import Z_95

Interval = tuple[float, float]

_NEVER_CERTAIN = 1e-15
_ERROR_BINS = 10
_RESAMPLES = 300
_BLOCK_CELLS = 200_000  # Draws are measured several at a time, in arrays of about this size.


def log_losses(probability: Floats, outcome: Flags) -> Floats:
    chance = np.where(outcome, probability, 1 - probability)
    losses: Floats = -np.log(np.maximum(chance, _NEVER_CERTAIN))
    return losses


def _bins(probability: Floats, count: int) -> Ints:
    return np.minimum(probability * count, count - 1).astype(np.int64)


class Measures:
    def __init__(self, probability: Floats, outcome: Flags) -> None:
        # In order of probability, each tie and each bin is a run of neighbouring rows.
        self._order = np.argsort(probability, kind="stable")
        self._probability = probability = probability[self._order]
        self._outcome = outcome = outcome[self._order]
        self._gap = probability - outcome
        self._row_values = {
            "accuracy": ((probability >= 0.5) == outcome).astype(np.float64),
            "log_loss": log_losses(probability, outcome),
            "brier": self._gap**2,
        }
        self._bin_starts = np.unique(_bins(probability, _ERROR_BINS), return_index=True)[1]
        # For each positive row, how many negative ones are lower, and how many are no higher.
        self._negatives_below = [
            probability[~outcome].searchsorted(probability[outcome], side)
            for side in ("left", "right")
        ]

    def values(self) -> dict[str, float]:
        """Accuracy, log loss, Brier score, AUC (if both outcomes occur) and calibration error."""
        values = self._weighted(np.ones((1, len(self._gap))))
        return {name: float(value[0]) for name, value in values.items() if np.isfinite(value[0])}

    def resampled(self, group: Ints) -> dict[str, Floats]:
        """Each measure on bootstrap draws of whole groups, since a group's rows are alike.

        The draws depend on `group` alone, so two models' results are paired.
        """
        generator, groups = np.random.default_rng(0), int(group.max()) + 1
        group = group[self._order]
        block = max(_BLOCK_CELLS // len(group), 1)
        parts = []
        for done in range(0, _RESAMPLES, block):
            draws = min(block, _RESAMPLES - done)
            drawn = generator.integers(groups, size=(draws, groups))
            cells = drawn + groups * np.arange(draws)[:, None]
            counts = np.bincount(cells.ravel(), minlength=cells.size).reshape(cells.shape)
            parts.append(self._weighted(counts.astype(np.float64).take(group, axis=1)))
        return {name: np.concatenate([part[name] for part in parts]) for name in parts[0]}

    def _weighted(self, weights: Floats) -> dict[str, Floats]:
        """Each measure, for each row of `weights`, which is shaped (draws, rows)."""
        total = weights.sum(axis=1)
        values = {name: weights @ row / total for name, row in self._row_values.items()}
        positives, negatives = (
            weights.compress(side, 1) for side in (self._outcome, ~self._outcome)
        )
        so_far = np.cumulative_sum(negatives, axis=1, include_initial=True)
        lower, no_higher = (so_far.take(count, axis=1) for count in self._negatives_below)
        wins = np.vecdot(positives, lower + no_higher) / 2  # A tie is half a win.
        with np.errstate(invalid="ignore"):  # With one outcome there are no pairs, and so no AUC.
            values["auc"] = wins / (positives.sum(axis=1) * so_far[:, -1])
        gaps = np.add.reduceat(weights * self._gap, self._bin_starts, axis=1)
        return values | {"calibration_error": abs(gaps).sum(axis=1) / total}

    def confusion(self) -> list[list[int]]:
        """Rows are actual and columns predicted, the positive label first."""
        cell = 2 * ~self._outcome + (self._probability < 0.5)
        counts: list[list[int]] = np.bincount(cell, minlength=4).reshape(2, 2).tolist()
        return counts


def bootstrap_interval(value: float, draws: Floats) -> Interval:
    """The middle 95% of the draws, centred on `value`: resampling inflates calibration error."""
    ordered = np.sort(draws[np.isfinite(draws)])
    low, middle, high = (ordered[round(at * (len(ordered) - 1))] for at in (0.025, 0.5, 0.975))
    return float(value + low - middle), float(value + high - middle)


def group_numbers(groups: pl.Series) -> Ints:
    """A number from 0 for each group. A row without a group is a group of its own."""
    numbers = groups.rank("dense").fill_null(0).to_numpy().astype(np.int64) - 1
    is_alone = numbers < 0
    numbers[is_alone] = numbers.max() + 1 + np.arange(is_alone.sum())
    return numbers


def wilson_interval(successes: Floats, trials: Floats) -> tuple[Floats, Floats]:
    """The 95% interval of a rate, which stays sound for few trials."""
    widened = trials + Z_95**2
    centre = (successes + Z_95**2 / 2) / widened
    margin = Z_95 * np.sqrt(successes * (trials - successes) / trials + Z_95**2 / 4) / widened
    return np.maximum(centre - margin, 0), np.minimum(centre + margin, 1)


def calibration_table(probability: Floats, outcome: Flags, bins: int = 20) -> list[dict[str, Any]]:
    """Predicted beside observed rates, for each equal-width bin that holds rows."""
    bin_of = _bins(probability, bins)
    counts = np.bincount(bin_of).astype(np.float64)
    (used,) = counts.nonzero()
    counts = counts[used]
    predicted, observed = (np.bincount(bin_of, values)[used] for values in (probability, outcome))
    low, high = wilson_interval(observed.astype(np.float64), counts)
    columns = {
        "from": used / bins,
        "to": (used + 1) / bins,
        "count": counts.astype(np.int64),
        "predicted": predicted / counts,
        "observed": observed / counts,
        "low": low,
        "high": high,
    }
    rows = zip(*(column.round(4).tolist() for column in columns.values()), strict=True)
    return [dict(zip(columns, row, strict=True)) for row in rows]
