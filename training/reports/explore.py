"""`hitormiss explore`: from data files to a report on them."""

from collections.abc import Sequence
from pathlib import Path

from threadpoolctl import threadpool_limits

from hitormiss.models import catalog
from hitormiss.models.atomic import refuse_to_overwrite
from hitormiss.models.errors import UserError
from hitormiss.training.progress import Say
from hitormiss.training.reading import dataset
from hitormiss.training.reading.header import listing
from hitormiss.training.reading.options import ReadOptions
from hitormiss.training.reports import page
from hitormiss.training.workflow import workflow_for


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
    if out.suffix.lower() not in (".html", ".htm"):
        raise UserError(f"The report is a web page, but --out is {out}. End it with .html.")
    chosen = catalog.load(model or task, task)
    data = dataset.load(task, paths, options, say, labelled=False)

    say("Drawing the report")
    with threadpool_limits(1):  # The matrices are small, so more threads would only wait.
        title, sections = workflow.explore(chosen, data, options, **selection)
    sections.append(page.sources("The files as they were read.", data.sources, data.left_out))
    files = listing([source["file"] for source in data.sources], 3)
    page.write(out, title, f"From {files}.", sections)
