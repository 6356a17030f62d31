"""Requests and replies. The same types validate requests and write the OpenAPI document."""

from typing import Annotated, Any, Literal, NotRequired

import msgspec
from fastapi import Query
from pydantic import AfterValidator, AliasChoices, ConfigDict, Field, WithJsonSchema, with_config
from typing_extensions import TypeAliasType, TypedDict

from hitormiss.models.shot import names
from hitormiss.models.shot.court import FRAMES, UNKNOWN_FRAME, ZONES
from hitormiss.models.shot.fields import LAST_PERIOD, PERIOD_SECONDS
from hitormiss.models.spelling import LONGEST_NAME
from hitormiss.service.vocabulary import POSITIONS, SHOT_TYPES


def request(*examples: Any) -> Any:
    """Strict JSON with no unknown fields: `true` and "3" are not numbers."""
    return with_config(
        ConfigDict(
            strict=True,
            extra="forbid",
            allow_inf_nan=False,
            json_schema_extra={"examples": list(examples)},
        )
    )


def _known_frame(name: str) -> str:
    if name not in FRAMES:
        raise ValueError(UNKNOWN_FRAME)
    return name


LONG_NAMES = {"x": "x_Coordinate", "y": "y_Coordinate"}


def _coordinate(name: str, description: str) -> Any:
    aliases = AliasChoices(name, LONG_NAMES[name])
    return Field(validation_alias=aliases, description=f"{description} Or `{LONG_NAMES[name]}`.")


def _optional(description: str) -> Any:
    return Field(default=None, description=description)


def _within(**limits: Any) -> tuple[Any, Any]:
    """The same limits for pydantic, and for msgspec, which reads valid batches faster."""
    return Field(**limits), msgspec.Meta(**limits)


Name = Annotated[str, *_within(max_length=LONGEST_NAME)]
ShotType = Annotated[Name, AfterValidator(SHOT_TYPES.check)]
Position = Annotated[Name, AfterValidator(POSITIONS.check)]
Player = Name | Annotated[int, *_within(ge=0, le=10**15)]
# A float, because a table's column of whole numbers often arrives as 4.0.
Period = Annotated[
    float,
    *_within(ge=1, le=LAST_PERIOD, multiple_of=1),
    WithJsonSchema({"type": "integer", "minimum": 1, "maximum": LAST_PERIOD}),
]
SecondsLeft = Annotated[float, *_within(ge=0, le=PERIOD_SECONDS)]
# These are named, so that the OpenAPI document can state the limits that the operator set.
Text = TypeAliasType("Text", Annotated[str, Field(json_schema_extra={"pattern": r"\S"})])
Texts = TypeAliasType("Texts", Annotated[list[Text], Field(fail_fast=True)])

ModelName = Annotated[str, Query(description="A name from `GET /models`.")]
FrameName = Annotated[
    str,
    AfterValidator(_known_frame),
    WithJsonSchema({"type": "string", "enum": list(FRAMES)}),
    Query(
        description=" ".join(f"`{name}`: {frame.description}." for name, frame in FRAMES.items())
    ),
]

_SHOT = {
    "x": 2,
    "y": 7,
    "shot_type": "jumper",
    "position": "guard",
    "player": "Stephen Curry",
    "period": 4,
    "seconds_left": 95,
}
_REVIEW = "Well acted, but never as funny as it thinks."


@request(_SHOT)
class Shot(TypedDict):
    x: Annotated[float, _coordinate("x", "Feet across the court, 0 to 50; the hoop is at 25.")]
    y: Annotated[float, _coordinate("y", "Feet from the baseline, 0 to 94; the hoop is at 5.25.")]
    shot_type: Annotated[
        ShotType | None, _optional(f"{', '.join(names.FAMILIES)}, or an NBA action name.")
    ]
    position: Annotated[Position | None, _optional("guard, forward, center, or G, PG, SF, C...")]
    player: Annotated[Player | None, _optional("A name or an NBA id.")]
    period: Annotated[Period | None, _optional("1 to 4; 5 and up are overtimes.")]
    seconds_left: Annotated[SecondsLeft | None, _optional("Within the period.")]


ShotList = TypeAliasType("ShotList", Annotated[list[Shot], Field(fail_fast=True)])


@request({"shots": [_SHOT, {"x": 25, "y": 6, "shot_type": "dunk"}]})
class ShotBatch(TypedDict):
    shots: ShotList


@request({"text": _REVIEW})
class Review(TypedDict):
    text: Text


@request({"texts": [_REVIEW, "There isn't a dull moment."]})
class ReviewBatch(TypedDict):
    texts: Texts


ModelId = Annotated[str, Field(description="NAME@CHECKSUM of the weights that answered.")]
Zone = Annotated[str, Field(json_schema_extra={"enum": list(ZONES)})]


class ShotReply(TypedDict):
    label: Literal["make", "miss"]
    probabilities: dict[str, float]
    points: int
    expected_points: float
    distance: Annotated[float, Field(description="Feet from the hoop.")]
    zone: Zone
    notes: Annotated[list[str], Field(description="What was set aside, and why.")]
    model: ModelId


class ShotBatchReply(TypedDict):
    label: list[Literal["make", "miss"]]
    probabilities: dict[str, list[float]]
    points: list[int]
    expected_points: list[float]
    distance: list[float]
    zone: list[Zone]
    notes: list[list[str]]
    model: ModelId


class ShotExplanation(ShotReply):
    """`bias` plus the contributions is the log-odds of a make."""

    bias: float
    contributions: dict[str, float]


class ReviewReply(TypedDict):
    label: Annotated[str, Field(description="One of the model's two labels, or `unknown`.")]
    probabilities: dict[str, float]
    coverage: Annotated[float, Field(description="The share of the words that the model knows.")]
    model: ModelId


class ReviewBatchReply(TypedDict):
    label: list[str]
    probabilities: dict[str, list[float]]
    coverage: list[float]
    model: ModelId


class WordContribution(TypedDict):
    """`start` and `end` count code points in the text as it was sent."""

    word: str
    start: int
    end: int
    contribution: float


class ReviewExplanation(ReviewReply):
    """`bias` plus the contributions is the log-odds of the first label, such as fresh."""

    bias: float
    words: list[WordContribution]


class TopWord(TypedDict):
    word: str
    probability: Annotated[float, Field(description="Of this list's label, for the word alone.")]
    count: Annotated[int, Field(description="Uses in the training texts.")]


class TopWords(TypedDict):
    words: dict[str, list[TopWord]]
    model: ModelId


class ErrorDetail(TypedDict):
    type: str
    loc: list[str | int]
    msg: str


class Error(TypedDict):
    detail: list[ErrorDetail]
    error: NotRequired[Annotated[str, Field(description="The first detail, on `/v2` routes.")]]
