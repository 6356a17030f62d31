"""Adapting a model to labelled texts, as far as cross-validation supports."""

import numpy as np
import polars as pl

from hitormiss.models.arrays import Ints
from hitormiss.models.logistic import sigmoid
from hitormiss.models.review.model import ReviewModel
from hitormiss.training import splits
from hitormiss.training.metrics import log_losses
from hitormiss.training.review import correction
from hitormiss.training.review.correction import Correction
from hitormiss.training.review.extension import Extension

_FOLDS = 5
_ENOUGH_CHECKED = 4000  # In a large set, cross-validation stops once it has checked this many rows.
_UNKNOWN_SHARE = 0.002  # Of the new kind of text, at most about this share is turned away.
_LOWEST_MIN_COVERAGE = 0.3


class Adapter:
    """`model` is adapted to `rows`. `out_of_fold` holds `text` and its `adapted` probability."""

    def __init__(self, parent: ReviewModel, rows: pl.DataFrame) -> None:
        self._parent = parent
        self._fallback = {
            "min_coverage": _min_coverage(parent, rows),
            "base_rate": float(rows["outcome"].to_numpy().mean()),
        }
        extension = _extension(parent, rows)
        design = extension.design
        folds = _cross_validated(extension, rows)
        losses = np.zeros(len(correction.PRIORS))
        for check_rows, corrections in folds:
            check = design.rows(check_rows)
            probabilities = sigmoid(np.array([one.log_odds(check) for one in corrections]))
            losses += log_losses(probabilities, check.outcome).sum(axis=1)
        self._shares = correction.posterior(losses)

        # Held-out texts go through a real model, whose limits and `unknown` a formula would miss.
        checked = []
        for check_rows, corrections in folds:
            average = correction.average(corrections, self._shares)
            model = ReviewModel(extension.to_file(average, self._fallback, whole=False))
            texts = rows["text"].gather(check_rows)
            adapted = sigmoid(model.scores(texts.to_list()).log_odds)
            checked.append(pl.DataFrame({"text": texts, "adapted": adapted}))
        self.out_of_fold = pl.concat(checked)
        self.model, _ = self._fitted(extension)

    def refitted(self, rows: pl.DataFrame) -> tuple[ReviewModel, dict[str, float]]:
        """The parent adapted to `rows` in the same way, and the settings for its card."""
        return self._fitted(_extension(self._parent, rows))

    def _fitted(self, extension: Extension) -> tuple[ReviewModel, dict[str, float]]:
        average = correction.average(correction.fit(extension.design), self._shares)
        settings = {"scale": round(average.scale, 5), "shift": round(average.shift, 5)}
        return ReviewModel(extension.to_file(average, self._fallback)), settings | self._fallback


def _extension(parent: ReviewModel, rows: pl.DataFrame) -> Extension:
    return Extension(parent, rows["text"].to_list(), rows["outcome"].to_numpy())


def _cross_validated(
    extension: Extension, rows: pl.DataFrame
) -> list[tuple[Ints, list[Correction]]]:
    """For each fold, the rows to check, and each prior's fit to the other rows."""
    folds, _ = splits.folds(rows["film"], extension.design.outcome, _FOLDS)
    needed = 1 + _ENOUGH_CHECKED * _FOLDS // len(rows)
    return [
        (check_rows, correction.fit(extension.design.rows(fit_rows)))
        for fit_rows, check_rows in folds[:needed]
    ]


def _min_coverage(parent: ReviewModel, rows: pl.DataFrame) -> float:
    """The parent's threshold, lowered if these texts use many words that it does not know."""
    coverage = parent.scores(rows["text"].to_list()).coverage
    lowest = np.quantile(coverage, _UNKNOWN_SHARE, method="lower")
    return float(min(max(lowest, _LOWEST_MIN_COVERAGE), parent.contents["weights"]["min_coverage"]))
