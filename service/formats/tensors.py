"""The Open Inference Protocol's requests and replies: one tensor for each field or output."""

import math
import re
from collections.abc import Mapping, Sequence
from contextlib import suppress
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
from hitormiss.service.formats import binary
from hitormiss.service.formats.decoder import MOST_KEYS, Decoder
from hitormiss.service.formats.items import as_column
from hitormiss.service.formats.replies import to_json
from hitormiss.service.formats.requests import (
    documented_as,
    json_object,
    limited,
    list_of,
    value_type,
)
from hitormiss.service.settings import Settings

_NESTED = re.compile(rb"\[\s*\[")
_UNSUPPORTED = ("classification", "shared_memory_region")  # Triton's other extensions.
_PARAMETERS = limited(dict[str, str | int | float | bool | None], max_length=MOST_KEYS) | None
_TENSOR = json_object(
    "Tensor",
    {
        "name": str,
        "shape": list_of(limited(int, ge=0), max_length=4),
        "datatype": Literal["BYTES", "BOOL", *binary.NUMBER_TYPES],
    },
    # The data is left unparsed until its name has told which type it has.
    {"parameters": _PARAMETERS, "data": documented_as(msgspec.Raw, list[Any] | None)},
)
_WANTED_OUTPUT = json_object("WantedOutput", {"name": str}, {"parameters": _PARAMETERS})


def datatype_of(kind: str) -> str:
    return {"number": "FP64", "integer": "INT64"}.get(kind, "BYTES")


def output_datatypes(kind: type[Predictor]) -> dict[str, str]:
    outputs = {one.name: datatype_of(one.kind) for one in kind.outputs if one.in_replies}
    return {"label": "BYTES", "probabilities": "FP64"} | outputs


def described(name: str, datatype: str, length: int) -> dict[str, Any]:
    shape = [length, 2] if name == "probabilities" else [length]
    return {"name": name, "datatype": datatype, "shape": shape}


def request_type(example_fields: Sequence[Field]) -> Any:
    example = [
        described(field.name, datatype_of(field.kind), 1) | {"data": [field.example]}
        for field in example_fields
        if field.required
    ]
    optional = {
        "id": limited(str, max_length=256) | None,
        "model_name": str | None,  # KServe's client repeats the URL's name here.
        "parameters": _PARAMETERS,
        "outputs": list_of(_WANTED_OUTPUT, max_length=MOST_KEYS) | None,
    }
    inputs = {"inputs": list_of(_TENSOR, max_length=MOST_KEYS)}
    return json_object("InferenceRequest", inputs, optional, {"inputs": example})


class TensorReader:
    """A task's input tensors as columns."""

    def __init__(self, kind: type[Predictor], settings: Settings) -> None:
        self._fields, self._most = {one.name: one for one in kind.inputs}, settings.max_batch_items
        self._flat, self._nested = {}, {}
        for field in kind.inputs:
            value = value_type(field, settings)
            row = list_of(value, min_length=1, max_length=1)
            self._flat[field.name] = Decoder(list_of(value, max_length=self._most), settings)
            self._nested[field.name] = Decoder(list_of(row, max_length=self._most), settings)

    def read(self, tensors: Sequence[Any], binary_data: bytes) -> Columns:
        columns, stream = DecodedColumns(), BytesIO(binary_data)
        for number, tensor in enumerate(tensors):
            # Clients make up a name for a lone tensor, as MLServer's "input-0".
            is_lone = len(tensors) == len(self._fields) == 1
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
            message = "The binary data is longer than the inputs' binary_data_size add up to."
            raise ApiError(422, "binary_data", ["body"], message)
        # No decoder has seen binary numbers, so their ranges are still to be checked.
        return dict(columns) if binary_data else columns

    def _column(self, field: Field, tensor: Any, stream: BytesIO) -> Any:
        location = ["body", "inputs", field.name]
        parameters, count = _parameters(tensor, location), math.prod(tensor.shape)
        if count > self._most:
            raise too_many(location, self._most)
        if count and max(tensor.shape, default=1) != count:
            raise _bad_shape(location)
        if "binary_data_size" in parameters:
            values = _binary_values(tensor, count, stream, location)
            if field.is_numeric and isinstance(values, np.ndarray):
                return values.astype(np.float64)
            data = to_json(values)  # Strings and ids take the same way in as JSON's.
        else:
            data = bytes(tensor.data or b"[]")
        if _NESTED.match(data):
            values = [row[0] for row in self._nested[field.name].decode(data, [*location, "data"])]
        else:
            values = self._flat[field.name].decode(data, [*location, "data"])
        if len(values) != count:
            raise _bad_shape(location)
        # A tensor of strings has no null, so an empty string leaves the field out.
        if field.kind == "name" and not field.required and not all(values):
            values = [None if value == "" else value for value in values]
        return as_column(field, values)


def _binary_values(tensor: Any, count: int, stream: BytesIO, location: Location) -> Any:
    size = tensor.parameters["binary_data_size"]
    with suppress(ValueError, KeyError, TypeError, OverflowError):
        if len(data := stream.read(size)) == size:
            return binary.decode(data, tensor.datatype, count)
    message = (
        "The binary data does not fit this tensor's binary_data_size, shape and datatype. "
        f"Send numbers or UTF-8 strings after the JSON, and the JSON's size in {binary.HEADER}."
    )
    raise ApiError(422, "binary_data", [*location, "data"], message)


def _parameters(tensor: Any, location: Location) -> Mapping[str, Any]:
    parameters = tensor.parameters or {}
    for name in _UNSUPPORTED:
        if parameters.get(name):
            message = f"The {name} parameter is not supported. Leave it out (class_count, too)."
            raise ApiError(422, "unsupported", [*location, "parameters", name], message)
    return parameters


def wanted_outputs(request: Any, names: Sequence[str]) -> dict[str, bool]:
    """The outputs that a request asks for, and whether it wants each one as binary data."""
    is_binary = bool((request.parameters or {}).get("binary_data_output"))
    wanted = {}
    for number, output in enumerate(request.outputs or ()):
        location: Location = ["body", "outputs", number]
        if output.name not in names:
            raise _unknown(output.name, names, [*location, "name"])
        wanted[output.name] = bool(_parameters(output, location).get("binary_data", is_binary))
    return wanted or dict.fromkeys(names, is_binary)


def written(
    head: Reply, answers: Answers, wanted: Mapping[str, bool], datatypes: Mapping[str, str]
) -> Reply | Response:
    """`head` with the wanted output tensors. Binary ones follow the JSON, in the same order."""
    outputs, parts = [], []
    for name, is_binary in wanted.items():
        tensor, values = described(name, datatypes[name], len(answers["label"])), answers[name]
        if isinstance(values, dict):
            values = np.array(list(values.values())).T.ravel()
        elif isinstance(values, Categorical):
            values = values.tolist()
        elif datatypes[name] == "BYTES":
            values = list(map(" ".join, values))
        if is_binary:
            parts.append(binary.encode(values, datatypes[name]))
            tensor["parameters"] = {"binary_data_size": len(parts[-1])}
        else:
            tensor["data"] = values
        outputs.append(tensor)
    if not parts:
        return head | {"outputs": outputs}
    json = to_json(head | {"outputs": outputs})
    headers = {binary.HEADER: str(len(json))}
    return Response(b"".join([json, *parts]), 200, headers, "application/octet-stream")


def _bad_shape(location: Location) -> ApiError:
    message = "Send one value for each item, with the shape [N] or [N, 1]."
    return ApiError(422, "shape", [*location, "shape"], message)


def _unknown(name: str, known: Sequence[str], location: Location) -> ApiError:
    names = ", ".join(nearest(name.lower(), known, len(known)))
    message = f"Unknown tensor, or one given twice. Valid names, nearest first: {names}"
    return ApiError(422, "unknown_tensor", location, message)
