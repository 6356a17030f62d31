"""The types of replies, which only the OpenAPI document uses, and their encoding as JSON."""

from functools import partial
from operator import methodcaller
from typing import Annotated, Any, NotRequired

import orjson
from pydantic import Field
from typing_extensions import TypedDict

from hitormiss.models.predictor import Predictor

ModelId = Annotated[str, Field(description="NAME@CHECKSUM of the weights that answered.")]

to_json = partial(
    orjson.dumps,
    default=methodcaller("tolist"),  # For a Categorical, or an array that is not contiguous.
    option=orjson.OPT_SERIALIZE_NUMPY | orjson.OPT_PASSTHROUGH_DATACLASS,
)


class WordContribution(TypedDict):
    """`start` and `end` count code points in the text as it was sent."""

    word: str
    start: int
    end: int
    contribution: float


class ErrorDetail(TypedDict):
    type: str
    loc: list[str | int]
    msg: str


class Error(TypedDict):
    detail: list[ErrorDetail]
    error: NotRequired[Annotated[str, Field(description="The first detail, on `/v2` routes.")]]


_OUTPUT_TYPES: dict[str, Any] = {
    "number": float,
    "integer": int,
    "name": str,
    "notes": list[str],
    "parts": dict[str, float],
    "spans": list[WordContribution],
}


def reply_types(kind: type[Predictor]) -> tuple[Any, Any, Any]:
    """A task's single reply, batch reply and explanation."""
    values = {"label": Annotated[str, Field(description="The likelier label, or `unknown`.")]}
    for output in (*kind.outputs, kind.explanation):
        choices: Any = {"enum": list(output.choices)} if output.choices else None
        about = Field(description=output.description, json_schema_extra=choices)
        values[output.name] = Annotated[_OUTPUT_TYPES[output.kind], about]

    single: dict[str, Any] = {"label": values["label"], "probabilities": dict[str, float]}
    single |= {name: values[name] for name in kind.reply_outputs()}
    batch: dict[str, Any] = {name: list[value] for name, value in single.items()}  # type: ignore[valid-type]
    batch["probabilities"] = dict[str, list[float]]
    bias = Annotated[float, Field(description="Plus the contributions, the log-odds.")]
    explained = single | {"bias": bias, kind.explanation.name: values[kind.explanation.name]}

    def named(suffix: str, keys: dict[str, Any]) -> Any:
        return TypedDict(kind.task.title() + suffix, keys | {"model": ModelId})  # type: ignore[operator]

    return named("Reply", single), named("BatchReply", batch), named("Explanation", explained)
