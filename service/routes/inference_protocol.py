"""The Open Inference Protocol (V2) over REST, as KServe, Triton and MLServer clients speak it."""

from itertools import starmap
from typing import Any

from fastapi import Request, Response
from typing_extensions import TypedDict

from hitormiss.models import catalog
from hitormiss.models.answers import Reply
from hitormiss.models.model import Model
from hitormiss.models.predictor import Predictor
from hitormiss.service.api import Api
from hitormiss.service.dispatch.direct import Call, Endpoint
from hitormiss.service.errors import ApiError, check_value, checked
from hitormiss.service.formats import binary, tensors
from hitormiss.service.formats.decoder import Decoder
from hitormiss.service.routes.status import NAME_IN_PATH

_TAG, _INPUTS = "v2", ("body", "inputs")
_MODEL, _VERSION = "/v2/models/{name}", "/v2/models/{name}/versions/{version}"


class InferenceReply(TypedDict):
    """Each output has a `name`, `datatype` and `shape`, and its `data` unless that is binary."""

    model_name: str
    model_version: str
    id: str
    outputs: list[dict[str, Any]]


def add_to(api: Api) -> None:
    kinds = [task.model for task in catalog.TASKS.values()]
    formats = {kind.task: tensors.TaskTensors(kind, api.settings) for kind in kinds}
    decoder = Decoder(tensors.request_type(kinds[0].inputs), api.settings)

    def find(name: str, version: str | None = None) -> Predictor:
        model = api.store.get(name, Model, NAME_IN_PATH)
        if not isinstance(model, Predictor):
            raise ApiError(404, "no_model", NAME_IN_PATH, "That file makes no predictions.")
        if version not in (None, model.checksum):
            message = f"That version is not being served. The current one is {model.checksum}."
            raise ApiError(404, "no_model", ["path", "version"], message)
        return model

    def infer(call: Call) -> Reply | Response:
        """One named tensor for each field. `probabilities` has the card's `labels` as columns."""
        json_size = _json_size(call)
        request = decoder.decode(call.body[:json_size])
        model = find(**call.scope["path_params"])
        wanted = formats[model.task].wanted(request)
        given = formats[model.task].read(request.inputs, call.body[json_size:])
        options = _options(call, request.parameters or {}, model)
        columns = checked(model, given, options, lambda row, name: [*_INPUTS, name, "data", row])
        answers = model.answer(columns, wanted)
        api.metrics.count_predictions(model, answers)
        head = {"model_name": model.name, "model_version": model.checksum, "id": request.id or ""}
        return formats[model.task].write(head, answers, wanted)

    async def metadata(request: Request) -> Reply:
        """The model's version, and the tensors that it takes and gives."""
        model = find(**request.path_params)
        return {
            "name": model.name,
            "versions": [model.checksum],
            "platform": "hitormiss",
            "inputs": [tensors.described(field.name, field.kind) for field in model.inputs],
            "outputs": list(starmap(tensors.described, formats[model.task].output_kinds.items())),
        }

    async def ready(request: Request) -> dict[str, str | bool]:
        """Whether the model is being served. If it is not, the status is 404."""
        return {"name": find(**request.path_params).name, "ready": True}

    @api.get("/v2", tags=[_TAG])
    @api.get("/v2/", include_in_schema=False)
    async def server_metadata() -> dict[str, str | list[str]]:
        """The server's version, and the extensions of the protocol that it has."""
        return {"name": "hitormiss", "version": api.version, "extensions": ["binary_tensor_data"]}

    @api.get("/v2/health/live", tags=[_TAG])
    async def server_live() -> dict[str, bool]:
        return {"live": True}

    @api.get("/v2/health/ready", tags=[_TAG])
    async def server_ready() -> dict[str, bool]:
        # The specification names the key `live`, and KServe's client reads `ready`.
        return {"live": True, "ready": True}

    # Tensors pack more items into a byte than objects do.
    endpoint = Endpoint(infer, decoder.kind, InferenceReply, kinds[0].options, cost_per_byte=2)
    endpoint.takes_text = lambda call: find(**call.scope["path_params"]).takes_text()
    for by, suffix, path in (("model", "", _MODEL), ("version", "_version", _VERSION)):
        api.get(path, name=f"{by}_metadata", tags=[_TAG])(metadata)
        api.get(f"{path}/ready", name=f"{by}_ready", tags=[_TAG])(ready)
        api.post_direct(f"{path}/infer", endpoint, f"infer{suffix}", _TAG)


def _json_size(call: Call) -> int:
    """Where the body's JSON ends, and any binary tensors begin."""
    stated = dict(call.scope["headers"]).get(binary.HEADER.encode())
    if stated is None:
        return len(call.body)
    if not (stated.isdigit() and 0 < float(stated) <= len(call.body)):
        raise ApiError(422, "binary_data", ["header", binary.HEADER], binary.RULE)
    return int(float(stated))


def _options(call: Call, parameters: dict[str, Any], model: Predictor) -> dict[str, str]:
    """From the query string and the request's `parameters`, among which clients put their own."""
    options = call.query(model.options)
    given = {name.lower(): str(value) for name, value in parameters.items()}
    for field in (field for field in model.options if field.name in given):
        location, value = ["body", "parameters", field.name], given[field.name]
        check_value(field, value, location)
        if options.setdefault(field.name, value) != value:
            raise ApiError(422, "value_error", location, "It differs from the URL's. Give one.")
    return options
