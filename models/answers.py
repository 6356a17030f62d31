"""A model's output columns, and the same as one reply a row."""

from collections import defaultdict
from collections.abc import Sequence
from dataclasses import dataclass
from itertools import count
from operator import itemgetter
from typing import Any, Self

import numpy as np
from numpy.typing import NDArray

from hitormiss.models.arrays import as_ints

# By output name. `label` is Categorical, and `probabilities` has an array for each label, first
# label first. Numbers are arrays, names are Categorical, and notes are a list of sequences.
Answers = dict[str, Any]
Reply = dict[str, Any]

# Wanted by this name, an answer also holds the rows to flag for each caveat: {sentence: flags}.
REMARKS = "remarks"
UNKNOWN_LABEL = "unknown"
FEW_ROWS = 64  # Below this, a loop is faster than NumPy.


@dataclass(frozen=True, slots=True)
class Categorical:
    """A column of few distinct names. Row i holds `names[codes[i]]`."""

    names: tuple[Any, ...]  # Strings. In an input column, also ids and None.
    codes: NDArray[Any]

    @classmethod
    def of(cls, values: Sequence[Any]) -> Self:
        """From two values or more, in one pass: each new one takes the next code."""
        code_of: dict[Any, int] = defaultdict(count().__next__)
        codes = as_ints(itemgetter(*values)(code_of))
        return cls(tuple(code_of), codes)

    def __len__(self) -> int:
        return len(self.codes)

    def __getitem__(self, row: int) -> Any:
        return self.names[self.codes[row]]

    def tolist(self) -> list[Any]:
        if len(self.codes) < FEW_ROWS:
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
