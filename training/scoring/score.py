"""Scoring, for the command and for Python alike."""

import shutil
import time
from collections.abc import Iterable, Sequence
from contextlib import ExitStack
from dataclasses import dataclass, replace
from os import PathLike
from pathlib import Path
from typing import Any

import polars as pl

from hitormiss.models import catalog, modelfile
from hitormiss.models.atomic import refuse_to_overwrite, replacing
from hitormiss.models.catalog import ModelChoice
from hitormiss.models.errors import UserError
from hitormiss.models.predictor import Predictor
from hitormiss.training.progress import Say
from hitormiss.training.reading import dataframes
from hitormiss.training.reading.batches import Needs, Reading, no_rows
from hitormiss.training.reading.files import Data, Source
from hitormiss.training.reading.header import listing
from hitormiss.training.reading.options import ReadOptions
from hitormiss.training.scoring import cluster, groups, output
from hitormiss.training.scoring.job import Job, Tally, load_once, score_sources
from hitormiss.training.scoring.output import PartStore
from hitormiss.training.workflow import workflow_for

_PROGRESS_SECONDS = 2


@dataclass
class Scored:
    tally: Tally
    models: dict[str, Predictor]  # By name, as the tally has them.
    warnings: list[str]
    table: Any = None  # The groups, or the rows if they were not written to a file.
    added_columns: Sequence[str] = ()
    small_groups: int = 0  # Left out by `min_count`.


def score(
    task: str,
    data: Data,
    options: ReadOptions,
    say: Say,
    *,
    out: str | PathLike[str] | None = None,
    model: ModelChoice | None = None,
    group_by: str | Sequence[str] | None = None,
    min_count: int | None = None,
    scheduler: str | None = None,
    warn: bool = True,
) -> Scored:
    """Every row with its answers; or, with `group_by`, one row for each group.

    With `out`, rows pass through in flat memory to that file. `table` is the kind of DataFrame
    that `data` is, and a Polars one for paths. `warn=False` saves judging the model by the labels.
    """
    names = _group_names(group_by)
    if min_count is not None and not names:
        raise UserError("--min-count is for groups. Give --group-by too.")
    if options.labels_by_rating:
        raise UserError("--positive-from and --negative-to are for train and evaluate.")
    needs = Needs(
        group_fields=bool(names),
        columns=names if names or out is None else None,
        labels=bool(names) or warn,
    )
    reading = Reading(task, options, say, needs)
    sources = reading.sources(data)
    given = None if model is None else catalog.load(model, task)
    job = Job(task, given, options, PartStore(keeps_enums=dataframes.is_frame(data)), names)

    with ExitStack() as stack:
        draft = None
        if out is not None:
            file_format = output.format_of(Path(out))
            inputs = [source.content for source in sources if isinstance(source.content, Path)]
            refuse_to_overwrite(Path(out), inputs)
            draft = stack.enter_context(replacing(Path(out)))
            job = replace(job, store=PartStore(draft.parent, file_format))
        if scheduler:
            tally = _added_up(_on_cluster(scheduler, job, sources), say)
        else:
            tally = _added_up(score_sources(job, reading, sources, say), say)
        models = {name: given or load_once(name, task) for name in tally.models}
        scored = Scored(tally, models, _warnings(tally, models))
        if names:
            _finish_groups(scored, data, names, min_count or 0, draft)
        else:
            _finish_rows(scored, data, draft)
    return scored


def _group_names(group_by: str | Sequence[str] | None) -> tuple[str, ...]:
    if group_by is None:
        return ()
    is_one = isinstance(group_by, str) or not isinstance(group_by, Iterable)
    return (str(group_by),) if is_one else tuple(map(str, group_by))


def _on_cluster(scheduler: str, job: Job, sources: Sequence[Source]) -> Iterable[Tally]:
    folder = job.store.folder
    if folder is None:
        raise UserError("A cluster writes its results to a file. Give --out.")
    # Workers may run as another user. Whoever can write in the output folder can write in this.
    shutil.copymode(folder.parent, folder)
    if isinstance(job.model, Predictor):  # Workers see the output folder, but perhaps no other.
        job.model.save(copy := folder / f"{job.model.name}{modelfile.SUFFIX}")
        job = replace(job, model=copy)
    return cluster.score_files(scheduler, job, sources)


def _added_up(tallies: Iterable[Tally], say: Say) -> Tally:
    total, reported = Tally(), time.monotonic()
    for tally in tallies:
        for message in tally.said:
            say(message)
        total.add(tally)
        if time.monotonic() - reported > _PROGRESS_SECONDS:
            say(f"{total.rows:,} rows so far")
            reported = time.monotonic()
    if not total.parts:
        raise no_rows(total.empty_files)
    kept = sum(part.rows for part in total.parts)
    if not total.read == total.rows == kept:
        raise RuntimeError(
            f"{total.read:,} rows were read, {total.rows:,} were scored or reported, and {kept:,} "
            "were kept. This is a fault in hitormiss, so nothing was written."
        )
    return total


def _warnings(tally: Tally, models: dict[str, Predictor]) -> list[str]:
    warnings = []
    for name, model in models.items():
        sums = {key: value for (owner, key), value in tally.misfit.items() if owner == name}
        if sums and (warning := workflow_for(model.task).misfit_warning(model, sums)):
            warnings.append(warning)
    return warnings


def _finish_rows(scored: Scored, data: Data, draft: Path | None) -> None:
    parts = scored.tally.parts
    taken = list(map(str, data.columns)) if dataframes.is_frame(data) else []
    columns = output.settle(parts, taken)
    scored.added_columns = list(columns.added.values())
    if draft:
        output.write_rows(parts, columns, draft, output.format_of(draft))
    elif dataframes.is_frame(data):
        scored.table = dataframes.with_columns(data, output.added_only(parts, columns))
    else:
        scored.table = output.joined(parts, columns).collect()


def _finish_groups(
    scored: Scored, data: Data, names: Sequence[str], min_count: int, draft: Path | None
) -> None:
    if len(scored.tally.keys) > 1:
        raise UserError(
            f"--group-by {listing(names)} means one thing in some files, and another in others. "
            "Score them apart."
        )
    [keys] = scored.tally.keys
    rows = pl.concat([part.scan() for part in scored.tally.parts], how="diagonal_relaxed")
    every = groups.table(next(iter(scored.models.values())), rows, keys, names)
    table = every.filter(every.to_series(len(keys)) >= min_count)
    if draft:
        output.write_table(table, draft, output.format_of(draft))
    scored.table = dataframes.like(data, table) if dataframes.is_frame(data) else table
    scored.small_groups = len(every) - len(table)
