"""Other scikit-learn classifiers, measured on a trained model's own split."""

import time
from collections.abc import Mapping
from typing import Any, NamedTuple

import numpy as np
from sklearn.discriminant_analysis import QuadraticDiscriminantAnalysis
from sklearn.ensemble import RandomForestClassifier
from sklearn.linear_model import RidgeClassifier
from sklearn.svm import LinearSVC
from threadpoolctl import threadpool_limits

from hitormiss.models.arrays import Flags, Ints
from hitormiss.models.logistic import sigmoid
from hitormiss.training.metrics import Measures
from hitormiss.training.progress import Say
from hitormiss.training.result import Trained
from hitormiss.training.solvers import Matrix
from hitormiss.training.splits import SEED
from hitormiss.training.workflow import workflow_for

_MEASURES = {"accuracy": "Accuracy", "auc": "AUC", "log_loss": "Log loss"}


def least_squares(penalty: float = 1e-6) -> RidgeClassifier:
    """A linear fit to labels of 1 and -1. The slight penalty copes with repeated columns."""
    return RidgeClassifier(alpha=penalty)


def gaussian_classifier() -> QuadraticDiscriminantAnalysis:
    """One Gaussian for each label, each with a covariance of its own."""
    return QuadraticDiscriminantAnalysis(reg_param=1e-3)


def linear_svm() -> LinearSVC:
    return LinearSVC(C=0.1, tol=0.01, random_state=SEED)


def random_forest(leaf_rows: int) -> RandomForestClassifier:
    return RandomForestClassifier(100, min_samples_leaf=leaf_rows, random_state=SEED)


class Alternative(NamedTuple):
    name: str
    estimator: Any
    most_rows: int | None = None
    columns: slice = slice(None)


class Contest(NamedTuple):
    matrix: Matrix
    test_matrix: Matrix
    alternatives: list[Alternative]
    features: str  # What the matrices hold, in words.


class Comparison(NamedTuple):
    table: list[list[str]]  # The first row is the header.
    note: str


def compare(trained: Trained, say: Say) -> Comparison:
    workflow = workflow_for(trained.card["task"])
    matrix, test_matrix, alternatives, features = workflow.contest(trained)
    outcome, test_outcome = (part["outcome"].to_numpy() for part in (trained.train, trained.test))
    table = [
        ["Classifier", *_MEASURES.values(), "Rows fitted", "Fit, CPU s"],
        ["This model", *_cells(trained.card["metrics"]), f"{len(outcome):,}", ""],
    ]
    for name, estimator, most_rows, columns in alternatives:
        say(f"Comparing with: {name}")
        rows = stratified_sample(outcome, most_rows or len(outcome))
        sample = matrix[rows][:, columns]
        started = time.process_time()
        with threadpool_limits(1):
            estimator.fit(sample, outcome[rows])
        seconds = time.process_time() - started
        values = measure(estimator, test_matrix[:, columns], test_outcome)
        table.append([name, *_cells(values), f"{len(rows):,}", f"{seconds:.2f}"])
    table.append(["Base rate", *_cells(trained.card["base_rate_metrics"]), "", ""])
    return Comparison(
        table,
        f"The others are untuned, and see {features}. Those with fewer rows were fitted to a "
        "random sample. Least squares and the SVM give no probabilities, and so no log loss.",
    )


def measure(estimator: Any, matrix: Matrix, outcome: Flags) -> dict[str, float]:
    if hasattr(estimator, "predict_proba"):
        return Measures(estimator.predict_proba(matrix)[:, 1], outcome).values()
    # Squashing keeps the scores' sign and order, which is all that these two measures use.
    values = Measures(sigmoid(estimator.decision_function(matrix)), outcome).values()
    return {name: value for name, value in values.items() if name in ("accuracy", "auc")}


def stratified_sample(outcome: Flags, count: int) -> Ints:
    """About `count` rows, among which even a rare label appears."""
    generator = np.random.default_rng(SEED)
    sides = (generator.permutation(np.flatnonzero(side)) for side in (outcome, ~outcome))
    kept = [rows[: max(round(count * len(rows) / len(outcome)), 1)] for rows in sides]
    return np.sort(np.concatenate(kept))


def _cells(values: Mapping[str, float]) -> list[str]:
    return [f"{values[name]:.4f}" if name in values else "n/a" for name in _MEASURES]
