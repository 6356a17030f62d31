"""Centring tracking effects on each action's usual values."""

import numpy as np

from hitormiss.models.arrays import Floats
from hitormiss.models.shot import fields
from hitormiss.models.shot.features import is_given
from hitormiss.models.shot.layout import Layout, Values
from hitormiss.models.shot.names import FAMILIES
from hitormiss.models.shot.roster import Roster
from hitormiss.training.shot import design

_PRIOR_SHOTS = 20  # A mean over this many shots is believed by half.


def by_action(roster: Roster, layout: Layout, weights: Floats, values: Values) -> Floats:
    """What to add to `weights`, so that each tracking effect averages 0 over an action's shots.

    A pull-up's own weight already says that it follows dribbles, which must not count twice.
    """
    change = np.zeros(layout.size)
    if "shot_type" not in values:
        return change
    is_action = np.array([False, *(name not in FAMILIES for name in roster.shot_types)])
    rings = np.asarray(np.searchsorted(layout.ring_edges, values["distance"], "right"))
    features, tracking = design.matrix(layout, values), {field.name for field in fields.TRACKING}
    for number, (term, table) in enumerate(zip(layout.terms, layout.tables(change), strict=True)):
        if term[-1] not in tracking or term[-1] not in values:
            continue
        own = slice(*layout.starts[number : number + 2])
        rows = is_given(values[term[-1]]) & is_action.take(values["shot_type"])
        sums, counts = (
            np.zeros(table.shape[:2]),
            np.zeros(table.shape[:2]),
        )  # By shot type and ring.
        cells = values["shot_type"][rows], rings[rows]
        np.add.at(sums, cells, (features[:, own] @ weights[own])[rows])
        np.add.at(counts, cells, 1)
        overall = sums.sum(axis=1, keepdims=True) / (
            counts.sum(axis=1, keepdims=True) + _PRIOR_SHOTS
        )
        means = (sums + _PRIOR_SHOTS * overall) / (counts + _PRIOR_SHOTS)
        # The first knot is "not given", and stays 0.
        table[..., 1:] = -np.expand_dims(means, tuple(range(2, table.ndim)))
    return change
