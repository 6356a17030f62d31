"""The arguments of every command that reads files."""

import atexit
import gc
import inspect
import signal
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from functools import wraps
from pathlib import Path
from types import FrameType
from typing import Annotated, Any

import typer

from hitormiss.models.errors import UserError
from hitormiss.training.reading.options import Layout, Quotes, ReadOptions

Task = Annotated[str, typer.Argument(metavar="shot|review")]
FILES_HELP = "CSV, TSV, Parquet, JSON, xlsx or text files; archives; folders; - for stdin."
Files = Annotated[list[Path], typer.Argument(help=FILES_HELP, allow_dash=True)]
ModelChoice = Annotated[
    str | None, typer.Option(metavar="NAME|FILE", help="A shipped model, or a .joblib file.")
]

_SIGNALLED_STATUS = 128  # Shells report a signal as this plus its number.
_OBJECTS_PER_COLLECTION = 100_000


def _option(meaning: str, metavar: str = "NAME") -> Any:
    return typer.Option(help=meaning, metavar=metavar)


def _shared_options(
    text_column: Annotated[str | None, _option("The column of texts.")] = None,
    label_column: Annotated[str | None, _option("The column of labels.")] = None,
    x_column: Annotated[str | None, _option("The column of x coordinates.")] = None,
    y_column: Annotated[str | None, _option("The column of y coordinates.")] = None,
    column: Annotated[
        list[str] | None, _option("Any other field's column, as in player=Shooter.", "FIELD=NAME")
    ] = None,
    positive: Annotated[str | None, _option("The label that means fresh or made.", "LABEL")] = None,
    label: Annotated[
        list[str] | None, _option("A whole file's label. Give it once for each file.", "LABEL")
    ] = None,
    positive_from: Annotated[
        str | None, _option("Label ratings from this one up as fresh, as in 4 or 7/10.", "RATING")
    ] = None,
    negative_to: Annotated[
        str | None, _option("Label ratings up to this one as rotten.", "RATING")
    ] = None,
    frame: Annotated[str | None, _option("The court frame, such as court, nba or espn.")] = None,
    encoding: Annotated[str | None, _option("For text not in Unicode or Windows-1252.")] = None,
    sheet: Annotated[str | None, _option("The sheet of a workbook.")] = None,
    layout: Annotated[
        Layout | None,
        typer.Option(help="A table with or without a header, one text a line, or one a file."),
    ] = None,
    quotes: Annotated[
        Quotes | None, typer.Option(help="Whether quotes enclose cells, or are part of the text.")
    ] = None,
) -> None:
    """Only its signature is used: these are ReadOptions' keywords, as Typer needs them."""


def _columns(pairs: list[str] | None) -> dict[str, str]:
    columns: dict[str, str] = {}
    for pair in pairs or ():
        field, equals, name = pair.partition("=")
        if not equals:
            raise UserError("--column takes FIELD=NAME, as in --column player=Shooter.")
        if field in columns:
            raise UserError(f"The column for {field} is named twice. Name it once.")
        columns[field] = name
    return columns


@contextmanager
def _unwinding_on_signals() -> Iterator[None]:
    """Make SIGTERM and SIGHUP remove temporary files, as Ctrl-C does."""

    def stop(number: int, frame: FrameType | None) -> None:
        raise SystemExit(_SIGNALLED_STATUS + number)

    # Windows has no SIGHUP, and under nohup it must stay ignored.
    named = (number for number in signal.Signals if number.name in ("SIGTERM", "SIGHUP"))
    numbers = [number for number in named if signal.getsignal(number) == signal.SIG_DFL]
    for number in numbers:
        signal.signal(number, stop)
    try:
        yield
    finally:
        for number in numbers:
            signal.signal(number, signal.SIG_DFL)


def _collect_garbage_seldom() -> None:
    """Searching the libraries' objects, as they load and at exit, is a sixth of a small job."""
    gc.set_threshold(_OBJECTS_PER_COLLECTION)
    atexit.register(gc.freeze)


def reads_files(command: Callable[..., None]) -> Callable[..., None]:
    """Offer the reading options on the command line, and hand them to `command` as `options`."""
    own = dict(inspect.signature(command).parameters)
    del own["options"]
    shared = inspect.signature(_shared_options).parameters

    @wraps(command)
    def run(**given: Any) -> None:
        _collect_garbage_seldom()
        keywords = {name: given.pop(name) for name in shared}
        keywords["column"] = _columns(keywords["column"])
        with _unwinding_on_signals():
            command(options=ReadOptions.from_keywords(**keywords), **given)

    parameters = [*own.values(), *shared.values()]
    run.__signature__ = inspect.Signature(parameters)  # type: ignore[attr-defined]
    run.__annotations__ = {parameter.name: parameter.annotation for parameter in parameters}
    return run
