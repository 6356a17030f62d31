"""The one shot featurizer, for training, predictions and explanations.

Every term is a piecewise-linear curve along one axis (such as distance), with a separate curve for
each combination of its categories (such as each shot type). The weights are the curves' heights
at their knots, so a shot touches two neighbouring weights of each term.
"""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from typing import Any, NamedTuple

import numpy as np

from models.arrays import Flags, Floats, Ints
from models.shot.court import Geometry, geometry
from models.shot.names import FAMILIES
from models.shot.roster import Name, Roster

OPTIONAL_FIELDS = ("shot_type", "position", "player", "period", "seconds_left")
PERIOD_SECONDS, LAST_PERIOD, OVERTIME = 720, 20, 5
NO_CLOCK = -1  # Clock axes have a knot here, which gives "not given" a weight of its own.
_CATEGORIES = ("shot_type", "position", "player", "period", "family", "detail", "ring")
_DETAIL_LEVELS = 3  # The shot type is not given, is a family, or is an action.
_MEASURES = ("distance", "angle", "off_centre", "sideways", "seconds_left")
_NOT_GIVEN = np.array([0, 0, 0, 0, NO_CLOCK], dtype=np.float64)[:, None]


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
    axes: Mapping[str, Mapping[str, Any]]  # name -> {"measure", "knots"}
    terms: Sequence[Mapping[str, Any]]  # {"categories", "axis" or None, "spread"}
    reach: Mapping[str, float]  # The farthest that each family of shot is believed, in feet.
    heave_distance: float
    rings: Sequence[float]  # The distances that divide the court into rings around the hoop.
    periods: Sequence[int]  # The periods seen in training, with all overtimes as one.
    has_clock: bool


class ShotFeaturizer:
    def __init__(self, roster: Roster, settings: FeatureSettings) -> None:
        self.roster, self.settings = roster, settings
        self._axes = [
            (_MEASURES.index(axis["measure"]), np.array(axis["knots"], dtype=np.float64))
            for axis in settings.axes.values()
        ]
        self._knot_numbers = [np.arange(float(len(knots))) for _, knots in self._axes]
        family_reach = np.array([np.inf, *(settings.reach[name] for name in FAMILIES)])
        self._reach = family_reach.take(roster.family_codes)
        self._rings = np.array(settings.rings, dtype=np.float64)
        details = [0, *(1 if name in FAMILIES else 2 for name in roster.shot_types)]
        self._family_and_detail = np.array([roster.family_codes, details], dtype=np.float64)
        self._period_codes = np.array(
            [
                min(period, OVERTIME) * (min(period, OVERTIME) in settings.periods)
                for period in range(LAST_PERIOD + 1)
            ]
        )
        self._lay_out_weights()

    def _lay_out_weights(self) -> None:
        """Give each term a block of weights, indexed by its categories' codes and then its knot."""
        roster, terms, axes = self.roster, self.settings.terms, list(self.settings.axes)
        named = (roster.shot_types, roster.positions, roster.players)
        sizes = [*(len(names) + 1 for names in named), OVERTIME + 1]
        sizes += [len(FAMILIES) + 1, _DETAIL_LEVELS, len(self._rings) + 1]
        # A term without an axis reads one more row of axis places, which is all zeros.
        self._axis_of = np.array([[*axes, None].index(term["axis"]) for term in terms])
        self._strides = np.zeros((len(terms), len(_CATEGORIES) + len(axes) + 1))
        self.term_sizes = []
        for strides, term, axis in zip(self._strides, terms, self._axis_of, strict=True):
            strides[len(_CATEGORIES) + axis] = 1
            size = len(self._axes[axis][1]) if term["axis"] else 1
            for category in map(_CATEGORIES.index, term["categories"]):
                strides[category] = size
                size *= sizes[category]
            self.term_sizes.append(size)
        self._offsets = np.cumsum([0, *self.term_sizes[:-1]])[:, None]
        # One spare weight follows the last knot, and is only ever multiplied by zero.
        self.size = sum(self.term_sizes) + 1

    def to_contents(self) -> dict[str, Any]:
        return {"roster": self.roster.to_contents(), "settings": vars(self.settings)}

    @classmethod
    def from_contents(cls, contents: dict[str, Any]) -> "ShotFeaturizer":
        return cls(Roster(**contents["roster"]), FeatureSettings(**contents["settings"]))

    def encode(self, shots: Shots) -> tuple[Encoded, Flags]:
        """The shots as numbers, and flags on the fields that could not be used as given."""
        place = geometry(shots.x, shots.y)
        entries = np.array(
            [
                self.roster.type_spellings.look_up(shots.shot_type),
                self.roster.position_spellings.look_up(shots.position),
                self.roster.player_spellings.look_up(shots.player),
            ]
        )
        period = np.fmax(shots.period, 0).astype(np.int64)
        seconds_left = np.fmax(shots.seconds_left, NO_CLOCK)
        fields = np.empty((len(OPTIONAL_FIELDS), len(period)))
        fields[:3] = entries >> 1
        fields[3] = self._period_codes.take(period)
        fields[4] = seconds_left if self.settings.has_clock else NO_CLOCK

        changed = np.empty(fields.shape, dtype=bool)
        changed[:3] = entries & 1
        changed[3] = (period > 0) & (fields[3] == 0)
        changed[4] = seconds_left != fields[4]

        out_of_reach = place.distance > self._reach.take(entries[0] >> 1)
        is_heave = place.distance > self.settings.heave_distance
        if (out_of_reach | is_heave).any():
            unbelievable = (fields != _NOT_GIVEN) & is_heave
            unbelievable[0] |= out_of_reach
            return Encoded(place, fields).keeping(~unbelievable), changed | unbelievable
        return Encoded(place, fields), changed

    def features(self, shots: Encoded) -> tuple[Ints, Floats]:
        """Per term and shot: the lower of the two weights touched, and the upper one's share."""
        place, fields = shots
        measures = (place.distance, place.angle, abs(place.angle), abs(place.across), fields[4])
        codes = np.zeros((self._strides.shape[1], fields.shape[1]))
        codes[:4] = fields[:4]
        codes[4:6] = self._family_and_detail.take(fields[0].astype(np.int64), axis=1)
        codes[6] = self._rings.searchsorted(place.distance)
        places = codes[len(_CATEGORIES) :]
        for row, (measure, knots) in enumerate(self._axes):
            places[row] = np.interp(measures[measure], knots, self._knot_numbers[row])
        knot = np.floor(places)
        share = places - knot
        places[:] = knot
        lower = (self._strides @ codes).astype(np.int64) + self._offsets
        return lower, share.take(self._axis_of, axis=0)
