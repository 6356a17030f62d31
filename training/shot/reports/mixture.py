"""Gaussian mixtures, and choosing their size."""

import numpy as np
from sklearn.mixture import GaussianMixture

from hitormiss.models.arrays import Floats
from hitormiss.training.splits import SEED

_MIN_POINTS_A_COMPONENT = 10


def fit_mixture(
    points: Floats, components: int, covariance: str = "full", added_variance: float = 1e-6
) -> GaussianMixture:
    """The best of three starts. `added_variance` stops a component collapsing onto one point."""
    return GaussianMixture(
        components,
        covariance_type=covariance,
        reg_covar=added_variance,
        n_init=3,
        max_iter=500,
        random_state=SEED,
    ).fit(points)


def choose_by_bic(
    points: Floats, most: int, added_variance: float = 1e-6
) -> tuple[GaussianMixture, list[float]]:
    """The mixture with the lowest BIC, and the BIC of each size from 1 that the points allow."""
    most = min(most, len(points) // _MIN_POINTS_A_COMPONENT, len(np.unique(points, axis=0)))
    sizes = range(1, max(most, 1) + 1)
    mixtures = [fit_mixture(points, size, added_variance=added_variance) for size in sizes]
    scores = [float(mixture.bic(points)) for mixture in mixtures]
    return mixtures[int(np.argmin(scores))], scores


def ellipse(covariance: Floats, share: float) -> tuple[float, float, float]:
    """The length, width and angle in degrees of the ellipse that holds `share` of a Gaussian."""
    variances, directions = np.linalg.eigh(covariance)
    width, length = 2 * np.sqrt(-2 * np.log(1 - share) * variances)
    return length, width, float(np.degrees(np.arctan2(directions[1, 1], directions[0, 1])))
