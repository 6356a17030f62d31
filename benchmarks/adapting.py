"""Measure what a few labelled rows of another kind of text buy: python -m benchmarks.adapting"""

from pathlib import Path

import numpy as np
import polars as pl

import hitormiss
from benchmarks import common
from hitormiss.models.catalog import ModelChoice
from hitormiss.training.progress import silent
from hitormiss.training.reading import dataset
from hitormiss.training.reading.options import ReadOptions

FILES = {
    "Amazon snippets": "other/amazonReviewSnippets_GroundTruth.txt",
    "Tweets": "other/tweets_GroundTruth.txt",
}
_SIZES, _DRAWS = (100, 300, 2000), 3


def parts(path: Path) -> tuple[pl.DataFrame, pl.DataFrame]:
    """The rows to draw from, and every third row as the test."""
    options = ReadOptions.from_keywords(positive_from=0.5, negative_to=-0.5)
    rows = dataset.load("review", [path], options, silent).rows.select("text", "label")
    is_test = pl.int_range(pl.len()) % 3 == 0
    return rows.filter(~is_test), rows.filter(is_test)


def draw(rows: pl.DataFrame, size: int, seed: int) -> pl.DataFrame:
    return rows[np.random.default_rng(seed).permutation(len(rows))[:size]]


def _cell(models: list[ModelChoice], test: pl.DataFrame) -> str:
    results = hitormiss.evaluate("review", test, model=models).evaluations
    accuracy, loss = (
        np.mean([result.metrics[name] for result in results]) for name in ("accuracy", "log_loss")
    )
    return f"{accuracy:.1%} ({loss:.3f})"


def main() -> None:
    data = common.parser(__doc__).parse_args().data
    table = []
    for title, file in FILES.items():
        pool, test = parts(data / file)
        for size in _SIZES:
            draws = [draw(pool, size, seed) for seed in range(_DRAWS)]
            cells = [
                _cell([hitormiss.train("review", rows, start=start) for rows in draws], test)
                for start in ("none", None)
            ]
            table.append([title, f"{len(draws[0]):,}", _cell(["review"], test), *cells])
    common.print_table(["Texts", "Rows", "Shipped", "`--from none`", "`train`"], table)


if __name__ == "__main__":
    main()
