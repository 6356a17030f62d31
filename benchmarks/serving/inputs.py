"""Real reviews and shots to send, and others for the peers to fit."""

import json
from pathlib import Path
from typing import Any, NamedTuple

import polars as pl

from benchmarks import common
from benchmarks.processes import WORK

TRAINING = WORK / "training.json"
NUMERIC_FIELDS = ("x", "y", "period", "seconds_left")
_FIELDS = (*NUMERIC_FIELDS, "shot_type", "position", "player")
_TRAINING_ROWS, _REQUEST_ROWS, _LONG_REVIEWS = 15_000, 20_000, 3000


class Inputs(NamedTuple):
    task: str
    items: list[Any]  # Texts, or shots as JSON objects.
    outcomes: list[bool]


def prepare(data: Path) -> dict[str, Inputs]:
    """The inputs to send, by name. Other rows are written to TRAINING."""
    count = _TRAINING_ROWS + _REQUEST_ROWS
    quotes = common.load("review", data / common.CORPUS).rows.sample(count, seed=0, shuffle=True)
    long = common.long_reviews(data).sample(_LONG_REVIEWS, seed=0, shuffle=True)
    shots = pl.concat(common.load("shot", data / season).rows for season in common.SEASONS)
    shots = shots.drop_nulls(_FIELDS).sample(count, seed=0, shuffle=True)
    fields = shots.select(_FIELDS).with_columns(
        pl.col("x", "y").round(2), pl.col("period", "seconds_left").cast(int)
    )
    texts, fresh = quotes["text"].to_list(), (quotes["label"] == "fresh").to_list()
    made = (shots["label"] == "TRUE").to_list()

    fit, send = slice(_TRAINING_ROWS), slice(_TRAINING_ROWS, None)
    training = {"texts": texts[fit], "fresh": fresh[fit], "made": made[fit]}
    WORK.mkdir(exist_ok=True)
    TRAINING.write_text(json.dumps(training | {"shots": fields[fit].to_dict(as_series=False)}))
    return {
        "review": Inputs("review", texts[send], fresh[send]),
        "long": Inputs("review", long["text"].to_list(), (long["label"] == "pos").to_list()),
        "shot": Inputs("shot", fields[send].to_dicts(), made[send]),
        "numbers": Inputs("shot", fields[send].select(NUMERIC_FIELDS).to_dicts(), made[send]),
    }


def as_json(task: str, items: list[Any]) -> tuple[str, bytes]:
    """The path and body that ask about `items` as plain JSON."""
    if len(items) == 1:
        path, body = f"/predict/{task}", {"text": items[0]} if task == "review" else items[0]
    else:
        path, body = f"/predict/{task}/batch", {"texts" if task == "review" else "shots": items}
    return path, json.dumps(body).encode()
