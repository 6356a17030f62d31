"""Folders and archives that hold one text in each file, as the IMDB reviews do."""

import hashlib
import re
from collections.abc import Iterator, Sequence
from pathlib import PurePosixPath
from statistics import median
from typing import NamedTuple

import polars as pl

from hitormiss.training.progress import Say
from hitormiss.training.reading import encodings, labels
from hitormiss.training.reading.archives import Member
from hitormiss.training.reading.header import Fields, counted
from hitormiss.training.reading.options import ReadOptions

FEW_FILES = 10
_FEW_LINES = 5
_SIDES = 2  # pos/all.txt and neg/all.txt would each hold many texts.
_LONGEST_USUAL_BYTES = 2**14  # About 2,700 words. Typical files above it hold many texts.
_BATCH_FILES = 5_000
_URL_LIST = re.compile(r"urls_(.+)\.txt")


class Documents(NamedTuple):
    name: str
    files: Sequence[Member]
    url_lists: Sequence[Member]  # In aclImdb, line N of urls_pos.txt names pos/N_*.txt's film.

    def checksum(self) -> str:
        digest = hashlib.sha256()
        for file in self.files:
            digest.update(hashlib.sha256(file.read()).digest())
        return digest.hexdigest()


def among(
    name: str, members: Sequence[Member], fields: Fields, options: ReadOptions
) -> Documents | None:
    """The text files, if each holds one text rather than a table or one text a line."""
    if not fields.text_field or options.layout not in (None, "files"):
        return None
    texts = [member for member in members if member.name.suffix.lower() == ".txt"]
    folders = {member.name.parent for member in texts}
    labelled = {folder for folder in folders if _label_of(folder)}
    # Text files beside the folders of labels describe the set, and are not part of it.
    above = {parent for folder in labelled for parent in folder.parents} - labelled
    files = [member for member in texts if member.name.parent not in above]
    if not files or not (options.layout or _hold_one_text_each(files, bool(labelled), fields)):
        return None
    return Documents(name, files, [text for text in texts if _URL_LIST.fullmatch(text.name.name)])


def _hold_one_text_each(files: Sequence[Member], are_labelled: bool, fields: Fields) -> bool:
    if median(file.size for file in files) > _LONGEST_USUAL_BYTES:
        return False
    texts = [file.read(_LONGEST_USUAL_BYTES).decode(errors="ignore") for file in files[:FEW_FILES]]
    samples = [text.replace("\0", "").strip().splitlines() or [""] for text in texts]
    has_header = (fields.matches(re.split("[,\t;|]", lines[0])) for lines in samples)
    has_tabs = (all("\t" in line.strip() for line in lines) for lines in samples)
    if all(has_header) or all(has_tabs):
        return False
    has_few_lines = max(map(len, samples)) <= _FEW_LINES
    if len(files) > FEW_FILES or (are_labelled and (has_few_lines or len(files) > _SIDES)):
        return True
    if len(files) == 1 or any(labels.is_known(file.name.stem) for file in files):
        return False
    # Among a few files, only paragraphs or single lines show that the lines belong together.
    return all(len(lines) == 1 or "" in lines for lines in samples)


def _label_of(folder: PurePosixPath) -> str | None:
    return next(filter(labels.is_opinion, [folder.name, folder.parent.name]), None)


def read(
    documents: Documents, fields: Fields, options: ReadOptions, say: Say
) -> Iterator[pl.DataFrame]:
    say(
        f"{documents.name}: one text a file, in {counted(len(documents.files), 'file')} "
        "(for one a line, give --layout lines)"
    )
    folders = {file.name.parent for file in documents.files}
    folder_labels = {folder: _label_of(folder) for folder in folders}
    films = dict(map(_films, documents.url_lists))
    used: set[str] = set()
    for at in range(0, len(documents.files), _BATCH_FILES):
        files = documents.files[at : at + _BATCH_FILES]
        columns: dict[str, list[str | None]] = {"source": [str(file.name) for file in files]}
        columns[str(fields.text_field)] = [_text(file, options.encoding, used) for file in files]
        if any(folder_labels.values()):
            columns["label"] = [folder_labels[file.name.parent] for file in files]
        elif len(folders) > 1:
            columns["folder"] = [file.name.parent.name for file in files]
        if films:
            columns["film"] = [_film(file.name, films) for file in files]
        yield pl.DataFrame(columns, schema=dict.fromkeys(columns, pl.String))
    if others := sorted(used - {encodings.UTF_8}):
        say(f"{documents.name}: read some files as {', '.join(others)}, not UTF-8")


def _text(file: Member, encoding: str | None, used: set[str]) -> str:
    data = file.read()
    encoding = encoding or encodings.encoding_of(data)
    used.add(encoding)
    return data.decode(encoding).removeprefix("\ufeff").rstrip("\r\n")


def _films(url_list: Member) -> tuple[PurePosixPath, list[str]]:
    """The folder that the list describes, and the IMDb id in each of its lines."""
    folder = url_list.name.with_name(url_list.name.stem.removeprefix("urls_"))
    lines = url_list.read().decode(errors="replace").splitlines()
    return folder, [re.sub(r".*/(tt\d+)/.*", r"\1", line) for line in lines]


def _film(name: PurePosixPath, films: dict[PurePosixPath, list[str]]) -> str | None:
    listed, number = films.get(name.parent, []), name.name.partition("_")[0]
    return listed[int(number)] if number.isdecimal() and int(number) < len(listed) else None
