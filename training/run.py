"""A whole training run: from files, or the public data, to a model."""

from dataclasses import replace
from os import PathLike
from pathlib import Path
from typing import Any, NamedTuple

from threadpoolctl import threadpool_limits

from hitormiss.models import catalog, modelfile
from hitormiss.models.atomic import refuse_to_overwrite, scratch_folder
from hitormiss.models.errors import UserError
from hitormiss.models.predictor import Predictor
from hitormiss.training import alternatives, result
from hitormiss.training.progress import Say
from hitormiss.training.reading import dataset
from hitormiss.training.reading.files import Data, paths_in
from hitormiss.training.reading.options import ReadOptions
from hitormiss.training.sources import PUBLIC_DATA
from hitormiss.training.workflow import workflow_for


class Run(NamedTuple):
    model: Predictor
    path: Path | None  # Where the model was written.
    report: Path | None
    comparison: alternatives.Comparison | None


def train(
    task: str,
    data: Data | None,
    reading: ReadOptions,
    say: Say,
    *,
    out: str | PathLike[str] | None = None,
    name: str | None = None,
    report: bool = False,
    compare: bool = False,
    **options: Any,
) -> Run:
    workflow = workflow_for(task)
    options = workflow.given(options, workflow.train_options)
    if data is None and task not in PUBLIC_DATA:
        raise UserError(f"There is no public data for {task}s. Give your own.")
    if data is None and "start" in workflow.train_options:
        options.setdefault("start", "none")  # The shipped model has seen the public data.
    name = _checked(name or workflow.model_name(options), task)
    path = None if out is None else Path(out) / f"{name}{modelfile.SUFFIX}"
    report_path = path.with_suffix(".html") if path and report else None
    if report and not path:
        raise UserError("A report is written beside the model. Give a folder with --out.")
    if path:
        scratch_folder(path.parent).cleanup()  # A bad folder should fail before the long part.
    if data is None:
        data = PUBLIC_DATA.get(name, PUBLIC_DATA[task]).download(say)
    if report_path:
        refuse_to_overwrite(report_path, paths_in(data))

    rows = dataset.load(task, data, reading, say)
    # Threads would add in an order of their own, and the weights would differ between machines.
    with threadpool_limits(1):
        trained = workflow.train(rows, reading, say, **options)
        trained = replace(trained, contents=result.plain(trained.contents))
        file = modelfile.ModelFile(name, "", trained.contents)
        model = catalog.task_named(task).model(file)
        if path:
            model.save(path)
        comparison = alternatives.compare(trained, say) if compare else None
        if report_path:
            from hitormiss.training.reports import model_report

            say("Drawing the report")
            model_report.write(report_path, model, trained, comparison)
    return Run(model, path, report_path, comparison)


def _checked(name: str, task: str) -> str:
    if not modelfile.NAME.fullmatch(name):
        raise UserError(f"Choose another --name. A model's name has {modelfile.NAME_RULE}.")
    if catalog.SHIPPED_TASKS.get(name, task) != task:
        raise UserError(f"{name} is the name of another task's model. Choose another --name.")
    return name
