"""The pinned public data: downloading it, crediting it, and knowing its copies."""

import tomllib
from collections.abc import Iterable, Mapping
from dataclasses import dataclass
from pathlib import Path

import pooch

from hitormiss.models.errors import UserError
from hitormiss.training.progress import Say

TERMS = "The source states no licence, so its terms are yours to check."


@dataclass(frozen=True)
class PublicData:
    credit: str
    base_url: str
    files: Mapping[str, str]  # name -> SHA-256
    overlapping: Mapping[str, str]

    def is_among(self, checksums: Iterable[str]) -> bool:
        return not set(self.files.values()).isdisjoint(checksums)

    def download(self, say: Say, cache: Path | None = None) -> list[Path]:
        """The files, fetched into the user's cache unless a sound copy is there."""
        pooch.get_logger().disabled = True
        store = pooch.create(
            cache or pooch.os_cache("hitormiss"), self.base_url, registry=dict(self.files)
        )
        paths = []
        for number, name in enumerate(sorted(self.files), 1):
            say(f"Fetching {name} ({number} of {len(self.files)}) into {store.abspath}")
            try:
                paths.append(Path(store.fetch(name)))
            except ValueError as error:
                raise UserError(
                    f"The download of {name} does not match its pinned checksum, and was deleted. "
                    "Try again, or name your own files: hitormiss train TASK FILES... --out DIR"
                ) from error
            except OSError as error:
                raise UserError(
                    f"Cannot download {self.base_url}{name} ({type(error).__name__}). If this "
                    f"machine is offline, copy {store.abspath} from one where this command has "
                    "run, or name your own files: hitormiss train TASK FILES... --out DIR"
                ) from error
        return paths


PUBLIC_DATA = {
    task: PublicData(**entry)
    for task, entry in tomllib.loads(Path(__file__).with_suffix(".toml").read_text()).items()
}
