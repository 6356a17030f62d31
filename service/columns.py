"""Validating a batch a column at a time, which is several times faster than an item at a time."""

from collections.abc import Mapping, Sequence
from functools import cached_property
from operator import itemgetter
from typing import Annotated, Any, get_args, get_type_hints

import msgspec
import numpy as np
from pydantic import ConfigDict, Field, TypeAdapter, ValidationError

from models.arrays import as_floats
from models.shot.features import Shots
from models.shot.roster import Name
from service.schemas import Shot

Columns = Mapping[str, Sequence[Any]]


class Column:
    """The values of one field, checked by the same type as in a single request."""

    def __init__(self, value: Any, *, has_vocabulary: bool = False) -> None:
        """A vocabulary is a rule beyond type and limits, which only pydantic can apply."""
        self.value, self._has_vocabulary = value, has_vocabulary
        self._values: Any = list[value]
        self.is_required = type(None) not in get_args(value)

    @cached_property
    def _judge(self) -> TypeAdapter[list[Any]]:
        column: Any = Annotated[self._values, Field(fail_fast=True)]
        return TypeAdapter(column, config=ConfigDict(strict=True, allow_inf_nan=False))

    def check_vocabulary(self, values: list[Any]) -> list[Any]:
        if self._has_vocabulary:
            self._judge.validate_python(list(set(values)))
        return values

    def validate(self, values: list[Any]) -> list[Any]:
        """The values, or a ValidationError with the first bad one's index."""
        try:
            return self.check_vocabulary(msgspec.convert(values, self._values))
        except (msgspec.ValidationError, ValidationError):
            return self._judge.validate_python(values)


SHOT_COLUMNS = {
    field: Column(get_args(hint)[0], has_vocabulary=field in ("shot_type", "position"))
    for field, hint in get_type_hints(Shot, include_extras=True).items()
}
_NUMBER_COLUMNS = itemgetter("x", "y", "period", "seconds_left")

_ROW = msgspec.defstruct(
    "Row",
    [
        (field, column.value, msgspec.NODEFAULT if column.is_required else None)
        for field, column in SHOT_COLUMNS.items()
    ],
    forbid_unknown_fields=True,
    gc=False,
)
# The Python objects for so many shots fit the processor's cache. More are read a part at a time.
_PART_SHOTS, _PART_BYTES = 1000, 2**18


def _batch_decoder(item: Any) -> msgspec.json.Decoder[Any]:
    batch = msgspec.defstruct("Batch", [("shots", list[item])], forbid_unknown_fields=True)
    return msgspec.json.Decoder(batch)


_AS_ROWS, _AS_TEXT = _batch_decoder(_ROW), _batch_decoder(msgspec.Raw)


def plain_shot_batch(body: bytes) -> Shots:
    """The shots of a valid batch that uses no field's other name."""
    return _whole(body) if len(body) <= _PART_BYTES else _in_parts(body)


def _whole(body: bytes) -> Shots:
    rows = _AS_ROWS.decode(body).shots
    # Spelled out, because Python reads a named attribute twice as fast as `attrgetter` does.
    return Shots(
        as_floats([row.x for row in rows]),
        as_floats([row.y for row in rows]),
        SHOT_COLUMNS["shot_type"].check_vocabulary([row.shot_type for row in rows]),
        SHOT_COLUMNS["position"].check_vocabulary([row.position for row in rows]),
        [row.player for row in rows],
        as_floats([row.period for row in rows]),
        as_floats([row.seconds_left for row in rows]),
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
    x, y, period, seconds_left = map(as_floats, _NUMBER_COLUMNS(columns))
    named = (columns["shot_type"], columns["position"], columns["player"])
    return Shots(x, y, *named, period, seconds_left)
