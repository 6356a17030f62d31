"""Turning scores into probabilities that hold on held-out rows."""

import numpy as np
from sklearn.linear_model import LogisticRegression

from hitormiss.models.arrays import Flags, Floats
from hitormiss.training.logistic import logistic_regression
from hitormiss.training.metrics import log_losses


def calibrate(scores: Floats, outcome: Flags) -> tuple[LogisticRegression, float]:
    """Platt scaling of one or more columns of scores, and its log loss on them.

    It is linear, so it folds into a model's weights and leaves explanations exact.
    """
    # Platt's targets stop short of 0 and 1, so that a few separable rows do not mean certainty.
    positives, negatives = outcome.sum(), (~outcome).sum()
    target = np.where(outcome, (positives + 1) / (positives + 2), 1 / (negatives + 2))
    calibrator = logistic_regression(100, solver="newton-cholesky")
    twice, both_ways = np.vstack([scores, scores]), np.repeat([True, False], len(scores))
    probability = np.full(len(scores), 0.5)
    # The second fit counts near-certain rows less. A few of those are always mislabelled, and
    # they would flatten the slope for all the doubtful rows.
    for _ in range(2):
        doubt = 2 * np.sqrt(probability * (1 - probability))
        calibrator.fit(twice, both_ways, np.concatenate([doubt * target, doubt * (1 - target)]))
        probability = calibrator.predict_proba(scores)[:, 1]
    return calibrator, float(log_losses(probability, outcome).mean())
