"""`score --group-by`: what is kept of each batch, and the table that the task makes of it all."""

from collections.abc import Sequence

import polars as pl

from hitormiss.models.errors import UserError
from hitormiss.models.predictor import Predictor
from hitormiss.training.reading import cells
from hitormiss.training.reading.batches import Batch
from hitormiss.training.reading.header import column_key, listing, named_column, unused_name
from hitormiss.training.workflow import workflow_for

_OWN = "column: "  # Keeps a file's own column apart from any field.
_DECIMALS = 4


def resolve(task: str, batch: Batch, names: Sequence[str]) -> tuple[str, ...]:
    """For each name, the task's field that it means, or else a stand-in for the file's column."""
    fields = workflow_for(task).group_fields
    meanings = {
        column_key(batch.columns[field]): field for field in fields if field in batch.columns
    }
    meanings |= {column_key(field): field for field in fields}
    keys = tuple(meanings.get(column_key(name), _OWN + name) for name in names)
    if len(set(map(column_key, keys))) < len(keys):
        raise UserError(f"--group-by names one column twice, among {listing(names)}.")
    return keys


def kept(
    model: Predictor, batch: Batch, rows: pl.DataFrame, keys: Sequence[str], positive: str | None
) -> pl.DataFrame:
    def own(key: str) -> pl.Series:
        name = named_column(key.removeprefix(_OWN), batch.original.columns, batch.file.name)
        return cells.text(batch.original[name]).str.strip_chars().alias(key)

    needed = workflow_for(model.task).group_rows(model, cells.without_enums(rows), positive)
    return needed.with_columns(own(key) for key in keys if key.startswith(_OWN))


def table(
    model: Predictor, rows: pl.LazyFrame, keys: Sequence[str], names: Sequence[str]
) -> pl.DataFrame:
    """One row a group, largest first."""
    groups = workflow_for(model.task).group_table(model, rows, keys)
    for key, name in zip(keys, names, strict=True):
        if groups[key].null_count() == len(groups):
            raise UserError(
                f"No row has a value for {name!r}. Give --group-by one of the data's own columns."
            )
    count = groups.columns[len(keys)]
    descending = [True, *[False] * len(keys)]
    groups = groups.sort(count, *keys, descending=descending, nulls_last=True, maintain_order=True)
    figures = groups.columns[len(keys) :]
    groups = groups.with_columns(pl.col(pl.Float64).fill_nan(None).round(_DECIMALS))
    groups.columns = [*(unused_name(name, figures) for name in names), *figures]
    return groups
