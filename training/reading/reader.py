"""From a file's own columns to a task's fields."""

from collections.abc import Collection, Iterable, Mapping, Sequence
from typing import ClassVar

import polars as pl

from hitormiss.models.errors import UserError
from hitormiss.models.fields import Fault, Field
from hitormiss.training.progress import Say
from hitormiss.training.reading import cells
from hitormiss.training.reading.header import Fields, listing
from hitormiss.training.reading.options import ReadOptions

_LABEL_COLUMNS = ("label", "outcome", "target", "class")


class Reader:
    """Tidies the batches of one file. The first batch decides how the columns are read.

    This class reads each of the model's inputs from the column of that name, and a label. A task
    whose files need more than that has a subclass.
    """

    # A subclass that reads other fields lists them all, with their names in files, best first.
    aliases: ClassVar[Mapping[str, Sequence[str]]] = {}
    required: ClassVar[Sequence[str]] = ()
    group_only: ClassVar[Collection[str]] = ()  # Fields that a row's own answer never needs.

    columns: dict[str, str]  # field -> the file's column
    incomplete: str | None = None  # Why the file is of use only beside others, and not scored.

    @classmethod
    def fields(cls, inputs: Sequence[Field], chosen: Mapping[str, str]) -> Fields:
        own = {field.name: [*field.columns, field.name, *field.aliases] for field in inputs}
        required = cls.required or [field.name for field in inputs if field.required]
        return Fields(cls.aliases or {**own, "label": _LABEL_COLUMNS}, required, chosen, inputs)

    def __init__(
        self, first: pl.DataFrame, name: str, fields: Fields, options: ReadOptions, say: Say
    ) -> None:
        self._inputs = fields.inputs
        found = {field: fields.candidates(field, first.columns, name) for field in fields.aliases}
        self.columns = {field: columns[0] for field, columns in found.items() if columns}
        for field in fields.required:
            if field not in self.columns:
                raise UserError(
                    f"{name} has no column for {field} among {listing(first.columns, 30)}. "
                    f"Name it with --column {field}=NAME."
                )

    def used_columns(self) -> Collection[str]:
        """The columns that `tidy` needs. A DataFrame's others are never converted."""
        return self.columns.values()

    def tidy(self, batch: pl.DataFrame) -> pl.DataFrame:
        """A row for each of `batch`: the fields, `label`, and an `error` if it is unusable."""
        rows = {}
        faults: list[Fault] = []
        for field in self._inputs:
            column = rows[field.name] = _read(field, self.column(batch, field.name))
            faults += field.faults(column.to_numpy() if field.is_numeric else column.to_list())
        label = cells.by_spelling(self.column(batch, "label"))
        return pl.DataFrame(rows).with_columns(label=label, error=first_faults(faults, len(batch)))

    def column(self, batch: pl.DataFrame, field: str) -> pl.Series:
        """The field's cells, which are all empty if the file has no column for it."""
        if field in self.columns:
            return batch[self.columns[field]]
        return pl.repeat(None, len(batch), dtype=pl.String, eager=True)


def _read(field: Field, column: pl.Series) -> pl.Series:
    if field.is_numeric:
        # To a model NaN means "not given", so a cell that is no number is put out of any range.
        return cells.numbers(column).fill_nan(float("inf"))
    return cells.text(column) if field.kind == "text" else cells.by_spelling(column)


def first_faults(faults: Iterable[Fault], count: int) -> pl.Series:
    """For each of `count` rows, the message of its first fault, or null."""
    messages = [pl.when(pl.lit(fault.rows)).then(pl.lit(fault.message)) for fault in faults]
    none = pl.repeat(None, count, dtype=pl.String)
    return pl.select(error=pl.coalesce(*messages, none)).to_series()
