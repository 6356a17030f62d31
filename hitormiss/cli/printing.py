"""Progress goes to standard error, and results to standard output."""

from collections.abc import Mapping, Sequence

import typer

METRICS = {
    "accuracy": "Accuracy",
    "log_loss": "Log loss",
    "brier": "Brier score",
    "auc": "AUC",
    "calibration_error": "Calibration error",
}


def _printable(text: str) -> str:
    """Names from users' files must not be able to send commands to a terminal."""
    return "".join(letter if letter.isprintable() else "?" for letter in text)


def say(message: str) -> None:
    typer.echo(_printable(message), err=True)


def show(message: str = "") -> None:
    typer.echo(_printable(message))


def show_table(rows: Sequence[Sequence[object]]) -> None:
    cells = [["" if cell is None else str(cell)[:40] for cell in row] for row in rows]
    widths = [max(map(len, column)) for column in zip(*cells, strict=True)]
    for first, *others in cells:
        aligned = [cell.rjust(width) for cell, width in zip(others, widths[1:], strict=True)]
        show("  ".join([first.ljust(widths[0]), *aligned]).rstrip())


def show_metrics(columns: Mapping[str, Mapping[str, float | tuple[float, float]]]) -> None:
    def cell(value: float | tuple[float, float] | None) -> str:
        if isinstance(value, tuple):
            return f"{value[0]:.4f} to {value[1]:.4f}"
        return "n/a" if value is None else f"{value:.4f}"

    rows = [
        [title, *(cell(column.get(metric)) for column in columns.values())]
        for metric, title in (METRICS | {"validation_log_loss": "Validation log loss"}).items()
        if any(metric in column for column in columns.values())
    ]
    show_table([["", *columns], *rows])
