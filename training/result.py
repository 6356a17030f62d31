"""What a training run hands back: the model file's contents, its card, and the held-out rows."""

import json
from collections.abc import Sequence
from dataclasses import dataclass
from importlib.metadata import version
from pathlib import Path
from typing import Any

import joblib
import numpy as np
import polars as pl

from models import modelfile
from models.arrays import Flags, Floats
from training.atomic import replacing
from training.metrics import Measures, calibration_table
from training.reading.dataset import Dataset
from training.sources import PUBLIC_DATA, TERMS

_LIBRARIES = ("hitormiss", "scikit-learn", "numpy", "scipy", "polars", "joblib")


@dataclass(frozen=True)
class Trained:
    contents: dict[str, Any]
    # Tidy rows, with the label as a boolean `outcome`.
    train: pl.DataFrame
    test: pl.DataFrame  # Also has `probability`, from a model that saw none of these rows.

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
    task: str, labels: Sequence[str], data: Dataset, train: pl.DataFrame, test: pl.DataFrame
) -> dict[str, Any]:
    """The part of a card that both tasks share."""
    probability, outcome = test["probability"].to_numpy(), test["outcome"].to_numpy()
    base_rate = float(train["outcome"].to_numpy().mean())
    public = PUBLIC_DATA[task]
    is_public = public.is_among(source["sha256"] for source in data.sources)
    return {
        "task": task,
        "labels": list(labels),
        "data": {
            "credit": f"{public.credit}. {TERMS}" if is_public else "The trainer's own files.",
            "sources": data.sources,
            "left_out": data.left_out,
        },
        "metrics": rounded(probability, outcome),
        "base_rate": round(base_rate, 5),
        "base_rate_metrics": rounded(np.full(len(outcome), base_rate), outcome),
        "confusion": Measures(probability, outcome).confusion(),
        "calibration": calibration_table(probability, outcome),
        "versions": {library: version(library) for library in _LIBRARIES},
    }


def save(contents: dict[str, Any], path: Path) -> None:
    # The round trip leaves only built-in values in the card, as the reader demands.
    contents = contents | {"card": json.loads(json.dumps(contents["card"], allow_nan=False))}
    with replacing(path) as unfinished:
        joblib.dump(contents, unfinished, compress=("gzip", 6))
        modelfile.parse(path.stem, unfinished.read_bytes())
