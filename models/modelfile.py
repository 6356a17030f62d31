"""The model file: a pickle of one call on built-in values, which is read without running code.

To change the format, raise FORMAT, migrate older contents in `catalog`, and add fixtures of the new
format beside the others in tests/fixtures. Feature settings travel in the file, so retuning them
needs no new format.
"""

import bz2
import gzip
import hashlib
import io
import lzma
import pickle
import re
import zlib
from collections.abc import Callable
from dataclasses import dataclass
from functools import partial
from typing import Any

Contents = dict[str, Any]

FORMAT = 2
SUFFIX = ".joblib"
MAX_BYTES = 2**30
# A name goes into URLs, logs and metric labels as it is.
NAME = re.compile(r"[A-Za-z0-9][A-Za-z0-9._-]{0,63}")
NAME_RULE = (
    "up to 64 letters, digits, dots, dashes and underscores, starting with a letter or digit"
)
# Every format 2 file names this function, so it can never be moved or renamed.
_RESTORE = ("hitormiss.models.catalog", "restore")
_PROTOCOL, _GZIP_LEVEL = 4, 6
# By the first bytes of each kind of file that `joblib.dump` can write with the standard library.
_DECOMPRESSORS: dict[bytes, Callable[[], Any]] = {
    b"\x1f\x8b": partial(zlib.decompressobj, zlib.MAX_WBITS | 16),
    b"\x78": zlib.decompressobj,
    b"BZh": bz2.BZ2Decompressor,
    b"\xfd7zXZ": lzma.LZMADecompressor,
    b"\x5d\x00": lzma.LZMADecompressor,
}


class NewerFormatError(Exception):
    pass


@dataclass(frozen=True)
class ModelFile:
    name: str
    checksum: str  # Empty for contents that were not read from a file.
    contents: Contents


class _BuiltinsOnly(pickle.Unpickler):
    def find_class(self, module: str, name: str) -> Any:
        if (module, name) != _RESTORE:
            raise pickle.UnpicklingError("it holds Python objects, which are never loaded")
        # The call then only copies the contents, and `dict` has no attributes that a file can set.
        return dict


def checksum(data: bytes) -> str:
    return hashlib.sha256(data).hexdigest()[:8]


def dumps(model: object) -> bytes:
    return gzip.compress(pickle.dumps(model, _PROTOCOL), _GZIP_LEVEL, mtime=0)


def parse(name: str, data: bytes) -> ModelFile:
    contents = _BuiltinsOnly(io.BytesIO(_decompressed(data))).load()
    return ModelFile(name, checksum(data), contents)


def _decompressed(data: bytes) -> bytes:
    for signature, make in _DECOMPRESSORS.items():
        if data.startswith(signature):
            decompressor = make()
            pickled: bytes = decompressor.decompress(data, MAX_BYTES)
            # At the end of the stream its checksum is verified, which catches an altered file.
            if not decompressor.eof:
                raise ValueError("it is cut off, or unpacks to more than 1 GiB")
            return pickled
    return data
