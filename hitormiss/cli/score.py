from pathlib import Path
from typing import Annotated

import typer

from hitormiss.cli.printing import say, show, show_table
from hitormiss.cli.reading import Files, ModelChoice, Task, reads_files
from hitormiss.training.reading.options import ReadOptions

_GROUPS_SHOWN = 10


@reads_files
def score(
    task: Task,
    files: Files,
    options: ReadOptions,
    out: Annotated[Path, typer.Option(metavar="FILE", help="A .csv, .parquet or .jsonl file.")],
    model: ModelChoice = None,
    group_by: Annotated[
        str | None, typer.Option(metavar="COLUMN", help="Write one row for each group instead.")
    ] = None,
    scheduler: Annotated[
        str | None, typer.Option(metavar="ADDRESS", help="Score on this Dask cluster.")
    ] = None,
) -> None:
    """Add predictions to every row of the files."""
    from hitormiss.training.scoring import score as scoring

    model_id, tally, groups = scoring.score(
        task, files, out, options, say, model=model, group_by=group_by, scheduler=scheduler
    )
    scored = tally.rows - tally.errors.total()
    show(f"Scored {scored:,} of {tally.rows:,} rows with {model_id}.")
    for reason, count in tally.errors.most_common():
        show(f"  {count:,} not scored: {reason}")
    for remark, count in tally.remarks.most_common():
        show(f"  {count:,} scored, but: {remark}")
    if groups is None:
        show(f"Wrote {out}, adding {', '.join(tally.added_columns)}.")
    else:
        show_table([groups.columns, *groups.head(_GROUPS_SHOWN).rows()])
        show(f"Wrote {len(groups):,} groups to {out}.")
