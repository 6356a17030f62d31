"""The tasks, the shipped models, and turning model files into models."""

import json
import stat
from collections.abc import Sequence
from os import PathLike
from pathlib import Path
from typing import NamedTuple

from hitormiss.models import modelfile
from hitormiss.models.errors import UserError
from hitormiss.models.model import Model
from hitormiss.models.modelfile import Contents, ModelFile
from hitormiss.models.predictor import Predictor
from hitormiss.models.review.model import ReviewModel
from hitormiss.models.search import SearchIndex
from hitormiss.models.shot.model import ShotModel

ModelChoice = str | PathLike[str] | Predictor  # A shipped name, a file, or the model itself.


class Task(NamedTuple):
    model: type[Predictor]
    workflow: str  # "module:Class". By name, because serving must not import training code.
    shipped: Sequence[str] = ()


TASKS: dict[str, Task] = {}
SHIPPED: dict[str, Path] = {}
SHIPPED_TASKS: dict[str, str] = {}


def register_task(model: type[Predictor], workflow: str, shipped: Sequence[str] = ()) -> None:
    TASKS[model.task] = Task(model, workflow, shipped)
    for name in shipped:
        SHIPPED[name] = Path(__file__).parent / "trained" / f"{name}{modelfile.SUFFIX}"
        SHIPPED_TASKS[name] = model.task


register_task(ShotModel, "hitormiss.training.shot.workflow:ShotWorkflow", ["shot", "shot-wnba"])
register_task(
    ReviewModel, "hitormiss.training.review.workflow:ReviewWorkflow", ["review", "review-nb"]
)


def task_named(name: str) -> Task:
    if name not in TASKS:
        raise UserError(f"There is no task {name!r}. Give one of {', '.join(TASKS)}.")
    return TASKS[name]


def restore(contents: Contents) -> Model:
    """What a model's pickle calls."""
    try:
        return from_file(ModelFile(contents["task"], "", contents))
    except Exception as error:
        raise _refusal("This file", error) from error


def from_file(file: ModelFile) -> Model:
    contents = file.contents
    if contents["format"] > modelfile.FORMAT:
        raise modelfile.NewerFormatError(f"format {contents['format']}")
    kinds = {SearchIndex.task: SearchIndex} | {name: task.model for name, task in TASKS.items()}
    kind: type[Model] = kinds[contents["task"]]
    if contents["format"] == 1:
        contents = kind.from_format_1(contents) | {"format": modelfile.FORMAT}
    model = kind(ModelFile(file.name, file.checksum, contents))
    json.dumps(model.card, allow_nan=False)
    return model


def read(path: Path) -> bytes:
    try:
        status = path.stat()
        # Reading a pipe could wait for ever, and reading a huge file could use up the memory.
        if not stat.S_ISREG(status.st_mode):
            raise UserError(f"{path} is not a regular file. Give a model file.")
        if status.st_size > modelfile.MAX_BYTES:
            raise UserError(f"{path} is larger than 1 GiB, which no model file is. Remove it.")
        return path.read_bytes()
    except OSError as error:
        raise UserError(
            f"Cannot read the model file {path}: {error.strerror}. "
            "Restore it, or write it with `hitormiss train`."
        ) from error


def build(path: Path, data: bytes) -> Model:
    """The model in `data`, which was read from `path`."""
    try:
        return from_file(modelfile.parse(path.stem, data))
    except Exception as error:  # Foreign bytes can fail in any way at all.
        raise _refusal(str(path), error) from error


def _refusal(file: str, error: Exception) -> UserError:
    if isinstance(error, modelfile.NewerFormatError):
        return UserError(
            f"{file} has {error}, and this hitormiss reads up to format {modelfile.FORMAT}. "
            "Upgrade hitormiss, or train the model again with this version."
        )
    return UserError(
        f"{file} is damaged or is not a hitormiss model ({str(error)[:80]}). "
        "Copy it again, or write it anew with `hitormiss train` or `index`."
    )


def locate(name_or_file: str | PathLike[str]) -> Path:
    path = SHIPPED.get(str(name_or_file), Path(name_or_file))
    if path.suffix != modelfile.SUFFIX and not path.is_file():
        raise UserError(
            f"There is no model named {path}. Give one of {', '.join(SHIPPED)}, "
            f"or the path of a {modelfile.SUFFIX} file."
        )
    return path


def load(choice: ModelChoice, task: str | None = None) -> Predictor:
    """A shipped model by its name, or any model by its file. It must have `task`, if given."""
    if isinstance(choice, Predictor):
        model: Model = choice
    else:
        choice = locate(choice)
        model = build(choice, read(choice))
    if not isinstance(model, Predictor) or task not in (None, model.task):
        raise UserError(f"{choice} has the task {model.task}. Give a {task or 'prediction'} model.")
    return model
