"""Text and numbers from cells as people type them."""

import json
import re
from collections.abc import Callable
from functools import partial

import polars as pl

from hitormiss.models.folding import fold

NO_VALUE = ("", "na", "n/a", "#n/a", "nan", "null", "none", "-", "?")
NO_TEXT = pl.lit(None, pl.String)


def text(column: pl.Series) -> pl.Series:
    if column.dtype == pl.String:
        return column
    if column.dtype.is_nested() or column.dtype in (pl.Binary, pl.Duration):
        write = (
            partial(json.dumps, ensure_ascii=False, default=str)
            if column.dtype.is_nested()
            else str
        )
        values = [None if value is None else write(value) for value in column.to_list()]
        return pl.Series(column.name, values, pl.String)
    return column.cast(pl.String)


def by_spelling(column: pl.Series, read: Callable[[str], str | None] | None = None) -> pl.Series:
    """Trimmed text, with `read` applied once to each distinct value. "NA" and the like are null."""
    column = text(column)
    spellings = column.drop_nulls().unique()
    # An id that a spreadsheet turned into 2544.0 is 2544 again.
    values = (
        spellings.str.replace_all(r"\s+", " ").str.strip_chars().str.replace(r"^(\d+)\.0$", "$1")
    )
    values = values.set(values.str.to_lowercase().is_in(NO_VALUE), None)
    if read:
        values = pl.Series([value and read(value) for value in values], dtype=pl.String)
    if values.equals(spellings):
        return column
    return column.replace_strict(spellings, values, default=None, return_dtype=pl.String)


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
