"""A whole data set in memory, for training, evaluating and exploring."""

from collections import Counter
from dataclasses import dataclass, field, replace
from typing import Any

import polars as pl

from hitormiss.models.errors import UserError
from hitormiss.models.predictor import Predictor
from hitormiss.training import predictions
from hitormiss.training.progress import Say
from hitormiss.training.reading import cells, ratings
from hitormiss.training.reading.batches import Batch, Reading, no_rows
from hitormiss.training.reading.files import Data
from hitormiss.training.reading.header import listing
from hitormiss.training.reading.options import ReadOptions
from hitormiss.training.workflow import workflow_for


@dataclass(frozen=True)
class Dataset:
    rows: pl.DataFrame  # The usable rows, tidied.
    sources: list[dict[str, Any]]  # Each file's name, rows, and the SHA-256 of its bytes.
    left_out: dict[str, int]  # Rows, by reason.
    unusable: pl.DataFrame = field(default_factory=pl.DataFrame)  # Those rows, with their `error`.


def load(
    task: str, data: Data, options: ReadOptions, say: Say, *, labelled: bool = True
) -> Dataset:
    """With `labelled`, every file must have labels, and rows without one are left out."""
    reading = Reading(task, options, say)
    parts, file = [], None
    sources: list[dict[str, Any]] = []
    for source in reading.sources(data):
        for batch in reading.batches(source):
            if batch.file is not file:
                file = batch.file
                sources.append({"file": file.name, "sha256": file.checksum(), "rows": 0})
            if labelled and source.label is None:
                _require_labels(batch, options)
            sources[-1]["rows"] += len(batch.tidy)
            parts.append(cells.without_enums(batch.tidy))
    if not parts:
        raise no_rows(reading.empty_files)

    rows = workflow_for(task).joined(pl.concat(parts))
    reason: pl.Expr | pl.Series = pl.when(pl.col("label").is_null()).then(pl.lit("no label"))
    if options.labels_by_rating:
        label, reason = ratings.labels(rows["rating"], options)
        rows = rows.with_columns(label=label)
    if labelled:
        rows = rows.with_columns(error=pl.coalesce("error", reason))
    return _without_errors(Dataset(rows, sources, {}), say)


def checked(data: Dataset, model: Predictor, say: Say) -> Dataset:
    """Without the rows that this model refuses, such as a clock beyond its league's periods."""
    rows = data.rows.with_columns(error=predictions.refusals(model, data.rows))
    return _without_errors(replace(data, rows=rows), say)


def _require_labels(batch: Batch, options: ReadOptions) -> None:
    name, columns = batch.file.name, listing(batch.original.columns, 30)
    if options.labels_by_rating:
        if "rating" not in batch.columns:
            raise UserError(
                f"{name} has no known rating column among {columns}. Name it with --label-column."
            )
    elif "label" not in batch.columns and "rating" in batch.columns:
        raise UserError(
            f"{name} has ratings in {listing([batch.columns['rating']])}, but no labels. "
            "Say which are which, as in --positive-from 4 --negative-to 2."
        )
    elif "label" not in batch.columns:
        raise UserError(
            f"{name} has no known label column among {columns}. Name it with --label-column, "
            "or give the whole file's label with --label."
        )


def _without_errors(data: Dataset, say: Say) -> Dataset:
    is_usable = data.rows["error"].is_null()
    unusable = data.rows.filter(~is_usable)
    reasons = dict(sorted(unusable["error"].value_counts().rows()))
    for reason, count in reasons.items():
        say(f"Left out {count:,} of {len(data.rows):,} rows: {reason}")
    if not is_usable.any():
        raise UserError(f"No row is usable: {'; '.join(reasons)}.")
    return Dataset(
        data.rows.filter(is_usable).drop("error"),
        data.sources,
        dict(Counter(data.left_out) + Counter(reasons)),
        pl.concat([data.unusable, unusable], how="diagonal"),
    )
