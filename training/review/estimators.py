"""The three kinds of text model. Each gives columns of linear scores for calibration to combine."""

from typing import Literal, NamedTuple

import numpy as np
from numpy.typing import NDArray
from scipy import sparse
from sklearn.linear_model import LogisticRegression
from sklearn.naive_bayes import MultinomialNB

from hitormiss.models.arrays import Flags, Floats, Ints
from hitormiss.models.review.features import ROW_WIDTHS
from hitormiss.training.logistic import logistic_regression

Kind = Literal["nbsvm", "naive-bayes", "logistic"]

DESCRIPTIONS: dict[Kind, str] = {
    "nbsvm": "Naive Bayes weights, refitted by a logistic layer and calibrated.",
    "naive-bayes": "Classic multinomial naive Bayes, calibrated.",
    "logistic": "Logistic regression, calibrated.",
}
# On the gradient for each row. A tighter one doubles the time and changes no figure.
_TOLERANCE = 1e-4


class Hyperparameters(NamedTuple):
    min_df: int
    alpha: float | None  # Naive Bayes smoothing.
    C: float | None  # The logistic layer's inverse penalty.


class Examples(NamedTuple):
    matrix: sparse.csr_array
    outcome: Flags
    row_weights: Floats | None = None  # For the logistic layer.
    films: Ints | None = None  # Numbered from 0.
    # A number for each column. Calibration trusts naive Bayes apart for each number's columns.
    forms: NDArray[np.int8] | None = None

    def columns(self, kept: Flags) -> "Examples":
        forms = None if self.forms is None else self.forms[kept]
        return self._replace(matrix=self.matrix[:, kept], forms=forms)


class Estimator:
    def __init__(self, kind: Kind, settings: Hyperparameters, examples: Examples) -> None:
        matrix, outcome, row_weights, films, self._forms = examples
        self.bayes: MultinomialNB | None = None
        self.logistic: LogisticRegression | None = None
        self.scale = np.ones(matrix.shape[1])
        if kind == "naive-bayes":
            self.bayes = MultinomialNB(alpha=settings.alpha).fit(matrix, outcome)
            return
        if kind == "nbsvm":
            films = np.arange(len(outcome)) if films is None else films
            self.bayes = MultinomialNB(alpha=settings.alpha).fit(*_by_film(matrix, outcome, films))
            # Features that naive Bayes finds telling are penalised less by the logistic layer.
            self.scale = np.sqrt(abs(_log_ratio(self.bayes)))
        self.logistic = logistic_regression(settings.C or 1, solver="newton-cg", tol=_TOLERANCE)
        self.logistic.fit(self._scaled(matrix), outcome, row_weights)

    def _scaled(self, matrix: sparse.csr_array) -> sparse.csr_array:
        return _with_values(matrix, matrix.data * self.scale.take(matrix.indices))

    def scores(self, matrix: sparse.csr_array) -> Floats:
        """scikit-learn's own log-odds, one column for each layer."""
        columns = []
        if self.logistic:
            columns.append(self.logistic.decision_function(self._scaled(matrix)))
        if self.bayes and self._forms is None:
            columns.append(np.diff(self.bayes.predict_joint_log_proba(matrix))[:, 0])
        else:
            columns += [matrix @ weights for weights, _ in self._bayes_layers()]
        return np.column_stack(columns)

    def folded(self, calibrator: LogisticRegression) -> tuple[Floats, float]:
        """The one set of weights, and the intercept, that the layers and calibrator amount to."""
        layers = []
        if self.logistic:
            layers.append((self.logistic.coef_[0] * self.scale, self.logistic.intercept_[0]))
        layers += self._bayes_layers()
        weights, intercepts = (
            calibrator.coef_[0] @ np.array(part) for part in zip(*layers, strict=True)
        )
        return weights, float(intercepts + calibrator.intercept_[0])

    def _bayes_layers(self) -> list[tuple[Floats, float]]:
        """The weights and intercept of each column of scores that naive Bayes gives."""
        if not self.bayes:
            return []
        ratio = _log_ratio(self.bayes)
        if self._forms is None:
            return [(ratio, np.diff(self.bayes.class_log_prior_)[0])]
        return [(ratio * (self._forms == form), 0.0) for form in range(len(ROW_WIDTHS))]


def _by_film(
    matrix: sparse.csr_array, outcome: Flags, films: Ints
) -> tuple[sparse.csr_array, Flags]:
    """A row for each film and label, with the square root of how many texts have each feature.

    One film's reviews repeat its names and its plot, which say little about the next film.
    """
    groups, group_of = np.unique(2 * films + outcome, return_inverse=True)
    places = np.array([group_of, np.arange(len(outcome))], dtype=np.int32)
    members = sparse.csr_array((np.ones(len(outcome)), tuple(places)))
    counts = members @ _with_values(matrix, matrix.data > 0)
    return _with_values(counts, np.sqrt(counts.data)), groups % 2 == 1


def _log_ratio(bayes: MultinomialNB) -> Floats:
    ratio: Floats = bayes.feature_log_prob_[1] - bayes.feature_log_prob_[0]
    return ratio


def _with_values(matrix: sparse.csr_array, values: Floats | Flags) -> sparse.csr_array:
    parts = (values.astype(np.float64, copy=False), matrix.indices, matrix.indptr)
    return sparse.csr_array(parts, shape=matrix.shape)
