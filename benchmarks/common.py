"""What the benchmarks that read the data folder share."""

from argparse import ArgumentParser
from collections.abc import Iterable, Sequence
from pathlib import Path

from hitormiss.cli.printing import say
from hitormiss.training.reading import dataset
from hitormiss.training.reading.options import ReadOptions

CORPUS = "reviews/corpus"


def parser(description: str | None) -> ArgumentParser:
    arguments = ArgumentParser(description=description)
    arguments.add_argument("data", type=Path, help="the folder that holds shots/ and reviews/")
    return arguments


def load(task: str, path: Path) -> dataset.Dataset:
    return dataset.load(task, [path], ReadOptions(), say)


def print_table(header: Sequence[str], rows: Iterable[Sequence[str]]) -> None:
    """Markdown, each row as soon as it is measured."""
    print("| " + " | ".join(header) + " |\n" + "|---" * len(header) + "|")
    for row in rows:
        print("| " + " | ".join(row) + " |", flush=True)
    print()
