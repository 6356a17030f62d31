"""Every supported format as batches of rows, with the file's own columns and values."""

from collections.abc import Iterator
from functools import partial
from pathlib import Path
from typing import TextIO

import chardet
import fastexcel
import polars as pl

from hitormiss.models.errors import UserError
from hitormiss.training.reading import delimited, json_rows
from hitormiss.training.reading.delimited import BATCH_ROWS, BLOCK_CHARACTERS, PROBLEM
from hitormiss.training.reading.files import PlainFile, is_workbook, starts_with
from hitormiss.training.reading.header import HEAD_ROWS, Fields, listing
from hitormiss.training.reading.options import ReadOptions

_TABLE_SUFFIXES = (".csv", ".tsv", ".tab")
_JSON_SUFFIXES = (".json", ".jsonl", ".ndjson")
# Left to choose from all, a detector takes a few Western accents for some other alphabet.
_ENCODINGS = ("utf-8", "utf-8-sig", "utf-16", "utf-16-le", "utf-16-be", "cp1252", "iso-8859-1")
_OLD_WORKBOOK = b"\xd0\xcf\x11\xe0"


def batches(file: PlainFile, fields: Fields, options: ReadOptions) -> Iterator[pl.DataFrame]:
    """At least one batch, and none that is empty."""
    is_empty = True
    try:
        for batch in _batches(file, fields, options):
            if len(batch):
                is_empty = False
                yield batch
    except UserError:
        raise
    except UnicodeError as error:
        raise UserError(
            f"Cannot decode {file.name} ({error}). Save it as UTF-8, or give --encoding."
        ) from error
    except (pl.exceptions.PolarsError, fastexcel.FastExcelError, ValueError) as error:
        cause = str(error).partition("\n")[0][:200]
        raise UserError(f"Cannot read {file.name} ({cause!r}). Export it again.") from error
    if is_empty:
        raise UserError(f"{file.name} has no rows.")


def _batches(file: PlainFile, fields: Fields, options: ReadOptions) -> Iterator[pl.DataFrame]:
    if file.suffix == ".parquet" or starts_with(file.path, b"PAR1"):
        yield from _parquet(file.path)
    elif is_workbook(file.path) or starts_with(file.path, _OLD_WORKBOOK):
        yield from _workbook(file, fields, options.sheet).iter_slices(BATCH_ROWS)
    else:
        with file.path.open(encoding=options.encoding or _encoding(file.path), newline="") as text:
            yield from _text(text, file, fields)


def _encoding(path: Path) -> str:
    # Plain ASCII says nothing about the encoding, so judge by the first block that is not.
    with path.open("rb") as file:
        blocks = iter(lambda: file.read(2**16) + file.readline(2**16), b"")
        sample = next((block for block in blocks if not block.isascii() or b"\0" in block), b"")
    found = chardet.detect(sample, include_encodings=_ENCODINGS, prefer_superset=True)["encoding"]
    return found or "utf-8"


def _parquet(path: Path) -> Iterator[pl.DataFrame]:
    yield from pl.scan_parquet(path, glob=False).collect_batches(chunk_size=BATCH_ROWS)


def _text(stream: TextIO, file: PlainFile, fields: Fields) -> Iterator[pl.DataFrame]:
    opening = "".join(stream.read(2**12).split())
    stream.seek(0)
    if opening.count("\0") > max(len(opening) / 100, 2):  # A stray one can occur in a text.
        raise UserError(f"{file.name} is not text, Parquet or xlsx. Export it as CSV.")
    if file.suffix in _JSON_SUFFIXES or opening.startswith(('{"', '[{"')):
        yield from json_rows.read(stream, file)
        return
    layout = delimited.find_layout(stream, fields)
    has_header = layout.matches and (layout.is_regular or not layout.rows_above)
    if (
        file.suffix in _TABLE_SUFFIXES
        or has_header
        or fields.chosen
        or "text" not in fields.required
    ):
        columns = fields.column_names(layout.header, file.name)
        yield from map(
            _without_empty_rows, delimited.read(stream, layout, columns) if columns else ()
        )
    else:
        while lines := stream.readlines(BLOCK_CHARACTERS):
            texts = [line.rstrip("\r\n") for line in lines if line.strip()]
            yield pl.DataFrame({"text": texts}, schema={"text": pl.String})


def _without_empty_rows(batch: pl.DataFrame) -> pl.DataFrame:
    values = [column for column in batch if column.name != PROBLEM]
    is_empty = values[0].str.strip_chars().fill_null("") == ""
    if not is_empty.any():
        return batch
    for column in values[1:]:
        is_empty &= column.str.strip_chars().fill_null("") == ""
    return batch.filter(~is_empty)


def _workbook(file: PlainFile, fields: Fields, sheet: str | None) -> pl.DataFrame:
    workbook = fastexcel.read_excel(file.path.read_bytes())
    load = partial(workbook.load_sheet, header_row=None, dtypes="string")
    names = workbook.sheet_names
    if sheet is None:
        heads = {name: _rows(load(name, n_rows=HEAD_ROWS).to_polars()) for name in names}
        filled = [name for name in names if heads[name]]
        names = [name for name in filled if any(map(fields.matches, heads[name]))] or filled
        if len(names) > 1:
            raise UserError(f"{file.name} has the sheets {listing(names)}. Pick one with --sheet.")
        if not names:
            return pl.DataFrame()
    elif sheet not in names:
        raise UserError(f"{file.name} has no sheet {sheet!r}. It has {listing(names)}.")
    cells = load(sheet or names[0]).to_polars()
    head = _rows(cells.head(HEAD_ROWS))
    if not head:
        return pl.DataFrame()
    at = fields.header_row(head)
    cells.columns = fields.column_names(head[at], file.name)
    return _without_empty_rows(cells[at + 1 :])


def _rows(cells: pl.DataFrame) -> list[list[str]]:
    return [[cell or "" for cell in row] for row in cells.rows()]
