"""Real reviews and shots, as each server's request bodies."""

import json
from pathlib import Path
from typing import Any, NamedTuple

import polars as pl

from benchmarks.processes import WORK
from hitormiss.training.progress import silent
from hitormiss.training.reading import dataset
from hitormiss.training.reading.options import ReadOptions
from hitormiss.training.sources import PUBLIC_DATA

TRAINING = WORK / "training.json"
_FIELDS = ("x", "y", "shot_type", "position", "player", "period", "seconds_left")
_TRAINING_ROWS, _REQUEST_ROWS = 15_000, 20_000


class Inputs(NamedTuple):
    items: list[Any]  # Texts, or shots as JSON objects.
    outcomes: list[bool]


def public_files(task: str, data: Path | None) -> list[Path]:
    """The shipped model's files: from the folder `data`, or else downloaded."""
    if data is None:
        return PUBLIC_DATA[task].download(print)
    if task == "review":
        return [data / "reviews" / "corpus"]
    return [data / "shots" / name for name in PUBLIC_DATA[task].files]


def prepare(data: Path | None) -> dict[str, Inputs]:
    """The inputs to send. Other rows are written to TRAINING, for the peers to fit."""
    count = _TRAINING_ROWS + _REQUEST_ROWS
    reviews = dataset.load("review", public_files("review", data), ReadOptions(), silent).rows
    reviews = reviews.sample(count, seed=0, shuffle=True)
    shots = dataset.load("shot", public_files("shot", data), ReadOptions(), silent).rows
    shots = shots.drop_nulls(_FIELDS).sample(count, seed=0, shuffle=True)
    fields = shots.select(_FIELDS).with_columns(
        pl.col("x", "y").round(2), pl.col("period", "seconds_left").cast(int)
    )
    texts, fresh = reviews["text"].to_list(), (reviews["label"] == "fresh").to_list()
    made = (shots["label"] == "TRUE").to_list()

    fit, send = slice(_TRAINING_ROWS), slice(_TRAINING_ROWS, None)
    training = {"texts": texts[fit], "fresh": fresh[fit], "made": made[fit]}
    WORK.mkdir(exist_ok=True)
    TRAINING.write_text(json.dumps(training | {"shots": fields[fit].to_dict(as_series=False)}))
    return {
        "review": Inputs(texts[send], fresh[send]),
        "shot": Inputs(fields[send].to_dicts(), made[send]),
    }


def as_json(task: str, items: list[Any]) -> tuple[str, bytes]:
    """The path and body that ask about `items` as plain JSON."""
    if len(items) == 1:
        path, body = f"/predict/{task}", {"text": items[0]} if task == "review" else items[0]
    else:
        path, body = f"/predict/{task}/batch", {"texts" if task == "review" else "shots": items}
    return path, json.dumps(body).encode()


def as_tensors(task: str, items: list[Any]) -> tuple[str, bytes]:
    """The same, in the Open Inference Protocol."""
    columns = {"text": items} if task == "review" else {f: [s[f] for s in items] for f in _FIELDS}
    datatypes = {str: "BYTES", int: "INT64", float: "FP64"}
    inputs = [
        {"name": name, "shape": [len(data)], "datatype": datatypes[type(data[0])], "data": data}
        for name, data in columns.items()
    ]
    body = {"inputs": inputs, "outputs": [{"name": "probabilities"}]}
    return f"/v2/models/{task}/infer", json.dumps(body).encode()


def chances(reply: bytes) -> list[float]:
    """The first label's probabilities in any server's reply."""
    parsed = json.loads(reply)
    found = (
        parsed["outputs"][0]["data"][::2]
        if "outputs" in parsed
        else next(iter(parsed["probabilities"].values()))
    )
    return found if isinstance(found, list) else [found]
