"""Keeping the chance from rising with distance, where a kind of shot is too rare to show it."""

import numpy as np

from hitormiss.models.arrays import Floats
from hitormiss.models.shot.features import ShotFeaturizer

# In feet, where each family thins out. Each is a ring's edge and a knot. None is "not given".
_TAIL_STARTS = {
    "dunk": 4,
    "layup": 7,
    "hook": 10,
    "floater": 16,
    "fadeaway": 22,
    "jumper": 26,
    None: 26,
}


def falling(featurizer: ShotFeaturizer, weights: Floats) -> Floats:
    """`weights`, changed so that along its tail no shot gains from being farther, for anyone."""
    layout, weights = featurizer.layout, weights.copy()
    tables = dict(zip(map(tuple, layout.terms), layout.tables(weights), strict=True))
    by_type = tables["position", "shot_type", "distance"]
    # The most that any player's own curve rises from each knot to the next, which is added up.
    by_player = tables.get(("player", "distance"), np.zeros((1, layout.sizes["distance"])))
    allowance = np.cumsum(np.diff(by_player, prepend=0).max(axis=0).clip(0))

    for code, family in enumerate(featurizer.roster.families):
        start = _TAIL_STARTS[family]
        # Terms that step from ring to ring keep the values of the tail's first ring.
        ring = np.searchsorted(layout.ring_edges, start, "right")
        for term, table in tables.items():
            if term[:2] == ("shot_type", "ring"):
                table[code, ring:] = table[code, ring]
        tail = slice(np.searchsorted(layout.knots["distance"], start), None)
        at_best = by_type[:, code, tail] + allowance[tail]
        by_type[:, code, tail] = np.minimum.accumulate(at_best, axis=1) - allowance[tail]
    return weights
