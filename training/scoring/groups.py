"""`score --group-by`: sums that add up across batches and machines, and the tables they give."""

import numpy as np
import polars as pl

from models.catalog import Predictor
from models.review.model import UNKNOWN_LABEL
from training.metrics import Z_95, wilson_interval
from training.reading import cells, labels
from training.reading.dataset import Batch
from training.reading.header import column_key, named_column, unused_name
from training.reading.reviews import BLANK, STUB

_GROUP = "\0group"


def sums(
    model: Predictor, batch: Batch, scored: pl.DataFrame, column: str, positive: str | None
) -> pl.DataFrame:
    """`column` is one of the file's, or a field such as player, team or film."""
    keys = {column_key(name) for name in batch.original.columns}
    if column_key(column) not in keys and column.lower() in batch.columns:
        column = batch.columns[column.lower()]
    group = cells.text(
        batch.original[named_column(column, batch.original.columns, batch.file.name)]
    )
    rows = scored.with_columns(group.str.strip_chars().alias(_GROUP))
    if model.task == "review":
        return _review_sums(rows)
    made = labels.is_positive(batch.tidy["label"], labels.Labels(*model.labels), positive)
    return _shot_sums(rows.with_columns(made=made), has_outcomes="label" in batch.columns)


def _shot_sums(rows: pl.DataFrame, *, has_outcomes: bool) -> pl.DataFrame:
    # Actual and expected points must cover the same shots.
    counts = pl.col("error").is_null() & (pl.col("made").is_not_null() | (not has_outcomes))
    make, points = pl.col("probability"), pl.col("points")
    return rows.group_by(_GROUP).agg(
        attempts=counts.sum(),
        left_out=(~counts).sum(),
        with_outcome=pl.col("made").filter(counts).count(),
        actual_points=(points * pl.col("made")).filter(counts).sum(),
        expected_points=(points * make).filter(counts).sum(),
        variance=(points**2 * make * (1 - make)).filter(counts).sum(),
    )


def _review_sums(rows: pl.DataFrame) -> pl.DataFrame:
    is_unknown = pl.col("predicted_label").eq_missing(UNKNOWN_LABEL)
    is_stub = pl.col("error").is_in([STUB, BLANK]).fill_null(False)
    counts = pl.col("error").is_null() & ~is_unknown
    return rows.group_by(_GROUP).agg(
        reviews=counts.sum(),
        expected=pl.col("probability").filter(counts).sum(),
        stubs=is_stub.sum(),
        unknown=is_unknown.sum(),
        unreadable=(pl.col("error").is_not_null() & ~is_stub).sum(),
    )


def added(parts: list[pl.DataFrame]) -> pl.DataFrame:
    return pl.concat(parts).group_by(_GROUP).sum()


def table(model: Predictor, totals: pl.DataFrame, column: str) -> pl.DataFrame:
    """One row a group, largest first."""
    columns = (
        _shot_table(totals) if model.task == "shot" else _review_table(totals, model.labels[0])
    )
    columns = columns.with_columns(pl.col(pl.Float64).fill_nan(None).round(4))
    name = unused_name(column, columns.columns)
    ordered = columns.insert_column(0, totals[_GROUP].rename(name))
    return ordered.sort(ordered.columns[1], name, descending=[True, False], nulls_last=True)


def _shot_table(totals: pl.DataFrame) -> pl.DataFrame:
    attempts = pl.col("attempts")
    actual = pl.when(pl.col("with_outcome") == attempts).then("actual_points")
    above = (actual - pl.col("expected_points")) / attempts
    margin = Z_95 * pl.col("variance").sqrt() / attempts
    return totals.select(
        "attempts",
        actual_points=actual,
        expected_points="expected_points",
        above_expected_per_shot=above,
        above_expected_low=above - margin,
        above_expected_high=above + margin,
        left_out="left_out",
    )


def _review_table(totals: pl.DataFrame, label: str) -> pl.DataFrame:
    expected, reviews = totals["expected"].to_numpy(), totals["reviews"].cast(float).to_numpy()
    with np.errstate(invalid="ignore"):  # A group of nothing but stubs has no share.
        share, (low, high) = expected / reviews, wilson_interval(expected, reviews)
    shares = {f"{label}_share": share, f"{label}_share_low": low, f"{label}_share_high": high}
    named = (pl.Series(name, values) for name, values in shares.items())
    return totals.select("reviews", *named, "stubs", "unknown", "unreadable")
