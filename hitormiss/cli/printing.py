"""Progress goes to standard error, and results to standard output."""

from collections.abc import Iterable, Sequence

import typer

from hitormiss.training import text_tables


def _printable(text: str) -> str:
    """Names from users' files must not be able to send commands to a terminal."""
    return "".join(letter if letter.isprintable() else "?" for letter in text)


def say(message: str) -> None:
    typer.echo(_printable(message), err=True)


def show(message: str = "") -> None:
    typer.echo(_printable(message))


def show_lines(lines: Iterable[str]) -> None:
    for line in lines:
        show(line)


def show_table(rows: Sequence[Sequence[object]]) -> None:
    show_lines(text_tables.aligned(rows))
