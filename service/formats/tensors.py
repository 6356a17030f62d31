"""The Open Inference Protocol's requests and replies: one tensor for each field or output."""

import math
import re
from collections.abc import Mapping, Sequence
from io import BytesIO
from typing import Any, Literal

import msgspec
import numpy as np
from starlette.responses import Response

from hitormiss.models.answers import Answers, Categorical, Reply
from hitormiss.models.fields import Columns, DecodedColumns, Field
from hitormiss.models.predictor import Predictor
from hitormiss.models.spelling import nearest
from hitormiss.service.errors import ApiError, Location, too_many
from hitormiss.service.formats import binary, requests
from hitormiss.service.formats.decoder import MOST_KEYS, Decoder
from hitormiss.service.formats.replies import to_json
from hitormiss.service.formats.requests import json_object, limited, list_of
from hitormiss.service.settings import Settings

_NESTED = re.compile(rb"\[\s*\[")
_SHAPE_RULE = "Send one value for each item, with the shape [N] or [N, 1]."
_PARAMETERS = limited(dict[str, str | int | float | bool | None], max_length=MOST_KEYS) | None
_SHAPE = list_of(limited(int, ge=0), max_length=4)
_TENSOR = json_object(
    "InputTensor",
    {"name": str, "shape": _SHAPE, "datatype": Literal["BYTES", "BOOL", *binary.NUMBER_TYPES]},
    # The data is left unparsed until its name has told which type it has.
    {"parameters": _PARAMETERS, "data": requests.documented_as(msgspec.Raw, list[Any] | None)},
)
_WANTED_OUTPUT = json_object("WantedOutput", {"name": str}, {"parameters": _PARAMETERS})
_OPTIONAL = {
    "id": limited(str, max_length=256) | None,
    "model_name": str | None,  # KServe's client repeats the URL's name here.
    "parameters": _PARAMETERS,
    "outputs": list_of(_WANTED_OUTPUT, max_length=MOST_KEYS) | None,
}


def described(name: str, kind: str, length: int = -1) -> dict[str, Any]:
    datatype = {"number": "FP64", "integer": "INT64"}.get(kind, "BYTES")
    shape = [length, 2] if name == "probabilities" else [length]
    return {"name": name, "datatype": datatype, "shape": shape}


def request_type(example_fields: Sequence[Field]) -> Any:
    needed = [field for field in example_fields if field.required]
    example = [described(field.name, field.kind, 1) | {"data": [field.example]} for field in needed]
    inputs = {"inputs": list_of(_TENSOR, max_length=MOST_KEYS)}
    return json_object("InferenceRequest", inputs, _OPTIONAL, {"inputs": example})


class TaskTensors:
    """Reads a task's input tensors as columns, and writes its answers as output tensors."""

    def __init__(self, kind: type[Predictor], settings: Settings) -> None:
        self._fields, self._most = {one.name: one for one in kind.inputs}, settings.max_batch_items
        self.output_kinds = {"label": "name", "probabilities": "number"}
        self.output_kinds |= {one.name: one.kind for one in kind.outputs if one.in_replies}
        self._flat, self._nested = {}, {}
        for field in kind.inputs:
            value = requests.value_type(field, settings)
            row = list_of(value, min_length=1, max_length=1)
            self._flat[field.name] = Decoder(list_of(value, max_length=self._most), settings)
            self._nested[field.name] = Decoder(list_of(row, max_length=self._most), settings)

    def read(self, tensors: Sequence[Any], binary_data: bytes) -> Columns:
        columns, stream = DecodedColumns(), BytesIO(binary_data)
        # Clients make up a name for a lone tensor, as MLServer's "input-0".
        is_lone = len(tensors) == len(self._fields) == 1
        for number, tensor in enumerate(tensors):
            name = next(iter(self._fields)) if is_lone else tensor.name
            if name not in self._fields or name in columns:
                raise _unknown(name, list(self._fields), ["body", "inputs", number, "name"])
            columns[name] = self._column(self._fields[name], tensor, stream)
        for name, field in self._fields.items():
            if field.required and name not in columns:
                raise ApiError(422, "missing", ["body", "inputs"], f"Add a tensor named {name}.")
        if len(set(map(len, columns.values()))) > 1:
            message = "The tensors differ in length. Send one value for each item in each."
            raise ApiError(422, "shape", ["body", "inputs"], message)
        if stream.read(1):
            raise ApiError(422, "binary_data", ["body"], binary.RULE)
        # No decoder has seen binary numbers, so their ranges are still to be checked.
        return dict(columns) if binary_data else columns

    def _column(self, field: Field, tensor: Any, stream: BytesIO) -> Any:
        place, count = ["body", "inputs", field.name], math.prod(tensor.shape)
        if count > self._most:
            raise too_many(place, self._most)
        if count and max(tensor.shape, default=1) != count:
            raise ApiError(422, "shape", [*place, "shape"], _SHAPE_RULE)
        size, data = _parameters(tensor, place).get("binary_data_size"), bytes(tensor.data or b"[]")
        if size is not None:
            values = binary.read(stream, size, tensor.datatype, count)
            if values is None:
                raise ApiError(422, "binary_data", [*place, "data"], binary.RULE)
            if field.is_numeric and isinstance(values, np.ndarray):
                return values.astype(np.float64)
            data = to_json(values)  # Strings and ids are then checked as JSON's are.
        if _NESTED.match(data):
            values = [row[0] for row in self._nested[field.name].decode(data, [*place, "data"])]
        else:
            values = self._flat[field.name].decode(data, [*place, "data"])
        if len(values) != count:
            raise ApiError(422, "shape", [*place, "shape"], _SHAPE_RULE)
        # A tensor of strings has no null, so an empty string leaves the field out.
        if field.kind == "name" and not field.required and not all(values):
            values = [None if value == "" else value for value in values]
        return field.column(values)

    def wanted(self, request: Any) -> dict[str, bool]:
        """The outputs that a request asks for, and whether it wants each one as binary data."""
        is_binary, wanted = bool((request.parameters or {}).get("binary_data_output")), {}
        for number, output in enumerate(request.outputs or ()):
            place: Location = ["body", "outputs", number]
            if output.name not in self.output_kinds:
                raise _unknown(output.name, list(self.output_kinds), [*place, "name"])
            wanted[output.name] = bool(_parameters(output, place).get("binary_data", is_binary))
        return wanted or dict.fromkeys(self.output_kinds, is_binary)

    def write(self, head: Reply, answers: Answers, wanted: Mapping[str, bool]) -> Reply | Response:
        """`head` with the wanted outputs. Binary ones follow the JSON, in the same order."""
        outputs, parts = [], []
        for name, is_binary in wanted.items():
            kind, values = self.output_kinds[name], answers[name]
            outputs.append(tensor := described(name, kind, len(answers["label"])))
            if name == "probabilities":
                values = np.array(list(values.values())).T.ravel()
            elif kind == "notes":
                values = list(map(" ".join, values))
            if is_binary:
                values = values.tolist() if isinstance(values, Categorical) else values
                parts.append(binary.encode(values, tensor["datatype"]))
                tensor["parameters"] = {"binary_data_size": len(parts[-1])}
            else:
                tensor["data"] = values
        if not parts:
            return head | {"outputs": outputs}
        json = to_json(head | {"outputs": outputs})
        headers = {binary.HEADER: str(len(json))}
        return Response(b"".join([json, *parts]), 200, headers, "application/octet-stream")


def _parameters(tensor: Any, place: Location) -> Mapping[str, Any]:
    parameters = tensor.parameters or {}
    for name in parameters.keys() & {"classification", "shared_memory_region"}:
        message = "Triton's class_count and shared memory are not supported. Leave this out."
        raise ApiError(422, "unsupported", [*place, "parameters", name], message)
    return parameters


def _unknown(name: str, known: Sequence[str], location: Location) -> ApiError:
    names = ", ".join(nearest(name.lower(), known, len(known)))
    message = f"Unknown tensor, or one given twice. Valid names, nearest first: {names}"
    return ApiError(422, "unknown_tensor", location, message)
