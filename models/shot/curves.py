"""A shot model's weights, and the log-odds that they give."""

from functools import cached_property

import numpy as np

from hitormiss.models.arrays import Floats
from hitormiss.models.shot.layout import Layout, Locator, Values

# Shots are handled a few at a time, so that the arrays stay in the processor's cache.
_CHUNK_SHOTS = 2048


class Curves:
    def __init__(self, layout: Layout, weights: Floats, intercept: float) -> None:
        if weights.shape != (layout.size,) or not np.isfinite(intercept):
            raise ValueError("the weights do not fit the features")
        self.layout, self.weights, self.intercept = layout, weights, intercept
        self._locators: dict[frozenset[str], Locator] = {}  # By the names of the given values.

    @cached_property
    def _lines(self) -> tuple[Floats, Floats]:
        """From each knot to the next, a curve is the line: at_zero + slope * measure."""
        places, gaps = self.layout.spans()
        slopes = np.diff(self.weights.astype(np.float64), append=0) / gaps
        at_zero = self.weights - slopes * places
        at_zero[: self.layout.starts[1]] += self.intercept  # The first term is never skipped.
        return at_zero, slopes

    def log_odds(self, values: Values) -> Floats:
        count = len(values["distance"])
        if count > _CHUNK_SHOTS:
            parts = (slice(start, start + _CHUNK_SHOTS) for start in range(0, count, _CHUNK_SHOTS))
            chunks = ({name: column[part] for name, column in values.items()} for part in parts)
            return np.concatenate([self.log_odds(chunk) for chunk in chunks])
        given = frozenset(values)
        if (locator := self._locators.get(given)) is None:
            locator = self._locators[given] = Locator(
                self.layout, given, self._terms_that_count(given)
            )
        (lower, terms), (at_zero, slopes) = locator.locate(values), self._lines
        terms *= slopes.take(lower)
        terms += at_zero.take(lower)
        # In a fixed order, unlike NumPy's sum, so that a shot's answer is the same in any batch.
        total: Floats = terms[0]
        for number in range(1, len(terms)):
            total += terms[number]
        return total

    def _terms_that_count(self, given: frozenset[str]) -> list[int]:
        """The first term, and each other one that is not all zeros with only these values given."""
        layout = self.layout
        numbers = []
        for number, table in enumerate(layout.tables(self.weights)):
            sources = map(layout.source, layout.terms[number])
            reached = table[tuple(slice(None) if source in given else 0 for source in sources)]
            if number == 0 or reached.any():
                numbers.append(number)
        return numbers
