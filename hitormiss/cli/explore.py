from pathlib import Path
from typing import Annotated

import typer

from hitormiss.cli.printing import say, show
from hitormiss.cli.reading import Files, ModelChoice, Task, reads_files
from hitormiss.training.reading.options import ReadOptions


@reads_files
def explore(
    task: Task,
    files: Files,
    options: ReadOptions,
    out: Annotated[
        Path, typer.Option(metavar="FILE", help="An .html report, or a .png or .svg shot chart.")
    ],
    player: Annotated[
        str | None, typer.Option(metavar="NAME", help="Only this player's shots.")
    ] = None,
    team: Annotated[
        str | None, typer.Option(metavar="NAME", help="Only this team's shots.")
    ] = None,
    season: Annotated[
        str | None, typer.Option(metavar="YEARS", help="Only this season's shots, as in 2024-25.")
    ] = None,
    model: ModelChoice = None,
) -> None:
    """Write a report on the files, with plots, or their shot chart alone."""
    from hitormiss.training.reports import explore as exploring

    exploring.explore(
        task, files, out, options, say, model=model, player=player, team=team, season=season
    )
    show(f"Wrote {out}.")
