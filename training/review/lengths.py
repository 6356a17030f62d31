"""Fitting the calibration that depends on a text's length."""

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np
from sklearn.linear_model import LogisticRegression

from hitormiss.models.arrays import Flags, Floats, Ints
from hitormiss.models.logistic import sigmoid
from hitormiss.models.review.features import Featurizer, chunks
from hitormiss.models.review.lengths import LengthCalibration
from hitormiss.training.calibration import calibrate

_LENGTHS = np.array([4, 12, 32, 100, 300, 1000])
_LEAST_TEXTS = 150  # Near a length, for it to get a slope and an offset of its own.
# Small columns need large coefficients, which the ridge penalises. So each length's slope and
# offset are shrunk towards those that all lengths share.
_OWN_SLOPE_SCALE, _OWN_OFFSET_SCALE = 0.1, 0.1


class Calibrated(NamedTuple):
    calibrator: LogisticRegression
    by_length: LengthCalibration
    probability: Floats  # Of the rows that both were fitted to.
    log_loss: float


def lengths_of(featurizer: Featurizer, texts: Sequence[str]) -> Ints:
    return np.concatenate([featurizer.measured(chunk)[1] for chunk in chunks(texts)])


def calibrated(scores: Floats, lengths: Ints, outcome: Flags) -> Calibrated:
    """Combine held-out columns of scores into log-odds, and scale and shift those by length."""
    combiner, log_loss = calibrate(scores, outcome)
    log_odds = combiner.decision_function(scores)
    is_common = LengthCalibration(_LENGTHS.tolist()).basis(lengths).sum(axis=0) >= _LEAST_TEXTS
    knots = _LENGTHS[is_common].tolist()
    if len(knots) < 2:
        return Calibrated(combiner, LengthCalibration(), sigmoid(log_odds), log_loss)
    basis = LengthCalibration(knots).basis(lengths)
    own = [_OWN_SLOPE_SCALE * basis * log_odds[:, None], _OWN_OFFSET_SCALE * basis]
    calibrator, log_loss = calibrate(np.column_stack([log_odds, *own]), outcome)
    slope, own_slopes, own_offsets = np.split(calibrator.coef_[0], [1, 1 + len(knots)])
    slopes = slope + _OWN_SLOPE_SCALE * own_slopes
    offsets = calibrator.intercept_[0] + _OWN_OFFSET_SCALE * own_offsets
    scaling = LengthCalibration(knots, slopes.tolist(), offsets.tolist())
    probability = sigmoid(basis @ slopes * log_odds + basis @ offsets)
    return Calibrated(combiner, scaling, probability, log_loss)
