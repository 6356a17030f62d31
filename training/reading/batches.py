"""One pass over the user's data, as batches of the data's own rows beside their tidy form."""

import hashlib
from collections.abc import Callable, Iterator, Mapping, Sequence
from pathlib import Path
from typing import NamedTuple

import polars as pl

from hitormiss.models import catalog
from hitormiss.models.errors import UserError
from hitormiss.training.progress import Say
from hitormiss.training.reading import cells, dataframes, formats, header
from hitormiss.training.reading.dataframes import PandasFrame
from hitormiss.training.reading.documents import Documents
from hitormiss.training.reading.files import Data, Finder, PlainFile, Source
from hitormiss.training.reading.header import JSON_LINE, PROBLEM, listing
from hitormiss.training.reading.options import ReadOptions
from hitormiss.training.reading.reader import Reader
from hitormiss.training.workflow import workflow_for

_FRAME = "The DataFrame"
_SAMPLE_ROWS = 2_000  # Of a DataFrame: enough to tell what its columns hold.
# More than of a file, since a DataFrame is in memory already and each batch has a fixed cost.
FRAME_BATCH_ROWS = 2**17


class Origin(NamedTuple):
    """The file or DataFrame that a batch came from. Its batches share one such object."""

    name: str
    checksum: Callable[[], str]  # Must be called before the next batch is asked for.


class Batch(NamedTuple):
    file: Origin
    original: pl.DataFrame  # The file's own columns and values. Of a DataFrame, those in use.
    tidy: pl.DataFrame  # The task's fields, a `label`, and any `error`. Names may be Enums.
    columns: Mapping[str, str]  # field -> the file's column
    incomplete: str | None  # As the reader has it.
    json_lines: pl.Series | None = None  # The rows as JSON, if they came as JSON.


class Needs(NamedTuple):
    """What the caller will use, so that nothing else is converted."""

    group_fields: bool = True  # Those in Reader.group_only.
    columns: Sequence[str] | None = ()  # A DataFrame's other columns. None means all of them.
    labels: bool = True


_ALL_FIELDS = Needs()


class Reading:
    """It says how it reads the files, once for files that are read alike."""

    def __init__(
        self, task: str, options: ReadOptions, say: Say, needs: Needs = _ALL_FIELDS
    ) -> None:
        self._reader = workflow_for(task).reader
        self._fields = self._reader.fields(catalog.task_named(task).model.inputs, options.columns)
        self._finder = Finder(self._fields, options, say)
        self._options, self._say, self._needs = options, say, needs
        self._described: Mapping[str, str] = {}
        self._notes: set[str] = set()  # What the reader said of the latest file.
        self.rows = 0  # Counted as they leave the file's parser.
        self.empty_files: list[str] = []
        if strange := options.columns.keys() - self._fields.aliases.keys():
            raise UserError(
                f"A {task} has no field {listing(sorted(strange))}. "
                f"Its fields are {', '.join(self._fields.aliases)}."
            )
        if options.labels_by_rating and "rating" not in self._fields.aliases:
            raise UserError(f"--positive-from and --negative-to are not for {task}s.")

    def sources(self, data: Data) -> list[Source]:
        return self._finder.sources(data)

    def batches(self, source: Source) -> Iterator[Batch]:
        for batch in self._unlabelled_batches(source):
            if source.label is None:
                yield batch
            else:
                yield batch._replace(tidy=batch.tidy.with_columns(label=pl.lit(source.label)))

    def _unlabelled_batches(self, source: Source) -> Iterator[Batch]:
        if isinstance(source.content, Path):
            for file in self._finder.unpacked(source.content):
                yield from self._file_batches(file)
        elif isinstance(source.content, Documents):
            yield from self._file_batches(source.content)
        else:
            yield from self._frame_batches(source.content)

    def _file_batches(self, file: PlainFile | Documents) -> Iterator[Batch]:
        origin, reader = Origin(file.name, file.checksum), None
        seen: dict[str, None] = {}
        for batch in formats.batches(file, self._fields, self._options, self._say):
            self.rows += len(batch)
            original = batch.drop(PROBLEM, JSON_LINE, strict=False)
            # In JSON, a field can first appear in any row, and can be absent from a whole batch.
            absent = [name for name in seen if name not in original]
            filled = original.with_columns(pl.lit(None).alias(name) for name in absent)
            if reader is None or filled.width > len(seen):
                reader, seen = self._reader_for(filled, file.name), dict.fromkeys(filled.columns)
            tidy = reader.tidy(filled)
            if PROBLEM in batch:
                tidy = tidy.with_columns(error=pl.coalesce(pl.lit(batch[PROBLEM]), "error"))
            lines = batch.get_column(JSON_LINE, default=None)
            yield Batch(origin, filled, tidy, reader.columns, reader.incomplete, lines)
        if reader is None:
            self.empty_files.append(file.name)
            self._say(f"{file.name}: skipped, as it has no rows")

    def _frame_batches(self, frame: pl.DataFrame | PandasFrame) -> Iterator[Batch]:
        if not len(frame):
            raise UserError(f"{_FRAME} has no rows.")
        names = self._fields.column_names([str(name) for name in frame.columns], _FRAME)
        sample = dataframes.to_polars(frame, names, names, slice(_SAMPLE_ROWS))
        reader = self._reader_for(sample, _FRAME)
        also = set(
            map(header.column_key, names if self._needs.columns is None else self._needs.columns)
        )
        wanted = {*reader.used_columns(), *(n for n in names if header.column_key(n) in also)}

        def checksum() -> str:
            used = [cells.text(column) for column in dataframes.to_polars(frame, names, wanted)]
            return hashlib.sha256(pl.DataFrame(used).write_csv().encode()).hexdigest()

        origin = Origin("DataFrame", checksum)
        self.rows += len(frame)
        is_copied_out = self._needs.columns is None  # Then each column must keep its type.
        for at in range(0, len(frame), FRAME_BATCH_ROWS):
            rows = slice(at, at + FRAME_BATCH_ROWS)
            original = dataframes.to_polars(frame, names, wanted, rows, enums=not is_copied_out)
            yield Batch(origin, original, reader.tidy(original), reader.columns, reader.incomplete)

    def _reader_for(self, first: pl.DataFrame, name: str) -> Reader:
        earlier, self._notes = self._notes, set()

        def say_if_new(message: str) -> None:
            self._notes.add(note := message.removeprefix(name))
            if note not in earlier:
                self._say(message)

        reader = self._reader(first, name, self._fields, self._options, say_if_new)
        if reader.columns != self._described:
            used = (f"{field} = {listing([column])}" for field, column in reader.columns.items())
            self._say(f"{name}: {', '.join(used)}")
        self._described = dict(reader.columns)
        for field in () if self._needs.group_fields else reader.group_only:
            reader.columns.pop(field, None)
        if not self._needs.labels:
            reader.columns.pop("label", None)
        return reader


def no_rows(empty_files: Sequence[str]) -> UserError:
    verb = "has" if len(empty_files) == 1 else "have"
    return UserError(f"{listing(empty_files)} {verb} no rows.")
