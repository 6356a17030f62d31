import shutil
import time
from collections.abc import Iterable, Sequence
from dataclasses import replace
from itertools import chain
from pathlib import Path
from typing import NamedTuple

import polars as pl

from hitormiss.models import catalog
from hitormiss.models.atomic import refuse_to_overwrite, replacing
from hitormiss.training.progress import Say
from hitormiss.training.reading import files
from hitormiss.training.reading.dataset import Reading
from hitormiss.training.reading.options import ReadOptions
from hitormiss.training.scoring import cluster, groups, output
from hitormiss.training.scoring.job import Job, Tally, score_batches

_PROGRESS_SECONDS = 2


class Scored(NamedTuple):
    model: str
    tally: Tally
    groups: pl.DataFrame | None


def score(
    task: str,
    paths: Sequence[Path],
    out: Path,
    options: ReadOptions,
    say: Say,
    *,
    model: str | Path | None = None,
    group_by: str | None = None,
    scheduler: str | None = None,
) -> Scored:
    """Write every row with its answers to `out`; or, with `group_by`, one row for each group."""
    file_format = output.format_of(out)
    sources = files.expand(paths, options)
    refuse_to_overwrite(out, [source.path for source in sources])
    model_path = catalog.locate(model or task)
    loaded = catalog.load(model_path, task)
    with replacing(out) as draft:
        job = Job(task, model_path, options, draft.parent, file_format, group_by)
        if scheduler:
            # Workers see the output folder, but perhaps not the model.
            copy = Path(shutil.copy(model_path, draft.parent))
            tallies = cluster.score_files(scheduler, replace(job, model=copy), sources)
        else:
            reading = Reading(task, options, say)
            batches = chain.from_iterable(map(reading.batches, sources))
            tallies = score_batches(job, loaded, batches)
        total = _added_up(tallies, say)

        if not group_by:
            output.join_parts(total.parts, len(total.added_columns), draft, file_format)
            return Scored(loaded.id, total, None)
        table = groups.table(loaded, pl.scan_ipc(total.parts, glob=False), total.keys, [group_by])
        output.write_part(table, draft, file_format)
        return Scored(loaded.id, total, table)


def _added_up(tallies: Iterable[Tally], say: Say) -> Tally:
    total, reported = Tally(), time.monotonic()
    for tally in tallies:
        for message in tally.said:
            say(message)
        total.add(tally)
        if time.monotonic() - reported > _PROGRESS_SECONDS:
            say(f"{total.rows:,} rows so far")
            reported = time.monotonic()
    return total
