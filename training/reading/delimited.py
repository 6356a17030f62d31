"""CSV and its relatives in UTF-8, read as text so that every value comes back unchanged.

Polars reads a block of lines at a time. A block that it would refuse or misread is read again,
record by record, with `records`.
"""

import csv
import io
from collections.abc import Iterator
from itertools import islice
from typing import BinaryIO, NamedTuple

import numpy as np
import polars as pl

from hitormiss.training.reading.header import HEAD_ROWS, PROBLEM, Fields, Header, find_header
from hitormiss.training.reading.options import ReadOptions
from hitormiss.training.reading.records import Dialect, Record, records, swallows_rows

SEPARATORS = ",\t;|"
BLOCK_BYTES = 2**23
BATCH_ROWS = 50_000
_HEAD_BYTES = 2**18
_MOST_EXTRA_LINES = 2_000  # That a block takes on, to reach the end of a quoted cell.
_REGULAR_SHARE = 0.9

csv.field_size_limit(BLOCK_BYTES)


class Shape(NamedTuple):
    separator: str
    head: list[Record]
    header: Header
    is_regular: bool  # Whether the rows are mostly as wide as the first.

    @property
    def first_row(self) -> list[str]:
        return self.head[self.header.row].cells if self.head else []


def find_shape(stream: BinaryIO, fields: Fields, options: ReadOptions) -> Shape:
    """The separator whose header names the most fields, or else that gives the most columns."""
    start = stream.tell()
    opening = stream.read(_HEAD_BYTES) + stream.readline(BLOCK_BYTES)
    stream.seek(start)
    shapes = []
    for separator in SEPARATORS:
        dialect = Dialect(separator, options.quotes)
        text = io.TextIOWrapper(io.BytesIO(opening), "utf-8", errors="ignore", newline="")
        head = list(islice(records(text, dialect), HEAD_ROWS))
        rows = [record.cells for record in head]
        header = find_header(rows, fields, options.layout)
        fits = [len(row) == len(rows[header.row]) for row in rows[header.row + 1 :] if row]
        shapes.append(Shape(separator, head, header, sum(fits) >= _REGULAR_SHARE * len(fits)))

    def merit(shape: Shape) -> tuple[int, bool, bool, int]:
        width = len(shape.first_row)
        has_tabs = shape.separator == "\t" and width > 1  # Prose has commas, but seldom a tab.
        return shape.header.matches, shape.is_regular, has_tabs, width

    return max(shapes, key=merit)


def read(
    stream: BinaryIO, dialect: Dialect, columns: list[str], line: int
) -> Iterator[pl.DataFrame]:
    """The rows from the stream's position on, which is the start of line number `line`."""
    while True:
        start = stream.tell()
        block, is_whole = _next_block(stream)
        if not block:
            return
        lines = _count(block, "\n") + (not block.endswith(b"\n"))
        rows = _read_regular(block, lines, dialect, columns) if is_whole else None
        if rows is None:
            stream.seek(start)
            rows, lines = _read_irregular(stream, len(block), dialect, columns, line)
        line += lines
        yield rows


def _next_block(stream: BinaryIO) -> tuple[bytes, bool]:
    """Some lines, and whether they end with a line's end that is outside quotes."""
    parts = [stream.read(BLOCK_BYTES), stream.readline(BLOCK_BYTES)]
    quotes = sum(_count(part, '"') for part in parts)
    while quotes % 2 and len(parts) < _MOST_EXTRA_LINES and (line := stream.readline(BLOCK_BYTES)):
        parts.append(line)
        quotes += line.count(b'"')
    return b"".join(parts), not quotes % 2 and (parts[-1].endswith(b"\n") or not stream.read(1))


def _read_regular(
    block: bytes, lines: int, dialect: Dialect, columns: list[str]
) -> pl.DataFrame | None:
    """The block's rows, or None unless Polars is sure to have read each of its lines right."""
    has_quotes = dialect.quotes != "text" and b'"' in block
    if b"\n" not in block or (has_quotes and _has_inner_quote(block, dialect.separator)):
        return None
    # A first row of the right width keeps Polars from judging the width by the block's own.
    first_row = dialect.separator.join("_" * len(columns)) + "\n"
    try:
        rows = pl.read_csv(
            first_row.encode() + block,
            has_header=False,
            separator=dialect.separator,
            quote_char='"' if has_quotes else None,
            schema=dict.fromkeys(columns, pl.String),
        )[1:]
    except pl.exceptions.PolarsError:
        return None
    if len(rows) == lines:
        return rows
    # Every line that did not start a row must be part of a cell that is rightly quoted.
    breaks = rows.select(pl.sum_horizontal(pl.all().str.count_matches("\n", literal=True)))
    if len(rows) + breaks.to_series().sum() != lines:
        return None
    spanning = rows.filter(breaks.to_series() > 0).fill_null("")
    is_suspect = any(swallows_rows(cells, dialect) for cells in spanning.iter_rows())
    return None if is_suspect else rows


def _has_inner_quote(block: bytes, separator: str) -> bool:
    """Polars would drop the inner quotes of: "Jaws" is "good"."""
    codes = np.frombuffer(block, np.uint8)
    quotes = np.flatnonzero(codes[1:-1] == ord('"')) + 1
    edges = list(f'"\r\n{separator}'.encode())
    return not np.all(np.isin(codes[quotes - 1], edges) | np.isin(codes[quotes + 1], edges))


def _count(block: bytes, character: str) -> int:
    return int(np.count_nonzero(np.frombuffer(block, np.uint8) == ord(character)))


def _read_irregular(
    stream: BinaryIO, size: int, dialect: Dialect, columns: list[str], line: int
) -> tuple[pl.DataFrame, int]:
    """The records that start in the next `size` bytes, and how many lines they take."""
    start, width = stream.tell(), len(columns)
    text = io.TextIOWrapper(stream, "utf-8", newline="")
    rows, taken, lines = [], 0, 0
    for record in records(text, dialect, width, line):
        cells, problem = record.cells, record.problem
        if any(cells[width:]):
            if width > 1 and not problem:
                problem = f"the row has {len(cells)} values for {width} columns; quote its text"
            cells[width - 1] = dialect.separator.join(cells[width - 1 :])
        values = [cell or None for cell in cells[:width]]
        rows.append([*values, *[None] * (width - len(values)), problem])
        taken, lines = taken + record.size, lines + len(record.lines)
        if taken >= size:
            break
    text.detach().seek(start + taken)
    schema = dict.fromkeys([*columns, PROBLEM], pl.String)
    return pl.DataFrame(rows, schema=schema, orient="row"), lines
