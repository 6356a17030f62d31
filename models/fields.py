"""How a task declares its inputs and outputs, and the rules that follow from that."""

import sys
from collections.abc import Callable, Iterator, Mapping, Sequence
from dataclasses import dataclass
from functools import cached_property
from typing import Any, Literal, NamedTuple

import numpy as np

from hitormiss.models.answers import FEW_ROWS, Categorical
from hitormiss.models.arrays import Flags, Floats, as_floats
from hitormiss.models.spelling import LONGEST_NAME, name_key, nearest

# By field name, all of one length. Numbers are float64 arrays, with NaN for "not given"; names and
# texts are sequences, with None. Names may be a Categorical. An optional field may be left out.
Columns = Mapping[str, Any]
Kind = Literal["number", "integer", "name", "text"]

LARGEST_ID = 10**15
_LARGEST_FLOAT = sys.float_info.max


class DecodedColumns(dict[str, Any]):
    """Columns that a decoder has already held to their fields' types, ranges and lengths."""


class Fault(NamedTuple):
    """One reason why some rows cannot be answered. It never quotes their values."""

    field: str
    rows: Flags
    kind: str  # For programs, as in "off_court".
    message: str
    advice: Callable[[int], str] | None = None  # What more can be said about one row.

    def about(self, row: int) -> str:
        return f"{self.message}. {self.advice(row) if self.advice else ''}".strip()


@dataclass(frozen=True)
class Field:
    """One input. JSON schemas, tensors, file columns and the page's form are all made from it."""

    name: str
    kind: Kind
    description: str
    title: str = ""  # Its label in a form.
    unit: str = ""
    required: bool = False
    minimum: float | None = None
    maximum: float | None = None
    aliases: Sequence[str] = ()  # Its other names in requests.
    columns: Sequence[str] = ()  # Its names in files, best first.
    choices: Sequence[str] = ()  # Values to offer in a form. `accepts` may allow others.
    accepts: Callable[[str], object] | None = None  # Whether a name is valid, if not all are.
    rule: str = ""  # The message for a name that `accepts` refuses.
    takes_ids: bool = False  # Whether a whole number may stand for the name.
    example: Any = None

    @cached_property
    def is_numeric(self) -> bool:
        return self.kind in ("number", "integer")

    @cached_property
    def has_own_rule(self) -> bool:
        """Whether a value of the right type, range and length can still be refused."""
        return self.kind == "text" or self.accepts is not None

    def column(self, values: list[Any]) -> Any:
        """Values of the right type, as this field's entry in Columns."""
        if self.is_numeric:
            return as_floats(values)
        # Names from a short list are then hashed once, not once to check and once to score.
        return Categorical.of(values) if self.choices and len(values) > FEW_ROWS else values

    def faults(self, column: Any) -> Iterator[Fault]:
        if self.is_numeric:
            return self._number_faults(column)
        return self._text_faults(column) if self.kind == "text" else self._name_faults(column)

    def _number_faults(self, column: Floats) -> Iterator[Fault]:
        low = -_LARGEST_FLOAT if self.minimum is None else self.minimum
        high = _LARGEST_FLOAT if self.maximum is None else self.maximum
        is_bad = (column < low) | (column > high)
        if self.kind == "integer":
            is_bad |= np.floor(column) < column
        if self.required:
            is_bad |= np.isnan(column)
        if np.count_nonzero(is_bad):
            wanted = "a whole number" if self.kind == "integer" else "a number"
            if self.minimum is not None and self.maximum is not None:
                wanted += f" from {low:g} to {high:g}"
            yield Fault(self.name, is_bad, "out_of_range", f"{self.name} must be {wanted}")

    def _text_faults(self, column: Sequence[str | None]) -> Iterator[Fault]:
        is_blank = [not text or text.isspace() for text in column]
        if any(is_blank):
            yield Fault(self.name, np.array(is_blank), "blank", "The text is blank")

    def _name_faults(self, column: Sequence[str | int | None] | Categorical) -> Iterator[Fault]:
        def advice(row: int) -> str:
            choices = nearest(name_key(str(column[row])), self.choices, len(self.choices))
            return f"Nearest first: {', '.join(choices)}."

        names = column.names if isinstance(column, Categorical) else column
        # A batch repeats a few names many times, so each is judged once.
        refused: dict[str, set[str | int | None]] = {}
        for name in set(names):
            if objection := self._objection(name):
                refused.setdefault(objection, set()).add(name)
        for objection in sorted(refused):
            rows = np.array([name in refused[objection] for name in names])
            if isinstance(column, Categorical):
                rows = rows.take(column.codes)
            if rows.any():
                has_advice = objection == self.rule and self.choices
                yield Fault(
                    self.name, rows, "value_error", objection, advice if has_advice else None
                )

    def _objection(self, name: str | int | None) -> str | None:
        if name is None:
            return f"{self.name} is missing" if self.required else None
        if isinstance(name, int):
            if not self.takes_ids:
                return f"{self.name} must be a name, not a number"
            return None if 0 <= name <= LARGEST_ID else f"An id must be from 0 to {LARGEST_ID:,}"
        if len(name) > LONGEST_NAME:
            return f"{self.name} must have at most {LONGEST_NAME} characters"
        return self.rule if self.accepts and not self.accepts(name) else None


class Output(NamedTuple):
    """One column of an answer, beside the `label` and `probabilities` that every task gives."""

    name: str
    # Notes are a few sentences a row. An explanation has parts (a number for each name) or spans
    # (a list of each word's `word`, `start`, `end` and `contribution`).
    kind: Literal["number", "integer", "name", "notes", "parts", "spans"]
    description: str
    choices: Sequence[str] = ()
    in_replies: bool = True  # Over HTTP, and from `explain`.
    in_tables: bool = True  # From `score`.
