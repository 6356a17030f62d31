"""Logistic regression by gradient descent and by Newton's method.

Both minimise the summed cross-entropy plus sum(penalty * weights**2) / 2, so a `penalty` of 1 / C
is scikit-learn's problem. For an intercept, give the matrix a column of ones and no penalty there.
An `offset` is added to each row's log-odds, so that a fit can build on another model's answers.
"""

from collections.abc import Callable
from typing import NamedTuple, TypeAlias

import numpy as np
from scipy import sparse
from scipy.sparse.linalg import LinearOperator, cg

from hitormiss.models.arrays import Flags, Floats
from hitormiss.models.logistic import sigmoid

Matrix: TypeAlias = Floats | sparse.csr_array
Factors = Floats | float  # One for each row or weight, or one for all.

_MOST_DENSE_COLUMNS = 200
_MOST_CG_STEPS = 200
_HALVINGS = 40


class Solution(NamedTuple):
    weights: Floats
    losses: list[float]  # At the start, and after each step.
    converged: bool


class _Objective(NamedTuple):
    matrix: Matrix | LinearOperator
    outcome: Flags
    row_weights: Factors
    penalty: Factors
    offset: Factors


def cross_entropy(log_odds: Floats, outcome: Flags, row_weights: Factors = 1.0) -> float:
    """The sum over rows. It takes log-odds, since a probability can round to 0 or 1."""
    return float(np.sum(row_weights * np.logaddexp(0, np.where(outcome, -log_odds, log_odds))))


def gradient(
    matrix: Matrix | LinearOperator,
    probabilities: Floats,
    outcome: Flags,
    row_weights: Factors = 1.0,
) -> Floats:
    """X'(f - y)."""
    return np.asarray(matrix.T @ (row_weights * (probabilities - outcome)))


def hessian(matrix: Matrix, probabilities: Floats, row_weights: Factors = 1.0) -> Matrix:
    """X'AX for A = diag(f (1 - f)), which only scales rows and so is never built."""
    return matrix.T @ (matrix * _curvatures(probabilities, row_weights)[:, None])


def _curvatures(probabilities: Floats, row_weights: Factors) -> Floats:
    return row_weights * probabilities * (1 - probabilities)


def gradient_descent(
    matrix: Matrix,
    outcome: Flags,
    *,
    row_weights: Factors = 1.0,
    penalty: Factors = 0.0,
    start: Floats | None = None,
    steps: int = 2000,
    tolerance: float = 1e-7,
    step: float | None = None,
) -> Solution:
    """With `step`, the textbook's weights -= step * gradient.

    Without it, momentum and a line search are added, as real problems are too ill-conditioned
    for any one step size.
    """
    # Each weight's slope is divided by the most that the loss can curve along that weight.
    steepest = (matrix * matrix).T @ (row_weights * np.full(len(outcome), 0.25)) + penalty
    scale = 1 / np.where(steepest > 0, steepest, 1)
    last_slope, last_direction = np.zeros((2, matrix.shape[1]))

    def downhill(slope: Floats, _: Floats) -> Floats:
        nonlocal last_slope, last_direction
        if step is not None:
            return -slope
        before = last_slope @ (scale * last_slope)
        # Polak and Ribiere's momentum, which drops to zero when the valley turns.
        momentum = float((slope - last_slope) @ (scale * slope) / before) if before else 0.0
        last_slope, last_direction = slope, max(momentum, 0) * last_direction - scale * slope
        return np.asarray(last_direction)

    objective = _Objective(matrix, outcome, row_weights, penalty, offset=0.0)
    return _minimise(objective, start, steps, tolerance, downhill, step)


def newton(
    matrix: Matrix | LinearOperator,
    outcome: Flags,
    *,
    row_weights: Factors = 1.0,
    penalty: Factors = 0.0,
    offset: Factors = 0.0,
    start: Floats | None = None,
    steps: int = 50,
    tolerance: float = 1e-7,
) -> Solution:
    """Each step solves H d = -gradient, and is halved for as long as it would raise the loss."""
    columns = matrix.shape[1]

    def directly(slope: Floats, probabilities: Floats) -> Floats:
        curvature = hessian(matrix, probabilities, row_weights) + penalty * np.eye(columns)
        # Least squares copes with repeated columns, which make the Hessian singular.
        return np.asarray(np.linalg.lstsq(curvature, -slope)[0])

    def by_conjugate_gradients(slope: Floats, probabilities: Floats) -> Floats:
        rows, transposed = _curvatures(probabilities, row_weights), matrix.T
        curvature = LinearOperator(
            (columns, columns),
            lambda v: transposed @ (rows * (matrix @ v)) + penalty * v,
            dtype=float,
        )
        return np.asarray(cg(curvature, -slope, rtol=0.01, maxiter=_MOST_CG_STEPS)[0])

    is_small = columns <= _MOST_DENSE_COLUMNS and not isinstance(matrix, LinearOperator)
    objective = _Objective(matrix, outcome, row_weights, penalty, offset)
    solve = directly if is_small else by_conjugate_gradients
    return _minimise(objective, start, steps, tolerance, solve)


def _minimise(
    objective: _Objective,
    start: Floats | None,
    steps: int,
    tolerance: float,
    direction_from: Callable[[Floats, Floats], Floats],
    fixed_step: float | None = None,
) -> Solution:
    """Stops once no weight's gradient, for each row of data, is above `tolerance`."""
    matrix, outcome, row_weights, penalty, offset = objective

    def loss(weights: Floats, log_odds: Floats) -> float:
        return (
            cross_entropy(log_odds, outcome, row_weights) + float(penalty * weights @ weights) / 2
        )

    weights = np.zeros(matrix.shape[1]) if start is None else np.array(start, dtype=np.float64)
    log_odds = matrix @ weights + offset
    losses = [loss(weights, log_odds)]
    flat = tolerance * np.sum(row_weights * np.ones(len(outcome)))
    while True:
        probabilities = sigmoid(log_odds)
        slope = gradient(matrix, probabilities, outcome, row_weights) + penalty * weights
        if (converged := bool(abs(slope).max() <= flat)) or len(losses) > steps:
            return Solution(weights, losses, converged)
        direction = direction_from(slope, probabilities)
        change = matrix @ direction
        bend = _curvatures(probabilities, row_weights) @ change**2 + penalty * direction @ direction
        # The bottom of the parabola along the direction. For Newton's direction that is 1.
        length = fixed_step or (-(slope @ direction) / bend if bend > 0 else 1)
        for _ in range(_HALVINGS):
            moved = weights + length * direction, log_odds + length * change
            if (reached := loss(*moved)) <= losses[-1] or fixed_step:
                break
            length /= 2
        else:
            return Solution(weights, losses, False)
        weights, log_odds = moved
        losses.append(reached)
