"""Fitting a correction to a parent's log-odds: a scale, a shift, and a weight for each feature.

This is logistic regression whose prior is centred on the parent, which scikit-learn cannot express.
"""

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np
from scipy import optimize, sparse, special

from hitormiss.models.arrays import Flags, Floats, Ints
from hitormiss.models.logistic import sigmoid
from hitormiss.training.review.matrix import document_counts

# A feature's prior variance grows with its weight in the parent and with its naive Bayes ratio in
# the new rows. These floors leave room for a feature that has neither.
_WEIGHT_FLOOR, _RATIO_FLOOR = 0.3, 0.1
_TOLERANCE = 1e-6  # Of the relative change in loss, at which the solver stops.


class Prior(NamedTuple):
    """Standard deviations around the parent. `words` is of a typical text's change in log-odds."""

    scale: float
    shift: float
    words: float


# Each with its log weight before any row is seen. These favour small changes, since a hundred rows
# often suggest a large one by chance.
PRIORS = {
    Prior(0, 0, 0): 3,  # The parent as it is.
    Prior(0.1, 0.2, 1): 3,
    Prior(0.3, 1, 0.5): 0,  # Texts like the parent's, with another base rate.
    Prior(0.15, 0.3, 2): 1.5,
    Prior(0.2, 0.4, 4): 0,
    Prior(0.3, 0.5, 8): -2,  # Texts of quite another kind.
}


class Design(NamedTuple):
    log_odds: Floats  # The parent's.
    matrix: sparse.csr_array
    outcome: Flags
    parent_weights: Floats  # One for each column.

    def rows(self, which: Ints) -> "Design":
        return Design(
            self.log_odds[which], self.matrix[which], self.outcome[which], self.parent_weights
        )


class Correction(NamedTuple):
    scale: float
    shift: float
    weights: Floats

    def log_odds(self, design: Design) -> Floats:
        corrected: Floats = self.scale * design.log_odds + self.shift + design.matrix @ self.weights
        return corrected


def fit(design: Design) -> list[Correction]:
    """The likeliest correction under each of PRIORS."""
    spread = _feature_spread(design)
    (used,) = spread.nonzero()
    columns = sparse.hstack(
        [
            np.column_stack([design.log_odds, np.ones(len(design.outcome))]),
            design.matrix[:, used] * spread[used],
        ],
        format="csr",
    )
    corrections = []
    for prior in PRIORS:
        deviations = np.concatenate([[prior.scale, prior.shift], np.full(len(used), prior.words)])
        change = _solve(columns, deviations, design.log_odds, design.outcome)
        weights = np.zeros(len(spread))
        weights[used] = change[2:] * spread[used]
        corrections.append(Correction(1 + float(change[0]), float(change[1]), weights))
    return corrections


def posterior(total_losses: Floats) -> Floats:
    """Each prior's share of the answer, from its summed log loss on held-out rows."""
    shares: Floats = special.softmax(np.array(list(PRIORS.values())) - total_losses)
    return shares


def average(corrections: Sequence[Correction], shares: Floats) -> Correction:
    scale, shift, weights = (shares @ np.array(part) for part in zip(*corrections, strict=True))
    return Correction(float(scale), float(shift), weights)


def _feature_spread(design: Design) -> Floats:
    """Each feature's prior standard deviation, such that a typical text's adds up to 1."""
    _, matrix, outcome, parent_weights = design
    positive, negative = (document_counts(matrix[side]) for side in (outcome, ~outcome))
    uses = positive + negative
    if not uses.any():
        return np.zeros(len(uses))
    smoothed = [(counts + 1) / (counts + 1)[uses > 0].sum() for counts in (positive, negative)]
    ratio = abs(np.log(smoothed[0] / smoothed[1]))
    size = abs(parent_weights) / (np.average(abs(parent_weights), weights=uses) or 1)
    variance = (uses > 0) * (_WEIGHT_FLOOR + size) * (_RATIO_FLOOR + ratio)
    spread: Floats = np.sqrt(variance / (matrix.power(2) @ variance).mean())
    return spread


def _solve(columns: sparse.csr_array, deviations: Floats, offset: Floats, outcome: Flags) -> Floats:
    """Logistic regression with an offset, and a normal prior of the given size on each weight."""
    sign = np.where(outcome, 1, -1)

    def loss_and_gradient(standardised: Floats) -> tuple[float, Floats]:
        log_odds = offset + columns @ (standardised * deviations)
        loss = np.logaddexp(0, -sign * log_odds).sum() + standardised @ standardised / 2
        return loss, (sigmoid(log_odds) - outcome) @ columns * deviations + standardised

    start, options = np.zeros(len(deviations)), {"ftol": _TOLERANCE}
    found = optimize.minimize(
        loss_and_gradient, start, method="L-BFGS-B", jac=True, options=options
    )
    weights: Floats = found.x * deviations
    return weights
