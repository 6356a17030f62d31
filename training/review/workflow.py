from collections.abc import Mapping, Sequence
from typing import TYPE_CHECKING, Any, cast, get_args

import polars as pl

from hitormiss.models.errors import UserError
from hitormiss.models.predictor import Predictor
from hitormiss.models.review.model import ReviewModel
from hitormiss.training.progress import Say
from hitormiss.training.reading.dataset import Dataset
from hitormiss.training.reading.options import ReadOptions
from hitormiss.training.review import tables
from hitormiss.training.review.reader import TEXT_KEY, ReviewReader
from hitormiss.training.workflow import Workflow

if TYPE_CHECKING:
    from hitormiss.training.alternatives import Contest
    from hitormiss.training.reports.page import Section
    from hitormiss.training.result import Trained

_FEATURES = ("counts", "tfidf")


class ReviewWorkflow(Workflow):
    task, reader, group = "review", ReviewReader, "film"
    group_fields = ("film", "critic")
    train_options = ("kind", "features", "start")

    def row_key(self) -> pl.Expr:
        return TEXT_KEY

    def train(self, data: Dataset, reading: ReadOptions, say: Say, **options: Any) -> "Trained":
        from hitormiss.training.candidates import NO_PARENT
        from hitormiss.training.review import adapt, train
        from hitormiss.training.review.estimators import Kind

        for option, choices in (("kind", get_args(Kind)), ("features", _FEATURES)):
            if option in options and options[option] not in choices:
                raise UserError(f"--{option} must be one of {', '.join(choices)}.")
        start = options.get("start")
        if not options.keys() & {"kind", "features"}:
            return adapt.train(data, reading.positive, start, say)
        if start not in (None, NO_PARENT):
            raise UserError(
                "--kind and --features train from nothing. Leave them out, or leave out --from."
            )
        kind = options.get("kind", "nbsvm")
        return train.train(data, reading.positive, kind, options.get("features"), say)

    def model_name(self, options: Mapping[str, Any]) -> str:
        return "review-nb" if options.get("kind") == "naive-bayes" else self.task

    def group_rows(
        self, model: Predictor, rows: pl.DataFrame, positive: str | None
    ) -> pl.DataFrame:
        return tables.kept(rows)

    def group_table(
        self, model: Predictor, rows: pl.LazyFrame, keys: Sequence[str]
    ) -> pl.DataFrame:
        return tables.table(rows, keys, model)

    def contest(self, trained: "Trained") -> "Contest":
        from hitormiss.training.review.alternatives import contest

        return contest(trained.train, trained.test)

    def model_sections(self, model: Predictor, trained: "Trained") -> list["Section"]:
        from hitormiss.training.review.reports.model import sections

        return sections(cast(ReviewModel, model), trained)

    def explore(
        self, model: Predictor, data: Dataset, reading: ReadOptions, **options: Any
    ) -> tuple[str, list["Section"]]:
        from hitormiss.training.review.reports.data import sections

        return "Reviews", sections(model, data, reading.positive)
