"""The pinned public data: downloading it, crediting it, and knowing its copies."""

import tarfile
import tomllib
from collections.abc import Collection, Iterable, Mapping, Sequence
from dataclasses import dataclass, field
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import Any

from hitormiss.models.errors import UserError
from hitormiss.training.progress import Say

TERMS = "The sources state no licence, so their terms are yours to check."


@dataclass(frozen=True)
class Archive:
    """A .tar.gz, of which one folder is training data."""

    url: str
    sha256: str
    folder: str


@dataclass(frozen=True)
class PublicData:
    credit: str
    base_url: str
    files: Mapping[str, str]  # name -> SHA-256
    overlapping: Mapping[str, str]
    archives: Sequence[Archive] = ()
    urls: Mapping[str, str] = field(default_factory=dict)  # Of files that are not under base_url.

    def is_among(self, checksums: Iterable[str]) -> bool:
        return not set(self.files.values()).isdisjoint(checksums)

    def download(self, say: Say, cache: Path | None = None) -> list[Path]:
        """The files and folders, fetched into the user's cache unless a sound copy is there."""
        import pooch  # It is slow to import, and most commands download nothing.

        pooch.get_logger().disabled = True
        archives = {archive.url.rpartition("/")[2]: archive for archive in self.archives}
        store = pooch.create(
            cache or pooch.os_cache("hitormiss"),
            self.base_url,
            registry={**self.files, **{name: one.sha256 for name, one in archives.items()}},
            urls={**self.urls, **{name: archive.url for name, archive in archives.items()}},
        )
        paths = []
        for number, name in enumerate([*sorted(self.files), *archives], 1):
            say(f"Fetching {name} ({number} of {len(store.registry)}) into {store.abspath}")
            try:
                paths.append(Path(store.fetch(name)))
            except ValueError as error:
                raise UserError(
                    f"The download of {name} does not match its pinned checksum, and was deleted. "
                    "Try again, or name your own files: hitormiss train TASK FILES... --out DIR"
                ) from error
            except OSError as error:
                raise UserError(
                    f"Cannot download {store.get_url(name)} ({type(error).__name__}). If this "
                    f"machine is offline, copy {store.abspath} from one where this command has "
                    "run, or name your own files: hitormiss train TASK FILES... --out DIR"
                ) from error
        return [
            unpacked(path, archives[path.name].folder) if path.name in archives else path
            for path in paths
        ]


def unpacked(archive: Path, folder: str, into: Path | None = None) -> Path:
    """Unpack one folder, beside the archive by default. It gets its name only once it is whole."""
    target = (into or archive.parent) / folder
    if not target.is_dir():
        target.parent.mkdir(parents=True, exist_ok=True)
        with TemporaryDirectory(dir=target.parent) as draft, tarfile.open(archive) as packed:
            wanted = (member for member in packed if member.name.startswith(f"{folder}/"))
            packed.extractall(draft, wanted, filter="data")
            Path(draft, folder).rename(target)
    return target


def _public_data(archives: Iterable[dict[str, str]] = (), **entry: Any) -> PublicData:
    return PublicData(**entry, archives=[Archive(**archive) for archive in archives])


PUBLIC_DATA = {
    name: _public_data(**entry)
    for name, entry in tomllib.loads(Path(__file__).with_suffix(".toml").read_text()).items()
}


def public_sets(checksums: Collection[str]) -> list[PublicData]:
    """The public data that any of these files belong to."""
    return [public for public in PUBLIC_DATA.values() if public.is_among(checksums)]


def credit_for(checksums: Collection[str]) -> str:
    credits = "; ".join(public.credit for public in public_sets(checksums))
    return f"{credits}. {TERMS}" if credits else "The trainer's own files."
