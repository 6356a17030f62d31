"""Every supported format as batches of rows, with the file's own columns and values."""

import io
from collections.abc import Iterator
from dataclasses import dataclass
from functools import partial
from typing import BinaryIO

import polars as pl

from hitormiss.models.errors import UserError
from hitormiss.training.progress import Say
from hitormiss.training.reading import delimited, documents, encodings, header, json_rows
from hitormiss.training.reading.archives import is_workbook, starts_with
from hitormiss.training.reading.delimited import BATCH_ROWS, BLOCK_BYTES, Shape
from hitormiss.training.reading.documents import Documents
from hitormiss.training.reading.files import PlainFile
from hitormiss.training.reading.header import HEAD_ROWS, Fields, Header, Rows, counted, listing
from hitormiss.training.reading.options import ReadOptions
from hitormiss.training.reading.records import Dialect

_TABLE_SUFFIXES = (".csv", ".tsv", ".tab")
_JSON_SUFFIXES = (".json", ".jsonl", ".ndjson")
_OLD_WORKBOOK = b"\xd0\xcf\x11\xe0"
_OPENING_BYTES = 2**12


def batches(
    file: PlainFile | Documents, fields: Fields, options: ReadOptions, say: Say
) -> Iterator[pl.DataFrame]:
    """No batch is empty. Whatever is not read as a row is counted to `say`."""
    if isinstance(file, Documents):
        found = documents.read(file, fields, options, say)
    else:
        found = _Format(file, fields, options, lambda news: say(f"{file.name}: {news}")).batches()
    try:
        yield from filter(len, found)
    except UserError:
        raise
    except UnicodeError as error:
        raise UserError(
            f"Cannot decode {file.name} ({error}). Save it as UTF-8, or give --encoding."
        ) from error
    except (pl.exceptions.PolarsError, ValueError, RecursionError) as error:
        raise _unreadable(file.name, error) from error


def _unreadable(name: str, error: Exception) -> UserError:
    cause = str(error).partition("\n")[0][:200]
    return UserError(f"Cannot read {name} ({cause!r}). Export it again.")


@dataclass(frozen=True)
class _Format:
    file: PlainFile
    fields: Fields
    options: ReadOptions
    say: Say

    def batches(self) -> Iterator[pl.DataFrame]:
        path = self.file.path
        if self.file.suffix == ".parquet" or starts_with(path, b"PAR1"):
            table = pl.scan_parquet(path, glob=False, hive_partitioning=False)
            for batch in table.collect_batches(chunk_size=BATCH_ROWS):
                batch.columns = list(map(header.literal, batch.columns))
                yield batch
        elif is_workbook(path) or starts_with(path, _OLD_WORKBOOK):
            yield from self._without_empty_rows(self._workbook().iter_slices(BATCH_ROWS))
        else:
            encoding = self.options.encoding or encodings.file_encoding(path)
            if encoding not in (encodings.UTF_8, self.options.encoding):
                self.say(f"read as {encoding}; if accents look wrong, give --encoding")
            with encodings.as_utf_8(path, encoding) as stream:
                yield from self._text(stream)

    def _text(self, stream: BinaryIO) -> Iterator[pl.DataFrame]:
        file, start = self.file, stream.tell()
        opening = b"".join(stream.read(_OPENING_BYTES).split())
        stream.seek(start)
        if opening.count(0) > max(len(opening) / 100, 2):  # A stray NUL can occur in a text.
            raise UserError(f"{file.name} is not text, Parquet or xlsx. Export it as CSV.")
        if file.suffix in _JSON_SUFFIXES or opening.startswith((b'{"', b'[{"')):
            return json_rows.read(stream, file.name, file.suffix, self.fields)
        shape = delimited.find_shape(stream, self.fields, self.options)
        return self._delimited(stream, shape) if self._is_table(shape) else self._lines(stream)

    def _is_table(self, shape: Shape) -> bool:
        if not self.fields.text_field or self.options.layout in ("header", "no-header"):
            return True
        if self.options.layout == "lines":
            return False
        if self.file.suffix in _TABLE_SUFFIXES or self.fields.chosen:
            return True
        if len(shape.first_row) > 1 and shape.is_regular:
            return bool(shape.header.matches) or shape.separator == "\t"
        return bool(shape.header.matches) and not shape.header.row

    def _lines(self, stream: BinaryIO) -> Iterator[pl.DataFrame]:
        self.say("one text a line")
        with io.TextIOWrapper(stream, encodings.UTF_8) as text:
            while lines := text.readlines(BLOCK_BYTES):
                texts = [line.rstrip("\n") for line in lines if not line.isspace()]
                yield pl.Series(self.fields.text_field, texts, pl.String).to_frame()

    def _delimited(self, stream: BinaryIO, shape: Shape) -> Iterator[pl.DataFrame]:
        if not shape.head:
            return iter(())
        columns = self._columns([record.cells for record in shape.head], shape.header)
        above = shape.head[: shape.header.row + shape.header.exists]
        stream.seek(sum(record.size for record in above), io.SEEK_CUR)
        line = 1 + sum(len(record.lines) for record in above)
        dialect = Dialect(shape.separator, self.options.quotes)
        return self._without_empty_rows(delimited.read(stream, dialect, columns, line))

    def _columns(self, head: Rows, found: Header) -> list[str]:
        title = [" ".join(row).strip() for row in head[: found.row] if "".join(row).strip()]
        if title:
            self.say(f"skipped {counted(len(title), 'line')} above the header: {listing(title, 3)}")
        if found.exists:
            return self.fields.column_names(head[found.row], self.file.name)
        if any(map(any, head)):
            self.say("no header, so the first row is data (if it has one, give --layout header)")
        return header.unnamed_columns(max(len(head[found.row]), 1))

    def _without_empty_rows(self, found: Iterator[pl.DataFrame]) -> Iterator[pl.DataFrame]:
        skipped = 0
        for batch in found:
            is_empty = pl.repeat(True, len(batch), eager=True)
            for column in batch:
                is_empty &= column.str.strip_chars().fill_null("") == ""
                if not is_empty.any():
                    break
            skipped += int(is_empty.sum())
            yield batch.filter(~is_empty) if is_empty.any() else batch
        if skipped:
            self.say(f"skipped {counted(skipped, 'empty row')}")

    def _workbook(self) -> pl.DataFrame:
        import fastexcel  # Only workbooks need it.

        try:
            workbook = fastexcel.read_excel(self.file.path.read_bytes())
            load = partial(workbook.load_sheet, header_row=None, dtypes="string")
            heads = {
                name: _rows(load(name, n_rows=HEAD_ROWS).to_polars())
                for name in workbook.sheet_names
            }
            sheet = self._sheet(heads)
            if not heads[sheet]:
                return pl.DataFrame()
            cells = load(sheet).to_polars().cast(pl.String)
        except fastexcel.FastExcelError as error:
            raise _unreadable(self.file.name, error) from error
        head = _rows(cells.head(HEAD_ROWS))
        found = header.find_header(head, self.fields, self.options.layout)
        cells.columns = self._columns(head, found)
        return cells[found.row + found.exists :]

    def _sheet(self, heads: dict[str, Rows]) -> str:
        name, sheet = self.file.name, self.options.sheet
        if sheet is not None:
            if sheet not in heads:
                raise UserError(f"{name} has no sheet {sheet!r}. It has {listing(heads)}.")
            return sheet
        filled = [sheet for sheet, head in heads.items() if head] or list(heads)[:1]
        known = [sheet for sheet in filled if any(map(self.fields.matches, heads[sheet]))] or filled
        if len(known) != 1:
            raise UserError(f"{name} has the sheets {listing(known)}. Pick one with --sheet.")
        if others := [sheet for sheet in filled if sheet not in known]:
            self.say(f"read the sheet {known[0]!r}, and skipped {listing(others)}")
        return known[0]


def _rows(cells: pl.DataFrame) -> Rows:
    return [[cell or "" for cell in row] for row in cells.rows()]
