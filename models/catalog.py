"""Finding model files and turning them into models."""

import json
from pathlib import Path

from models import modelfile
from models.errors import UserError
from models.modelfile import Model
from models.review.model import ReviewModel
from models.search import SearchIndex
from models.shot.model import ShotModel

SHIPPED_TASKS = {"shot": "shot", "review": "review", "review-nb": "review"}
SHIPPED = {
    name: Path(__file__).parent / "trained" / f"{name}{modelfile.SUFFIX}" for name in SHIPPED_TASKS
}
KINDS: dict[str, type[Model]] = {kind.task: kind for kind in (ShotModel, ReviewModel, SearchIndex)}

Predictor = ShotModel | ReviewModel


def read(path: Path) -> bytes:
    try:
        return path.read_bytes()
    except OSError as error:
        raise UserError(
            f"Cannot read the model file {path}: {error.strerror}. "
            "Restore it, or write it with `hitormiss train`."
        ) from error


def build(path: Path, data: bytes) -> Model:
    """The model in `data`, which was read from `path`."""
    try:
        file = modelfile.parse(path.stem, data)
        model = KINDS[file.contents["task"]](file)
        json.dumps(model.card, allow_nan=False)
    except modelfile.NewerFormatError as error:
        raise UserError(
            f"{path} has {error}, and this hitormiss reads up to format {modelfile.FORMAT}. "
            "Upgrade hitormiss, or train the model again with this version."
        ) from error
    except Exception as error:  # Foreign bytes can fail in any way at all.
        raise UserError(
            f"{path} is damaged or is not a hitormiss model ({str(error)[:80]}). "
            "Copy it again, or write it anew with `hitormiss train` or `index`."
        ) from error
    return model


def locate(name_or_file: str | Path) -> Path:
    path = SHIPPED.get(str(name_or_file), Path(name_or_file))
    if path.suffix != modelfile.SUFFIX and not path.is_file():
        raise UserError(
            f"There is no model named {path}. Give one of {', '.join(SHIPPED)}, "
            f"or the path of a {modelfile.SUFFIX} file."
        )
    return path


def load(name_or_file: str | Path, task: str) -> Predictor:
    """A shipped model by its name, or any model by its file."""
    path = locate(name_or_file)
    model = build(path, read(path))
    if not isinstance(model, Predictor) or model.task != task:
        raise UserError(f"{path} has the task {model.task}. Give a {task} model.")
    return model
