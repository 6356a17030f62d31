import math

import numpy as np

from models.arrays import Floats


def sigmoid(log_odds: Floats) -> Floats:
    """1 / (1 + e^-z), which neither overflows nor loses the digits of a tiny probability."""
    probability: Floats = 1 / (1 + np.exp(-np.maximum(log_odds, -700)))
    return probability


def logit(probability: float) -> float:
    return math.log(probability / (1 - probability))
