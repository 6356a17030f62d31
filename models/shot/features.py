"""The one shot featurizer, for training, predictions and explanations."""

from collections.abc import Mapping, Sequence
from dataclasses import asdict, dataclass
from typing import Any, NamedTuple

import numpy as np

from hitormiss.models.arrays import Flags
from hitormiss.models.fields import Columns
from hitormiss.models.shot import fields
from hitormiss.models.shot.court import Court, Geometry
from hitormiss.models.shot.layout import OVERTIME, Layout
from hitormiss.models.shot.roster import Roster

_NUMBERS = [field.name for field in fields.OPTIONAL if field.is_numeric]


@dataclass(frozen=True)
class Coverage:
    """What the training shots covered. Whatever lies outside it is set aside."""

    reach: Mapping[str, float]  # The farthest that each family of shot is believed, in feet.
    heave_distance: float  # From beyond this, only the location counts.
    numbers: Sequence[str]  # The optional numeric fields that were learned.
    periods: Sequence[int]  # With all overtimes as one.

    def __post_init__(self) -> None:
        if not all(0 < feet < np.inf for feet in (self.heave_distance, *self.reach.values())):
            raise ValueError("a reach is not a distance")


class Encoded(NamedTuple):
    place: Geometry
    values: dict[str, Any]  # Distance, angle and the given fields, as `layout.Values`.
    changed: dict[str, Flags]  # The rows in which a field could not be used as given, if any.


class ShotFeaturizer:
    def __init__(
        self, court: Court, roster: Roster, coverage: Coverage, layout: Mapping[str, Any]
    ) -> None:
        self.court, self.roster, self.coverage = court, roster, coverage
        self.layout = Layout(roster.code_counts, **layout)
        reaches = [coverage.reach[family] if family else np.inf for family in roster.families]
        self._reach = np.minimum(reaches, coverage.heave_distance)
        self._has_every_period = set(coverage.periods) == set(range(1, OVERTIME + 1))

    def to_contents(self) -> dict[str, Any]:
        return {
            "court": asdict(self.court),
            "roster": self.roster.to_contents(),
            "coverage": asdict(self.coverage),
            "layout": self.layout.to_contents(),
        }

    @classmethod
    def from_contents(cls, contents: Mapping[str, Any]) -> "ShotFeaturizer":
        return cls(
            Court(**contents["court"]),
            Roster(**contents["roster"]),
            Coverage(**contents["coverage"]),
            contents["layout"],
        )

    def has_learned(self, field: str) -> bool:
        if field in _NUMBERS:
            return field in self.coverage.numbers
        return field not in self.roster.code_counts or self.roster.code_counts[field] > 1

    def encode(self, columns: Columns) -> Encoded:
        """Valid shots in the court frame, as the numbers that find their weights."""
        place = self.court.geometry(columns["x"], columns["y"])
        shots = Encoded(place, {"distance": place.distance, "angle": place.angle}, {})
        _, values, changed = shots
        for field, spellings in self.roster.spellings.items():
            if field in columns:
                values[field], stand_ins = spellings.encode(columns[field])
                if stand_ins is not None:
                    changed[field] = stand_ins
        for field in _NUMBERS:
            if field in columns:
                values[field] = columns[field]
                if field not in self.coverage.numbers:
                    _set_aside(shots, field, ~np.isnan(values[field]))
                    del values[field]
        if "period" in values and not self._has_every_period:
            periods = np.minimum(values["period"], OVERTIME)
            _set_aside(shots, "period", ~np.isin(periods, self.coverage.periods))

        is_far = place.distance > self._reach.take(values.get("shot_type", 0))
        if np.count_nonzero(is_far):
            is_heave = self.is_heave(place)
            for field in values.keys() - {"distance", "angle"}:
                _set_aside(shots, field, is_far if field == "shot_type" else is_heave)
        return shots

    def is_heave(self, place: Geometry) -> Flags:
        return place.distance > self.coverage.heave_distance


def is_given(column: Any) -> Flags:
    """For an optional field's values. Codes start at 1, and no number is negative."""
    given: Flags = column >= (0 if column.dtype.kind == "f" else 1)
    return given


def left_out(column: Any, rows: Flags) -> Any:
    """An optional field's values, with those of `rows` not given."""
    return np.where(rows, np.nan if column.dtype.kind == "f" else 0, column)


def _set_aside(shots: Encoded, field: str, rows: Flags) -> None:
    rows = rows & is_given(shots.values[field])
    if np.count_nonzero(rows):
        shots.values[field] = left_out(shots.values[field], rows)
        shots.changed[field] = rows | shots.changed[field] if field in shots.changed else rows
