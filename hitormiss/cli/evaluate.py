from typing import Annotated

import typer

from hitormiss.cli.printing import say, show_lines
from hitormiss.cli.reading import Files, Task, reads_files
from hitormiss.training.reading.options import ReadOptions


@reads_files
def evaluate(
    task: Task,
    files: Files,
    options: ReadOptions,
    model: Annotated[
        list[str] | None,
        typer.Option(
            metavar="NAME|FILE",
            help="A shipped model, or a .joblib file. Give several to compare them with the first.",
        ),
    ] = None,
) -> None:
    """Measure a model on labelled files, or several side by side."""
    from hitormiss.training import evaluation

    chosen = model[0] if model and len(model) == 1 else model
    show_lines(evaluation.evaluate(task, files, options, say, model=chosen).lines())
