"""Requests as columns, one for each field, which is how the models take them."""

from collections.abc import Mapping, Sequence
from functools import cached_property
from typing import Annotated, Any, get_args, get_type_hints

from pydantic import ConfigDict, Field, TypeAdapter

from hitormiss.models.arrays import as_floats
from hitormiss.models.shot.features import Shots
from hitormiss.service.schemas import Shot

Columns = Mapping[str, Sequence[Any]]


class Column:
    """The values of one field, which have the same type as in a single request."""

    def __init__(self, value: Any, *, holds_names: bool = False) -> None:
        self.value, self.holds_names = value, holds_names
        self.is_required = type(None) not in get_args(value)

    @cached_property
    def validator(self) -> TypeAdapter[list[Any]]:
        column: Any = Annotated[list[self.value], Field(fail_fast=True)]  # type: ignore[name-defined]
        return TypeAdapter(column, config=ConfigDict(strict=True, allow_inf_nan=False))


SHOT_COLUMNS = {
    field: Column(get_args(hint)[0], holds_names=field in ("shot_type", "position", "player"))
    for field, hint in get_type_hints(Shot, include_extras=True).items()
}
REVIEW_COLUMNS = {"text": Column(str)}


def of_shots(shots: Sequence[Mapping[str, Any]]) -> Columns:
    return {field: [shot[field] for shot in shots] for field in SHOT_COLUMNS}


def as_shots(columns: Columns) -> Shots:
    return Shots(
        as_floats(columns["x"]),
        as_floats(columns["y"]),
        columns["shot_type"],
        columns["position"],
        columns["player"],
        as_floats(columns["period"]),
        as_floats(columns["seconds_left"]),
    )
