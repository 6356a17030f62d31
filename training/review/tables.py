"""Reviews by group: the share that is fresh."""

from collections.abc import Sequence

import numpy as np
import polars as pl

from hitormiss.models.answers import UNKNOWN_LABEL
from hitormiss.training.metrics import wilson_interval
from hitormiss.training.review.reader import BLANK, STUB


def kept(rows: pl.DataFrame) -> pl.DataFrame:
    return rows.select("film", "critic", "predicted_label", "probability", "error")


def table(rows: pl.LazyFrame, keys: Sequence[str], label: str) -> pl.DataFrame:
    is_unknown = pl.col("predicted_label").eq_missing(UNKNOWN_LABEL)
    is_stub = pl.col("error").is_in([STUB, BLANK]).fill_null(False)
    counts = pl.col("error").is_null() & ~is_unknown
    totals = (
        rows.group_by(keys)
        .agg(
            reviews=counts.sum(),
            expected=pl.col("probability").filter(counts).sum(),
            stubs=is_stub.sum(),
            unknown=is_unknown.sum(),
            unreadable=(pl.col("error").is_not_null() & ~is_stub).sum(),
        )
        .collect()
    )
    expected, reviews = totals["expected"].to_numpy(), totals["reviews"].cast(float).to_numpy()
    with np.errstate(invalid="ignore"):  # A group of nothing but stubs has no share.
        share, (low, high) = expected / reviews, wilson_interval(expected, reviews)
    shares = {f"{label}_share": share, f"{label}_share_low": low, f"{label}_share_high": high}
    named = (pl.Series(name, values) for name, values in shares.items())
    return totals.select(*keys, "reviews", *named, "stubs", "unknown", "unreadable")
