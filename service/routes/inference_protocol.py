"""The Open Inference Protocol (V2) over REST, as KServe and Triton clients speak it."""

from typing import Any

import numpy as np
from typing_extensions import TypedDict

from hitormiss.models.model import Model
from hitormiss.models.predictor import Predictor
from hitormiss.models.review.model import ReviewModel
from hitormiss.models.shot.court import FRAMES, UNKNOWN_FRAME
from hitormiss.models.shot.model import ShotModel
from hitormiss.service import quick, tensors
from hitormiss.service.application import Application
from hitormiss.service.columns import REVIEW_COLUMNS, SHOT_COLUMNS, as_shots
from hitormiss.service.errors import ApiError
from hitormiss.service.replies import review_reply, shot_reply, to_court
from hitormiss.service.routes.status import NAME_IN_PATH, NamedModel
from hitormiss.service.tensors import InferenceReply, InferenceRequest, TensorMetadata
from hitormiss.service.together import Reply

_MODEL = "/v2/models/{name}"
_VERSION = _MODEL + "/versions/{version}"
_INPUTS = {"shot": SHOT_COLUMNS, "review": REVIEW_COLUMNS}
_INPUT_DATATYPES = {"x": "FP64", "y": "FP64", "period": "INT64", "seconds_left": "FP64"}
_VERDICT = {"label": "BYTES", "probabilities": "FP64"}
_OUTPUTS = {
    "shot": _VERDICT
    | {"points": "INT64", "expected_points": "FP64", "distance": "FP64"}
    | {"zone": "BYTES", "notes": "BYTES"},
    "review": _VERDICT | {"coverage": "FP64"},
}


class ServerMetadata(TypedDict):
    name: str
    version: str
    extensions: list[str]


class ModelMetadata(TypedDict):
    name: str
    versions: list[str]
    platform: str
    inputs: list[TensorMetadata]
    outputs: list[TensorMetadata]


class ModelReady(TypedDict):
    name: str
    ready: bool


def _described(name: str, datatype: str, length: int) -> TensorMetadata:
    shape = [length, 2] if name == "probabilities" else [length]
    return {"name": name, "datatype": datatype, "shape": shape}


def _flat(name: str, reply: Reply) -> Any:
    if name == "probabilities":
        return np.column_stack(list(reply[name].values())).ravel()
    return list(map(" ".join, reply[name])) if name == "notes" else reply[name]


def _predict(
    app: Application, model: Predictor, body: InferenceRequest, wanted: list[str]
) -> Reply:
    for tensor in body["inputs"]:
        app.limits.check_batch(tensor["data"], ["body", "inputs"])
    given = tensors.columns(body["inputs"], _INPUTS[model.task])
    if isinstance(model, ReviewModel):
        app.limits.check_texts(given["text"], ["body", "inputs", "text", "data"])
        return review_reply(model, model.scores(given["text"]), app.metrics)

    assert isinstance(model, ShotModel)
    frame = str((body.get("parameters") or {}).get("frame", "court"))
    if frame not in FRAMES:
        raise ApiError(422, "value_error", ["body", "parameters", "frame"], UNKNOWN_FRAME)
    shots = to_court(
        as_shots(given), frame, lambda index, field: ["body", "inputs", field, "data", index]
    )
    return shot_reply(model, shots, model.scores(shots), app.metrics, with_notes="notes" in wanted)


def _infer(app: Application, model: Predictor, body: InferenceRequest) -> Reply:
    datatypes = _OUTPUTS[model.task]
    wanted = [output["name"] for output in body.get("outputs") or ()] or list(datatypes)
    for number, name in enumerate(wanted):
        if name not in datatypes:
            raise tensors.unknown_name(name, list(datatypes), ["body", "outputs", number, "name"])
    reply = _predict(app, model, body, wanted)
    length = len(reply["label"])
    return {
        "model_name": model.name,
        "model_version": model.checksum,
        "id": body.get("id") or "",
        "outputs": [
            {**_described(name, datatypes[name], length), "data": _flat(name, reply)}
            for name in wanted
        ],
    }


def _metadata(model: Predictor) -> ModelMetadata:
    return {
        "name": model.name,
        "versions": [model.checksum],
        "platform": "hitormiss",
        "inputs": [
            _described(name, _INPUT_DATATYPES.get(name, "BYTES"), -1)
            for name in _INPUTS[model.task]
        ],
        "outputs": [_described(*output, -1) for output in _OUTPUTS[model.task].items()],
    }


def add_to(app: Application) -> None:
    def find(name: str, version: str | None = None) -> Predictor:
        model = app.store.get(name, Model, NAME_IN_PATH)
        if not isinstance(model, Predictor):
            raise ApiError(404, "no_model", NAME_IN_PATH, "That file makes no predictions.")
        if version not in (None, model.checksum):
            message = f"That version is not being served. The current one is {model.checksum}."
            raise ApiError(404, "no_model", ["path", "version"], message)
        return model

    @app.get("/v2", tags=["v2"])
    async def server_metadata() -> ServerMetadata:
        return {"name": "hitormiss", "version": app.version, "extensions": []}

    @app.get("/v2/health/live", tags=["v2"])
    async def server_live() -> dict[str, bool]:
        return {"live": True}

    @app.get("/v2/health/ready", tags=["v2"])
    async def server_ready() -> dict[str, bool]:
        # The specification names the key `live`, and KServe's client reads `ready`.
        return {"live": True, "ready": True}

    @app.get(_MODEL, tags=["v2"])
    async def model_metadata(name: NamedModel) -> ModelMetadata:
        return _metadata(find(name))

    @app.get(_VERSION, tags=["v2"])
    async def version_metadata(name: NamedModel, version: str) -> ModelMetadata:
        return _metadata(find(name, version))

    @app.get(f"{_MODEL}/ready", tags=["v2"])
    async def model_ready(name: NamedModel) -> ModelReady:
        return {"name": find(name).name, "ready": True}

    @app.get(f"{_VERSION}/ready", tags=["v2"])
    async def version_ready(name: NamedModel, version: str) -> ModelReady:
        return {"name": find(name, version).name, "ready": True}

    @app.lean_post(f"{_MODEL}/infer", InferenceReply, "v2", quick=quick.inference_request)
    def infer(body: InferenceRequest, name: NamedModel) -> Reply:
        """One named tensor for each field. `probabilities` has the card's `labels` as columns."""
        return _infer(app, find(name), body)

    @app.lean_post(f"{_VERSION}/infer", InferenceReply, "v2", quick=quick.inference_request)
    def infer_version(body: InferenceRequest, name: NamedModel, version: str) -> Reply:
        return _infer(app, find(name, version), body)
