import numpy as np
from sklearn.linear_model import LogisticRegression

from models.arrays import Flags, Floats
from training.metrics import log_losses


def calibrate(scores: Floats, outcome: Flags) -> tuple[LogisticRegression, float]:
    """Platt scaling of one or more columns of scores, and its log loss on them.

    It is linear, so it folds into a model's weights and leaves explanations exact.
    """
    # Platt's targets stop short of 0 and 1, so that a few separable rows do not mean certainty.
    positives, negatives = outcome.sum(), (~outcome).sum()
    target = np.where(outcome, (positives + 1) / (positives + 2), 1 / (negatives + 2))
    calibrator = LogisticRegression(C=100, solver="newton-cholesky").fit(
        np.vstack([scores, scores]),
        np.repeat([True, False], len(scores)),
        sample_weight=np.concatenate([target, 1 - target]),
    )
    return calibrator, float(log_losses(calibrator.predict_proba(scores)[:, 1], outcome).mean())
