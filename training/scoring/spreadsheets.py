"""Making CSV output safe to open: a spreadsheet must show users' text, and never run it."""

import polars as pl

from hitormiss.training.reading import cells

_TEXTUAL = (pl.Categorical, pl.Enum, pl.Binary, pl.Duration, pl.Object)
_FORMULA_START = r"^[=+\-@\t\r]"
# A signed number, as any locale writes it, or a sign alone.
_NOT_A_FORMULA = r"^[+-](?:[$\u20ac\u00a3]?[.,]?\d[\d.,\s]*(?:[eE][+-]?\d+)?%?|(?i:inf))?$"


def without_formulas(rows: pl.DataFrame) -> pl.DataFrame:
    """The same cells, flat, under numbered columns. The caller writes the header."""
    return pl.DataFrame([_flat(column.alias(str(at))) for at, column in enumerate(rows)])


def _flat(column: pl.Series) -> pl.Series:
    if column.dtype.is_nested() or column.dtype in _TEXTUAL:
        column = cells.text(column)
    return _escaped(column) if column.dtype == pl.String else column


def _escaped(column: pl.Series) -> pl.Series:
    """A leading apostrophe makes a spreadsheet show text that it would otherwise run."""
    # In ASCII, "=" and "@" lie between ";" and "A", and the other starts come before ".".
    # Comparing is three times as quick as a pattern, and leaves few cells to look at.
    suspects = column.filter((column < ".") | ((column > ";") & (column < "A"))).unique()
    if suspects.is_empty():
        return column
    is_formula = suspects.str.contains(_FORMULA_START) & ~suspects.str.contains(_NOT_A_FORMULA)
    formulas = suspects.filter(is_formula)
    return column.replace(formulas, "'" + formulas) if len(formulas) else column
