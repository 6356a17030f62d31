"""Validating a batch a column at a time, which is several times faster than an item at a time."""

from collections.abc import Mapping, Sequence
from contextlib import suppress
from functools import cached_property
from operator import attrgetter
from typing import Annotated, Any, get_args, get_type_hints

import msgspec
import numpy as np
from pydantic import ConfigDict, Field, TypeAdapter, ValidationError

from models.shot.features import Shots
from models.shot.roster import Name
from service.schemas import Shot

Columns = Mapping[str, Sequence[Any]]


class Column:
    """The values of one field, checked by the same type as in a single request."""

    def __init__(self, value: Any, *, few_spellings: bool = False) -> None:
        self._value, self._few_spellings = value, few_spellings
        self.is_required = type(None) not in get_args(value)

    @cached_property
    def _list(self) -> TypeAdapter[list[Any]]:
        column: Any = Annotated[list[self._value], Field(fail_fast=True)]  # type: ignore[name-defined]
        return TypeAdapter(column, config=ConfigDict(strict=True, allow_inf_nan=False))

    def validate(self, values: list[Any]) -> list[Any]:
        """The values, or a ValidationError with the first bad one's index."""
        if self._few_spellings:
            with suppress(TypeError, ValidationError):
                self._list.validate_python(list(set(values)))
                return values
        return self._list.validate_python(values)


SHOT_COLUMNS = {
    field: Column(get_args(hint)[0], few_spellings=field in ("shot_type", "position"))
    for field, hint in get_type_hints(Shot, include_extras=True).items()
}

# msgspec only splits the JSON into columns of plain values, which pydantic then judges.
_ROW = msgspec.defstruct(
    "Row",
    [(field, str | int | float | None, None) for field in SHOT_COLUMNS],
    forbid_unknown_fields=True,
    gc=False,
)
# The Python objects for so many shots fit the processor's cache. More are read a part at a time.
_PART_SHOTS, _PART_BYTES = 1000, 2**18


def _batch_decoder(item: Any) -> msgspec.json.Decoder[Any]:
    batch = msgspec.defstruct("Batch", [("shots", list[item])], forbid_unknown_fields=True)
    return msgspec.json.Decoder(batch)


_AS_ROWS, _AS_TEXT = _batch_decoder(_ROW), _batch_decoder(msgspec.Raw)


def plain_shot_batch(body: bytes) -> Shots | None:
    """A valid batch's shots. None leaves any other body to the usual validation."""
    try:
        return _whole(body) if len(body) <= _PART_BYTES else _in_parts(body)
    except (ValueError, RecursionError, msgspec.MsgspecError):
        return None


def _whole(body: bytes) -> Shots:
    rows = _AS_ROWS.decode(body).shots
    columns = SHOT_COLUMNS.items()
    return as_shots(
        {field: column.validate(list(map(attrgetter(field), rows))) for field, column in columns}
    )


def _in_parts(body: bytes) -> Shots:
    rows, numbers = _AS_TEXT.decode(body).shots, []
    names: tuple[list[Name], ...] = ([], [], [])
    one_of_each: dict[Name, Name] = {}
    for start in range(0, len(rows), _PART_SHOTS):
        part = _whole(b'{"shots":[%b]}' % b",".join(rows[start : start + _PART_SHOTS]))
        numbers.append([part.x, part.y, part.period, part.seconds_left])
        for kept, column in zip(names, (part.shot_type, part.position, part.player), strict=True):
            kept += map(one_of_each.setdefault, column, column)
    x, y, period, seconds_left = np.hstack(numbers)
    return Shots(x, y, names[0], names[1], names[2], period, seconds_left)


def of_shots(shots: Sequence[Mapping[str, Any]]) -> Columns:
    return {field: [shot[field] for shot in shots] for field in SHOT_COLUMNS}


def as_shots(columns: Columns) -> Shots:
    numbers = [*columns["x"], *columns["y"], *columns["period"], *columns["seconds_left"]]
    x, y, period, seconds_left = np.fromiter(numbers, np.float64, len(numbers)).reshape(4, -1)
    named = (columns["shot_type"], columns["position"], columns["player"])
    return Shots(x, y, *named, period, seconds_left)
