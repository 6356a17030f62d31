"""Pang and Lee's sentence polarity, in 10-fold cross-validation as in Wang and Manning (2012)."""

from collections.abc import Callable
from pathlib import Path

import numpy as np
import polars as pl
from scipy import sparse
from sklearn.feature_extraction.text import CountVectorizer
from sklearn.naive_bayes import MultinomialNB
from sklearn.svm import LinearSVC

from benchmarks.published.shared import accuracy, report
from hitormiss.cli.printing import say
from hitormiss.models.arrays import Floats
from hitormiss.models.review.model import ReviewModel
from hitormiss.training import splits
from hitormiss.training.progress import silent
from hitormiss.training.reading import dataset
from hitormiss.training.reading.options import ReadOptions
from hitormiss.training.review import fit
from hitormiss.training.review.train import prepare

_FOLDS = 10
_NBSVM_BETA = 0.25  # The paper's share of the SVM's own weights.

Method = Callable[[pl.DataFrame, list[str]], Floats]  # Training rows and test texts to scores.


def show(data: Path) -> None:
    paths = [data / f"reviews/rt-polarity.{label}" for label in ("pos", "neg")]
    read = dataset.load("review", paths, ReadOptions(file_labels=("pos", "neg")), silent)
    rows, labels = prepare(read, None)
    outcome = rows["outcome"].to_numpy()
    folds, _ = splits.folds(rows["film"], outcome, _FOLDS)

    def cross_validated(method: Method) -> str:
        scores = np.empty(len(rows))
        for train, test in folds:
            scores[test] = method(rows[train], rows[test]["text"].to_list())
        return f"{accuracy(scores, outcome):.2%}"

    def hitormiss(train: pl.DataFrame, texts: list[str]) -> Floats:
        say("Choosing settings and calibrating inside a training fold")
        recipe = fit.Recipe("nbsvm", "phrases", labels)
        search = fit.search(train, recipe, silent)
        # The benchmark has no "unknown", so every sentence gets a verdict.
        fallback = {"min_coverage": 0, "base_rate": float(train["outcome"].to_numpy().mean())}
        fitted = fit.fit(train, recipe, search.best)
        file = fit.to_file(fitted, search.calibrator, labels, fallback, search.by_length)
        return ReviewModel(file).scores(texts).log_odds

    methods: list[tuple[str, str, Method]] = [
        ("Accuracy, naive Bayes on words and word pairs", "79.0%", _naive_bayes),
        ("Accuracy, NBSVM on the same", "79.4%", _nbsvm),
        ("Accuracy, hitormiss's default pipeline", "", hitormiss),
    ]
    table = [(title, published, cross_validated(method)) for title, published, method in methods]
    report(f"Sentence polarity ({len(rows):,} distinct sentences)", table)


def _bigrams(train: pl.DataFrame, texts: list[str]) -> tuple[sparse.csr_array, sparse.csr_array]:
    """The paper's features. The files come with spaces between their tokens."""
    vectorizer = CountVectorizer(binary=True, ngram_range=(1, 2), token_pattern=r"\S+")
    fitted = vectorizer.fit_transform(train["text"].to_list())
    return sparse.csr_array(fitted), sparse.csr_array(vectorizer.transform(texts))


def _naive_bayes(train: pl.DataFrame, texts: list[str]) -> Floats:
    matrix, test = _bigrams(train, texts)
    bayes = MultinomialNB().fit(matrix, train["outcome"].to_numpy())
    return np.ravel(np.diff(bayes.predict_joint_log_proba(test)))


def _nbsvm(train: pl.DataFrame, texts: list[str]) -> Floats:
    (matrix, test), outcome = _bigrams(train, texts), train["outcome"].to_numpy()
    ratio = np.diff(MultinomialNB().fit(matrix, outcome).feature_log_prob_, axis=0)[0]
    svm = LinearSVC(max_iter=10_000, random_state=splits.SEED).fit(matrix * ratio, outcome)
    weights = (1 - _NBSVM_BETA) * abs(svm.coef_).mean() + _NBSVM_BETA * svm.coef_[0]
    return np.asarray(test @ (ratio * weights) + _NBSVM_BETA * svm.intercept_[0])
