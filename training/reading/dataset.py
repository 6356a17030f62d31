"""The reading layer's two doors: a stream of batches, and a whole data set in memory."""

from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import Any, NamedTuple

import polars as pl

from hitormiss.models.errors import UserError
from hitormiss.training.progress import Say
from hitormiss.training.reading import cells, files, formats
from hitormiss.training.reading.delimited import PROBLEM
from hitormiss.training.reading.files import PlainFile, Source
from hitormiss.training.reading.header import Fields, listing
from hitormiss.training.reading.json_rows import JSON_LINE
from hitormiss.training.reading.options import ReadOptions
from hitormiss.training.workflow import workflow_for


class Batch(NamedTuple):
    file: PlainFile
    original: pl.DataFrame  # The file's own columns and values.
    tidy: pl.DataFrame  # The task's fields, a `label`, and an `error` where a row is unusable.
    columns: Mapping[str, str]  # field -> the file's column
    json_lines: pl.Series | None  # The rows as written, if they came from JSON Lines.


class Reading:
    """One command's pass over its files. It says how it reads them, once for files read alike."""

    def __init__(self, task: str, options: ReadOptions, say: Say) -> None:
        self._reader = workflow_for(task).reader
        self._fields = Fields(self._reader.aliases, self._reader.required, options.columns)
        self._options, self._say = options, say
        self._described: Mapping[str, str] = {}
        if strange := options.columns.keys() - self._reader.aliases.keys():
            raise UserError(
                f"A {task} has no field {listing(sorted(strange))}. "
                f"Its fields are {', '.join(self._reader.aliases)}."
            )

    def batches(self, source: Source) -> Iterator[Batch]:
        for file in files.plain_files(source.path):
            reader = None
            for batch in formats.batches(file, self._fields, self._options):
                original = batch.drop(PROBLEM, JSON_LINE, strict=False)
                if reader is None:
                    reader = self._reader(
                        original, file.name, self._fields, self._options, self._say
                    )
                    self._describe(file, reader.columns)
                tidy = reader.tidy(original)
                if PROBLEM in batch.columns:
                    tidy = tidy.with_columns(error=pl.coalesce(pl.lit(batch[PROBLEM]), "error"))
                if source.label is not None:
                    tidy = tidy.with_columns(label=pl.lit(source.label))
                yield Batch(
                    file, original, tidy, reader.columns, batch.get_column(JSON_LINE, default=None)
                )

    def _describe(self, file: PlainFile, columns: Mapping[str, str]) -> None:
        if columns != self._described:
            used = ", ".join(f"{field} = {column!r}" for field, column in columns.items())
            self._say(f"{file.name}: {used}")
        self._described = columns


@dataclass(frozen=True)
class Dataset:
    rows: pl.DataFrame  # The usable rows, tidied.
    sources: list[dict[str, Any]]  # Each file's name, rows, and the SHA-256 of its bytes.
    left_out: dict[str, int]  # Rows, by reason.


def load(
    task: str, paths: Sequence[Path], options: ReadOptions, say: Say, *, labelled: bool = True
) -> Dataset:
    reading = Reading(task, options, say)
    parts = []
    sources: list[dict[str, Any]] = []
    for source in files.expand(paths, options):
        file = None
        for batch in reading.batches(source):
            if labelled and source.label is None and "label" not in batch.columns:
                raise UserError(
                    f"{batch.file.name} has no known label column among "
                    f"{listing(batch.original.columns, 30)}. Name it with --label-column, "
                    "or give the whole file's label with --label."
                )
            if batch.file != file:
                file = batch.file
                # A zip is published as it is, while gzip is only a way to keep a file.
                is_zip = source.path.suffix.lower() == ".zip"
                stored = source.path if is_zip else file.path
                sources.append({"file": file.name, "sha256": files.checksum(stored), "rows": 0})
            sources[-1]["rows"] += len(batch.tidy)
            parts.append(batch.tidy)

    rows = pl.concat(parts)
    if labelled:
        unlabelled = pl.when(pl.col("label").is_null()).then(pl.lit("no label"))
        rows = rows.with_columns(error=pl.coalesce("error", unlabelled.otherwise(cells.NO_TEXT)))
    left_out = dict(sorted(rows["error"].drop_nulls().value_counts().rows()))
    for reason, count in left_out.items():
        say(f"Left out {count:,} of {len(rows):,} rows: {reason}")
    rows = rows.filter(pl.col("error").is_null()).drop("error")
    if rows.is_empty():
        raise UserError(f"No row is usable: {'; '.join(left_out)}.")
    return Dataset(rows, sources, left_out)
