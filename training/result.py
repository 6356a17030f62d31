"""What a training run hands back: the model file's contents, its card, and the held-out rows."""

import json
from collections.abc import Sequence
from dataclasses import dataclass
from importlib.metadata import version
from typing import Any

import numpy as np
import polars as pl

from hitormiss.models import modelfile
from hitormiss.models.arrays import Flags, Floats
from hitormiss.training.metrics import Measures, calibration_table
from hitormiss.training.reading.dataset import Dataset
from hitormiss.training.sources import credit_for

_LIBRARIES = ("hitormiss", "scikit-learn", "numpy", "scipy", "polars", "joblib")


@dataclass(frozen=True)
class Trained:
    contents: dict[str, Any]
    # Tidy rows, with the label as a boolean `outcome`.
    train: pl.DataFrame
    test: pl.DataFrame  # Also has `probability`, from a model that saw none of these rows.
    # The rows that chose the settings, each with a `probability` from a fit that did not see it.
    validation: pl.DataFrame | None = None

    @property
    def card(self) -> dict[str, Any]:
        card: dict[str, Any] = self.contents["card"]
        return card


def draft(task: str, **parts: Any) -> modelfile.ModelFile:
    """A model file that is not yet saved, so that held-out rows are scored as served ones are."""
    blank = {"format": modelfile.FORMAT, "task": task, "card": {}, "fingerprints": {}}
    return modelfile.ModelFile("draft", "", blank | parts)


def rounded(probability: Floats, outcome: Flags) -> dict[str, float]:
    return {
        name: round(value, 5) for name, value in Measures(probability, outcome).values().items()
    }


def card(
    task: str,
    labels: Sequence[str],
    data: Dataset,
    train: pl.DataFrame,
    test: pl.DataFrame,
    **other_rows: int,
) -> dict[str, Any]:
    """The part of a card that all tasks share. `other_rows` counts any rows in neither part."""
    # These add up to the rows read, less any that a workflow joined to others.
    rows = {"train": len(train), "test": len(test)} | other_rows
    # What remains was set aside because a parent had trained on it.
    rows["seen_by_parent"] = len(data.rows) - sum(rows.values())
    rows["left_out"] = sum(data.left_out.values())
    probability, outcome = test["probability"].to_numpy(), test["outcome"].to_numpy()
    base_rate = float(train["outcome"].to_numpy().mean())
    return {
        "task": task,
        "labels": list(labels),
        "data": {
            "credit": credit_for([source["sha256"] for source in data.sources]),
            "sources": data.sources,
            "left_out": data.left_out,
        },
        "rows": {part: count for part, count in rows.items() if count},
        "metrics": rounded(probability, outcome),
        "base_rate": round(base_rate, 5),
        "base_rate_metrics": rounded(np.full(len(outcome), base_rate), outcome),
        "confusion": Measures(probability, outcome).confusion(),
        "calibration": calibration_table(probability, outcome),
        "versions": {library: version(library) for library in _LIBRARIES},
    }


def plain(contents: dict[str, Any]) -> dict[str, Any]:
    """The round trip leaves only built-in values in the card, as the file's reader demands."""
    return contents | {"card": json.loads(json.dumps(contents["card"], allow_nan=False))}
