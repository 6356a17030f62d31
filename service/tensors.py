"""The Open Inference Protocol's JSON, and its tensors as validated columns."""

import math
from collections.abc import Mapping, Sequence
from typing import Annotated, Any, NotRequired

from pydantic import Field, ValidationError
from typing_extensions import TypedDict

from hitormiss.models.spelling import nearest
from hitormiss.service import schemas
from hitormiss.service.columns import Column, Columns
from hitormiss.service.errors import ApiError, Location, invalid

_MOST_TENSORS = 16
Parameters = dict[str, str | float | bool]
Shape = Annotated[list[Annotated[int, Field(ge=0)]], Field(max_length=4)]


@schemas.request({"name": "x", "shape": [1], "datatype": "FP64", "data": [2]})
class Tensor(TypedDict):
    name: str
    shape: Shape
    datatype: str
    parameters: NotRequired[Parameters | None]
    data: list[Any]


@schemas.request({"name": "probabilities"})
class WantedOutput(TypedDict):
    name: str
    parameters: NotRequired[Parameters | None]


@schemas.request(
    {
        "inputs": [
            {"name": "x", "shape": [2], "datatype": "FP64", "data": [2, 25]},
            {"name": "y", "shape": [2], "datatype": "FP64", "data": [7, 6]},
            {"name": "shot_type", "shape": [2], "datatype": "BYTES", "data": ["jumper", "dunk"]},
        ]
    }
)
class InferenceRequest(TypedDict):
    id: NotRequired[Annotated[str, Field(max_length=256)] | None]
    model_name: NotRequired[str | None]  # KServe's client repeats the URL's name here.
    parameters: NotRequired[Parameters | None]
    inputs: Annotated[list[Tensor], Field(max_length=_MOST_TENSORS, fail_fast=True)]
    outputs: NotRequired[
        Annotated[list[WantedOutput], Field(max_length=_MOST_TENSORS, fail_fast=True)] | None
    ]


class TensorMetadata(TypedDict):
    name: str
    datatype: str
    shape: list[int]


class OutputTensor(TensorMetadata):
    data: list[Any]


class InferenceReply(TypedDict):
    model_name: str
    model_version: str
    id: str
    outputs: list[OutputTensor]


class CheckedTensors(list[Tensor]):
    """Tensors whose values were validated as they were parsed."""


def _values(tensor: Tensor, column: Column, location: Location) -> list[Any]:
    data, shape = tensor["data"], tensor["shape"]
    if data and isinstance(data[0], list):
        data = [row[0] if isinstance(row, list) and len(row) == 1 else row for row in data]
    if math.prod(shape) != len(data) or max(shape, default=1) != len(data):
        message = "Send one value for each item, with the shape [N] or [N, 1]."
        raise ApiError(422, "shape", [*location, "shape"], message)
    # A tensor of strings has no null, so an empty string leaves the field out.
    if column.holds_names and not all(data):
        data = [None if value == "" else value for value in data]
    return data


def _validated(values: list[Any], column: Column, location: Location) -> list[Any]:
    try:
        return column.validator.validate_python(values)
    except ValidationError as error:
        raise invalid(error, [*location, "data"]) from None


def columns(tensors: Sequence[Tensor], inputs: Mapping[str, Column]) -> Columns:
    """A column for each of `inputs`, all of one length. An absent one is all None."""
    found: dict[str, list[Any]] = {}
    for number, tensor in enumerate(tensors):
        name = tensor["name"]
        if name not in inputs or name in found:
            raise unknown_name(name, list(inputs), ["body", "inputs", number, "name"])
        location = ["body", "inputs", name]
        found[name] = _values(tensor, inputs[name], location)
        if not isinstance(tensors, CheckedTensors):
            found[name] = _validated(found[name], inputs[name], location)
    for name, wanted in inputs.items():
        if wanted.is_required and name not in found:
            raise ApiError(422, "missing", ["body", "inputs"], f"Add a tensor named {name}.")
    length, *others = {len(column) for column in found.values()}
    if others:
        message = "The tensors differ in length. Send one value for each item in each."
        raise ApiError(422, "shape", ["body", "inputs"], message)
    return {name: found.get(name) or [None] * length for name in inputs}


def unknown_name(name: str, known: Sequence[str], location: Location) -> ApiError:
    names = ", ".join(nearest(name.lower(), known, len(known)))
    message = f"Unknown tensor, or one given twice. Valid names, nearest first: {names}"
    return ApiError(422, "unknown_tensor", location, message)
