"""JSON Lines, and JSON documents that hold a list of rows."""

import json
from collections.abc import Iterator, Sequence
from itertools import islice
from typing import Any, BinaryIO

import polars as pl

from hitormiss.models.errors import UserError
from hitormiss.training.reading import cells
from hitormiss.training.reading.delimited import BATCH_ROWS, BLOCK_BYTES
from hitormiss.training.reading.header import JSON_LINE, PROBLEM, Fields, literal

_UNREADABLE = "unreadable_line"

Row = dict[str, Any]


def read(stream: BinaryIO, name: str, suffix: str, fields: Fields) -> Iterator[pl.DataFrame]:
    start = stream.tell()
    first_two = list(islice(filter(bytes.strip, stream), 2))
    stream.seek(start)
    starts = [line.lstrip()[:1] for line in first_two]
    if starts == [b"{", b"{"] or (suffix in (".jsonl", ".ndjson") and starts[:1] != [b"["]):
        yield from _json_lines(stream)
    elif first_two:
        rows = _rows_in(json.loads(stream.read().decode()), name, fields)
        for at in range(0, len(rows), BATCH_ROWS):
            batch = rows[at : at + BATCH_ROWS]
            yield _table(batch, [json.dumps(row, ensure_ascii=False) for row in batch])


def _json_lines(stream: BinaryIO) -> Iterator[pl.DataFrame]:
    # Python's objects take several times the room of their text, so the blocks are smaller.
    while block := stream.readlines(BLOCK_BYTES // 4):
        lines = [line.decode() for line in map(bytes.strip, b"".join(block).splitlines()) if line]
        rows = list(map(_json_row, lines))
        for at, row in enumerate(rows):
            if PROBLEM in row:
                lines[at] = json.dumps({_UNREADABLE: lines[at]})
        yield _table(rows, lines)


def _json_row(line: str) -> Row:
    try:
        if isinstance(row := json.loads(line), dict):
            return row
    except (ValueError, RecursionError):
        pass
    return {_UNREADABLE: line, PROBLEM: "the line is not a JSON object"}


def _rows_in(document: Any, name: str, fields: Fields) -> list[Row]:
    match document:
        case {"resultSets": [{"headers": list(columns), "rowSet": list(rows)}, *_]}:
            return [dict(zip(columns, row, strict=True)) for row in rows]  # stats.nba.com
        case {"game": {"actions": list(rows), **game}} if _are_objects(rows):  # Its live feed.
            return [game | row for row in rows]
        case list() if _are_objects(document):
            return document
        case list() if fields.text_field and all(isinstance(row, str) for row in document):
            return [{fields.text_field: text} for text in document]
        case dict() if not fields.matches(list(document)):
            lists = [value for value in document.values() if value and _are_objects(value)]
            return lists[0] if len(lists) == 1 else [document]  # As in {"reviews": [...]}.
        case dict():
            return [document]
    raise UserError(f"{name} must hold a list of objects, or a reply from the NBA's sites.")


def _are_objects(rows: Any) -> bool:
    return isinstance(rows, list) and all(isinstance(row, dict) for row in rows)


def _table(rows: Sequence[Row], lines: Sequence[str]) -> pl.DataFrame:
    keys = dict.fromkeys(key for row in rows for key in row)
    columns = [cells.column_of(literal(key), [row.get(key) for row in rows]) for key in keys]
    return pl.DataFrame([*columns, cells.column_of(JSON_LINE, lines)])
