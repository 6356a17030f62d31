import numpy as np
import pytest
from scipy import sparse

from hitormiss.models.logistic import sigmoid
from hitormiss.training import solvers
from hitormiss.training.logistic import logistic_regression

BOTH = pytest.mark.parametrize("solve", [solvers.gradient_descent, solvers.newton])
FORMS = pytest.mark.parametrize("form", [np.array, sparse.csr_array])


def problem(rows, columns):
    generator = np.random.default_rng(0)
    matrix = generator.normal(size=(rows, columns)) * generator.uniform(0.1, 5, columns)
    matrix *= generator.random(matrix.shape) < 4 / columns
    outcome = generator.random(rows) < sigmoid(matrix @ generator.normal(size=columns) / 3 + 0.5)
    return matrix, outcome, generator.uniform(0.2, 2, rows)


@FORMS
def test_the_hessian_is_the_published_one(form):
    found = solvers.hessian(form([[1.0, 2], [3, 4], [5, 6]]), np.array([0.1, 0.3, 0.5]))
    assert sparse.csr_array(found).toarray() == pytest.approx(
        np.array([[8.23, 10.2], [10.2, 12.72]])
    )


def test_cross_entropy_is_exact_where_probabilities_round_off():
    assert solvers.cross_entropy(np.array([5000.0, -5000, 5000]), np.array([0, 1, 1]) > 0) == 10000


@BOTH
@FORMS
@pytest.mark.parametrize("columns", [5, 300])
def test_reaches_scikit_learns_optimum(solve, form, columns):
    matrix, outcome, row_weights = problem(800, columns)
    reference = logistic_regression(0.5, solver="newton-cholesky", tol=1e-10)
    reference.fit(matrix, outcome, sample_weight=row_weights)
    found = solve(
        form(np.column_stack([matrix, np.ones(len(matrix))])),
        outcome,
        row_weights=row_weights,
        penalty=np.append(np.full(columns, 2.0), 0),
    )
    assert found.converged
    assert found.weights == pytest.approx([*reference.coef_[0], *reference.intercept_], abs=2e-4)
    assert found.losses == sorted(found.losses, reverse=True)


def test_a_fixed_step_is_the_textbooks():
    matrix, outcome, _ = problem(50, 4)
    expected = start = np.ones(4)
    for _ in range(3):
        expected = expected - 0.01 * matrix.T @ (sigmoid(matrix @ expected) - outcome)
    found = solvers.gradient_descent(matrix, outcome, start=start, step=0.01, steps=3)
    assert found.weights == pytest.approx(expected)
    assert (len(found.losses), found.converged) == (4, False)


@BOTH
def test_recovers_from_a_far_start_with_a_repeated_column(solve):
    matrix, outcome, _ = problem(300, 4)
    best = solvers.newton(matrix, outcome).losses[-1]
    found = solve(np.column_stack([matrix, matrix[:, 0]]), outcome, start=np.full(5, 8.0))
    assert found.losses[-1] == pytest.approx(best)


def test_newton_solves_a_problem_too_wide_and_tall_for_any_square_matrix():
    outcome = np.arange(200_000) % 2 == 0
    found = solvers.newton(sparse.eye_array(len(outcome), format="csr"), outcome, penalty=1.0)
    assert found.converged
    assert ((found.weights > 0) == outcome).all()
