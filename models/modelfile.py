"""The model file: a gzipped pickle of built-in values, read without running any code.

To change the format, raise FORMAT, migrate older contents in `parse`, and add a fixture of the new
format beside the others in tests/fixtures. Feature settings travel in the file, so retuning them
needs no new format.
"""

import gzip
import hashlib
import io
import pickle
import re
from dataclasses import dataclass
from typing import Any, NoReturn

FORMAT = 1
SUFFIX = ".joblib"
MAX_BYTES = 2**30
# A name goes into URLs, logs and metric labels as it is.
NAME = re.compile(r"[A-Za-z0-9][A-Za-z0-9._-]{0,63}")
NAME_RULE = (
    "up to 64 letters, digits, dots, dashes and underscores, starting with a letter or digit"
)


class NewerFormatError(ValueError):
    pass


@dataclass(frozen=True)
class ModelFile:
    name: str
    checksum: str
    contents: dict[str, Any]


class Model:
    """What every kind of model takes from its file."""

    task: str

    def __init__(self, file: ModelFile) -> None:
        self.name = file.name
        self.checksum = file.checksum
        self.id = f"{file.name}@{file.checksum}"
        self.card: dict[str, Any] = dict(file.contents["card"])


class _BuiltinsOnly(pickle.Unpickler):
    def find_class(self, module: str, name: str) -> NoReturn:
        raise pickle.UnpicklingError("it holds Python objects, which are never loaded")


def checksum(data: bytes) -> str:
    return hashlib.sha256(data).hexdigest()[:8]


def parse(name: str, data: bytes) -> ModelFile:
    # Reading to the end makes gzip check its CRC, which catches a cut-off or altered file.
    pickled = gzip.GzipFile(fileobj=io.BytesIO(data)).read(MAX_BYTES + 1)
    if len(pickled) > MAX_BYTES:
        raise ValueError("it unpacks to more than 1 GiB")
    contents = _BuiltinsOnly(io.BytesIO(pickled)).load()
    if contents["format"] > FORMAT:
        raise NewerFormatError(f"format {contents['format']}")
    return ModelFile(name, checksum(data), contents)
