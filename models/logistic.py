import math

import numpy as np

from hitormiss.models.arrays import Floats, constant

_ONE, _LARGEST_EXPONENT = constant(1), constant(700)


def sigmoid(log_odds: Floats) -> Floats:
    """1 / (1 + e^-z), which neither overflows nor loses the digits of a tiny probability."""
    probability: Floats = _ONE / (_ONE + np.exp(np.minimum(-log_odds, _LARGEST_EXPONENT)))
    return probability


def logit(probability: float) -> float:
    return math.log(probability / (1 - probability))
