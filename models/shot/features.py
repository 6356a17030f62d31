"""The one shot featurizer, for training, predictions and explanations.

Every term is a piecewise-linear curve along one measure (such as distance), with a separate curve
for each combination of its categories (such as each shot type). The weights are the curves' heights
at their knots, so a shot touches two neighbouring weights of each term.
"""

import math
from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from typing import Any, NamedTuple

import numpy as np

from hitormiss.models.arrays import Flags, Floats, Ints, as_ints, constant
from hitormiss.models.shot.court import Geometry, geometry
from hitormiss.models.shot.fields import LAST_PERIOD
from hitormiss.models.shot.names import FAMILIES
from hitormiss.models.shot.roster import Name, Roster

OPTIONAL_FIELDS = ("shot_type", "position", "player", "period", "seconds_left")
OVERTIME = 5
NO_CLOCK = -1  # The clock has a knot here, which gives "not given" a weight of its own.
CATEGORIES = (*OPTIONAL_FIELDS[:4], "ring")
MEASURES = ("distance", "angle", "seconds_left")
_NOT_GIVEN = np.array([0, 0, 0, 0, NO_CLOCK], dtype=np.float64)[:, None]
# Knots lie on multiples of this, so the knot below a measure comes from a table, not a search.
_STEPS_PER_UNIT = constant(10)
_NO_PERIOD, _NO_CLOCK = constant(0), constant(NO_CLOCK)


class Shots(NamedTuple):
    """Columns of valid shots in the court frame. None or NaN means "not given"."""

    x: Floats
    y: Floats
    shot_type: Sequence[Name]
    position: Sequence[Name]
    player: Sequence[Name]
    period: Floats
    seconds_left: Floats


class Encoded(NamedTuple):
    place: Geometry
    fields: Floats  # One row for each of OPTIONAL_FIELDS.

    def keeping(self, kept: Flags) -> "Encoded":
        """The same shots, with the fields that `kept` does not flag left out."""
        return Encoded(self.place, np.where(kept, self.fields, _NOT_GIVEN))

    def take(self, rows: Ints | slice) -> "Encoded":
        return Encoded(Geometry._make(column[rows] for column in self.place), self.fields[:, rows])


@dataclass(frozen=True)
class FeatureSettings:
    knots: Mapping[str, Sequence[float]]  # For each of MEASURES.
    terms: Sequence[Mapping[str, Any]]  # Each has "categories" and a "measure", which may be None.
    ring_edges: Sequence[float]  # The distance knots that divide the court into rings.
    reach: Mapping[str, float]  # The farthest that each family of shot is believed, in feet.
    heave_distance: float
    periods: Sequence[int]  # The periods seen in training, with all overtimes as one.
    has_clock: bool


class ShotFeaturizer:
    def __init__(self, roster: Roster, settings: FeatureSettings) -> None:
        self.roster, self.settings = roster, settings
        reach = np.array([np.inf, *(settings.reach[name] for name in FAMILIES)])
        self._reach = np.minimum(reach.take(roster.family_codes), settings.heave_distance)
        # Like a roster's entries: twice the code, plus one for a period that was never seen.
        periods = np.minimum(np.arange(LAST_PERIOD + 1), OVERTIME)
        self._period_entries = np.where(np.isin(periods, [0, *settings.periods]), 2 * periods, 1)
        self._tabulate_knots()
        self._lay_out_weights()

    def _tabulate_knots(self) -> None:
        """The spans between neighbouring knots, and the span of each small step along a measure."""
        spans = []
        for measure in MEASURES:
            knots = np.round(np.array(self.settings.knots[measure]) * _STEPS_PER_UNIT)
            spans.append(np.array([np.arange(len(knots) - 1), knots[:-1], np.diff(knots)]))
        self._spans = np.hstack(spans)  # Rows: the lower knot's number, its place, and the width.
        last = np.cumsum([len(widths) for _, _, widths in spans])[:, None] - 1
        first = np.vstack([0, last[:-1] + 1])
        _, places, widths = self._spans
        self._lowest, self._highest = places[first], places[last] + widths[last]
        steps = widths.astype(np.int64)
        steps[last] += 1  # A measure's last knot belongs to the span below it.
        self._span_of = np.arange(len(steps), dtype=np.int16).repeat(steps)
        self._table_origin = (steps.cumsum() - steps)[first] - self._lowest
        edges = np.array(self.settings.ring_edges) * _STEPS_PER_UNIT
        self._ring = edges.searchsorted(spans[0][1], "right").astype(np.float64)

    def _lay_out_weights(self) -> None:
        """Give each term a block of weights, indexed by its categories' codes and then its knot."""
        roster, settings = self.roster, self.settings
        counts = (
            len(roster.shot_types),
            len(roster.positions),
            len(roster.players),
            OVERTIME,
            len(settings.ring_edges),
        )
        self.sizes = {name: count + 1 for name, count in zip(CATEGORIES, counts, strict=True)}
        self.sizes |= {measure: len(settings.knots[measure]) for measure in MEASURES}
        # One matrix product turns codes, knots and a row of ones into places among the weights.
        self._strides = np.zeros((len(settings.terms), len(self.sizes) + 1))
        self.size = 0
        for strides, term in zip(self._strides, settings.terms, strict=True):
            axes = axes_of(term)
            shape = [self.sizes[axis] for axis in axes]
            for number, axis in enumerate(axes, 1):
                strides[list(self.sizes).index(axis)] = math.prod(shape[number:])
            strides[-1] = self.size
            self.size += math.prod(shape)
        self.size += 1  # A spare weight follows the last, and is only ever multiplied by zero.
        self._measure_of = np.array(
            [[*MEASURES, None].index(term["measure"]) for term in settings.terms]
        )

    def to_contents(self) -> dict[str, Any]:
        return {"roster": self.roster.to_contents(), "settings": vars(self.settings)}

    @classmethod
    def from_contents(cls, contents: dict[str, Any]) -> "ShotFeaturizer":
        return cls(Roster(**contents["roster"]), FeatureSettings(**contents["settings"]))

    def encode(self, shots: Shots) -> tuple[Encoded, Flags]:
        """The shots as numbers, and flags on the fields that could not be used as given."""
        place, roster = geometry(shots.x, shots.y), self.roster
        entries = np.zeros((len(OPTIONAL_FIELDS), len(shots.x)), dtype=np.int64)
        entries[0] = as_ints(roster.type_spellings.look_up(shots.shot_type))
        entries[1] = as_ints(roster.position_spellings.look_up(shots.position))
        entries[2] = as_ints(roster.player_spellings.look_up(shots.player))
        entries[3] = self._period_entries.take(np.fmax(shots.period, _NO_PERIOD).astype(np.int64))
        codes = entries >> 1
        changed, fields = codes + codes != entries, codes.astype(np.float64)
        if self.settings.has_clock:
            np.fmax(shots.seconds_left, _NO_CLOCK, out=fields[4])
        else:
            fields[4], changed[4] = NO_CLOCK, shots.seconds_left >= 0

        (far,) = (place.distance > self._reach.take(codes[0])).nonzero()
        if far.size:
            # Out of its reach, the shot type is set aside; for a heave, every field is.
            unbelievable = fields[:, far] != _NOT_GIVEN
            unbelievable[1:] &= place.distance[far] > self.settings.heave_distance
            fields[:, far] = np.where(unbelievable, _NOT_GIVEN, fields[:, far])
            changed[:, far] |= unbelievable
        return Encoded(place, fields), changed

    def features(self, shots: Encoded) -> tuple[Ints, Floats]:
        """Per term and shot: the lower of the two weights touched, and the upper one's share."""
        place, fields = shots
        measured = np.array([place.distance, place.angle, fields[4]])
        measured = np.minimum(np.maximum(measured * _STEPS_PER_UNIT, self._lowest), self._highest)
        span = self._span_of.take((measured + self._table_origin).astype(np.int64))

        codes = np.empty((self._strides.shape[1], len(place.distance)))
        codes[:4] = fields[:4]
        codes[4] = self._ring.take(span[0])
        spans = self._spans.take(span, axis=1)
        codes[5:-1], knot_at, gap = spans[0], spans[1], spans[2]
        codes[-1] = 1
        share = np.zeros((len(MEASURES) + 1, len(place.distance)))
        np.divide(measured - knot_at, gap, out=share[:-1])
        return self._strides.dot(codes).astype(np.int64), share.take(self._measure_of, axis=0)


def axes_of(term: Mapping[str, Any]) -> list[str]:
    """The dimensions of a term's block of weights, outermost first."""
    return [*term["categories"], *filter(None, [term["measure"]])]
