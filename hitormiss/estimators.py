"""scikit-learn estimators over `train` and `score`."""

from typing import Any, ClassVar, Self

import numpy as np
import polars as pl
from numpy.typing import NDArray
from sklearn.base import BaseEstimator, ClassifierMixin
from sklearn.utils.validation import check_is_fitted, column_or_1d

from hitormiss import library
from hitormiss.models import catalog
from hitormiss.models.arrays import Floats
from hitormiss.models.catalog import ModelChoice
from hitormiss.models.errors import UserError
from hitormiss.models.inputs import as_columns
from hitormiss.training.reading import dataframes, labels
from hitormiss.training.reading.header import unused_name


class _Classifier(ClassifierMixin, BaseEstimator):  # type: ignore[misc]
    """After `fit`, `model_` is the trained model, which can explain, be saved and be served."""

    task: ClassVar[str]
    positive: Any

    def fit(self, X: Any, y: Any) -> Self:
        rows = self._table(X)
        self.classes_, class_of = np.unique(column_or_1d(y), return_inverse=True)
        if len(self.classes_) != 2 or len(class_of) != len(rows):
            raise UserError("y must have one label for each row, and exactly two distinct labels.")
        spellings = pl.Series([str(label) for label in self.classes_])
        column = unused_name("outcome", rows.columns)
        rows = rows.with_columns(spellings.gather(class_of).alias(column))
        self.model_ = library.train(self.task, rows, label_column=column, **self.get_params(False))
        positive = None if self.positive is None else str(self.positive)
        is_first = labels.is_positive(spellings, labels.Labels(*self.model_.labels), positive)
        self._is_first_label = is_first.to_numpy()
        return self

    def predict_proba(self, X: Any) -> Floats:
        check_is_fitted(self)
        first = self._first_label_probability(self._table(X))[:, None]
        return np.where(self._is_first_label, first, 1 - first)

    def predict(self, X: Any) -> NDArray[Any]:
        likeliest = self.predict_proba(X).argmax(axis=1)
        return np.asarray(self.classes_.take(likeliest))

    def _first_label_probability(self, rows: pl.DataFrame) -> Floats:
        raise NotImplementedError

    def _scored(self, rows: pl.DataFrame, **reading: Any) -> tuple[pl.Series, pl.Series]:
        """Each row's probability and error. They go by place, as a name in use gets a suffix."""
        scored = library.score(self.task, rows, model=self.model_, **reading)
        return scored.to_series(rows.width + 1), scored.to_series(-1)

    def _table(self, X: Any) -> pl.DataFrame:
        if dataframes.is_frame(X):
            names = [str(name) for name in X.columns]
            return dataframes.to_polars(X, names, names)
        fields = catalog.task_named(self.task).model.inputs
        if isinstance(X, np.ndarray) and X.ndim == 2:  # What a transformer in a Pipeline gives.
            required = [field.name for field in fields if field.required]
            if X.shape[1] != len(required):
                raise UserError(f"An array's columns must be {required}. Or give a DataFrame.")
            X = dict(zip(required, X.T, strict=True))
        return pl.DataFrame(dict(as_columns(fields, X)), strict=False, nan_to_null=True)

    def __sklearn_tags__(self) -> Any:
        tags = super().__sklearn_tags__()
        tags.classifier_tags.multi_class = False
        tags.input_tags.string = tags.input_tags.allow_nan = True
        return tags


class ReviewClassifier(_Classifier):
    """X is a list of texts, or a DataFrame that holds them. The parameters are `train`'s."""

    task = "review"

    def __init__(
        self,
        *,
        start: ModelChoice | None = None,
        kind: str | None = None,
        features: str | None = None,
        positive: Any = None,
    ) -> None:
        self.start, self.kind, self.features, self.positive = start, kind, features, positive

    def _first_label_probability(self, rows: pl.DataFrame) -> Floats:
        # A blank text or a stub says nothing, so it gets the base rate, as an unknown text does.
        return self._scored(rows)[0].fill_null(self.model_.card["base_rate"]).to_numpy()


class ShotClassifier(_Classifier):
    """X is a DataFrame with any columns that shot files have. The parameters are `train`'s."""

    task = "shot"

    def __init__(
        self,
        *,
        start: ModelChoice | None = None,
        solver: str | None = None,
        frame: str | None = None,
        positive: Any = None,
    ) -> None:
        self.start, self.solver, self.frame, self.positive = start, solver, frame, positive

    def _first_label_probability(self, rows: pl.DataFrame) -> Floats:
        probability, errors = self._scored(rows, frame=self.frame)
        for row in errors.is_not_null().arg_true():
            raise UserError(
                f"Row {row}: {errors[row]}. Drop the rows to which hitormiss.score gives an error."
            )
        return probability.to_numpy()
