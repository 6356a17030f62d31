"""`hitormiss explore`: from data files to a report on them, or to its main chart as an image."""

from collections.abc import Sequence
from dataclasses import replace
from pathlib import Path

import matplotlib
from matplotlib.figure import Figure
from threadpoolctl import threadpool_limits

from hitormiss.models import catalog
from hitormiss.models.atomic import refuse_to_overwrite, replacing
from hitormiss.models.errors import UserError
from hitormiss.training.predictions import predict
from hitormiss.training.progress import Say
from hitormiss.training.reading import dataset
from hitormiss.training.reading.header import listing
from hitormiss.training.reading.options import ReadOptions
from hitormiss.training.reports import page
from hitormiss.training.reports.page import Section
from hitormiss.training.workflow import workflow_for

_PAGES, _IMAGES = (".html", ".htm"), (".png", ".svg")
_DOTS_AN_INCH = 200


def explore(
    task: str,
    paths: Sequence[Path],
    out: Path,
    options: ReadOptions,
    say: Say,
    *,
    model: str | None = None,
    **selection: str | None,
) -> None:
    workflow = workflow_for(task)
    selection = workflow.given(selection, workflow.explore_options)
    refuse_to_overwrite(out, list(paths))
    if out.suffix.lower() not in (*_PAGES, *_IMAGES):
        raise UserError(
            f"Cannot tell what to write to {out}. End it with .html for a report, "
            "or with .png or .svg for a shot chart."
        )
    chosen = catalog.load(model, task) if model else None
    data = dataset.load(task, paths, options, say, labelled=False)
    rows, names = workflow.selected(data.rows, selection)
    if unselected := len(data.rows) - len(rows):
        others = {f"not of {', '.join(names.values())}": unselected}
        data = replace(data, left_out=data.left_out | others)
    chosen = chosen or catalog.load(workflow.default_model(rows, say), task)
    data = dataset.checked(replace(data, rows=rows), chosen, say)

    scored = data.rows.with_columns(predict(chosen, data.rows))
    warning = workflow.misfit_warning(chosen, workflow.misfit_sums(scored, options.positive))
    if warning:
        say(warning)
    if out.suffix.lower() in _IMAGES:
        _write_image(workflow.chart(chosen, data, options, **names), out)
        return

    say("Drawing the report")
    with threadpool_limits(1):  # The matrices are small, so more threads would only wait.
        title, sections = workflow.explore(chosen, data, options, **names)
    if warning:
        sections.insert(0, Section("The model is off for this data", warning))
    sections.append(page.sources("The files as they were read.", data.sources, data.left_out))
    files = listing([source["file"] for source in data.sources], 3)
    page.write(out, title, f"From {files}.", sections)


def _write_image(figure: Figure, out: Path) -> None:
    kind = out.suffix.lower().removeprefix(".")
    # Without a date and random ids, the same data gives the same file.
    with replacing(out) as draft, matplotlib.rc_context({"svg.hashsalt": "hitormiss"}):
        figure.savefig(draft, format=kind, dpi=_DOTS_AN_INCH, metadata={"Date": None})
