from collections.abc import Iterable, Mapping
from typing import NamedTuple

from benchmarks.common import print_table
from hitormiss.training.text_tables import METRICS


class Result(NamedTuple):
    model: str
    metrics: Mapping[str, float]
    settings: str = ""


def show(title: str, results: Iterable[Result]) -> None:
    print(f"### {title}\n")
    print_table(["Model", *METRICS.values(), "Settings"], map(_cells, results))


def spelled(settings: Mapping[str, object]) -> str:
    return ", ".join(f"{name} {value}" for name, value in settings.items())


def _cells(result: Result) -> list[str]:
    values = [
        format(result.metrics[name], ".2%" if name == "accuracy" else ".4f") for name in METRICS
    ]
    return [result.model, *values, result.settings]
