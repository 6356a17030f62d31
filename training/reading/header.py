"""Matching column names, and finding the header among a file's first rows."""

import re
from collections import Counter
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass

from hitormiss.models.errors import UserError
from hitormiss.models.folding import fold

HEAD_ROWS = 50


def column_key(name: str) -> str:
    """ "Review Text", "review_text" and "reviewText" are one column."""
    return re.sub(r"[\W_]", "", fold(name).lower())


def unused_name(name: str, taken: Iterable[str]) -> str:
    taken = set(taken)
    numbered = (f"{name}_{number}" for number in range(2, len(taken) + 3))
    return next(candidate for candidate in (name, *numbered) if candidate not in taken)


def listing(names: Iterable[object], most: int = 12) -> str:
    """Names from a user's file, quoted so that control characters cannot reach a terminal."""
    shown = [repr(str(name)[:40]) for name in names]
    return ", ".join(shown[:most]) + (", ..." if len(shown) > most else "")


def named_column(name: str, columns: Sequence[str], file_name: str) -> str:
    """The column that the user means by `name`."""
    matches = [column for column in columns if column_key(column) == column_key(name)]
    if name not in columns and len(matches) != 1:
        raise UserError(f"{file_name} has no column {name!r}. It has {listing(columns, 30)}.")
    return name if name in columns else matches[0]


@dataclass(frozen=True)
class Fields:
    """The column names that each field goes by, best first."""

    aliases: Mapping[str, Sequence[str]]
    required: Sequence[str]
    chosen: Mapping[str, str]  # The columns that the user named.

    def _keys(self, field: str) -> list[str]:
        names = [self.chosen[field]] if field in self.chosen else self.aliases[field]
        return [column_key(name) for name in names]

    def candidates(self, field: str, columns: Sequence[str], file_name: str) -> list[str]:
        if field in self.chosen:
            return [named_column(self.chosen[field], columns, file_name)]
        keyed = [(column_key(column), column) for column in columns]
        return [column for key in self._keys(field) for found, column in keyed if found == key]

    def matches(self, row: Sequence[str]) -> int:
        """How many fields `row` names, or 0 if it lacks a required one."""
        keys = {column_key(cell) for cell in row if len(cell) < 200}
        found = [field for field in self.aliases if keys.intersection(self._keys(field))]
        return len(found) if set(self.required) <= set(found) else 0

    def header_row(self, rows: Sequence[Sequence[str]]) -> int:
        """The row that names most fields, or else the first that is as full as most."""
        filled = [sum(bool(cell.strip()) for cell in row) for row in rows]
        usual = Counter(filter(None, filled)).most_common(1)[0][0] if any(filled) else 0
        first_full = next((at for at, count in enumerate(filled) if count >= usual), 0)
        # A title may precede the header, but a row far down that says "review" is data.
        scores = [(self.matches(row), filled[at]) for at, row in enumerate(rows[: first_full + 4])]
        return scores.index(max(scores)) if scores and max(scores)[0] else first_full

    def column_names(self, header: Sequence[str], file_name: str) -> list[str]:
        """Distinct names for the header's cells. A column that we read must not be repeated."""
        wanted = {key for field in self.aliases for key in self._keys(field)}
        names: dict[str, None] = {}
        for number, cell in enumerate(header, 1):
            if cell in names and column_key(cell) in wanted:
                raise UserError(f"{file_name} has two columns named {cell!r}. Rename one.")
            names[unused_name(cell or f"column_{number}", names) if cell in names else cell] = None
        return list(names)
