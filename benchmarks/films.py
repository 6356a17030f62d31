"""Measure the film score on films that no shipped model trained on: python -m benchmarks.films"""

from pathlib import Path
from typing import NamedTuple

import numpy as np
import polars as pl

import hitormiss
from benchmarks import common
from hitormiss.training.review.train import prepare, split

_MIN_REVIEWS = 20


class Result(NamedTuple):
    films: int
    plain_error: float  # The mean distance of the mean probability from the true share.
    error: float  # The same for the film score.
    coverage: float  # The share of films whose interval holds the true share.
    width: float


def quotes(data: Path) -> pl.DataFrame:
    return split(prepare(common.load("review", data / common.CORPUS), None)[0]).test


def long_reviews(data: Path) -> pl.DataFrame:
    return common.long_reviews(data).with_columns(outcome=pl.col("label") == "pos")


def measure(name: str, rows: pl.DataFrame) -> Result:
    rows = rows.filter(pl.len().over("film") >= _MIN_REVIEWS).select("text", "film", "outcome")
    texts = rows.drop("outcome")
    plain = hitormiss.score("review", texts, model=name)["p_fresh"]
    actual = rows.with_columns(plain).group_by("film").agg(pl.mean("outcome", "p_fresh"))
    films = hitormiss.score("review", texts, model=name, group_by="film").join(actual, "film")
    share, low, high = (films[f"fresh_share{end}"].to_numpy() for end in ("", "_low", "_high"))
    true = films["outcome"].round(4).to_numpy()  # As the table rounds the interval's ends.
    return Result(
        len(films),
        float(abs(films["p_fresh"].to_numpy() - true).mean()),
        float(abs(share - true).mean()),
        float(np.mean((low <= true) & (true <= high))),
        float((high - low).mean()),
    )


def main() -> None:
    data = common.parser(__doc__).parse_args().data
    table = []
    for title, rows in (("Critics' quotes", quotes(data)), ("IMDB", long_reviews(data))):
        for name in ("review", "review-nb"):
            found = measure(name, rows)
            errors = (f"{100 * error:.1f}" for error in (found.plain_error, found.error))
            interval = (f"{found.coverage:.1%}", f"{100 * found.width:.0f}")
            table.append([f"{title} ({found.films} films)", f"`{name}`", *errors, *interval])
    header = ["Reviews", "Model", "Mean probability, off by", "Film score, off by"]
    common.print_table([*header, "Interval holds", "Its width"], table)


if __name__ == "__main__":
    main()
