"""The logistic function and its inverse."""

import math

import numpy as np

from hitormiss.models.arrays import Floats

_LARGEST_EXPONENT = 700.0  # A little more would overflow.


def sigmoid(log_odds: Floats) -> Floats:
    """1 / (1 + e^-z), which neither overflows nor loses the digits of a tiny probability."""
    probability: Floats = 1.0 / (1.0 + np.exp(np.minimum(-log_odds, _LARGEST_EXPONENT)))
    return probability


def logit(probability: float) -> float:
    if not 0 < probability < 1:
        raise ValueError("a rate is not between 0 and 1")
    return math.log(probability / (1 - probability))
