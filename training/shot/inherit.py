"""A parent model's weights, laid out for a child that knows more players, actions or fields."""

import numpy as np

from hitormiss.models.arrays import Floats
from hitormiss.models.shot.features import ShotFeaturizer
from hitormiss.models.shot.layout import NOT_GIVEN
from hitormiss.models.shot.model import ShotModel


def weights_from(parent: ShotModel, child: ShotFeaturizer) -> Floats:
    """With these, the child answers as the parent does."""
    old, new = parent.featurizer.layout, child.layout
    weights = np.zeros(new.size)
    tables = dict(zip(map(tuple, new.terms), new.tables(weights), strict=True))
    for term, table in zip(
        old.terms, old.tables(parent.curves.weights.astype(np.float64)), strict=True
    ):
        for depth, axis in enumerate(term):
            if axis in old.knots:
                table = table @ _at_new_knots(parent.featurizer, child, axis)
            else:
                table = table.take(_old_indices(parent.featurizer, child, axis), axis=depth)
        tables[tuple(term)] += table
    return weights


def _old_indices(parent: ShotFeaturizer, child: ShotFeaturizer, axis: str) -> list[int]:
    """For each of the child's indices along an axis, the one that the parent would use."""
    indices = range(child.layout.sizes[axis])
    if axis == "period":
        return [period if period in parent.coverage.periods else 0 for period in indices]
    if axis == "player":
        known = len(parent.roster.players)
        return [code if code <= known else parent.roster.newcomer for code in indices]
    names = {"shot_type": child.roster.shot_types, "position": child.roster.positions}
    if axis in names:
        return [0, *parent.roster.spellings[axis].encode(names[axis])[0].tolist()]
    return list(indices)


def _at_new_knots(parent: ShotFeaturizer, child: ShotFeaturizer, measure: str) -> Floats:
    """Shaped (old knots, new knots). The child has all the parent's, so no curve changes."""
    knots, places = parent.layout.knots[measure], np.array(child.layout.knots[measure], np.float64)
    if not parent.has_learned(measure):
        places[:] = NOT_GIVEN
    return np.array([np.interp(places, knots, hat) for hat in np.eye(len(knots))])
