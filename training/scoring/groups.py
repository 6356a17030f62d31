"""`score --group-by`: what is kept of each batch, and the table that the task makes of it all."""

from collections.abc import Sequence

import polars as pl

from hitormiss.models.predictor import Predictor
from hitormiss.training.reading import cells
from hitormiss.training.reading.dataset import Batch
from hitormiss.training.reading.header import column_key, named_column, unused_name
from hitormiss.training.workflow import workflow_for

_OWN = "column: "  # Keeps a file's own column apart from any field.


def resolve(task: str, batch: Batch, names: Sequence[str]) -> list[str]:
    """For each name, the task's field that it means, or else a stand-in for the file's column."""
    fields = workflow_for(task).group_fields
    meanings = {
        column_key(batch.columns[field]): field for field in fields if field in batch.columns
    }
    meanings |= {column_key(field): field for field in fields}
    return [meanings.get(column_key(name), _OWN + name) for name in names]


def kept(
    model: Predictor, batch: Batch, scored: pl.DataFrame, keys: Sequence[str], positive: str | None
) -> pl.DataFrame:
    rows = batch.tidy.with_columns(*scored)
    own = [
        cells.text(
            batch.original[
                named_column(key.removeprefix(_OWN), batch.original.columns, batch.file.name)
            ]
        )
        .str.strip_chars()
        .alias(key)
        for key in keys
        if key.startswith(_OWN)
    ]
    return workflow_for(model.task).group_rows(model, rows, positive).with_columns(own)


def table(
    model: Predictor, rows: pl.LazyFrame, keys: Sequence[str], names: Sequence[str]
) -> pl.DataFrame:
    """One row a group, largest first."""
    groups = workflow_for(model.task).group_table(model, rows, keys)
    count = groups.columns[len(keys)]
    groups = groups.sort(count, *keys, descending=[True, *[False] * len(keys)], nulls_last=True)
    figures = groups.columns[len(keys) :]
    titles = {key: unused_name(name, figures) for key, name in zip(keys, names, strict=True)}
    return groups.with_columns(pl.col(pl.Float64).fill_nan(None).round(4)).rename(titles)
