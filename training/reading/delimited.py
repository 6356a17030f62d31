"""CSV and its relatives, read as text so that every value comes back unchanged."""

import csv
import io
from collections import deque
from collections.abc import Iterable, Iterator
from itertools import chain, islice
from typing import NamedTuple, TextIO

import polars as pl

from hitormiss.training.reading.header import HEAD_ROWS, Fields

SEPARATORS = ",\t;|"
BLOCK_CHARACTERS = 2**23
BATCH_ROWS = 50_000
# The column in which a reader says what is wrong with a row. No real header holds a NUL.
PROBLEM = "\0problem"
_HEAD_CHARACTERS = 2**18

csv.field_size_limit(BLOCK_CHARACTERS)


class Layout(NamedTuple):
    separator: str
    rows_above: int
    header: list[str]
    matches: int
    is_regular: bool  # Whether the rows below are mostly as wide as the header.


def find_layout(stream: TextIO, fields: Fields) -> Layout:
    """The separator and header row that name the most known columns, or else the most columns."""
    head = stream.read(_HEAD_CHARACTERS)
    stream.seek(0)
    layouts = []
    for separator in SEPARATORS:
        records = _records(io.StringIO(head, newline=""), separator)
        rows = [row for row, _ in islice(records, HEAD_ROWS)] or [[]]
        at = fields.header_row(rows)
        widths = [len(row) == len(rows[at]) for row in rows[at + 1 :] if row]
        is_regular = sum(widths) >= 0.9 * len(widths)
        layouts.append(Layout(separator, at, rows[at], fields.matches(rows[at]), is_regular))
    return max(layouts, key=lambda layout: (layout.matches, layout.is_regular, len(layout.header)))


def read(stream: TextIO, layout: Layout, columns: list[str]) -> Iterator[pl.DataFrame]:
    lines = iter(stream.readline, "")
    deque(islice(_records(lines, layout.separator), layout.rows_above + 1), maxlen=0)
    schema = dict.fromkeys(columns, pl.String)
    while block := _whole_records(stream):
        try:
            batch = _read_regular(block, layout.separator, schema)
        except pl.exceptions.PolarsError:
            rest = chain(io.StringIO(block, newline=""), lines)
            yield from _read_irregular(rest, layout.separator, columns)
            return
        yield batch


def _whole_records(stream: TextIO) -> str:
    """The next block of lines, which ends outside quotes unless the quotes do not pair up."""
    parts = [stream.read(BLOCK_CHARACTERS), stream.readline()]
    quotes = sum(
        part.count('"') for part in parts if '"' in part
    )  # Finding is faster than counting.
    while quotes % 2 and len(parts) < BATCH_ROWS and (line := stream.readline()):
        parts.append(line)
        quotes += line.count('"')
    return "".join(parts)


def _read_regular(block: str, separator: str, schema: dict[str, type[pl.String]]) -> pl.DataFrame:
    if "\n" not in block and "\r" in block:
        raise pl.exceptions.ComputeError("lines end in a bare carriage return")
    # Polars would drop the inner quotes of: "Jaws" is "good"
    ordinary = f'[^"\\r\\n{separator}]'
    if '"' in block and pl.Series([block]).str.contains(f'{ordinary}"{ordinary}').item():
        raise pl.exceptions.ComputeError("a quote stands in the middle of a value")
    # A first row of the right width keeps Polars from judging the width by the block's own.
    header = separator.join("_" * len(schema)) + "\n"
    rows = pl.read_csv(
        (header + block).encode(), has_header=False, separator=separator, schema=schema
    )
    return rows[1:]


def _read_irregular(
    lines: Iterable[str], separator: str, columns: list[str]
) -> Iterator[pl.DataFrame]:
    """The slower way, for what Polars refuses: stray quotes, extra values, a cut-off end."""
    width = len(columns)
    schema = dict.fromkeys([*columns, PROBLEM], pl.String)
    records = _records(lines, separator)
    while batch := list(islice(records, BATCH_ROWS)):
        rows = []
        for cells, problem in batch:
            if any(cells[width:]):
                extra = f"the row has {len(cells)} values for {width} columns; quote its text"
                problem = problem or (extra if width > 1 else None)
                cells[width - 1] = separator.join(cells[width - 1 :])
            values = [cell or None for cell in cells[:width]]
            rows.append([*values, *[None] * (width - len(values)), problem])
        yield pl.DataFrame(rows, schema=schema, orient="row")


def _records(lines: Iterable[str], separator: str) -> Iterator[tuple[list[str], str | None]]:
    """Each record's values, and what is wrong with it. One bad quote costs no other row."""
    source = iter(lines)
    waiting: deque[str] = deque()
    used: list[str] = []

    def feed() -> Iterator[str]:
        while line := waiting.popleft() if waiting else next(source, ""):
            used.append(line)
            yield line

    while True:
        try:
            for cells in csv.reader(feed(), delimiter=separator, strict=True):
                yield cells, None
                used.clear()
            return
        except csv.Error:
            line = used[0].rstrip("\r\n")
            waiting.extendleft(reversed(used[1:]))
            is_cut_off = line == used[0] and line.count('"') % 2 and len(line) < BLOCK_CHARACTERS
            used.clear()
        if is_cut_off:
            yield next(csv.reader([line], delimiter=separator)), "the file is cut off in this row"
        else:  # The quotes are part of the text, as in: "Jaws" is a classic
            yield line.split(separator), None
