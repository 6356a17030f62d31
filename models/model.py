"""What every kind of model, and a search index, takes from its file."""

from functools import cached_property
from os import PathLike
from pathlib import Path
from typing import Any, ClassVar

from hitormiss.models import modelfile
from hitormiss.models.atomic import replacing
from hitormiss.models.modelfile import Contents, ModelFile


class Model:
    task: ClassVar[str]

    def __init__(self, file: ModelFile) -> None:
        self.name, self.contents, self._checksum = file.name, file.contents, file.checksum
        self.card: dict[str, Any] = dict(file.contents["card"])

    @classmethod
    def from_format_1(cls, contents: Contents) -> Contents:
        """The contents of a format 1 file, as the current format lays them out."""
        return contents

    @cached_property
    def checksum(self) -> str:
        """Of the file that the model was read from, or else of the one that `save` writes."""
        return self._checksum or modelfile.checksum(modelfile.dumps(self))

    @cached_property
    def id(self) -> str:
        return f"{self.name}@{self.checksum}"

    def save(self, path: str | PathLike[str]) -> None:
        """Write a file that `hitormiss.load`, `joblib.load` and the service all read."""
        data = modelfile.dumps(self)
        modelfile.parse(self.name, data)  # Never leave a file that could not be read back.
        with replacing(Path(path)) as draft:
            draft.write_bytes(data)

    def __reduce__(self) -> tuple[Any, ...]:
        from hitormiss.models.catalog import restore  # The catalog imports every model.

        return restore, (self.contents,)

    def __repr__(self) -> str:
        return f"<hitormiss {self.task} model {self.id}>"
