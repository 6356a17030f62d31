"""Where each of a shot model's weights lies, and which of them a shot touches.

The log-odds are a sum of terms. A term is a table with one axis for each thing that it depends on.
Its last axis may be a measure, such as distance: the weights along it are a curve's heights at its
knots, joined by straight lines.
"""

import math
from collections.abc import Collection, Mapping, Sequence
from typing import Any, NamedTuple

import numpy as np

from hitormiss.models.arrays import Floats, Ints

# By field or measure: codes for names, and floats for numbers. What is not given is left out, or
# has code 0 or NaN. Either way it lands at index 0 of its axis.
Values = Mapping[str, Any]
Term = Sequence[str]  # The names of its axes, outermost first.

NOT_GIVEN = -1  # An optional measure's first knot, which gives "not given" a weight of its own.
OVERTIME = 5  # All overtimes count as this period.
_DRIBBLE_EDGES = (NOT_GIVEN, 0, 1, 2, 4, 8, 9)  # The last bin also takes all higher counts.
# Knots lie on tenths of a unit, so the span that holds a value comes from a table, not a search.
_STEPS_PER_UNIT = 10.0
_MOST_STEPS = 100_000


class _NumberAxis(NamedTuple):
    source: str  # The value that is looked up.
    lowest: int  # In steps. Values are clipped to this range.
    highest: int
    start: int  # Where the axis begins in the layout's table of indices.


class Layout:
    def __init__(
        self,
        name_counts: Mapping[str, int],
        terms: Sequence[Term],
        knots: Mapping[str, Sequence[float]],
        ring_edges: Sequence[float],
    ) -> None:
        """`name_counts` has the number of codes of each field of names. Rings divide distance."""
        self.terms, self.knots, self.ring_edges = terms, knots, ring_edges
        # For each axis that sorts a number into bins: its source, and all the bins' edges.
        bins: dict[str, tuple[str, Sequence[float]]] = {
            "ring": ("distance", [0, *ring_edges, knots["distance"][-1]]),
            "period": ("period", range(OVERTIME + 2)),
            "dribble_band": ("dribbles", _DRIBBLE_EDGES),
        }
        self.sizes = {**name_counts, **{axis: len(edges) - 1 for axis, (_, edges) in bins.items()}}
        self.sizes |= {measure: len(places) for measure, places in knots.items()}
        if any(axis in knots for term in terms for axis in term[:-1]):
            raise ValueError("a measure is not the last axis of its term")
        self.shapes = [tuple(self.sizes[axis] for axis in term) for term in terms]
        self.starts = np.cumsum([0, *map(math.prod, self.shapes)])
        self.size = int(self.starts[-1])

        # A measure's bins are the spans between its knots.
        bins |= {measure: (measure, places) for measure, places in knots.items()}
        self.number_axes: dict[str, _NumberAxis] = {}
        indices: list[Ints] = []
        for axis, (source, edges) in bins.items():
            steps = _in_steps(edges).astype(np.int64)
            if len(steps) < 2 or (np.diff(steps) <= 0).any() or np.ptp(steps) > _MOST_STEPS:
                raise ValueError(f"the knots of {axis} are impossible")
            self.number_axes[axis] = _NumberAxis(
                source, steps[0], steps[-1], sum(map(len, indices))
            )
            indices.append(steps[1:-1].searchsorted(np.arange(steps[0], steps[-1] + 1), "right"))
        self.index_of_step = np.concatenate(indices).astype(np.float64)

    def to_contents(self) -> dict[str, Any]:
        return {"terms": self.terms, "knots": self.knots, "ring_edges": self.ring_edges}

    def tables(self, weights: Floats) -> list[Floats]:
        """Each term's part of `weights`, as a view with the term's axes."""
        parts = np.split(weights, self.starts[1:-1])
        return [part.reshape(shape) for part, shape in zip(parts, self.shapes, strict=True)]

    def spans(self) -> tuple[Floats, Floats]:
        """For each weight, in steps: its knot, and the gap to the next, which is inf if none."""
        places, gaps = np.zeros(self.size), np.full(self.size, np.inf)
        for term, place, gap in zip(
            self.terms, self.tables(places), self.tables(gaps), strict=True
        ):
            if term[-1] in self.knots:
                place[:] = steps = _in_steps(self.knots[term[-1]])
                gap[..., :-1] = np.diff(steps)
        return places, gaps

    def source(self, axis: str) -> str:
        return self.number_axes[axis].source if axis in self.number_axes else axis


def _in_steps(places: Sequence[float]) -> Floats:
    return np.round(np.array(places, np.float64) * _STEPS_PER_UNIT)


class Locator:
    """Finds the weights that shots touch in some terms, for one set of given values."""

    def __init__(self, layout: Layout, given: Collection[str], term_numbers: Sequence[int]) -> None:
        terms = [layout.terms[number] for number in term_numbers]
        # Index 0 needs no look-up, but a curve is always read at some place along its measure.
        axes = [
            axis
            for axis in layout.sizes
            if any(axis in term for term in terms)
            and (layout.source(axis) in given or axis in layout.knots)
        ]
        numbers = [axis for axis in axes if axis in layout.number_axes]
        self._names = [axis for axis in axes if axis not in numbers]
        self._sources = [layout.source(axis) for axis in numbers]
        self._absent = [source for source in self._sources if source not in given]
        bounds = np.array([layout.number_axes[axis][1:] for axis in numbers], np.float64)
        self._lowest, self._highest, start = bounds.T[:, :, None].copy()
        self._origin = start - self._lowest
        self._index_of_step = layout.index_of_step

        # One matrix product turns the indices along all axes into places among the weights.
        rows = [*numbers, *self._names]
        self._strides = np.zeros((len(terms), len(rows) + 1))  # The last column meets ones.
        for strides, number in zip(self._strides, term_numbers, strict=True):
            for depth, axis in enumerate(layout.terms[number], 1):
                if axis in rows:
                    strides[rows.index(axis)] = math.prod(layout.shapes[number][depth:])
            strides[-1] = layout.starts[number]
        # A term without a measure has no slope, so any row will do for it.
        self._measure_rows = np.array(
            [numbers.index(term[-1]) if term[-1] in layout.knots else 0 for term in terms]
        )

    def locate(self, values: Values) -> tuple[Ints, Floats]:
        """By term and shot: the weight at the knot below the shot, and its measure in steps."""
        count = len(values["distance"])
        if self._absent:
            values = {**values, **dict.fromkeys(self._absent, np.full(count, np.nan))}
        steps = np.array([values[source] for source in self._sources])
        steps *= _STEPS_PER_UNIT
        np.fmax(steps, self._lowest, out=steps)  # This also turns NaN into the first knot.
        np.minimum(steps, self._highest, out=steps)

        indices = np.empty((self._strides.shape[1], count))
        indices[: len(steps)] = self._index_of_step.take((steps + self._origin).astype(np.int64))
        for row, name in enumerate(self._names, len(steps)):
            indices[row] = values[name]
        indices[-1] = 1
        return self._strides.dot(indices).astype(np.int64), steps.take(self._measure_rows, axis=0)
