"""From rows of shots to a featurizer, and to the matrix of their features."""

from typing import Any

import numpy as np
import polars as pl
from scipy import sparse

from hitormiss.models.arrays import Floats
from hitormiss.models.shot.features import (
    OPTIONAL_FIELDS,
    OVERTIME,
    Encoded,
    FeatureSettings,
    ShotFeaturizer,
)
from hitormiss.models.shot.names import FAMILIES, POSITIONS, family_of, position_of
from hitormiss.models.shot.roster import Roster
from hitormiss.models.spelling import name_key
from hitormiss.training.shot import prior

# A little past where 99.5% of each family's shots come from.
_REACH = {"dunk": 10, "layup": 16, "hook": 22, "floater": 32, "fadeaway": 35, "jumper": 100}
_RING_EDGES = [0.5, 1, 1.5, 2, 2.5, 3, 4, 5, 7, 10, 16, 22, 26]
_HEAVE_DISTANCE = 42
_MIN_ACTION_SHOTS = 20


def featurizer_for(rows: pl.DataFrame) -> ShotFeaturizer:
    """A featurizer that knows the shot types, positions, players and clock found in `rows`."""
    positions = {position_of(name) for name in rows["position"].drop_nulls().unique()}
    roster = Roster(
        _shot_types(rows["shot_type"]),
        [position for position in POSITIONS if position in positions],
        _players(rows),
    )
    periods = rows["period"].drop_nulls().clip(upper_bound=OVERTIME).cast(pl.Int64)
    settings = FeatureSettings(
        knots=prior.knots(),
        terms=prior.TERMS,
        ring_edges=_RING_EDGES,
        reach=_REACH,
        heave_distance=_HEAVE_DISTANCE,
        periods=sorted(periods.unique()),
        has_clock=rows["seconds_left"].count() > 0,
    )
    return ShotFeaturizer(roster, settings)


def _shot_types(column: pl.Series) -> list[str]:
    counts = sorted(column.drop_nulls().value_counts().rows())
    families = {family_of(name) for name, _ in counts}
    names = [family for family in FAMILIES if family in families]
    names += [name for name, count in counts if count >= _MIN_ACTION_SHOTS]
    first_spellings = {name_key(name): name for name in reversed(names)}
    return list(reversed(first_spellings.values()))


def _players(rows: pl.DataFrame) -> list[dict[str, Any]]:
    """Each player once, those with most shots first."""
    counts = rows.group_by("player", "player_id").len().sort("len", "player", "player_id")
    players: dict[str, dict[str, Any]] = {}
    for name, number, _ in reversed(counts.rows()):
        if key := name_key(number or name or ""):
            player = players.setdefault(key, {"name": name, "id": number, "aliases": []})
            if name and name != player["name"]:
                player["aliases"].append(name)
    return list(players.values())


def matrix(featurizer: ShotFeaturizer, shots: Encoded) -> sparse.csr_array:
    """One column for each served weight."""
    lower, share = (part.T for part in featurizer.features(shots))
    columns = np.stack([lower, lower + 1], axis=2, dtype=np.int32, casting="same_kind").ravel()
    values = np.stack([1 - share, share], axis=2).ravel()
    starts = np.arange(len(lower) + 1, dtype=np.int32) * 2 * lower.shape[1]
    design = sparse.csr_array((values, columns, starts), shape=(len(lower), featurizer.size))
    design.eliminate_zeros()
    return design


def masked(featurizer: ShotFeaturizer, shots: Encoded, generator: np.random.Generator) -> Encoded:
    """The shots as callers send them: some fields left out, some actions given as a family."""
    count = shots.fields.shape[1]
    kept = generator.random((len(OPTIONAL_FIELDS), count)) < 0.5
    detail = generator.integers(5, size=count)  # None twice, the family twice, the action once.
    kept[0] = detail >= 2
    fields = np.vstack(
        [np.where(detail < 4, as_families(featurizer, shots), shots.fields[0]), shots.fields[1:]]
    )
    return Encoded(shots.place, fields).keeping(kept)


def as_families(featurizer: ShotFeaturizer, shots: Encoded) -> Floats:
    """Each shot's shot_type code, had its action been given as a family."""
    roster = featurizer.roster
    families = [None, *map(family_of, roster.shot_types)]
    codes = np.array(roster.type_spellings.look_up(families)) >> 1
    return np.array(codes.take(shots.fields[0].astype(np.int64)), dtype=np.float64)
