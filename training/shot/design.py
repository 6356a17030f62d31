"""The shot model's terms, and rows of shots as the matrix that scikit-learn fits."""

from typing import Any

import numpy as np
import polars as pl
from scipy import sparse

from models.arrays import Floats
from models.shot.features import (
    NO_CLOCK,
    OPTIONAL_FIELDS,
    OVERTIME,
    Encoded,
    FeatureSettings,
    ShotFeaturizer,
)
from models.shot.names import FAMILIES, POSITIONS, family_of, name_key, position_of
from models.shot.roster import Roster

# Scorers log tip-ins at the very centre of the hoop, which so needs a knot right beside it.
_NEAR_RIM = [0, 0.1, 0.5, 1, 1.5, 2, 2.5, 3, 3.5, 4, 4.5, 5]
_AXES: dict[str, tuple[str, list[float]]] = {
    "trend": ("distance", [0, 100]),
    "fine_distance": (
        "distance",
        [*_NEAR_RIM, 6, 7, 8, 10, 13, 16, 19, 22, 24, 26, 28, 30, 33, 37, 45, 60],
    ),
    "distance": ("distance", [0, 2, 4, 7, 12, 18, 24, 28, 35]),
    "range": ("distance", [2, 12, 24]),  # The rim, mid-range and threes.
    "side": ("angle", [-180, -90, -45, 0, 45, 90, 180]),
    "off_centre": ("off_centre", [0, 20, 40, 60, 75, 90, 105, 130, 180]),
    "sideways": ("sideways", [0, 0.5, 1, 2, 4]),
    "fine_clock": (
        "seconds_left",
        [NO_CLOCK, 0, 1, 2, 3, 5, 8, 15, 25, 40, 120, 360, 660, 700, 720],
    ),
    "clock": ("seconds_left", [NO_CLOCK, 0, 3, 8, 30, 120, 720]),
}
# Categories, axis, and the prior standard deviation of each weight in log-odds. A small spread
# shrinks hard: a player needs hundreds of shots to move far from the league.
_TERMS: list[tuple[list[str], str | None, float]] = [
    ([], "trend", 5),
    ([], "fine_distance", 0.7),
    (["ring"], "off_centre", 0.08),
    (["detail"], "fine_distance", 0.4),
    (["detail", "ring"], "off_centre", 0.15),
    (["family"], None, 1),
    (["family"], "distance", 0.4),
    (["shot_type"], None, 0.4),
    (["shot_type"], "distance", 0.25),
    (["shot_type"], "off_centre", 0.12),
    (["shot_type"], "sideways", 0.15),
    (["position"], "distance", 0.1),
    (["position", "shot_type"], None, 0.08),
    (["player"], None, 0.07),
    (["player"], "range", 0.14),
    (["player"], "distance", 0.07),
    (["player"], "side", 0.05),
    (["player", "family"], None, 0.08),
    (["player", "shot_type"], None, 0.1),
    ([], "fine_clock", 0.3),
    (["period"], "clock", 0.05),
    (["family"], "clock", 0.1),
]
# A little past where 99.5% of each family's shots come from.
_REACH = {"dunk": 10, "layup": 16, "hook": 22, "floater": 32, "fadeaway": 35, "jumper": 100}
_RINGS = [0.5, 1, 1.5, 2, 2.5, 3, 4, 5, 7, 10, 16, 22, 26]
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
        axes={
            name: {"measure": measure, "knots": knots} for name, (measure, knots) in _AXES.items()
        },
        terms=[dict(zip(("categories", "axis", "spread"), term, strict=True)) for term in _TERMS],
        reach=_REACH,
        heave_distance=_HEAVE_DISTANCE,
        rings=_RINGS,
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


def spreads(featurizer: ShotFeaturizer) -> Floats:
    """The prior standard deviation of every weight."""
    per_term = [term["spread"] for term in featurizer.settings.terms]
    return np.append(np.repeat(per_term, featurizer.term_sizes), 0.0)


def matrix(featurizer: ShotFeaturizer, shots: Encoded) -> sparse.csr_array:
    """Columns are scaled by their spreads, so that one ridge penalty gives each its own prior."""
    lower, share = (part.T for part in featurizer.features(shots))
    columns = np.stack([lower, lower + 1], axis=2, dtype=np.int32, casting="same_kind").ravel()
    values = np.stack([1 - share, share], axis=2).ravel() * spreads(featurizer).take(columns)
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
    codes = roster.type_spellings.look_up(families) >> 1
    return np.array(codes.take(shots.fields[0].astype(np.int64)), dtype=np.float64)
