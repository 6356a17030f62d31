from pathlib import Path
from typing import Annotated, Literal

import typer

from cli.printing import say, show, show_metrics
from cli.reading import FILES_HELP, Task, reads_files
from training.reading.options import ReadOptions


@reads_files
def train(
    task: Task,
    options: ReadOptions,
    out: Annotated[Path, typer.Option(metavar="DIR", help="The folder to write NAME.joblib in.")],
    files: Annotated[
        list[Path] | None,
        typer.Argument(help=f"{FILES_HELP} None: download the public data.", allow_dash=True),
    ] = None,
    name: Annotated[
        str | None, typer.Option(help="The model's name. [default: shot, review or review-nb]")
    ] = None,
    kind: Annotated[
        Literal["nbsvm", "naive-bayes", "logistic"] | None,
        typer.Option(help="For reviews. [default: nbsvm]"),
    ] = None,
    features: Annotated[
        Literal["counts", "tfidf"] | None,
        typer.Option(help="For reviews. [default: phrases for nbsvm, or else counts]"),
    ] = None,
) -> None:
    """Train a model, measure it on held-out rows, and write it with its card."""
    from training import run

    plan = run.Plan(task, out, name, kind, features)
    card = run.train(plan, files or [], options, say).card
    show(f"Held out: {card['rows']['test']:,} rows ({card['split']})")
    show_metrics({"Model": card["metrics"], "Base rate": card["base_rate_metrics"]})
    show(f"Wrote {plan.path}. Serve it with: hitormiss serve --models {out}")
