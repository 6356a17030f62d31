"""The models being served, and swapping them as files in the models folder change."""

import asyncio
from contextlib import suppress
from pathlib import Path
from typing import TypeVar

from hitormiss.models import catalog, modelfile
from hitormiss.models.atomic import replacing
from hitormiss.models.errors import UserError
from hitormiss.models.model import Model
from hitormiss.service.errors import ApiError, Location
from hitormiss.service.monitoring import logs

M = TypeVar("M", bound=Model)
Versions = dict[Path, tuple[int, ...]]  # Each file's inode, size and time of change.


class ModelStore:
    def __init__(self, folder: Path | None, last_good: Path | None = None) -> None:
        """Load every model, or raise UserError.

        Workers share copies of the files that they accept in `last_good`, so that one which starts
        while a bad file is in the folder serves what the others serve.
        """
        self._folder, self._last_good = folder, last_good
        # These two are replaced whole, never changed, so that other threads need no lock.
        self.models: dict[str, Model] = {}
        self.problems: dict[str, str] = {}  # By file name.
        copies = sorted(last_good.glob(f"*{modelfile.SUFFIX}")) if last_good else []
        self._seen: Versions = dict.fromkeys(copies, ()) or self._files()
        for path in self._seen:
            self._accept(path)
        if copies:
            self.refresh()

    def get(self, name: str, kind: type[M], location: Location = ("query", "model")) -> M:
        model = self.models.get(name)
        if isinstance(model, kind):
            return model
        usable = ", ".join(name for name, model in self.models.items() if isinstance(model, kind))
        if model is None:
            raise ApiError(404, "no_model", location, f"No such model. Use one of: {usable}")
        message = f"That model's task is {model.task}. Use one of: {usable}"
        raise ApiError(422, "wrong_model", location, message)

    async def watch(self, seconds: float) -> None:
        while self._folder:
            await asyncio.sleep(seconds)
            try:
                await asyncio.to_thread(self.refresh)
            except Exception as error:
                logs.error("reloading failed", error)

    def refresh(self) -> None:
        """Swap in what has changed. A bad file leaves the old model serving."""
        try:
            files = self._files()
        except UserError as error:
            if "." not in self.problems:
                logs.error("models folder unreadable", reason=str(error))
            self.problems = self.problems | {".": "The models folder cannot be read."}
            return
        problems = {}
        for path, version in files.items():
            name, is_same = _printable(path.name), self._seen.get(path) == version
            if problem := self.problems.get(name) if is_same else self._problem_with(path):
                problems[name] = problem
        for name in self.models.keys() - {path.stem for path in files}:
            self.models = {other: model for other, model in self.models.items() if other != name}
            logs.info("model removed", model=name)
            if self._last_good:
                (self._last_good / f"{name}{modelfile.SUFFIX}").unlink(missing_ok=True)
        self._seen, self.problems = files, problems

    def _problem_with(self, path: Path) -> str | None:
        """Serve the file, or say why not."""
        try:
            self._accept(path)
            return None
        except UserError as error:
            reason = str(error)
        except Exception as error:  # Such as a MemoryError.
            reason = f"{path} could not be loaded ({type(error).__name__}). Replace or remove it."
        logs.error("model refused", reason=reason)
        # Callers are told the file's name, but not where the server keeps it.
        return _printable(reason.replace(str(path), path.name))

    def _files(self) -> Versions:
        try:
            found = sorted(self._folder.iterdir()) if self._folder else []
        except OSError as error:
            raise UserError(f"Cannot read the folder {self._folder}: {error.strerror}.") from error
        own = [path for path in found if path.suffix == modelfile.SUFFIX and path.name[0] != "."]
        by_name = catalog.SHIPPED | {path.stem: path for path in own}
        files: Versions = dict.fromkeys(by_name.values(), ())
        for path in own:
            with suppress(OSError):  # Reading the file will tell what is wrong with it.
                status = path.stat()
                files[path] = status.st_ino, status.st_size, status.st_ctime_ns
        return files

    def _accept(self, path: Path) -> None:
        name = path.stem
        if not modelfile.NAME.fullmatch(name):
            raise UserError(f"Rename {path}. A model's name has {modelfile.NAME_RULE}.")
        data, old = catalog.read(path), self.models.get(name)
        if old and old.checksum == modelfile.checksum(data):
            return
        model = catalog.build(path, data)
        task = old.task if old else catalog.SHIPPED_TASKS.get(name, model.task)
        if model.task != task:
            raise UserError(f"{path} has the task {model.task}, but {name} has {task}. Rename it.")
        del model.contents  # Only saving and training need the file's contents again.
        # The copy comes first, so that a worker which dies now is replaced by one that serves it.
        if self._last_good and path.parent != self._last_good:
            try:
                with replacing(self._last_good / path.name) as draft:
                    draft.write_bytes(data)
            except (OSError, UserError) as error:
                logs.error("no spare copy of a model", reason=str(error))
        self.models = dict(sorted((self.models | {name: model}).items()))
        logs.info("model loaded", model=model.id)


def _printable(text: str) -> str:
    return text.encode(errors="backslashreplace").decode()
