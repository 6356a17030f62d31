"""Tables as lines of plain text, for a terminal or a notebook."""

from collections.abc import Mapping, Sequence

METRICS = {
    "accuracy": "Accuracy",
    "log_loss": "Log loss",
    "brier": "Brier score",
    "auc": "AUC",
    "calibration_error": "Calibration error",
}
_ROW_TITLES = METRICS | {"validation_log_loss": "Validation log loss"}
_WIDEST_CELL = 40

Cell = float | tuple[float, float] | str


def aligned(rows: Sequence[Sequence[object]]) -> list[str]:
    """The first column to the left, and the others to the right."""
    cells = [["" if cell is None else str(cell)[:_WIDEST_CELL] for cell in row] for row in rows]
    first_width, *widths = (max(map(len, column)) for column in zip(*cells, strict=True))
    return [
        "  ".join([first.ljust(first_width), *map(str.rjust, others, widths)]).rstrip()
        for first, *others in cells
    ]


def metrics_table(*columns: tuple[str, Mapping[str, Cell]]) -> list[str]:
    """Each column is a heading, and its cells by the metric's name."""
    rows = [
        [title, *(_written(cells.get(metric, "n/a")) for _, cells in columns)]
        for metric, title in _ROW_TITLES.items()
        if metric in METRICS or any(metric in cells for _, cells in columns)
    ]
    return aligned([["", *(heading for heading, _ in columns)], *rows])


def _written(cell: Cell) -> str:
    if isinstance(cell, tuple):
        return " to ".join(map(_written, cell))
    return cell if isinstance(cell, str) else f"{cell:z.4f}"
