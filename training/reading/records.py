"""Splitting delimited lines into records, so that a stray quote costs no other row."""

import csv
from collections import deque
from collections.abc import Iterable, Iterator, Sequence
from itertools import islice
from typing import NamedTuple

from hitormiss.training.reading.header import is_number
from hitormiss.training.reading.labels import is_known
from hitormiss.training.reading.options import Quotes

# This many whole rows inside one quoted cell are no coincidence.
_SURELY_ROWS = 3
_LINES_PER_MISFIT = 5  # Among many swallowed rows, a few may have gaps or extra values.


class Dialect(NamedTuple):
    separator: str
    quotes: Quotes | None = None  # None leaves it to the evidence whether a quote opens a cell.


class Record(NamedTuple):
    cells: list[str]
    lines: list[str]  # As written.
    problem: str | None = None

    @property
    def size(self) -> int:
        return sum(len(line.encode()) for line in self.lines)


def records(
    lines: Iterable[str], dialect: Dialect, width: int | None = None, number: int = 1
) -> Iterator[Record]:
    """`width` is the table's, if known, and `number` is that of the first line."""
    source = iter(lines)
    waiting: deque[str] = deque()
    used: list[str] = []

    def feed() -> Iterator[str]:
        while line := waiting.popleft() if waiting else next(source, ""):
            used.append(line)
            yield line

    def parser() -> Iterator[list[str]]:
        quote = None if dialect.quotes == "text" else '"'
        return csv.reader(feed(), delimiter=dialect.separator, quotechar=quote, strict=True)

    parsed = parser()
    while True:
        try:
            cells = next(parsed, None)
        except csv.Error:
            yield _with_unpaired_quote(used[0], dialect)
            waiting.extendleft(reversed(used[1:]))
            del used[1:]
            parsed = parser()
        else:
            if cells is None:
                return
            if len(used) > 1 and width in (None, len(cells)) and swallows_rows(cells, dialect):
                yield from _swallowed(cells, used.copy(), dialect, number)
            else:
                yield Record(cells, used.copy())
        number += len(used)
        used.clear()


def swallows_rows(cells: Sequence[str], dialect: Dialect) -> bool:
    """Whether a record of several lines is as plausible as one row a line, between stray quotes."""
    separator = dialect.separator
    spanning = [cell for cell in cells if "\n" in cell or separator in cell]
    # Doubled quotes, or a second quoted cell, show that the writer knew how to quote.
    if dialect.quotes or len(cells) == 1 or len(spanning) != 1 or '"' in spanning[0]:
        return False
    if separator not in spanning[0] or "\n" not in spanning[0]:
        return False
    lines = [line.rstrip("\r") for line in separator.join(cells).split("\n") if line.strip("\r")]
    unlike = (line for line in lines if not _is_like(line.split(separator), cells, separator))
    return next(islice(unlike, len(lines) // _LINES_PER_MISFIT, None), None) is None


def _is_like(row: Sequence[str], record: Sequence[str], separator: str) -> bool:
    """Whether each of a line's cells is the kind of thing that the record has in that column."""

    def is_like(cell: str, other: str) -> bool:
        if "\n" in other:
            return bool(cell.strip()) and (separator == "\t" or not cell.startswith(" "))
        if is_number(other) or is_known(other):
            return is_number(cell) or is_known(cell)
        # In prose, a space or the line's end follows a comma.
        return separator == "\t" or cell == other or bool(cell[:1].strip())

    return len(row) == len(record) and all(map(is_like, row, record))


def _swallowed(
    cells: list[str], lines: list[str], dialect: Dialect, number: int
) -> Iterator[Record]:
    if dialect.separator == "\t" or len(lines) >= _SURELY_ROWS:
        yield from (_with_quotes_as_text(line, dialect) for line in lines)
    else:
        doubt = f"a quote joins lines {number:,} and {number + 1:,}, which each look like a row"
        yield Record(cells, lines, f"{doubt}; give --quotes csv or --quotes text")


def _with_unpaired_quote(line: str, dialect: Dialect) -> Record:
    is_last = not line.endswith(("\r", "\n")) and len(line) < csv.field_size_limit()
    # Tab-separated files seldom quote their cells, so there the quote is part of a text.
    if is_last and line.count('"') % 2 and dialect.separator != "\t":
        cells = next(csv.reader([line], delimiter=dialect.separator))
        return Record(cells, [line], "the file is cut off in this row")
    return _with_quotes_as_text(line, dialect)


def _with_quotes_as_text(line: str, dialect: Dialect) -> Record:
    return Record(line.rstrip("\r\n").split(dialect.separator), [line])
