"""A model's output columns, and the same as one reply a row."""

from dataclasses import dataclass
from typing import Any

import numpy as np
from numpy.typing import NDArray

# By output name. `label` is Categorical, and `probabilities` has an array for each label, first
# label first. Numbers are arrays, names are Categorical, and notes are a list of sequences.
Answers = dict[str, Any]
Reply = dict[str, Any]

# Wanted by this name, an answer also holds the rows to flag for each caveat: {sentence: flags}.
REMARKS = "remarks"
UNKNOWN_LABEL = "unknown"
_FEW_ROWS = 64  # Below this, a loop is faster than NumPy.


@dataclass(frozen=True, slots=True)
class Categorical:
    """A column of few distinct names. Row i holds `names[codes[i]]`."""

    names: tuple[Any, ...]  # Strings. In an input column, also ids and None.
    codes: NDArray[Any]

    def __len__(self) -> int:
        return len(self.codes)

    def __getitem__(self, row: int) -> Any:
        return self.names[self.codes[row]]

    def tolist(self) -> list[Any]:
        if len(self.codes) < _FEW_ROWS:
            return [self.names[code] for code in self.codes.tolist()]
        listed: list[Any] = np.array(self.names, dtype=object).take(self.codes).tolist()
        return listed


def by_row(answers: Answers) -> list[Reply]:
    """One reply for each row, in built-in values."""
    replies: list[Reply] = []
    for name, column in answers.items():
        if isinstance(column, dict):
            column = by_row(column)
        elif not isinstance(column, list):
            column = column.tolist()
        replies = replies or [{} for _ in column]
        for row, value in enumerate(column):
            replies[row][name] = value
    return replies
