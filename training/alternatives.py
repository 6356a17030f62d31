"""Other scikit-learn classifiers, measured on a trained model's own split."""

import time
from collections.abc import Mapping
from typing import Any, NamedTuple

import numpy as np
import polars as pl
from sklearn.compose import make_column_transformer
from sklearn.discriminant_analysis import QuadraticDiscriminantAnalysis
from sklearn.ensemble import RandomForestClassifier
from sklearn.linear_model import LogisticRegression, RidgeClassifier
from sklearn.preprocessing import OneHotEncoder, StandardScaler
from sklearn.svm import LinearSVC
from threadpoolctl import threadpool_limits

from models.arrays import Flags, Ints
from models.logistic import sigmoid
from models.shot.court import geometry
from models.shot.features import NO_CLOCK
from training.metrics import Measures
from training.progress import Say
from training.result import Trained
from training.review.matrix import FeatureSpace, featurizer_for
from training.solvers import Matrix
from training.splits import SEED

_MOST_TEXTS = 400_000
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


class Comparison(NamedTuple):
    table: list[list[str]]  # The first row is the header.
    note: str


def compare(trained: Trained, say: Say) -> Comparison:
    contest = _shot_contest if trained.card["task"] == "shot" else _review_contest
    matrix, test_matrix, alternatives, features = contest(trained.train, trained.test)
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


_Contest = tuple[Matrix, Matrix, list[Alternative], str]


def _shot_contest(train: pl.DataFrame, test: pl.DataFrame) -> _Contest:
    def plain(rows: pl.DataFrame) -> pl.DataFrame:
        place = geometry(rows["x"].to_numpy(), rows["y"].to_numpy())
        return rows.select(
            "x",
            "y",
            pl.col("period", "seconds_left").fill_null(NO_CLOCK),
            pl.col("shot_type", "position").fill_null(""),
            distance=place.distance,
            off_centre=abs(place.angle),
            zone=place.zone,
        )

    encoder = make_column_transformer(
        (StandardScaler(), ["x", "y", "distance", "off_centre", "period", "seconds_left"]),
        (
            OneHotEncoder(handle_unknown="ignore", max_categories=60, sparse_output=False),
            ["zone", "shot_type", "position"],
        ),
    )
    alternatives = [
        Alternative("Least squares", least_squares()),
        Alternative("Gaussian classifier, x and y only", gaussian_classifier(), columns=slice(2)),
        Alternative("Logistic regression", LogisticRegression(solver="newton-cholesky")),
        Alternative("Linear SVM", linear_svm()),
        Alternative("Random forest", random_forest(leaf_rows=25), 100_000),
    ]
    features = "the location, shot type, position and clock as plain columns, but no player"
    return (
        encoder.fit_transform(plain(train)),
        encoder.transform(plain(test)),
        alternatives,
        features,
    )


def _review_contest(train: pl.DataFrame, test: pl.DataFrame) -> _Contest:
    texts = train["text"].to_list()
    space, matrix = FeatureSpace.fit(featurizer_for(texts, "tfidf"), texts)
    logistic = LogisticRegression(C=3, solver="liblinear", dual=True, tol=0.1, random_state=SEED)
    alternatives = [
        Alternative("Least squares, with a ridge", least_squares(penalty=3), _MOST_TEXTS),
        Alternative("TF-IDF logistic regression", logistic, _MOST_TEXTS),
        Alternative("Linear SVM", linear_svm(), _MOST_TEXTS),
        Alternative("Random forest", random_forest(leaf_rows=2), 15_000),
    ]
    return (
        matrix,
        space.transform(test["text"].to_list()),
        alternatives,
        "the TF-IDF of single words",
    )
