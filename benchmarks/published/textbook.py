"""The logistic function, the solvers and a Gaussian mixture, on small examples."""

from collections.abc import Iterator
from pathlib import Path

import numpy as np
import polars as pl
from sklearn.mixture import GaussianMixture

from benchmarks.published.shared import Row, error, report
from hitormiss.models.arrays import Floats
from hitormiss.models.logistic import sigmoid
from hitormiss.training import alternatives, solvers
from hitormiss.training.splits import SEED

_POINTS_A_CLASS = 200
# The course's seeds, for NumPy's legacy generator.
_DATA_SEED, _DESCENT_SEED, _NEWTON_SEED = 182, 49, 1801843607


def show(data: Path) -> None:
    report("Small examples", [*_formulas(), *_two_gaussians(), _heights_and_weights(data)])


def _formulas() -> Iterator[Row]:
    yield (
        "Logistic function at 0, 1.5, -0.2, 4",
        "0.5, 0.817574, 0.450166, 0.982014",
        ", ".join(f"{value:g}" for value in sigmoid(np.array([0, 1.5, -0.2, 4]))),
    )
    hessian = solvers.hessian(np.arange(1.0, 7).reshape(3, 2), np.array([0.1, 0.3, 0.5]))
    yield (
        "Hessian X'AX, X = [[1,2],[3,4],[5,6]], f = [.1,.3,.5]",
        "[[8.23, 10.2], [10.2, 12.72]]",
        str(hessian.round(6).tolist()),
    )


def _two_gaussians() -> Iterator[Row]:
    generator, covariance = np.random.RandomState(_DATA_SEED), [[13, 5], [5, 13]]
    points = np.vstack(
        [generator.multivariate_normal(at, covariance, _POINTS_A_CLASS) for at in ([13, 5], [5, 5])]
    )
    matrix = np.column_stack([points, np.ones(len(points))])
    outcome = np.repeat([False, True], _POINTS_A_CLASS)

    def start(seed: int, variance: float) -> Floats:
        return np.random.RandomState(seed).multivariate_normal(np.zeros(3), variance * np.eye(3))

    def reached(solution: solvers.Solution) -> str:
        return f"{error(matrix @ solution.weights, outcome)} after {len(solution.losses) - 1} steps"

    fitted = alternatives.least_squares().fit(points, outcome).decision_function(points)
    yield "Two Gaussians, training error: least squares", "9.75%", error(fitted, outcome)
    descent = solvers.gradient_descent(
        matrix, outcome, start=start(_DESCENT_SEED, 1), steps=300, step=1e-5
    )
    yield "The same: gradient descent, step 1e-5", "13.75% after 300 steps", reached(descent)
    newton = solvers.newton(matrix, outcome, start=start(_NEWTON_SEED, 0.1))
    yield "The same: Newton's method", "9.50% after 9 steps", reached(newton)


def _heights_and_weights(data: Path) -> Row:
    people = pl.read_csv(data / "other/01_heights_weights_genders.csv")["Height", "Weight"]

    def means(**stopping: float) -> str:
        mixture = GaussianMixture(2, covariance_type="tied", random_state=SEED, **stopping)
        found = sorted(mixture.fit(people.to_numpy()).means_.tolist())
        return ", ".join(f"({height:.2f}, {weight:.2f})" for height, weight in found)

    return (
        "Heights and weights, means of two Gaussians with tied covariance",
        "(63.75, 136.64), (69.05, 186.90)",
        f"{means()}; run to convergence {means(tol=1e-9, max_iter=1000)}",
    )
