"""Scoring many files on an existing Dask cluster, one task a file."""

from collections.abc import Iterator, Sequence
from pathlib import Path

from hitormiss.models.errors import UserError
from hitormiss.training.reading.documents import Documents
from hitormiss.training.reading.files import Source
from hitormiss.training.scoring.job import Job, Tally, score_file

_CONNECT_SECONDS, _WORKER_SECONDS = 10, 60


def score_files(address: str, job: Job, sources: Sequence[Source]) -> Iterator[Tally]:
    """Each file's tally, in order. Dask runs again the files of a worker that is lost."""
    try:
        from distributed import Client, KilledWorker
    except ImportError as error:
        raise UserError(
            "--scheduler needs Dask. Install hitormiss with its `dask` extra."
        ) from error
    shared = [source._replace(content=_for_workers(source)) for source in sources]
    try:
        client = Client(address, timeout=_CONNECT_SECONDS, set_as_default=False)
    except (OSError, ValueError) as error:
        raise UserError(
            f"Cannot reach a Dask scheduler at {address}. Check the address."
        ) from error
    with client:
        try:
            client.wait_for_workers(1, timeout=_WORKER_SECONDS)
            for future in client.map(score_file, shared, job=job, pure=False):
                yield future.result()
        except (OSError, ImportError, KilledWorker) as error:
            raise UserError(
                f"The cluster failed ({error}). It needs workers that have this version of "
                "hitormiss, and that see the input files and the output folder at the same paths."
            ) from error


def _for_workers(source: Source) -> Path | Documents:
    if isinstance(source.content, Documents):
        return source.content
    if not isinstance(source.content, Path) or not source.content.is_file():
        raise UserError("A cluster reads only files. Save the data to one that its workers see.")
    return source.content.resolve()
