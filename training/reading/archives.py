"""Unpacking gzip, zip and tar files. No name inside an archive is ever used as a path."""

import gzip
import io
import tarfile
import zipfile
import zlib
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from functools import partial
from pathlib import Path, PurePosixPath
from tempfile import TemporaryDirectory
from typing import IO, Any, NamedTuple, cast

from hitormiss.models.errors import UserError

_ERRORS = (gzip.BadGzipFile, zipfile.BadZipFile, tarfile.TarError, zlib.error, EOFError)
# An archive may unpack to the larger of these. Real tables shrink about 5 to 20 times.
ALWAYS_ALLOWED_BYTES, MOST_GROWTH = 2**30, 100
_CHUNK_BYTES = 2**20
_TAR_SIGNATURE_AT = 257


@contextmanager
def explained(name: str) -> Iterator[None]:
    try:
        yield
    except _ERRORS as error:
        raise UserError(
            f"Cannot unpack {name} ({str(error)[:200]}). Get it again, or unpack it."
        ) from error


class Member(NamedTuple):
    """A file in a folder or an archive."""

    name: PurePosixPath
    size: int
    open: Callable[[], IO[bytes]]

    def read(self, size: int = -1) -> bytes:
        with explained(str(self.name)), self.open() as file:
            return file.read(size)


class Allowance:
    """How many more bytes may be unpacked from one file, with the archives inside it."""

    def __init__(self, name: str, packed_bytes: int) -> None:
        self._name = name
        self._most = self._left = max(ALWAYS_ALLOWED_BYTES, MOST_GROWTH * packed_bytes)

    def spend(self, size: int) -> None:
        self._left -= size
        if self._left < 0:
            raise UserError(
                f"{self._name} unpacks to over {self._most / 2**30:.1f} GiB, and over "
                f"{MOST_GROWTH} times its own size. If you trust it, unpack it yourself."
            )


def starts_with(path: Path, signature: bytes, offset: int = 0) -> bool:
    with path.open("rb") as file:
        file.seek(offset)
        return file.read(len(signature)) == signature


def is_gzip(path: Path) -> bool:
    return starts_with(path, b"\x1f\x8b")


def is_tar(path: Path) -> bool:
    return any(starts_with(path, end, _TAR_SIGNATURE_AT) for end in (b"ustar\0", b"ustar  \0"))


def is_zip(path: Path) -> bool:
    return any(starts_with(path, start) for start in (b"PK\x03\x04", b"PK\x05\x06"))


def is_workbook(path: Path) -> bool:
    if not is_zip(path):
        return False
    with zipfile.ZipFile(path) as archive:
        return "xl/workbook.xml" in archive.namelist()


@contextmanager
def temporary_file() -> Iterator[Path]:
    with TemporaryDirectory(prefix="hitormiss-") as folder:
        yield Path(folder) / "data"


@contextmanager
def copied(
    stream: IO[bytes] | io.BufferedIOBase, allowance: Allowance | None = None
) -> Iterator[Path]:
    """A temporary file of the stream's bytes, since the readers need to look ahead."""
    with temporary_file() as path:
        with path.open("wb") as file:
            while chunk := stream.read(_CHUNK_BYTES):
                if allowance:
                    allowance.spend(len(chunk))
                file.write(chunk)
        yield path


@contextmanager
def members(path: Path) -> Iterator[list[Member]]:
    """The regular files in a zip or tar file. Links and devices hold no data."""
    if is_tar(path):
        with tarfile.open(path, "r:") as tar:
            extract = cast(Callable[[Any], IO[bytes]], tar.extractfile)
            yield [
                Member(PurePosixPath(entry.name), entry.size, partial(extract, entry))
                for entry in tar
                if entry.isfile()
            ]
        return
    with zipfile.ZipFile(path) as archive:
        yield [
            Member(PurePosixPath(entry.filename), entry.file_size, partial(_open, archive, entry))
            for entry in archive.infolist()
            if not entry.is_dir()
        ]


def _open(archive: zipfile.ZipFile, entry: zipfile.ZipInfo) -> IO[bytes]:
    try:
        return archive.open(entry)
    except RuntimeError as error:  # It has a password, or an unknown method of compression.
        raise zipfile.BadZipFile(str(error)) from error
