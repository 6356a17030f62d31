"""The types of requests. Each is declared once, for both msgspec and pydantic."""

from collections.abc import Mapping, Sequence
from typing import Annotated, Any, NotRequired

import msgspec
import pydantic
from pydantic_core import PydanticKnownError
from typing_extensions import TypedDict

from hitormiss.models.fields import LARGEST_ID, Field
from hitormiss.models.spelling import LONGEST_NAME
from hitormiss.service.settings import Settings

# `true` and "3" are not numbers, and neither is NaN.
STRICT = pydantic.ConfigDict(strict=True, extra="forbid", allow_inf_nan=False)


def limited(kind: Any, **limits: Any) -> Any:
    return Annotated[kind, msgspec.Meta(**limits), pydantic.Field(**limits)]


def list_of(item: Any, **limits: int) -> Any:
    return Annotated[limited(list[item], **limits), pydantic.Field(fail_fast=True)]


def documented_as(kind: Any, documented: Any) -> Any:
    """A type that msgspec reads as `kind`, and pydantic as `documented`."""
    schema = pydantic.GetPydanticSchema(lambda _, handler: handler.generate_schema(documented))
    return Annotated[kind, schema]


def json_object(
    name: str,
    required: Mapping[str, Any],
    optional: Mapping[str, Any] = {},
    example: Any = None,
    members: Sequence[Any] = (),
) -> Any:
    """A struct whose `optional` members are None when absent. `members` replaces msgspec's."""
    members = members or [*required.items(), *((key, kind, None) for key, kind in optional.items())]
    struct = msgspec.defstruct(name, members, forbid_unknown_fields=True, gc=False)
    keys = {**required, **{key: NotRequired[kind] for key, kind in optional.items()}}
    config = STRICT | {"json_schema_extra": {"examples": [example]} if example else None}
    return documented_as(struct, pydantic.with_config(config)(TypedDict(name, keys)))  # type: ignore[operator]


def value_type(field: Field, settings: Settings) -> Any:
    kind: Any
    if field.kind == "text":
        kind = limited(str, max_length=settings.max_text_characters)
        kind = Annotated[kind, pydantic.Field(json_schema_extra={"pattern": r"\S"})]
    elif field.kind == "name":
        kind = limited(str, max_length=LONGEST_NAME)
        kind = kind | limited(int, ge=0, le=LARGEST_ID) if field.takes_ids else kind
    else:
        kind = limited(float, ge=field.minimum, le=field.maximum)
    if field.kind == "integer":
        # Read as a float, because a table's column of whole numbers often arrives as 4.0.
        shown = pydantic.Field(json_schema_extra={"type": "integer"})
        kind = Annotated[kind, msgspec.Meta(multiple_of=1), shown, pydantic.AfterValidator(_whole)]
    return kind if field.required else kind | None


def _whole(number: float) -> float:
    if number % 1:  # pydantic's own `multiple_of` lets 3.9999999999 through.
        raise PydanticKnownError("multiple_of", {"multiple_of": 1})
    return number


def item_type(name: str, fields: Sequence[Field], settings: Settings) -> Any:
    """One shot or review. msgspec has no aliases, so its struct has a member for each spelling."""
    keys: dict[bool, dict[str, Any]] = {True: {}, False: {}}  # By whether they are required.
    members = []
    for field in fields:
        kind, spellings = value_type(field, settings), (field.name, *field.aliases)
        members += [(spelling, kind, None) for spelling in spellings]
        about = pydantic.Field(
            validation_alias=pydantic.AliasChoices(*spellings),
            description=" ".join([field.description, *(f"Or `{one}`." for one in field.aliases)]),
        )
        keys[field.required][field.name] = Annotated[kind, about]
    return json_object(name, keys[True], keys[False], example_of(fields), members)


def example_of(fields: Sequence[Field]) -> dict[str, Any]:
    return {field.name: field.example for field in fields if field.example is not None}
