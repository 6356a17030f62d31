from collections.abc import Mapping
from dataclasses import dataclass, field

from hitormiss.models.errors import UserError


@dataclass(frozen=True)
class ReadOptions:
    """What the user says about files that do not explain themselves."""

    columns: Mapping[str, str] = field(default_factory=dict)  # field -> the file's column
    positive: str | None = None
    file_labels: tuple[str, ...] = ()  # One for each path given, or one for all.
    frame: str | None = None
    encoding: str | None = None
    sheet: str | None = None

    def __post_init__(self) -> None:
        try:
            "a".encode(self.encoding or "utf-8")
        except LookupError as error:
            raise UserError(f"Unknown encoding {self.encoding!r}. Try utf-8 or cp1252.") from error
