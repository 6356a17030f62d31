"""From rows of shots to a featurizer, and to the matrix of their features."""

from collections.abc import Iterator

import numpy as np
import polars as pl
from scipy import sparse

from hitormiss.models.arrays import Flags
from hitormiss.models.shot import fields
from hitormiss.models.shot.court import Court
from hitormiss.models.shot.features import Coverage, ShotFeaturizer, left_out
from hitormiss.models.shot.layout import OVERTIME, Layout, Locator, Values
from hitormiss.models.shot.names import FAMILIES, POSITIONS, family_of, position_of
from hitormiss.models.shot.roster import Roster
from hitormiss.models.spelling import name_key
from hitormiss.training.shot import players, prior
from hitormiss.training.shot.rows import has
from hitormiss.training.splits import SEED

# A little past where 99.5% of each family's shots come from.
_REACH = {"dunk": 10, "layup": 16, "hook": 22, "floater": 32, "fadeaway": 35, "jumper": 100}
_HEAVE_DISTANCE = 42
_MIN_ACTION_SHOTS = 10

# Every shot is seen whole, then without its player, then twice masked at random. The shares add up
# to one shot, so that the priors keep their meaning.
_MASKED_COPIES = 2
COPY_SHARES = (0.45, 0.15, *[0.2] * _MASKED_COPIES)
# In a masked copy, how often a field is left out. A shot type is left out less often, since it may
# also be given as its family.
_LEFT_OUT, _TYPE_LEFT_OUT, _TYPE_AS_FAMILY = 0.5, 0.4, 0.4


def featurizer_for(
    rows: pl.DataFrame, tracked: pl.DataFrame, court: Court, parent: ShotFeaturizer | None
) -> ShotFeaturizer:
    """A featurizer that knows what `parent` does, under the same codes, and what the rows hold."""
    known = parent.roster if parent else None
    seen = {position_of(name) for name in rows["position"].drop_nulls().unique()}
    positions = [*(known.positions if known else ()), *filter(seen.__contains__, POSITIONS)]
    listed = players.listed(rows, known)
    roster = Roster(
        _shot_types(rows["shot_type"], known.shot_types if known else []),
        list(dict.fromkeys(positions)),
        listed,
        has_newcomer=bool(listed),
    )
    periods = set(rows["period"].drop_nulls().clip(upper_bound=OVERTIME).cast(pl.Int64).unique())
    numbers = [
        field.name
        for field in fields.OPTIONAL
        if field.is_numeric
        and (
            has(tracked if field in fields.TRACKING else rows, field.name)
            or (parent and parent.has_learned(field.name))
        )
    ]
    periods.update(parent.coverage.periods if parent else ())
    coverage = Coverage(_REACH, _HEAVE_DISTANCE, numbers, sorted(periods))
    learned = [*numbers, *(["player"] if listed else [])]
    layout = prior.layout(learned, parent.layout if parent else None)
    return ShotFeaturizer(court, roster, coverage, layout)


def _shot_types(column: pl.Series, known: list[str]) -> list[str]:
    counts = sorted(column.drop_nulls().value_counts().rows())
    families = {family_of(name) for name, _ in counts}
    names = [*known, *(family for family in FAMILIES if family in families)]
    names += [name for name, count in counts if count >= _MIN_ACTION_SHOTS]
    first_spellings: dict[str, str] = {}
    for name in names:
        first_spellings.setdefault(name_key(name), name)
    return list(first_spellings.values())


def matrix(layout: Layout, values: Values) -> sparse.csr_array:
    """One column for each served weight. A shot lies between two knots of each term."""
    lower, measures = Locator(layout, values, range(len(layout.terms))).locate(values)
    lower, measures = lower.T, measures.T
    places, gaps = layout.spans()
    upper_share = (measures - places.take(lower)) / gaps.take(lower)
    upper = np.minimum(lower + 1, layout.size - 1)
    columns = np.stack([lower, upper], axis=2, dtype=np.int32, casting="same_kind").ravel()
    shares = np.stack([1 - upper_share, upper_share], axis=2).ravel()
    starts = np.arange(len(lower) + 1, dtype=np.int32) * 2 * lower.shape[1]
    design = sparse.csr_array((shares, columns, starts), shape=(len(lower), layout.size))
    design.eliminate_zeros()
    return design


def copies(roster: Roster, values: Values, by_newcomers: Flags | None = None) -> Iterator[Values]:
    """The shots whole, and then as callers send them: with fields left out or made vaguer.

    The masks depend only on the number of shots, so two models can see the same copies.
    """
    yield values
    # Skill is measured against this answer, so it must be free of the random masks' noise.
    yield {name: column for name, column in values.items() if name != "player"}
    generator = np.random.default_rng(SEED)
    for _ in range(_MASKED_COPIES):
        masked = dict(values)
        if by_newcomers is not None:
            masked["player"] = np.where(by_newcomers, roster.newcomer, values["player"])
        for name in (field.name for field in fields.OPTIONAL):
            draw = generator.random(len(values["distance"]))
            if name == "shot_type" and name in values:
                is_vague = draw < _TYPE_LEFT_OUT + _TYPE_AS_FAMILY
                vaguer = np.where(is_vague, by_family(roster, values)[name], values[name])
                masked[name] = left_out(vaguer, draw < _TYPE_LEFT_OUT)
            elif name in values:
                masked[name] = left_out(masked[name], draw < _LEFT_OUT)
        yield masked


def by_family(roster: Roster, values: Values) -> Values:
    """The same shots, with each action given as its family."""
    if "shot_type" not in values:
        return values
    family_codes, _ = roster.spellings["shot_type"].encode(roster.families)
    return {**values, "shot_type": family_codes.take(values["shot_type"])}
