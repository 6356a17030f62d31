from pathlib import Path
from typing import Annotated, Any, Literal

import typer

from hitormiss.cli.printing import say, show, show_lines, show_table
from hitormiss.cli.reading import FILES_HELP, Task, reads_files
from hitormiss.training.reading.options import ReadOptions
from hitormiss.training.text_tables import metrics_table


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
        str | None, typer.Option(help="The model's name. [default: the shipped one's]")
    ] = None,
    kind: Annotated[
        Literal["nbsvm", "naive-bayes", "logistic"] | None,
        typer.Option(help="For reviews. [default: nbsvm]"),
    ] = None,
    features: Annotated[
        Literal["counts", "tfidf"] | None,
        typer.Option(help="For reviews. [default: the best for nbsvm, or else counts]"),
    ] = None,
    solver: Annotated[
        Literal["scikit-learn", "newton", "gradient-descent"] | None,
        typer.Option(help="For shots. [default: scikit-learn]"),
    ] = None,
    start: Annotated[
        str | None,
        typer.Option(
            "--from",
            metavar="NAME|FILE|none",
            help="The model to start from. [default: the shipped one]",
        ),
    ] = None,
    report: Annotated[
        bool, typer.Option("--report", help="Also write NAME.html, with plots.")
    ] = False,
    compare: Annotated[
        bool, typer.Option("--compare", help="Also measure other classifiers on the same split.")
    ] = False,
) -> None:
    """Train a model, measure it on held-out rows, and write it with its card."""
    from hitormiss.training import run

    model, path, report_path, compared = run.train(
        task,
        files or None,
        options,
        say,
        out=out,
        name=name,
        report=report,
        compare=compare,
        kind=kind,
        features=features,
        solver=solver,
        start=start,
    )
    card = model.card
    show(f"Held out: {card['rows']['test']:,} rows ({card['split']})")
    _show_results(card)
    show(f"Wrote {path}. Serve it with: hitormiss serve --models {out}")
    if compared:
        show()
        show_table(compared.table)
        show(compared.note)
    if report_path:
        show(f"Wrote {report_path}.")


def _show_results(card: dict[str, Any]) -> None:
    base_rate = ("Base rate", card["base_rate_metrics"])
    if "candidates" not in card:
        show_lines(metrics_table(("Model", card["metrics"]), base_rate))
        return
    columns = [
        (candidate["name"].capitalize(), candidate["metrics"] | candidate)
        for candidate in card["candidates"]
    ]
    show_lines(metrics_table(*columns, base_rate))
    (kept,) = (candidate["name"] for candidate in card["candidates"] if candidate["kept"])
    show(f"The parent is {card['parent']['id']}. Kept, for its validation log loss: {kept}.")
    if seen := card["rows"].get("seen_by_parent"):
        show(f"Not counted: {seen:,} rows that the parent trained on, which would flatter it.")
    if card["parent"]["in_sample"]:
        show(
            "The parent's figures are in-sample: it trained on nearly all of these rows. "
            "To learn from them alone, give --from none."
        )
