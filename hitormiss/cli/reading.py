"""The arguments of every command that reads files."""

import inspect
from collections.abc import Callable
from functools import wraps
from pathlib import Path
from typing import Annotated, Any

import typer

from hitormiss.models.errors import UserError
from hitormiss.training.reading.options import ReadOptions

Task = Annotated[str, typer.Argument(metavar="shot|review")]
FILES_HELP = "CSV, TSV, Parquet, JSON, xlsx or text files; .gz and .zip; folders; - for stdin."
Files = Annotated[list[Path], typer.Argument(help=FILES_HELP, allow_dash=True)]
ModelChoice = Annotated[
    str | None, typer.Option(metavar="NAME|FILE", help="A shipped model, or a .joblib file.")
]


def _option(meaning: str, metavar: str = "NAME") -> Any:
    return typer.Option(help=meaning, metavar=metavar)


def _read_options(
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
    frame: Annotated[str | None, _option("court, nba, nba-shots, nba-shots-2021 or espn.")] = None,
    encoding: Annotated[str | None, _option("For text not in Unicode or Windows-1252.")] = None,
    sheet: Annotated[str | None, _option("The sheet of a workbook.")] = None,
) -> ReadOptions:
    named = {"text": text_column, "label": label_column, "x": x_column, "y": y_column}
    columns = {field: name for field, name in named.items() if name is not None}
    for pair in column or ():
        field, equals, name = pair.partition("=")
        if not equals:
            raise UserError("--column takes FIELD=NAME, as in --column player=Shooter.")
        columns[field] = name
    return ReadOptions(columns, positive, tuple(label or ()), frame, encoding, sheet)


def reads_files(command: Callable[..., None]) -> Callable[..., None]:
    """Offer the reading options on the command line, and hand them to `command` as `options`."""
    own = dict(inspect.signature(command).parameters)
    del own["options"]
    shared = inspect.signature(_read_options).parameters

    @wraps(command)
    def run(**given: Any) -> None:
        options = _read_options(**{name: given.pop(name) for name in shared})
        command(options=options, **given)

    parameters = [*own.values(), *shared.values()]
    run.__signature__ = inspect.Signature(parameters)  # type: ignore[attr-defined]
    run.__annotations__ = {parameter.name: parameter.annotation for parameter in parameters}
    return run
