from collections.abc import Mapping, Sequence
from typing import TYPE_CHECKING, Any, cast, get_args

import polars as pl

from hitormiss.models.errors import UserError
from hitormiss.models.fields import Columns
from hitormiss.models.predictor import Predictor
from hitormiss.models.shot import court
from hitormiss.models.shot.model import ShotModel
from hitormiss.training.progress import Say
from hitormiss.training.reading.dataset import Dataset
from hitormiss.training.reading.labels import Labels
from hitormiss.training.reading.options import ReadOptions
from hitormiss.training.shot import misfit, selection, tables, tracking
from hitormiss.training.shot.reading import league
from hitormiss.training.shot.reading.reader import ShotReader
from hitormiss.training.shot.rows import SHOT_KEY, as_columns
from hitormiss.training.workflow import Workflow

if TYPE_CHECKING:
    from matplotlib.figure import Figure

    from hitormiss.training.alternatives import Contest
    from hitormiss.training.reports.page import Section
    from hitormiss.training.result import Trained


class ShotWorkflow(Workflow):
    task, reader, group = "shot", ShotReader, "game"
    group_fields = tables.GROUP_FIELDS
    train_options = ("solver", "start")
    explore_options = ("player", "team", "season")

    def columns(self, model: Predictor, rows: pl.DataFrame) -> Columns:
        return as_columns(cast(ShotModel, model), rows)

    def joined(self, rows: pl.DataFrame) -> pl.DataFrame:
        return tracking.paired(rows)

    def row_key(self) -> pl.Expr:
        return SHOT_KEY

    def train(self, data: Dataset, reading: ReadOptions, say: Say, **options: Any) -> "Trained":
        from hitormiss.training.shot.fit import Solver
        from hitormiss.training.shot.train import train

        if options.get("solver") not in (None, *get_args(Solver)):
            raise UserError(f"Unknown solver. Use one of: {', '.join(get_args(Solver))}.")
        return train(data, reading.positive, say, **options)

    def default_model(self, rows: pl.DataFrame, say: Say) -> str:
        if league.court_of(rows) != court.WNBA:
            return "shot"
        say("The shots fit the WNBA's shorter three-point line, so the model is shot-wnba")
        return "shot-wnba"

    def misfit_sums(self, rows: pl.DataFrame, positive: str | None) -> dict[str, float]:
        return misfit.sums(rows, Labels(*ShotModel.labels), positive)

    def misfit_warning(self, model: Predictor, sums: Mapping[str, float]) -> str | None:
        return misfit.warning(model, sums)

    def group_rows(
        self, model: Predictor, rows: pl.DataFrame, positive: str | None
    ) -> pl.DataFrame:
        return tables.kept(model, rows, positive)

    def group_table(
        self, model: Predictor, rows: pl.LazyFrame, keys: Sequence[str]
    ) -> pl.DataFrame:
        return tables.table(rows, keys)

    def contest(self, trained: "Trained") -> "Contest":
        from hitormiss.training.shot.alternatives import contest

        return contest(trained.train, trained.test)

    def model_sections(self, model: Predictor, trained: "Trained") -> list["Section"]:
        from hitormiss.training.shot.reports.model import sections

        return sections(cast(ShotModel, model), trained)

    def selected(
        self, rows: pl.DataFrame, options: Mapping[str, Any]
    ) -> tuple[pl.DataFrame, dict[str, str]]:
        return selection.select(rows, options)

    def explore(
        self, model: Predictor, data: Dataset, reading: ReadOptions, **options: Any
    ) -> tuple[str, list["Section"]]:
        from hitormiss.training.shot.reports.data import sections

        title = f"Shots: {', '.join(options.values())}" if options else "Shots"
        return title, sections(cast(ShotModel, model), data.rows, reading.positive)

    def chart(
        self, model: Predictor, data: Dataset, reading: ReadOptions, **options: Any
    ) -> "Figure":
        from hitormiss.training.shot.reports.shot_chart import shot_chart

        return shot_chart(cast(ShotModel, model), data.rows, reading.positive)
