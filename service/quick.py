"""Reading valid batches with msgspec, which is several times faster at it than pydantic.

Its types are made from the request schemas. It knows only the shot types and positions that
pydantic has approved, and so builds no string for them. Any other body raises a ValueError, and is
left to pydantic to approve or explain.
"""

from functools import cache, lru_cache, reduce
from itertools import chain
from operator import or_
from typing import Any, Literal, NamedTuple

import msgspec
from msgspec.json import Decoder
from msgspec.structs import asdict, astuple
from pydantic import TypeAdapter

from hitormiss.models.shot.features import Shots
from hitormiss.service.columns import REVIEW_COLUMNS, SHOT_COLUMNS, as_shots
from hitormiss.service.schemas import LONG_NAMES
from hitormiss.service.tensors import CheckedTensors, InferenceRequest, Tensor
from hitormiss.service.vocabulary import POSITIONS, SHOT_TYPES

_FIRST_SHOT_BYTES = 500
Spellings = frozenset[str]


class Batch(NamedTuple):
    body: Shots | InferenceRequest
    items: int


def shot_batch(body: bytes) -> Batch:
    has_long_names = LONG_NAMES["x"].encode() in body[:_FIRST_SHOT_BYTES]
    decoder = _batch_decoder(SHOT_TYPES.approved, POSITIONS.approved, has_long_names)
    rows = decoder.decode(body).shots
    cells = list(chain.from_iterable(map(astuple, rows)))
    columns = {field: cells[place :: len(SHOT_COLUMNS)] for place, field in enumerate(SHOT_COLUMNS)}
    return Batch(as_shots(columns), len(rows))


def inference_request(body: bytes) -> Batch:
    read = _inference_decoder(SHOT_TYPES.approved, POSITIONS.approved).decode(body)
    inputs = [asdict(tensor) | {"name": tensor.__struct_config__.tag} for tensor in read.inputs]
    request = _envelope().validate_python(asdict(read) | {"inputs": inputs})
    request["inputs"] = CheckedTensors(request["inputs"])
    return Batch(request, max((len(tensor.data) for tensor in read.inputs), default=0))


@cache
def _envelope() -> TypeAdapter[InferenceRequest]:
    return TypeAdapter(InferenceRequest)


@lru_cache(maxsize=2)
def _batch_decoder(
    shot_types: Spellings, positions: Spellings, has_long_names: bool
) -> Decoder[Any]:
    fields = [
        (field, value, msgspec.NODEFAULT if SHOT_COLUMNS[field].is_required else None)
        for field, value in _shot_fields(shot_types, positions).items()
    ]
    row = _struct(fields, gc=False, rename=LONG_NAMES if has_long_names else None)
    return Decoder(_struct([("shots", _list_of(row))]))


@lru_cache(maxsize=1)
def _inference_decoder(shot_types: Spellings, positions: Spellings) -> Decoder[Any]:
    values = {name: column.value for name, column in REVIEW_COLUMNS.items()}
    values |= _shot_fields(shot_types | {""}, positions | {""})
    tensors = (
        _struct(_typed_field(Tensor, "data", _list_of(value)), tag_field="name", tag=name)
        for name, value in values.items()
    )
    return Decoder(
        _struct(_typed_field(InferenceRequest, "inputs", _list_of(reduce(or_, tensors))))
    )


def _shot_fields(shot_types: Spellings, positions: Spellings) -> dict[str, Any]:
    values = {field: column.value for field, column in SHOT_COLUMNS.items()}
    return values | {"shot_type": Literal[None, *shot_types], "position": Literal[None, *positions]}


def _typed_field(schema: type, name: str, value: Any) -> list[Any]:
    """`schema`'s fields, of which msgspec checks one. The rest pass through it to pydantic."""
    others = (field for field in schema.__annotations__ if field not in (name, "name"))
    return [(name, value), *((field, Any, None) for field in others)]


def _list_of(value: Any) -> Any:
    return list[value]


def _struct(fields: list[Any], **options: Any) -> Any:
    return msgspec.defstruct("Object", fields, forbid_unknown_fields=True, **options)
