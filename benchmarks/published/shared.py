"""What the experiments share: reading every row, measuring, and printing."""

from collections.abc import Iterable, Sequence
from pathlib import Path

from benchmarks.common import print_table
from hitormiss.models.arrays import Flags, Floats
from hitormiss.models.logistic import sigmoid
from hitormiss.training.metrics import Measures
from hitormiss.training.progress import silent
from hitormiss.training.reading.batches import Batch, Reading
from hitormiss.training.reading.files import Source
from hitormiss.training.reading.options import ReadOptions

Row = Sequence[str]  # The experiment, what was published, and what is measured.


def batches(task: str, path: Path) -> list[Batch]:
    """All of a file, since the published figures count the rows that training leaves out."""
    return list(Reading(task, ReadOptions(), silent).batches(Source(path)))


def accuracy(log_odds: Floats, outcome: Flags) -> float:
    return Measures(sigmoid(log_odds), outcome).values()["accuracy"]


def error(log_odds: Floats, outcome: Flags) -> str:
    return f"{1 - accuracy(log_odds, outcome):.2%}"


def report(title: str, rows: Iterable[Row], columns: Sequence[str] = ("Measured",)) -> None:
    print(f"## {title}\n")
    print_table(["Experiment", "Published", *columns], rows)
