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


@dataclass(frozen=True, slots=True)
class Categorical:
    """A column of few distinct names. Row i holds `names[codes[i]]`."""

    names: tuple[str, ...]
    codes: NDArray[Any]

    def tolist(self) -> list[str]:
        listed: list[str] = np.array(self.names, dtype=object).take(self.codes).tolist()
        return listed


def by_row(answers: Answers) -> list[Reply]:
    """One reply for each row, in built-in values."""
    columns = [_listed(column) for column in answers.values()]
    return [dict(zip(answers, row, strict=True)) for row in zip(*columns, strict=True)]


def _listed(column: Any) -> list[Any]:
    if isinstance(column, dict):
        return by_row(column)
    return column if isinstance(column, list) else column.tolist()
