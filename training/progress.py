"""How long jobs tell their caller what they are doing."""

from collections.abc import Callable

Say = Callable[[str], None]


def silent(message: str) -> None:
    """A `Say` for callers who do not want to hear."""
