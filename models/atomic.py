"""Writing a file so that readers see the old one or the whole new one, even after a power cut."""

import os
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from pathlib import Path
from tempfile import TemporaryDirectory

from hitormiss.models.errors import UserError


@contextmanager
def replacing(path: Path) -> Iterator[Path]:
    """A draft, alone in a hidden folder, that replaces `path` only if the block finishes."""
    if path.is_dir():
        raise UserError(f"{path} is a folder. Give the name of a file to write.")
    with scratch_folder(path.parent) as folder:
        draft = Path(folder).resolve() / path.name
        yield draft
        _sync(draft, os.O_RDWR)
        draft.replace(path)
    with suppress(OSError):  # Windows and some network file systems cannot sync a folder.
        _sync(path.parent, os.O_RDONLY)


def scratch_folder(parent: Path) -> TemporaryDirectory[str]:
    try:
        parent.mkdir(parents=True, exist_ok=True)
        return TemporaryDirectory(prefix=".hitormiss-", dir=parent)
    except OSError as error:
        raise UserError(f"Cannot write in {parent}: {error.strerror}.") from error


def _sync(path: Path, mode: int) -> None:
    descriptor = os.open(path, mode)
    try:
        os.fsync(descriptor)
    finally:
        os.close(descriptor)


def refuse_to_overwrite(out: Path, inputs: list[Path]) -> None:
    target = out.resolve()  # Even nope/../in.csv, through a missing folder, is in.csv.
    files = (Path("/dev/stdin") if path == Path("-") else path for path in inputs)
    if target.exists() and any(path.exists() and target.samefile(path) for path in files):
        raise UserError(f"{out} is one of the input files. Give the output another name.")
