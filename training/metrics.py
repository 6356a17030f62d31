"""How good probabilities are. Each measure takes row weights, so that resampling is cheap."""

from typing import Any

import numpy as np

from hitormiss.models.arrays import Flags, Floats, Ints

_NEVER_CERTAIN = 1e-15
_ERROR_BINS = 10
_RESAMPLES = 300
Z_95 = 1.959964


def log_losses(probability: Floats, outcome: Flags) -> Floats:
    chance = np.where(outcome, probability, 1 - probability)
    losses: Floats = -np.log(np.maximum(chance, _NEVER_CERTAIN))
    return losses


def _bins(probability: Floats, count: int) -> Ints:
    return np.minimum(probability * count, count - 1).astype(np.int64)


class Measures:
    def __init__(self, probability: Floats, outcome: Flags) -> None:
        self._probability, self._outcome = probability, outcome
        self._gap = probability - outcome
        self._row_values = {
            "accuracy": ((probability >= 0.5) == outcome).astype(np.float64),
            "log_loss": log_losses(probability, outcome),
            "brier": self._gap**2,
        }
        self._rank = np.unique(probability, return_inverse=True)[1]
        self._bin = _bins(probability, _ERROR_BINS)

    def values(self, weights: Floats | None = None) -> dict[str, float]:
        """Accuracy, log loss, Brier score, AUC (if both outcomes occur) and calibration error."""
        weights = np.ones(len(self._gap)) if weights is None else weights
        total = weights.sum()
        values = {name: row @ weights / total for name, row in self._row_values.items()}
        positives = np.bincount(self._rank, weights * self._outcome)
        negatives = np.bincount(self._rank, weights * ~self._outcome)
        if pairs := positives.sum() * negatives.sum():
            values["auc"] = positives @ (negatives.cumsum() - negatives / 2) / pairs
        values["calibration_error"] = abs(np.bincount(self._bin, weights * self._gap)).sum() / total
        return {name: float(value) for name, value in values.items()}

    def intervals(self, group: Ints, seed: int = 0) -> dict[str, tuple[float, float]]:
        """95% bootstrap intervals. Whole groups are resampled, since their rows are alike."""
        generator, groups = np.random.default_rng(seed), int(group.max()) + 1
        samples: dict[str, list[float]] = {}
        for _ in range(_RESAMPLES):
            draws = np.bincount(generator.integers(groups, size=groups), minlength=groups)
            for name, value in self.values(draws.astype(np.float64).take(group)).items():
                samples.setdefault(name, []).append(value)
        return {
            name: (float(np.percentile(values, 2.5)), float(np.percentile(values, 97.5)))
            for name, values in samples.items()
        }

    def confusion(self) -> list[list[int]]:
        """Rows are actual and columns predicted, the positive label first."""
        cell = 2 * ~self._outcome + (self._probability < 0.5)
        counts: list[list[int]] = np.bincount(cell, minlength=4).reshape(2, 2).tolist()
        return counts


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
