"""Finding a text's encoding, so that the readers see only UTF-8."""

import codecs
import shutil
from collections.abc import Iterator
from contextlib import ExitStack, contextmanager
from pathlib import Path
from typing import BinaryIO

from hitormiss.training.reading.archives import temporary_file

UTF_8 = "utf-8"
# Left to choose from all, a detector takes a few Western accents for some other alphabet.
_CANDIDATES = ("utf-8", "utf-8-sig", "utf-16", "utf-16-le", "utf-16-be", "cp1252", "iso-8859-1")
_SAMPLE_BYTES = 2**16


def encoding_of(sample: bytes) -> str:
    # UTF-16 has NULs, and can otherwise pass for UTF-8.
    if b"\0" not in sample and "\ufffd" not in sample.decode(errors="replace"):
        return UTF_8
    import chardet  # Slow to load, and most files never need it.

    found = chardet.detect(sample, include_encodings=_CANDIDATES, prefer_superset=True)["encoding"]
    return codecs.lookup(found or UTF_8).name.removesuffix("-sig")


def file_encoding(path: Path) -> str:
    # Plain ASCII says nothing about the encoding, so judge by the first block that is not.
    with path.open("rb") as file:
        blocks = iter(lambda: file.read(_SAMPLE_BYTES) + file.readline(_SAMPLE_BYTES), b"")
        telling = (block for block in blocks if not block.isascii() or b"\0" in block)
        return encoding_of(next(telling, b""))


@contextmanager
def as_utf_8(path: Path, encoding: str) -> Iterator[BinaryIO]:
    """The file's text as UTF-8, from after any byte order mark."""
    with ExitStack() as stack:
        if codecs.lookup(encoding).name != UTF_8:
            original = stack.enter_context(path.open(encoding=encoding, newline=""))
            path = stack.enter_context(temporary_file())
            with path.open("w", encoding=UTF_8, newline="") as copy:
                shutil.copyfileobj(original, copy)
        stream = stack.enter_context(path.open("rb"))
        if stream.read(len(codecs.BOM_UTF8)) != codecs.BOM_UTF8:
            stream.seek(0)
        yield stream
