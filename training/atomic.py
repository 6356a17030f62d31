from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from tempfile import TemporaryDirectory

from models.errors import UserError


@contextmanager
def replacing(path: Path) -> Iterator[Path]:
    """A draft, alone in a hidden folder, that replaces `path` only if the block finishes."""
    if path.is_dir():
        raise UserError(f"{path} is a folder. Give the name of a file to write.")
    path.parent.mkdir(parents=True, exist_ok=True)
    try:
        scratch = TemporaryDirectory(prefix=".hitormiss-", dir=path.parent)
    except OSError as error:
        raise UserError(f"Cannot write in {path.parent}: {error.strerror}.") from error
    with scratch as folder:
        draft = Path(folder).resolve() / path.name
        yield draft
        draft.replace(path)


def refuse_to_overwrite(out: Path, inputs: list[Path]) -> None:
    if out.exists() and any(path.exists() and out.samefile(path) for path in inputs):
        raise UserError(f"{out} is one of the input files. Give the output another name.")
