"""What the offline commands need from a task. Each task's folder has a subclass."""

from abc import ABC, abstractmethod
from collections.abc import Collection, Mapping, Sequence
from functools import cache
from pkgutil import resolve_name
from typing import TYPE_CHECKING, Any, ClassVar

import polars as pl

from hitormiss.models import catalog
from hitormiss.models.errors import UserError
from hitormiss.models.fields import Columns
from hitormiss.models.predictor import Predictor
from hitormiss.training.progress import Say
from hitormiss.training.reading.options import ReadOptions
from hitormiss.training.reading.reader import Reader

if TYPE_CHECKING:
    from matplotlib.figure import Figure

    from hitormiss.training.alternatives import Contest
    from hitormiss.training.reading.dataset import Dataset
    from hitormiss.training.reports.page import Section
    from hitormiss.training.result import Trained


class Workflow(ABC):
    """Methods import fitting and plotting code when called, so that scoring starts without it."""

    task: ClassVar[str]
    reader: ClassVar[type[Reader]] = Reader
    group: ClassVar[str | None] = None  # The tidy column whose rows are alike, such as the game.
    group_fields: ClassVar[Sequence[str]] = ()  # The keys that `group_table` works out itself.
    train_options: ClassVar[Collection[str]] = ()
    explore_options: ClassVar[Collection[str]] = ()

    def columns(self, model: Predictor, rows: pl.DataFrame) -> Columns:
        """Tidy rows as the model takes them."""
        given = (field for field in model.inputs if field.name in rows.columns)
        return {
            field.name: (pl.Series.to_numpy if field.is_numeric else pl.Series.to_list)(
                rows[field.name]
            )
            for field in given
        }

    def joined(self, rows: pl.DataFrame) -> pl.DataFrame:
        """The tidy rows of all files, with any rows that describe the same thing made one."""
        return rows

    def row_key(self) -> pl.Expr:
        """Text that tells a row from others in any file, or null where it cannot be told."""
        return pl.lit(None, pl.String)

    @abstractmethod
    def train(self, data: "Dataset", reading: ReadOptions, say: Say, **options: Any) -> "Trained":
        """`options` holds those of `train_options` that the user gave."""

    def model_name(self, options: Mapping[str, Any]) -> str:
        return self.task

    def default_model(self, rows: pl.DataFrame, say: Say) -> str:
        """The shipped model for tidy rows like these, when the user names none."""
        return self.task

    def misfit_sums(self, rows: pl.DataFrame, positive: str | None) -> dict[str, float]:
        """Sums that show how well the model fits the labels of tidy, scored rows."""
        return {}

    def misfit_warning(self, model: Predictor, sums: Mapping[str, float]) -> str | None:
        """From `misfit_sums`, added up over all batches."""
        return None

    def group_rows(
        self, model: Predictor, rows: pl.DataFrame, positive: str | None
    ) -> pl.DataFrame:
        """For `score --group-by`: the columns of tidy, scored rows that `group_table` needs."""
        raise self._unsupported("--group-by")

    def group_table(
        self, model: Predictor, rows: pl.LazyFrame, keys: Sequence[str]
    ) -> pl.DataFrame:
        """One row a group: its keys, then its size, then its other figures."""
        raise self._unsupported("--group-by")

    def contest(self, trained: "Trained") -> "Contest":
        """For `train --compare`: other classifiers, and the features that they see."""
        raise self._unsupported("--compare")

    def model_sections(self, model: Predictor, trained: "Trained") -> list["Section"]:
        """For `train --report`: the task's own sections."""
        return []

    def explore(
        self, model: Predictor, data: "Dataset", reading: ReadOptions, **options: Any
    ) -> tuple[str, list["Section"]]:
        """A report's title and sections."""
        raise self._unsupported("explore")

    def selected(
        self, rows: pl.DataFrame, options: Mapping[str, Any]
    ) -> tuple[pl.DataFrame, dict[str, str]]:
        """For `explore`: the rows that its options pick, and each pick in full."""
        return rows, {}

    def chart(
        self, model: Predictor, data: "Dataset", reading: ReadOptions, **options: Any
    ) -> "Figure":
        """For `explore` to an image file."""
        raise self._unsupported("An image as --out")

    def given(self, options: Mapping[str, Any], allowed: Collection[str]) -> dict[str, Any]:
        """The options that have a value. One that is not this task's is refused."""
        given = {name: value for name, value in options.items() if value is not None}
        for name in sorted(given.keys() - allowed):
            raise self._unsupported(f"--{name.replace('_', '-')}")
        return given

    def _unsupported(self, what: str) -> UserError:
        return UserError(f"{what} is not for {self.task}s. Leave it out.")


def workflow_for(task: str) -> Workflow:
    return _instance(catalog.task_named(task).workflow)


@cache
def _instance(name: str) -> Workflow:
    workflow: Workflow = resolve_name(name)()
    return workflow
