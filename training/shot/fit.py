"""Fitting the shot model's weights to given rows."""

import warnings
from dataclasses import dataclass
from typing import Any, Literal

import numpy as np
import polars as pl
from scipy import sparse
from sklearn.exceptions import ConvergenceWarning
from sklearn.linear_model import LogisticRegression

from hitormiss.models.arrays import Flags, Floats, pack
from hitormiss.models.modelfile import ModelFile
from hitormiss.models.shot.features import ShotFeaturizer
from hitormiss.training import result, solvers
from hitormiss.training.shot import design, prior
from hitormiss.training.shot.rows import as_shots
from hitormiss.training.splits import SEED, season_years

Solver = Literal["scikit-learn", "newton", "gradient-descent"]

_OWN_SOLVERS = {"newton": solvers.newton, "gradient-descent": solvers.gradient_descent}
_TOLERANCE = 1e-6
# Every shot is seen once whole and this many times with fields masked at random.
_MASKED_COPIES = 2
# A shot counts this much less for each season that has passed since.
_SEASON_DECAY = 0.6


@dataclass(frozen=True)
class Problem:
    """A weighted logistic regression."""

    featurizer: ShotFeaturizer
    to_weights: sparse.csr_array  # See training.shot.prior.
    matrix: sparse.csr_array  # Scaled so that one ridge penalty gives each effect its own prior.
    outcome: Flags
    row_weights: Floats


def problem(rows: pl.DataFrame) -> Problem:
    featurizer = design.featurizer_for(rows)
    shots, _ = featurizer.encode(as_shots(rows, featurizer.roster))
    generator = np.random.default_rng(SEED)
    copies = [shots, *(design.masked(featurizer, shots, generator) for _ in range(_MASKED_COPIES))]

    year = pl.lit(season_years(rows["season"]))
    age = pl.select((year.max() - year).fill_null(0)).to_series().to_numpy()
    # The copies' weights add up to one shot, so that the priors keep their meaning.
    shares = np.array([0.5, *[0.5 / _MASKED_COPIES] * _MASKED_COPIES])
    to_weights = prior.to_weights(featurizer)
    return Problem(
        featurizer,
        to_weights,
        sparse.vstack(
            [design.matrix(featurizer, copy) @ to_weights for copy in copies], format="csr"
        ),
        np.tile(rows["outcome"].to_numpy(), len(copies)),
        np.outer(shares, _SEASON_DECAY**age).ravel(),
    )


def solve(posed: Problem, strength: float, solver: Solver = "scikit-learn") -> Any:
    """The fitted estimator. `strength` is scikit-learn's C: 1 takes the spreads as they stand."""
    estimator = LogisticRegression(C=strength, solver="newton-cg", tol=_TOLERANCE, max_iter=200)
    if solver == "scikit-learn":
        return estimator.fit(posed.matrix, posed.outcome, sample_weight=posed.row_weights)
    weights, _, converged = descend(posed, strength, solver)
    if not converged:
        warnings.warn(f"{solver} stopped short of the optimum.", ConvergenceWarning, stacklevel=2)
    estimator.coef_, estimator.intercept_ = weights[None, :-1], weights[-1:]
    estimator.classes_ = np.array([False, True])
    return estimator


def descend(posed: Problem, strength: float, solver: Solver) -> solvers.Solution:
    """scikit-learn's problem, given to one of our solvers. The last weight is the intercept."""
    rows, columns = posed.matrix.shape
    return _OWN_SOLVERS[solver](
        sparse.hstack([posed.matrix, sparse.csr_array(np.ones((rows, 1)))], format="csr"),
        posed.outcome,
        row_weights=posed.row_weights,
        penalty=np.append(np.full(columns, 1 / strength), 0),
        tolerance=_TOLERANCE,
    )


def to_file(posed: Problem, estimator: Any) -> ModelFile:
    values = posed.to_weights @ estimator.coef_[0]
    weights = {
        "values": pack(values.astype(np.float32)),
        "intercept": float(estimator.intercept_[0]),
        "base_rate": float(np.average(posed.outcome, weights=posed.row_weights)),
    }
    return result.draft("shot", features=posed.featurizer.to_contents(), weights=weights)
