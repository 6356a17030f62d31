"""From the data that a user names to plain local files: folders, archives and standard input."""

import gzip
import hashlib
import os
import sys
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from functools import partial
from io import FileIO
from os import PathLike
from pathlib import Path, PurePath, PurePosixPath
from typing import Any, NamedTuple, TypeAlias

import polars as pl

from hitormiss.models.errors import UserError
from hitormiss.training.progress import Say
from hitormiss.training.reading import archives, dataframes, documents
from hitormiss.training.reading.archives import Allowance, Member
from hitormiss.training.reading.dataframes import PandasFrame
from hitormiss.training.reading.documents import Documents
from hitormiss.training.reading.header import Fields, counted, listing
from hitormiss.training.reading.options import ReadOptions

Data: TypeAlias = str | PathLike[str] | Sequence[str | PathLike[str]] | pl.DataFrame | PandasFrame

STDIN = Path("-")
_DATA_SUFFIXES = {
    *(".csv", ".tsv", ".tab", ".txt", ".pos", ".neg", ".parquet", ".json", ".jsonl", ".ndjson"),
    *(".xlsx", ".xls", ".gz", ".zip", ".tar", ".tgz"),
}
_DEEPEST_NESTING = 3


class Source(NamedTuple):
    """One piece of the user's data, with the label that all its rows share, if any."""

    content: Path | Documents | pl.DataFrame | PandasFrame
    label: str | None = None


class PlainFile(NamedTuple):
    name: str  # For messages.
    suffix: str
    path: Path
    published: Path  # The file whose checksum stands for this one: itself, or its archive.

    def checksum(self) -> str:
        with self.published.open("rb") as file:
            return hashlib.file_digest(file, "sha256").hexdigest()


def paths_in(data: Data) -> list[Path]:
    """The paths that `data` names. A DataFrame names none."""
    if dataframes.is_frame(data):
        return []
    given: Sequence[Any] = (
        [data] if isinstance(data, str) or not isinstance(data, Sequence) else data
    )
    if not given or not all(isinstance(path, str | PathLike) for path in given):
        raise UserError(
            "Give the data as a path, a list of paths, or a pandas or Polars DataFrame."
        )
    return [Path(os.path.expanduser(path)) for path in given]  # noqa: PTH111 (Path fails on ~x.)


@dataclass(frozen=True)
class Finder:
    """Finds what there is to read, and says what it passes over."""

    fields: Fields
    options: ReadOptions
    say: Say

    def sources(self, data: Data) -> list[Source]:
        paths = paths_in(data)
        labels: Sequence[str | None] = self.options.file_labels or [None]
        if len(labels) not in (1, len(paths)):
            raise UserError(f"Give --label once, or once for each of the {len(paths)} files.")
        if dataframes.is_frame(data):
            return [Source(data, labels[0])]
        for path in paths:
            if path != STDIN and not os.path.exists(path):  # noqa: PTH110 (Path fails on long names.)
                raise UserError(f"{str(path)[:200]} does not exist. Check the path.")
        if len(labels) == 1:
            if texts := self._named_texts(paths):
                return [Source(texts, labels[0])]
            labels = [*labels] * len(paths)
        return [
            Source(content, label)
            for path, label in zip(paths, labels, strict=True)
            for content in self._contents(path)
        ]

    def _named_texts(self, paths: Sequence[Path]) -> Documents | None:
        """The files, if they hold one text each. A shell names many for a pattern like */*.txt."""
        if len(paths) <= documents.FEW_FILES and self.options.layout != "files":
            return None
        members = [_member(PurePosixPath(path), path.resolve()) for path in paths if path.is_file()]
        texts = documents.among("The text files", members, self.fields, self.options)
        return texts if texts and len(texts.files) == len(paths) else None

    def _contents(self, path: Path) -> list[Path | Documents]:
        if path == STDIN or not path.is_dir():
            return [self._named_texts([path]) or path]
        # A model's card shows this name to its users, so it is not the whole path.
        name = "/".join(path.relative_to(path.anchor).parts[-2:]) or path.resolve().name
        tables, texts = self._sorted_out(name, _folder_members(path))
        inside = [path.joinpath(*table.name.parts[1:]) for table in tables]
        return [*inside, texts] if texts else [*inside]

    def _sorted_out(self, name: str, found: list[Member]) -> tuple[list[Member], Documents | None]:
        """The files that hold tables or lines, and those that hold one text each."""
        visible = sorted(filter(_is_visible, found), key=lambda member: member.name.parts)
        data = list(filter(_holds_data, visible))
        if not data:
            raise UserError(f"{name} holds no data files ({', '.join(sorted(_DATA_SUFFIXES))}).")
        texts = documents.among(name, data, self.fields, self.options)
        tables = [file for file in data if not texts or file.name.suffix.lower() != ".txt"]
        used = set(map(id, [*tables, *texts.files, *texts.url_lists] if texts else tables))
        if skipped := [file.name.name for file in visible if id(file) not in used]:
            count = counted(len(skipped), "other file")
            self.say(f"{name}: skipped {count}: {listing(skipped, 5)}")
        return tables, texts

    def unpacked(self, path: Path) -> Iterator[PlainFile | Documents]:
        """The uncompressed contents of `path`. Each lasts until the next is asked for."""
        name = "standard input" if path == STDIN else path.name
        if path != STDIN and path.is_file():
            yield from self._outermost(PlainFile(name, path.suffix.lower(), path, path))
            return
        pipe = sys.stdin.buffer if path == STDIN else path.open("rb")
        with pipe, archives.copied(pipe) as copy:
            yield from self._outermost(PlainFile(name, "", copy, copy))

    def _outermost(self, file: PlainFile) -> Iterator[PlainFile | Documents]:
        allowance = Allowance(file.name, file.path.stat().st_size)
        with archives.explained(file.name):
            yield from self._unpacked(file, allowance, _DEEPEST_NESTING)

    def _unpacked(
        self, file: PlainFile, allowance: Allowance, depth: int
    ) -> Iterator[PlainFile | Documents]:
        if depth and archives.is_gzip(file.path):
            suffix = PurePath(file.name.lower().removesuffix(".gz")).suffix
            with gzip.open(file.path) as stream, archives.copied(stream, allowance) as path:
                # An archive is published as it is, while gzip alone is a way to keep a file.
                published = file.published if archives.is_tar(path) else path
                inner = PlainFile(file.name, suffix, path, published)
                yield from self._unpacked(inner, allowance, depth - 1)
        elif depth and (archives.is_zip(file.path) or archives.is_tar(file.path)):
            with archives.members(file.path) as members:
                allowance.spend(sum(member.size for member in members) - file.path.stat().st_size)
                if archives.is_workbook(file.path):
                    yield file
                else:
                    yield from self._members(file, members, allowance, depth - 1)
        else:
            yield file

    def _members(
        self, archive: PlainFile, members: list[Member], allowance: Allowance, depth: int
    ) -> Iterator[PlainFile | Documents]:
        tables, texts = self._sorted_out(archive.name, members)
        for table in tables:
            name = archive.name if len(tables) == 1 else f"{archive.name}/{table.name}"
            with table.open() as entry, archives.copied(entry) as path:
                inner = PlainFile(name, table.name.suffix.lower(), path, archive.published)
                yield from self._unpacked(inner, allowance, depth)
        if texts:
            yield texts


def _folder_members(folder: Path) -> list[Member]:
    """Named as in an archive of the folder, so that its own name can be a label."""
    folder = folder.resolve()
    top = PurePosixPath(folder.name.lstrip(".") or "folder")
    members = []
    for parent, folders, names in os.walk(folder, onerror=_raise, followlinks=True):
        folders[:] = [name for name in folders if not name.startswith(".")]
        inside = top / Path(parent).relative_to(folder).as_posix()
        members += [_member(inside / name, Path(parent, name)) for name in names]
    return members


def _member(name: PurePosixPath, path: Path) -> Member:
    return Member(name, path.stat().st_size if path.exists() else 0, partial(FileIO, path))


def _raise(error: OSError) -> None:
    raise error


def _is_visible(member: Member) -> bool:
    """Whether it is the user's file, and not one that a system or an editor left behind."""
    parts = (part for part in member.name.parts if part != "..")
    return not any(part.startswith((".", "~$", "__MACOSX")) for part in parts)


def _holds_data(member: Member) -> bool:
    is_about = member.name.stem.lower() in ("readme", "license", "licence")
    return member.name.suffix.lower() in _DATA_SUFFIXES and not is_about
