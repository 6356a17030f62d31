"""Reviews by group: the share that is fresh."""

from collections.abc import Sequence

import numpy as np
import polars as pl

from hitormiss.models.answers import UNKNOWN_LABEL
from hitormiss.models.predictor import Predictor
from hitormiss.models.review import film
from hitormiss.training.review.reader import BLANK, STUB


def kept(rows: pl.DataFrame) -> pl.DataFrame:
    return rows.select("film", "critic", "predicted_label", "probability", "error")


def table(rows: pl.LazyFrame, keys: Sequence[str], model: Predictor) -> pl.DataFrame:
    is_scored = pl.col("error").is_null()
    is_unknown = pl.col("predicted_label").eq_missing(UNKNOWN_LABEL)
    is_stub = pl.col("error").is_in([STUB, BLANK]).fill_null(False)
    groups = (
        rows.group_by(keys)
        .agg(
            reviews=(is_scored & ~is_unknown).sum(),
            stubs=is_stub.sum(),
            unknown=is_unknown.sum(),
            unreadable=(~is_scored & ~is_stub).sum(),
            probability=pl.col("probability").filter(is_scored),
            is_known=~is_unknown.filter(is_scored),
        )
        .collect()
    )
    sizes = groups["probability"].list.len().to_numpy()
    scored = groups.select("probability", "is_known").filter(sizes > 0).explode(pl.selectors.all())
    found = film.shares(
        model,
        scored["probability"].to_numpy(),
        scored["is_known"].to_numpy(),
        np.repeat(np.arange(len(groups)), sizes),
        len(groups),
    )
    share = f"{model.labels[0]}_share"
    columns = {share: found.share, f"{share}_low": found.low, f"{share}_high": found.high}
    # A group without a single verdict has no share.
    figures = (
        pl.when(pl.col("reviews") > 0).then(pl.Series(values)).alias(name)
        for name, values in columns.items()
    )
    return groups.select(*keys, "reviews", *figures, "stubs", "unknown", "unreadable")
