"""FastAPI over scikit-learn or ONNX Runtime, at its best: async routes and orjson replies."""

import os
from typing import Any

import numpy as np
import orjson
from common import FIELDS, ShotEncoder
from fastapi import FastAPI, Response
from typing_extensions import TypedDict

if os.environ["PEER"] == "onnx":
    import onnxruntime

    options = onnxruntime.SessionOptions()
    options.intra_op_num_threads = 1
    sessions = {
        name: onnxruntime.InferenceSession(f"{name}.onnx", options) for name in ("shot", "review")
    }

    def predict(name: str, items: Any) -> np.ndarray:
        given = np.array(items, dtype=object) if name == "review" else np.ascontiguousarray(items)
        return sessions[name].run(["probabilities"], {"input": given})[0]

else:
    import joblib
    import sklearn

    sklearn.set_config(assume_finite=True, skip_parameter_validation=True)
    models = joblib.load("models.joblib")

    def predict(name: str, items: Any) -> np.ndarray:
        return models[name].predict_proba(items)


class Shot(TypedDict):
    x: float
    y: float
    shot_type: str
    position: str
    player: str
    period: int
    seconds_left: float


class Shots(TypedDict):
    shots: list[Shot]


class Review(TypedDict):
    text: str


class Reviews(TypedDict):
    texts: list[str]


app = FastAPI()
encode = ShotEncoder()


def reply(name: str, items: Any) -> Response:
    if name == "shot":
        items = encode({field: [shot[field] for shot in items] for field in FIELDS})
    chances = {"probabilities": {"yes": predict(name, items)[:, 1].tolist()}}
    return Response(orjson.dumps(chances), media_type="application/json")


@app.post("/predict/shot")
async def shot(body: Shot) -> Response:
    return reply("shot", [body])


@app.post("/predict/review")
async def review(body: Review) -> Response:
    return reply("review", [body["text"]])


@app.post("/predict/shot/batch")
async def shots(body: Shots) -> Response:
    return reply("shot", body["shots"])


@app.post("/predict/review/batch")
async def reviews(body: Reviews) -> Response:
    return reply("review", body["texts"])
