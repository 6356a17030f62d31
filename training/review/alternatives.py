"""The classifiers that `train --compare` tries on reviews."""

import polars as pl

from hitormiss.training.alternatives import (
    Alternative,
    Contest,
    least_squares,
    linear_svm,
    random_forest,
)
from hitormiss.training.logistic import logistic_regression
from hitormiss.training.review.matrix import FeatureSpace, featurizer_for

_MOST_TEXTS = 400_000


def contest(train: pl.DataFrame, test: pl.DataFrame) -> Contest:
    texts = train["text"].to_list()
    space, matrix = FeatureSpace.fit(featurizer_for(texts, "tfidf"), texts)
    logistic = logistic_regression(3, solver="newton-cg")
    alternatives = [
        Alternative("Least squares, with a ridge", least_squares(penalty=3), _MOST_TEXTS),
        Alternative("TF-IDF logistic regression", logistic, _MOST_TEXTS),
        Alternative("Linear SVM", linear_svm(), _MOST_TEXTS),
        Alternative("Random forest", random_forest(leaf_rows=2), 15_000),
    ]
    return Contest(
        matrix,
        space.transform(test["text"].to_list()),
        alternatives,
        "the TF-IDF of single words",
    )
