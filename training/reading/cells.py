"""Text and numbers from cells as people type them."""

import json
import re
from collections.abc import Callable, Sequence
from types import NoneType
from typing import Any

import polars as pl

from hitormiss.models.answers import Categorical
from hitormiss.models.folding import fold

NO_VALUE = ("", "na", "n/a", "#n/a", "nan", "null", "none", "-", "?")
NO_TEXT = pl.lit(None, pl.String)
LARGEST_EXACT_FLOAT = 2**53  # A float holds every whole number up to this one.
_LARGEST_INT = 2**63 - 1


def column_of(name: str, values: Sequence[Any]) -> pl.Series:
    """Python values as a column. Where no one type holds them all unchanged, they become text."""
    kinds = set(map(type, values)) - {NoneType}
    if not kinds or kinds in ({bool}, {float}):
        return pl.Series(name, values)
    if kinds <= {int, float}:
        largest = max(abs(value) for value in values if type(value) is int)
        if largest <= (LARGEST_EXACT_FLOAT if float in kinds else _LARGEST_INT):
            return pl.Series(name, values, pl.Float64 if float in kinds else pl.Int64)
    texts = values if kinds == {str} else [_as_text(value) for value in values]
    try:
        return pl.Series(name, texts, pl.String)
    except UnicodeEncodeError:  # Half of a surrogate pair, as in a text cut inside an emoji.
        escaped = [text and text.encode(errors="backslashreplace").decode() for text in texts]
        return pl.Series(name, escaped, pl.String)


def _as_text(value: Any) -> str | None:
    if isinstance(value, bool | list | dict):
        return json.dumps(value, ensure_ascii=False, default=str)
    if isinstance(value, bytes):
        return value.decode(errors="backslashreplace")
    return None if value is None else str(value)


def text(column: pl.Series) -> pl.Series:
    if column.dtype == pl.String:
        return column
    if column.dtype.is_nested() or column.dtype in (pl.Binary, pl.Duration, pl.Object):
        return pl.Series(column.name, list(map(_as_text, column.to_list())), pl.String)
    return column.cast(pl.String)


def by_spelling(column: pl.Series, read: Callable[[str], str | None] | None = None) -> pl.Series:
    """Trimmed text, with `read` applied once to each distinct value. "NA" and the like are null."""
    if read is None and (column.dtype.is_integer() or column.dtype == pl.Boolean):
        return text(column)
    column = text(column)
    spellings = column.unique().drop_nulls()
    trimmed = spellings.str.normalize("NFC").str.replace_all(r"\s+", " ").str.strip_chars()
    # An id that a spreadsheet turned into 2544.0 is 2544 again.
    values = trimmed.str.replace(r"^(\d+)\.0$", "$1")
    values = values.set(values.str.to_lowercase().is_in(NO_VALUE), None)
    if read:
        values = pl.Series([value and read(value) for value in values], dtype=pl.String)
    if values.equals(spellings):
        return column
    return column.replace_strict(spellings, values, default=None, return_dtype=pl.String)


def coded(column: pl.Series) -> Categorical:
    """A column of few distinct texts, without a Python string for each row. None is the last."""
    names = column.unique().drop_nulls()
    codes = column.cast(pl.Enum(names)).to_physical().cast(pl.Int64).fill_null(len(names))
    return Categorical((*names, None), codes.to_numpy())


def _plain_number(spelling: str) -> str:
    # No number that we read reaches 1,000, so a comma is a decimal comma.
    number = fold(spelling.replace("\u2212", "-")).replace(",", ".").removeprefix("'")
    return re.sub(r"^\(([\d.]+)\)$|^([\d.]+)-$", r"-\1\2", number)  # Accountants' negatives.


def numbers(column: pl.Series, tidy: Callable[[str], str] = _plain_number) -> pl.Series:
    """Floats, with null for an empty cell and NaN for one that is not a number."""
    if column.dtype.is_numeric():
        return column.cast(pl.Float64).fill_nan(None)
    parsed = text(column).cast(pl.Float64, strict=False)
    if parsed.null_count() == column.null_count():
        return parsed.fill_nan(None)
    spelled = by_spelling(column, tidy)
    parsed = spelled.cast(pl.Float64, strict=False)
    return parsed.fill_null(float("nan")).set(spelled.is_null(), None)
