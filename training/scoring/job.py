"""Scoring one file. The same function runs here or on a cluster's worker."""

from collections import Counter
from collections.abc import Iterator
from concurrent.futures import ThreadPoolExecutor
from dataclasses import dataclass, field
from functools import lru_cache
from pathlib import Path
from tempfile import mkdtemp

import polars as pl

from hitormiss.models import catalog
from hitormiss.models.predictor import Predictor
from hitormiss.training import predictions
from hitormiss.training.reading.dataset import Batch, Reading
from hitormiss.training.reading.files import Source
from hitormiss.training.reading.header import unused_name
from hitormiss.training.reading.options import ReadOptions
from hitormiss.training.scoring import groups, output

_load_once = lru_cache(maxsize=1)(catalog.load)


@dataclass(frozen=True)
class Job:
    task: str
    model: Path
    options: ReadOptions
    scratch: Path
    file_format: str
    group_by: str | None


@dataclass
class Tally:
    rows: int = 0
    errors: Counter[str] = field(default_factory=Counter)  # Rows not scored, by reason.
    remarks: Counter[str] = field(default_factory=Counter)  # Rows scored with a caveat.
    parts: list[Path] = field(default_factory=list)
    added_columns: list[str] = field(default_factory=list)
    keys: list[str] = field(default_factory=list)
    said: list[str] = field(default_factory=list)  # How the file was read.

    def add(self, other: "Tally") -> None:
        self.rows += other.rows
        self.errors += other.errors
        self.remarks += other.remarks
        self.parts += other.parts
        self.added_columns = self.added_columns or other.added_columns
        self.keys = self.keys or other.keys


def score_batches(job: Job, model: Predictor, batches: Iterator[Batch]) -> Iterator[Tally]:
    # A folder of its own, since a cluster may run a file twice after losing a worker.
    folder = Path(mkdtemp(dir=job.scratch))
    for number, batch in enumerate(_read_ahead(batches)):
        scored = _scored(model, batch.tidy)
        tally = Tally(
            len(scored),
            Counter(dict(scored["error"].drop_nulls().value_counts().rows())),
            _remarks(scored),
        )
        if job.group_by:
            tally.parts, tally.keys = (
                [folder / str(number)],
                groups.resolve(job.task, batch, [job.group_by]),
            )
            kept = groups.kept(model, batch, scored, tally.keys, job.options.positive)
            kept.write_ipc(tally.parts[0])
        else:
            added = _added_columns(model, batch, scored)
            tally.parts, tally.added_columns = [folder / str(number)], added.columns
            if job.file_format == "jsonl" and batch.json_lines is not None:
                output.extend_json_lines(batch.json_lines, added, tally.parts[0])
            else:
                output.write_part(batch.original.hstack(added), tally.parts[0], job.file_format)
        yield tally


def score_file(source: Source, job: Job) -> Tally:
    """A worker's task."""
    total = Tally()
    reading = Reading(job.task, job.options, total.said.append)
    for tally in score_batches(job, _load_once(job.model, job.task), reading.batches(source)):
        total.add(tally)
    return total


def _read_ahead(batches: Iterator[Batch]) -> Iterator[Batch]:
    """Read the next batch on another core while this one is scored and written."""
    with ThreadPoolExecutor(1) as reader:
        coming = reader.submit(next, batches, None)
        while batch := coming.result():
            coming = reader.submit(next, batches, None)
            yield batch


def _scored(model: Predictor, rows: pl.DataFrame) -> pl.DataFrame:
    """A row for each of `rows`: its answers, or nulls beside its `error`."""
    is_usable = rows["error"].is_null()
    if is_usable.all():
        return predictions.predict(model, rows).with_columns(rows["error"])
    answers = predictions.predict(model, rows.filter(is_usable))
    places = (is_usable.cum_sum().cast(pl.Int64) - 1).set(~is_usable, None)
    return answers.select(pl.all().gather(places)).with_columns(rows["error"])


def _remarks(scored: pl.DataFrame) -> Counter[str]:
    flags = scored.select(pl.selectors.starts_with(predictions.REMARK))
    return +Counter({rows.name.removeprefix(predictions.REMARK): int(rows.sum()) for rows in flags})


def _added_columns(model: Predictor, batch: Batch, scored: pl.DataFrame) -> pl.DataFrame:
    """Our columns, renamed where the file has one of the same name, whose values must stay."""
    added = scored.drop(pl.selectors.starts_with(predictions.REMARK))
    added = added.rename({"probability": f"p_{model.labels[0]}"})
    return added.rename(lambda name: unused_name(name, batch.original.columns))
