"""Text and numbers from cells as people type them."""

import json
import re
import unicodedata
from collections.abc import Callable, Sequence
from types import NoneType
from typing import Any, cast

import polars as pl

from hitormiss.models.answers import Categorical
from hitormiss.models.folding import fold

NO_VALUE = ("", "na", "n/a", "#n/a", "nan", "null", "none", "-", "?")
LARGEST_EXACT_FLOAT = 2**53  # A float holds every whole number up to this one.
_LARGEST_INT = 2**63 - 1

Read = Callable[[str], str | None]  # From a cell as it is spelled to what it means.


def even_sample(rows: pl.DataFrame, most: int) -> pl.DataFrame:
    return rows[:: len(rows) // most + 1]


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


def as_enum(column: pl.Series) -> pl.Series:
    """The column's text as codes. Later steps then read each distinct value, and not each row."""
    if column.dtype == pl.Enum:
        return column
    if column.dtype == pl.Boolean:
        return enum_of(["false", "true"]).gather(column.cast(pl.UInt32))
    if column.dtype.is_integer():
        values = column.unique()
        spellings = enum_of(text(values).to_list())
        return column.replace_strict(values, spellings, return_dtype=spellings.dtype)
    column = text(column)
    return column.cast(pl.Enum(column.unique().drop_nulls()))


def enum_of(texts: Sequence[str | None]) -> pl.Series:
    return pl.Series(texts, dtype=pl.Enum(sorted({text for text in texts if text is not None})))


def without_enums(rows: pl.DataFrame) -> pl.DataFrame:
    """Each batch has its own codes, so rows need this before they are joined or handed out."""
    return rows.cast({pl.Enum: pl.String})


def distinct(column: pl.Series) -> tuple[list[str], pl.Series]:
    """The column's distinct texts, and each row's place among them. Some may be in no row."""
    column = as_enum(column)
    return cast(pl.Enum, column.dtype).categories.to_list(), column.to_physical()


def coded(column: pl.Series) -> Categorical:
    """A column of few distinct texts, without a Python string for each row. None is the last."""
    texts, places = distinct(column)
    return Categorical((*texts, None), places.cast(pl.Int32).fill_null(len(texts)).to_numpy())


def names(column: pl.Series, read: Read | None = None) -> pl.Series:
    """An Enum of trimmed text, with `read` applied to each value. "NA" and the like are null."""
    spellings, places = distinct(column)
    meanings = [_meaning(spelling, read) for spelling in spellings]
    return enum_of(meanings).gather(places).alias(column.name)


def by_spelling(column: pl.Series, read: Read | None = None) -> pl.Series:
    """As `names`, but as plain text."""
    if read is None and (column.dtype.is_integer() or column.dtype == pl.Boolean):
        return text(column)
    return text(names(column, read))


def spelled_numbers(column: pl.Series, read: Read) -> pl.Series:
    """Floats from what `read` makes of each value. NaN stands for what is still no number."""
    spellings, places = distinct(column)
    meanings = pl.Series(column.name, [_meaning(one, read) for one in spellings], pl.String)
    parsed = meanings.cast(pl.Float64, strict=False).fill_null(float("nan"))
    return parsed.set(meanings.is_null(), None).gather(places)


def _meaning(spelling: str, read: Read | None) -> str | None:
    value = " ".join(unicodedata.normalize("NFC", spelling).split())
    if value.lower() in NO_VALUE:
        return None
    if value.endswith(".0") and value[:-2].isdecimal():
        value = value[:-2]  # An id that a spreadsheet turned into 2544.0 is 2544 again.
    return read(value) if read else value


def _plain_number(spelling: str) -> str:
    # No number that we read reaches 1,000, so a comma is a decimal comma.
    number = fold(spelling.replace("\u2212", "-")).replace(",", ".").removeprefix("'")
    return re.sub(r"^\(([\d.]+)\)$|^([\d.]+)-$", r"-\1\2", number)  # Accountants' negatives.


def numbers(column: pl.Series, tidy: Read = _plain_number) -> pl.Series:
    """Floats, with null for an empty cell and NaN for one that is not a number."""
    if column.dtype.is_numeric():
        return column.cast(pl.Float64).fill_nan(None)
    parsed = text(column).cast(pl.Float64, strict=False)
    if parsed.null_count() == column.null_count():
        return parsed.fill_nan(None)
    return spelled_numbers(column, tidy)
