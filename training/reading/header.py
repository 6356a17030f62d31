"""Matching column names, and finding the header among a table's first rows."""

import re
from collections import Counter
from collections.abc import Collection, Iterable, Mapping, Sequence
from dataclasses import dataclass
from functools import cached_property, lru_cache
from typing import NamedTuple

from hitormiss.models.errors import UserError
from hitormiss.models.fields import Field
from hitormiss.models.folding import fold
from hitormiss.models.review.signs import OPINION_LABELS
from hitormiss.training.reading.options import Layout

HEAD_ROWS = 50
UNNAMED = re.compile(r"column_\d+")  # The names that we give the columns of a headerless table.

# Starts the names of our own working columns. No real header holds a NUL.
RESERVED = "\0"
PROBLEM = f"{RESERVED}problem"  # What is wrong with a row as it was written.
JSON_LINE = f"{RESERVED}line"  # The row as JSON, whose values need not share a column's type.

_LONGEST_NAME = 200
_MOST_NAME_WORDS = 3
_HEADER_SLACK = 4  # How many full rows may still be part of a title.
_NUMBER = re.compile(r"[-+]?[\d.,_/:-]*\d%?")

Rows = Sequence[Sequence[str]]


@lru_cache(maxsize=4096)
def column_key(name: str) -> str:
    """One key for Review Text, review_text and reviewText."""
    return re.sub(r"[\W_]", "", fold(name).lower())


def literal(name: str) -> str:
    """A name that Polars takes as it is. It reads `*` and `^...$` as patterns, and fills in ""."""
    is_pattern = name == "*" or (name.startswith("^") and name.endswith("$"))
    return RESERVED * 2 + name if is_pattern or not name else name


def as_written(name: str) -> str:
    """Undoes `literal`."""
    return name.removeprefix(RESERVED * 2)


def unused_name(name: str, taken: Collection[str]) -> str:
    numbered = (f"{name}_{number}" for number in range(2, len(taken) + 3))
    return next(candidate for candidate in (name, *numbered) if candidate not in taken)


def listing(names: Iterable[object], most: int = 12) -> str:
    """Names from a user's file, quoted so that control characters cannot reach a terminal."""
    shown = [repr(as_written(str(name))[:40]) for name in names]
    return ", ".join(shown[:most]) + (", ..." if len(shown) > most else "")


def counted(count: int, noun: str) -> str:
    return f"{count:,} {noun}{'' if count == 1 else 's'}"


def named_column(name: str, columns: Sequence[str], file_name: str) -> str:
    """The column that the user means by `name`."""
    if literal(name) in columns:
        return literal(name)
    matches = [column for column in columns if column_key(column) == column_key(name)]
    if len(matches) != 1:
        raise UserError(f"{file_name} has no column {name!r}. It has {listing(columns, 30)}.")
    return matches[0]


def is_number(cell: str) -> bool:
    """Also true of dates, fractions and ids such as 12_3, none of which name a column."""
    return len(cell) < _LONGEST_NAME and bool(_NUMBER.fullmatch(cell.strip()))


class Header(NamedTuple):
    row: int  # Where the table starts. Any rows above it are a title.
    exists: bool  # If not, that row is the first of the data.
    matches: int  # How many fields it names.


@dataclass(frozen=True)
class Fields:
    """The column names that each field goes by, best first."""

    aliases: Mapping[str, Sequence[str]]
    required: Sequence[str]
    chosen: Mapping[str, str]  # The columns that the user named.
    inputs: Sequence[Field] = ()  # The model's own table of fields.

    @cached_property
    def text_field(self) -> str | None:
        """The task's only required field, if it is a text: plain text can then be read as rows."""
        texts = [field.name for field in self.inputs if field.kind == "text"]
        return texts[0] if len(texts) == 1 and list(self.required) == texts else None

    def _keys(self, field: str) -> list[str]:
        names = [self.chosen[field]] if field in self.chosen else self.aliases[field]
        return list(dict.fromkeys(map(column_key, names)))

    def candidates(self, field: str, columns: Sequence[str], file_name: str) -> list[str]:
        if field in self.chosen:
            return [named_column(self.chosen[field], columns, file_name)]
        keyed = [(column_key(column), column) for column in columns]
        return [column for key in self._keys(field) for found, column in keyed if found == key]

    def named_in(self, row: Sequence[str]) -> set[str]:
        keys = {column_key(cell) for cell in row if len(cell) < _LONGEST_NAME}
        return {field for field in self.aliases if keys.intersection(self._keys(field))}

    def matches(self, row: Sequence[str]) -> int:
        """How many fields `row` names, or 0 if it lacks a required one."""
        found = self.named_in(row)
        return len(found) if found.issuperset(self.required) else 0

    def column_names(self, header: Sequence[str], file_name: str) -> list[str]:
        """Distinct names for the header's cells. A column that we read must not be repeated."""
        wanted = {key for field in self.aliases for key in self._keys(field)}
        names: dict[str, None] = {}
        for number, cell in enumerate(header, 1):
            if cell in names and column_key(cell) in wanted:
                raise UserError(f"{file_name} has two columns named {cell!r}. Rename one.")
            names[unused_name(cell or f"column_{number}", names) if cell in names else cell] = None
        return list(map(literal, names))


def unnamed_columns(width: int) -> list[str]:
    return [f"column_{number}" for number in range(1, width + 1)]


def find_header(rows: Rows, fields: Fields, layout: Layout | None) -> Header:
    """The row that names most fields, or else the first full row if it does not look like data."""
    filled = list(map(_filled, rows))
    if not any(filled):
        return Header(0, False, 0)
    first = next(at for at, count in enumerate(filled) if count)
    if layout == "no-header":
        return Header(first, False, 0)
    usual = Counter(filter(None, filled)).most_common(1)[0][0]
    first_full = next(at for at, count in enumerate(filled) if count >= usual)

    def can_be_header(at: int) -> bool:
        # Below other full rows, a review that says "Review" is not a header. One stands out by
        # an empty line above it, or by having several cells, none of them a number.
        stands_out = not filled[at - 1] or (filled[at] > 1 and not any(map(is_number, rows[at])))
        return at <= first_full or stands_out

    near = filter(can_be_header, range(min(first_full + _HEADER_SLACK, len(rows))))
    best = max(near, key=lambda at: (fields.matches(rows[at]), filled[at]))
    if matches := fields.matches(rows[best]):
        return Header(best, True, matches)
    if layout == "header" or _are_names(rows[first_full], rows[first_full + 1 :], fields):
        return Header(first_full, True, 0)
    return Header(first, False, 0)


def _filled(row: Sequence[str]) -> int:
    is_filled = [bool(cell.strip()) for cell in row]
    # pandas and R leave the name of their index column empty.
    return len(row) if len(row) > 1 and all(is_filled[1:]) else sum(is_filled)


def _are_names(row: Sequence[str], below: Rows, fields: Fields) -> bool:
    """Whether a row of unknown words is a header, going by how it differs from the rows below."""
    if len(row) > 1 and list(row) == [str(number) for number in range(len(row))]:
        return True  # As pandas numbers its columns.
    columns = zip(*(other for other in below if len(other) == len(row)), strict=True)
    is_repeated = False
    for cell, column in zip(row, columns, strict=False):
        values = list(filter(str.strip, column))
        if cell and values and all(map(is_number, values)) and not is_number(cell):
            return True
        is_repeated |= cell in values
    if is_repeated or any(map(is_number, row)):
        return False
    most_words = _MOST_NAME_WORDS if len(row) > 1 else 1
    is_prose = any(len(cell.split()) > most_words or cell.endswith((".", "!")) for cell in row)
    # A survey's question is prose too, but has a known name beside it. "fresh" could be a value.
    names = [cell for cell in row if cell.lower() not in OPINION_LABELS[True]]
    return not is_prose or (len(row) > 1 and bool(fields.named_in(names)))
