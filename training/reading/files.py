"""From the paths that a user names to plain local files: folders, archives and standard input."""

import gzip
import hashlib
import io
import shutil
import sys
import zipfile
import zlib
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from pathlib import Path, PurePath
from tempfile import TemporaryDirectory
from typing import IO, NamedTuple

from hitormiss.models.errors import UserError
from hitormiss.training.reading.options import ReadOptions

STDIN = Path("-")
_DATA_SUFFIXES = {
    *(".csv", ".tsv", ".tab", ".txt", ".pos", ".neg", ".parquet", ".json", ".jsonl", ".ndjson"),
    *(".xlsx", ".gz", ".zip"),
}
_DEEPEST_NESTING = 3


class Source(NamedTuple):
    """A file as the user named it, with the label that all its rows share, if any."""

    path: Path
    label: str | None = None


class PlainFile(NamedTuple):
    name: str  # For messages.
    suffix: str
    path: Path


def _holds_data(path: PurePath) -> bool:
    is_hidden = any(part.startswith((".", "~$", "__MACOSX")) for part in path.parts)
    is_about = path.stem.lower() in ("readme", "license", "licence")
    return path.suffix.lower() in _DATA_SUFFIXES and not is_hidden and not is_about


def expand(paths: Sequence[Path], options: ReadOptions) -> list[Source]:
    """The files among `paths`, and the data files anywhere inside the folders."""
    labels: Sequence[str | None] = options.file_labels or [None]
    if len(labels) == 1:
        labels = [*labels] * len(paths)
    if len(labels) != len(paths):
        raise UserError(f"Give --label once, or once for each of the {len(paths)} files.")
    sources = []
    for path, label in zip(paths, labels, strict=True):
        if path != STDIN and not path.exists():
            raise UserError(f"{path} does not exist. Check the path.")
        files = [path]
        if path != STDIN and path.is_dir():
            inside = (file for file in path.rglob("*") if _holds_data(file.relative_to(path)))
            files = sorted(file for file in inside if file.is_file())
        if not files:
            raise UserError(f"{path} holds no data files ({', '.join(sorted(_DATA_SUFFIXES))}).")
        sources += [Source(file, label) for file in files]
    return sources


def checksum(path: Path) -> str:
    with path.open("rb") as file:
        return hashlib.file_digest(file, "sha256").hexdigest()


def starts_with(path: Path, signature: bytes) -> bool:
    with path.open("rb") as file:
        return file.read(len(signature)) == signature


def is_workbook(path: Path) -> bool:
    if not starts_with(path, b"PK\x03\x04"):
        return False
    with zipfile.ZipFile(path) as archive:
        return "xl/workbook.xml" in archive.namelist()


@contextmanager
def _spooled(stream: IO[bytes] | io.BufferedIOBase) -> Iterator[Path]:
    with TemporaryDirectory(prefix="hitormiss-") as folder:
        path = Path(folder) / "data"
        with path.open("wb") as file:
            shutil.copyfileobj(stream, file, 2**20)
        yield path


def plain_files(path: Path) -> Iterator[PlainFile]:
    """The uncompressed contents of `path`. Each file lasts until the next is asked for."""
    name = "standard input" if path == STDIN else path.name
    try:
        if path != STDIN and path.is_file():
            yield from _unpacked(PlainFile(name, path.suffix.lower(), path), _DEEPEST_NESTING)
            return
        # A pipe can be read only once, and the readers need to look ahead.
        with sys.stdin.buffer if path == STDIN else path.open("rb") as pipe, _spooled(pipe) as copy:
            yield from _unpacked(PlainFile(name, "", copy), _DEEPEST_NESTING)
    except (gzip.BadGzipFile, zipfile.BadZipFile, zlib.error, EOFError, RuntimeError) as error:
        raise UserError(f"Cannot unpack {name} ({error}). Get it again, or unpack it.") from error


def _unpacked(file: PlainFile, depth: int) -> Iterator[PlainFile]:
    if depth and starts_with(file.path, b"\x1f\x8b"):
        suffix = PurePath(file.name.lower().removesuffix(".gz")).suffix
        with gzip.open(file.path) as stream, _spooled(stream) as path:
            yield from _unpacked(PlainFile(file.name, suffix, path), depth - 1)
    elif depth and starts_with(file.path, b"PK") and _is_archive(file):
        with zipfile.ZipFile(file.path) as archive:
            members = sorted(filter(_holds_data, map(PurePath, archive.namelist())))
            if not members:
                raise UserError(f"{file.name} holds no data files.")
            for member in members:
                name = file.name if len(members) == 1 else f"{file.name}/{member}"
                with archive.open(member.as_posix()) as entry, _spooled(entry) as path:
                    yield from _unpacked(PlainFile(name, member.suffix.lower(), path), depth - 1)
    else:
        yield file


def _is_archive(file: PlainFile) -> bool:
    return (file.suffix == ".zip" or zipfile.is_zipfile(file.path)) and not is_workbook(file.path)
