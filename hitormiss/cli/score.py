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
        list[str] | None,
        typer.Option(metavar="COLUMN", help="Write one row for each group. It may be repeated."),
    ] = None,
    min_count: Annotated[
        int | None, typer.Option(metavar="N", min=0, help="Leave out groups of fewer rows.")
    ] = None,
    scheduler: Annotated[
        str | None, typer.Option(metavar="ADDRESS", help="Score on this Dask cluster.")
    ] = None,
) -> None:
    """Add predictions to every row of the files."""
    from hitormiss.training.reading.header import counted
    from hitormiss.training.scoring import score as scoring

    scored = scoring.score(
        task,
        files,
        options,
        say,
        out=out,
        model=model,
        group_by=group_by,
        min_count=min_count,
        scheduler=scheduler,
    )
    tally = scored.tally
    for name, count in tally.models.items():
        show(f"Scored {count:,} of {tally.rows:,} rows with {scored.models[name].id}.")
    for reason, count in tally.errors.most_common():
        show(f"  {count:,} not scored: {reason}")
    for remark, count in tally.remarks.most_common():
        show(f"  {count:,} scored, but: {remark}")
    for warning in scored.warnings:
        show(warning)
    if not group_by:
        show(f"Wrote {out}, adding {', '.join(scored.added_columns)}.")
        return
    show_table([scored.table.columns, *scored.table.head(_GROUPS_SHOWN).rows()])
    if scored.small_groups:
        show(f"Left out {counted(scored.small_groups, 'group')} of fewer than {min_count:,} rows.")
    show(f"Wrote {counted(len(scored.table), 'group')} to {out}.")
