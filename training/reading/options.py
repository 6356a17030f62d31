"""The options of every command and Python function that reads data."""

from collections.abc import Iterable, Mapping
from dataclasses import dataclass, field
from typing import Any, Literal, Self, get_args

from hitormiss.models.errors import UserError

Layout = Literal["header", "no-header", "lines", "files"]
Quotes = Literal["csv", "text"]

_COLUMN_KEYWORDS = {f"{name}_column": name for name in ("text", "label", "x", "y")}
_TEXT_KEYWORDS = (
    *("positive", "positive_from", "negative_to"),
    *("frame", "encoding", "sheet", "layout", "quotes"),
)
KEYWORDS = (*_COLUMN_KEYWORDS, "column", "label", *_TEXT_KEYWORDS)


@dataclass(frozen=True)
class ReadOptions:
    """What the user says about files that do not explain themselves."""

    columns: Mapping[str, str] = field(default_factory=dict)  # field -> the file's column
    positive: str | None = None
    file_labels: tuple[str, ...] = ()  # One for each path given, or one for all.
    frame: str | None = None
    encoding: str | None = None
    sheet: str | None = None
    positive_from: str | None = None
    negative_to: str | None = None
    layout: Layout | None = None
    quotes: Quotes | None = None

    def __post_init__(self) -> None:
        try:
            "a".encode(self.encoding or "utf-8")
        except LookupError as error:
            raise UserError(f"Unknown encoding {self.encoding!r}. Try utf-8 or cp1252.") from error
        for name, value, kind in (("layout", self.layout, Layout), ("quotes", self.quotes, Quotes)):
            if value not in (None, *get_args(kind)):
                raise UserError(f"--{name} takes one of {', '.join(get_args(kind))}.")
        if self.labels_by_rating and (self.positive is not None or self.file_labels):
            raise UserError(
                "--positive-from and --negative-to make the labels. "
                "Leave out --positive and --label."
            )

    @property
    def labels_by_rating(self) -> bool:
        return self.positive_from is not None or self.negative_to is not None

    @classmethod
    def from_keywords(cls, **keywords: Any) -> Self:
        """From the command's options, named as in KEYWORDS. None means not given."""
        for name in sorted(keywords.keys() - KEYWORDS):
            raise UserError(f"Unknown option {name!r}. Reading takes {', '.join(KEYWORDS)}.")
        given = {name: value for name, value in keywords.items() if value is not None}
        columns, labels = given.pop("column", {}), given.pop("label", ())
        if not isinstance(columns, Mapping):
            raise UserError("column takes a dict, as in column={'player': 'Shooter'}.")
        named = {name: given.pop(key) for key, name in _COLUMN_KEYWORDS.items() if key in given}
        for name in sorted(named.keys() & columns.keys()):
            raise UserError(f"The column for {name} is named twice. Name it once.")
        if isinstance(labels, str) or not isinstance(labels, Iterable):
            labels = [labels]
        texts: dict[str, Any] = {name: str(value) for name, value in given.items()}
        return cls(
            columns={name: str(column) for name, column in {**columns, **named}.items()},
            file_labels=tuple(map(str, labels)),
            **texts,
        )
