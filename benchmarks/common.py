"""What the benchmarks that read the data folder share."""

from argparse import ArgumentParser
from collections.abc import Iterable, Sequence
from pathlib import Path

import polars as pl

from hitormiss.cli.printing import say
from hitormiss.training.reading import dataset
from hitormiss.training.reading.options import ReadOptions

CORPUS, IMDB = "reviews/corpus", "reviews/aclImdb.tar.gz"
SEASONS = [f"shots/NBA_{year}_Shots.csv.zip" for year in (2023, 2024, 2025)]


def parser(description: str | None) -> ArgumentParser:
    arguments = ArgumentParser(description=description)
    arguments.add_argument("data", type=Path, help="the folder that holds shots/ and reviews/")
    return arguments


def load(task: str, path: Path) -> dataset.Dataset:
    return dataset.load(task, [path], ReadOptions(), say)


def long_reviews(data: Path) -> pl.DataFrame:
    """IMDB's test part."""
    return load("review", data / IMDB).rows.filter(pl.col("source").str.contains("test/"))


def print_table(header: Sequence[str], rows: Iterable[Sequence[str]]) -> None:
    """Markdown, each row as soon as it is measured."""
    print("| " + " | ".join(header) + " |\n" + "|---" * len(header) + "|")
    for row in rows:
        print("| " + " | ".join(row) + " |", flush=True)
    print()
