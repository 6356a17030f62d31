"""Scoring batches of rows. The same functions run here or on a cluster's worker."""

from collections import Counter, deque
from collections.abc import Iterable, Iterator
from concurrent.futures import Future, ThreadPoolExecutor
from dataclasses import dataclass, field
from functools import lru_cache
from pathlib import Path

import polars as pl

from hitormiss.models import catalog
from hitormiss.models.errors import UserError
from hitormiss.models.predictor import Predictor
from hitormiss.training import predictions
from hitormiss.training.progress import Say
from hitormiss.training.reading.batches import Batch, Needs, Reading
from hitormiss.training.reading.files import Source
from hitormiss.training.reading.options import ReadOptions
from hitormiss.training.scoring import groups
from hitormiss.training.scoring.output import Part, PartStore
from hitormiss.training.workflow import workflow_for

# Python's lock is held for part of each batch, so more threads would add memory but no speed.
_THREADS = 2

load_once = lru_cache(maxsize=4)(catalog.load)


@dataclass(frozen=True)
class Job:
    task: str
    model: Predictor | Path | None  # None leaves it to the task, file by file.
    options: ReadOptions
    store: PartStore
    group_by: tuple[str, ...]


@dataclass
class Tally:
    """What became of some rows."""

    read: int = 0  # Counted apart from the rest, so that a lost row shows.
    models: Counter[str] = field(default_factory=Counter)  # Rows scored, by the model's name.
    errors: Counter[str] = field(default_factory=Counter)  # Rows not scored, by reason.
    remarks: Counter[str] = field(default_factory=Counter)  # Rows scored with a caveat.
    misfit: Counter[tuple[str, str]] = field(default_factory=Counter)  # By model and sum.
    parts: list[Part] = field(default_factory=list)
    keys: set[tuple[str, ...]] = field(default_factory=set)  # What --group-by meant.
    empty_files: list[str] = field(default_factory=list)
    said: list[str] = field(default_factory=list)  # How a worker read its file.

    @property
    def rows(self) -> int:
        return self.models.total() + self.errors.total()

    def add(self, other: "Tally") -> None:
        self.read += other.read
        self.models.update(other.models)
        self.errors.update(other.errors)
        self.remarks.update(other.remarks)
        self.misfit.update(other.misfit)
        self.parts += other.parts
        self.keys |= other.keys
        self.empty_files += other.empty_files


def score_sources(
    job: Job, reading: Reading, sources: Iterable[Source], say: Say
) -> Iterator[Tally]:
    """A tally for each batch, in order, and a last one of what was read.

    This thread reads, so that a signal can stop it at once. Others score and write.
    """
    file, pending = None, deque[Future[Tally]]()
    with ThreadPoolExecutor(_THREADS) as pool:
        for batch in (batch for source in sources for batch in reading.batches(source)):
            if batch.incomplete:
                raise UserError(batch.incomplete)
            if batch.file is not file:
                file, model = batch.file, _model_for(job, batch, say)
            pending.append(pool.submit(_score_batch, job, model, batch))
            if len(pending) > _THREADS:
                yield pending.popleft().result()
        yield from (tally.result() for tally in pending)
    yield Tally(read=reading.rows, empty_files=reading.empty_files)


def score_file(source: Source, job: Job) -> Tally:
    """A worker's task."""
    total = Tally()
    reading = Reading(job.task, job.options, total.said.append, Needs(bool(job.group_by)))
    for tally in score_sources(job, reading, [source], total.said.append):
        total.add(tally)
    return total


def _model_for(job: Job, first: Batch, say: Say) -> Predictor:
    if isinstance(job.model, Predictor):
        return job.model
    if job.model is not None:
        return load_once(job.model, job.task)
    usable = first.tidy.filter(first.tidy["error"].is_null())
    return load_once(workflow_for(job.task).default_model(usable, say), job.task)


def _score_batch(job: Job, model: Predictor, batch: Batch) -> Tally:
    scored = predictions.scored(model, batch.tidy)
    flags = scored.select(pl.selectors.starts_with(predictions.REMARK))
    answers = scored.drop(flags.columns)
    rows = batch.tidy.with_columns(*answers)
    sums = workflow_for(job.task).misfit_sums(rows, job.options.positive)
    tally = Tally(
        models=Counter({model.name: answers["error"].null_count()}),
        errors=Counter(dict(answers["error"].drop_nulls().value_counts().rows())),
        remarks=+Counter({f.name.removeprefix(predictions.REMARK): int(f.sum()) for f in flags}),
        misfit=Counter({(model.name, name): value for name, value in sums.items()}),
    )
    if job.group_by:
        keys = groups.resolve(job.task, batch, job.group_by)
        tally.keys = {keys}
        tally.parts = [job.store.table(groups.kept(model, batch, rows, keys, job.options.positive))]
    else:
        answers = answers.rename({"probability": f"p_{model.labels[0]}"})
        tally.parts = [job.store.rows(batch.original, answers, batch.json_lines)]
    return tally
