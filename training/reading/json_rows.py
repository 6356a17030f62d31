"""JSON Lines, a JSON list of objects, and stats.nba.com's replies."""

import io
import json
from collections.abc import Iterator
from itertools import islice
from typing import Any, TextIO

import polars as pl

from hitormiss.models.errors import UserError
from hitormiss.training.reading.delimited import BATCH_ROWS, BLOCK_CHARACTERS, PROBLEM
from hitormiss.training.reading.files import PlainFile

# The column that keeps each line as it was written, since a table gives a field only one type.
JSON_LINE = "\0line"
_UNREADABLE = "unreadable_line"


def read(stream: TextIO, file: PlainFile) -> Iterator[pl.DataFrame]:
    lines = (line for line in stream if line.strip())
    first_two = list(islice(lines, 2))
    stream.seek(0)
    is_lines = len(first_two) == 2 and all(line.lstrip().startswith("{") for line in first_two)
    if is_lines or file.suffix in (".jsonl", ".ndjson"):
        yield from _json_lines(stream)
    else:
        yield from _json_document(json.load(stream), file).iter_slices(BATCH_ROWS)


def _json_lines(stream: TextIO) -> Iterator[pl.DataFrame]:
    while block := stream.readlines(BLOCK_CHARACTERS):
        lines = [line for line in map(str.strip, block) if line]
        try:
            rows = pl.read_ndjson(io.BytesIO("\n".join(lines).encode()), infer_schema_length=None)
        except pl.exceptions.PolarsError:
            rows = pl.DataFrame()
        if len(rows) != len(lines):
            parsed = [_json_row(line) for line in lines]
            lines = [
                json.dumps({_UNREADABLE: line}) if PROBLEM in row else line
                for line, row in zip(lines, parsed, strict=True)
            ]
            rows = _table(parsed)
        yield rows.with_columns(pl.Series(JSON_LINE, lines, pl.String))


def _json_row(line: str) -> dict[str, Any]:
    try:
        row = json.loads(line)
    except (ValueError, RecursionError):
        row = None
    return (
        row
        if isinstance(row, dict)
        else {_UNREADABLE: line, PROBLEM: "the line is not a JSON object"}
    )


def _json_document(document: Any, file: PlainFile) -> pl.DataFrame:
    match document:
        case {"resultSets": [{"headers": list(columns), "rowSet": list(rows)}, *_]}:
            return _table([dict(zip(columns, row, strict=True)) for row in rows])
        case list() if all(isinstance(row, dict) for row in document):
            return _table(document)
        case dict():
            return _table([document])
    raise UserError(f"{file.name} must hold a list of objects, or a reply from stats.nba.com.")


def _table(rows: list[dict[str, Any]]) -> pl.DataFrame:
    return pl.DataFrame(rows, infer_schema_length=None, strict=False)
