"""Making CSV output safe to open: a spreadsheet must show users' text, and never run it."""

import polars as pl

from hitormiss.training.reading import cells

_TEXTUAL = (pl.Categorical, pl.Enum, pl.Binary, pl.Duration, pl.Object)
_FORMULA_START = r"^[=+\-@\t\r]"
# A signed number, as any locale writes it, or a sign alone.
_NOT_A_FORMULA = r"^[+-](?:[$\u20ac\u00a3]?[.,]?\d[\d.,\s]*(?:[eE][+-]?\d+)?%?|(?i:inf))?$"


def without_formulas(rows: pl.DataFrame) -> pl.DataFrame:
    """The same cells, flat, under numbered columns. The caller writes the header."""
    return pl.DataFrame(_flat(column.alias(str(at))) for at, column in enumerate(rows))


def _flat(column: pl.Series) -> pl.Series:
    if column.dtype.is_nested() or column.dtype in _TEXTUAL:
        column = cells.text(column)
    return _escaped(column) if column.dtype == pl.String else column


def _escaped(column: pl.Series) -> pl.Series:
    """A leading apostrophe makes a spreadsheet show text that it would otherwise run."""
    has_sign = column.str.contains(_FORMULA_START)
    if not has_sign.any() or column.filter(has_sign).unique().str.contains(_NOT_A_FORMULA).all():
        return column
    is_formula = has_sign & ~column.str.contains(_NOT_A_FORMULA)
    return column.zip_with(~is_formula.fill_null(False), "'" + column)
