"""The shot model's effects, each with a prior, and how they add up to the terms that are served.

A dunk's curve is the league's, plus its family's, plus a small one of its own. Fitting the parts
lets thin data borrow from thick; serving their sum keeps a prediction to six lookups.
"""

from functools import reduce
from typing import Any, NamedTuple

import numpy as np
from scipy import sparse

from hitormiss.models.arrays import Floats
from hitormiss.models.shot.features import NO_CLOCK, ShotFeaturizer, axes_of
from hitormiss.models.shot.names import FAMILIES


class Curve(NamedTuple):
    measure: str
    knots: list[float]
    is_symmetric: bool = False  # The same to the left as to the right.


# Scorers log tip-ins at the very centre of the hoop, which so needs a knot right beside it.
_NEAR_RIM = [0, 0.1, 0.5, 1, 1.5, 2, 2.5, 3, 3.5, 4, 4.5, 5]
_TREND = Curve("distance", [0, 100])
_FINE_DISTANCE = Curve(
    "distance", [*_NEAR_RIM, 6, 7, 8, 10, 13, 16, 19, 22, 24, 26, 28, 30, 33, 37, 45, 60]
)
_DISTANCE = Curve("distance", [0, 2, 4, 7, 12, 18, 24, 28, 35])
_RANGE = Curve("distance", [2, 12, 24])  # The rim, mid-range and threes.
_SIDE = Curve("angle", [-180, -90, -45, 0, 45, 90, 180])
_OFF_CENTRE = Curve("angle", [0, 20, 40, 60, 75, 90, 105, 130, 180], is_symmetric=True)
_FINE_CLOCK = Curve(
    "seconds_left", [NO_CLOCK, 0, 1, 2, 3, 5, 8, 15, 25, 40, 120, 360, 660, 700, 720]
)
_CLOCK = Curve("seconds_left", [NO_CLOCK, 0, 3, 8, 30, 120, 720])

# Categories, curve, and the prior standard deviation of each height in log-odds. A small spread
# shrinks hard: a player needs hundreds of shots to move far from the league. "family" and "detail"
# (none, a family or an action) are coarser views of the shot type.
_EFFECTS: list[tuple[list[str], Curve | None, float]] = [
    ([], _TREND, 5),
    ([], _FINE_DISTANCE, 0.7),
    (["ring"], _OFF_CENTRE, 0.08),
    (["detail"], _FINE_DISTANCE, 0.4),
    (["detail", "ring"], _OFF_CENTRE, 0.15),
    (["family"], None, 1),
    (["family"], _DISTANCE, 0.4),
    (["shot_type"], None, 0.4),
    (["shot_type"], _DISTANCE, 0.25),
    (["shot_type"], _OFF_CENTRE, 0.12),
    (["position"], _DISTANCE, 0.1),
    (["position", "shot_type"], None, 0.08),
    (["player"], None, 0.07),
    (["player"], _RANGE, 0.14),
    (["player"], _DISTANCE, 0.07),
    (["player"], _SIDE, 0.05),
    (["player", "family"], None, 0.08),
    (["player", "shot_type"], None, 0.1),
    ([], _FINE_CLOCK, 0.3),
    (["period"], _CLOCK, 0.05),
    (["family"], _CLOCK, 0.1),
]
_VIEW_OF = {"family": "shot_type", "detail": "shot_type"}

TERMS: list[dict[str, Any]] = [
    {"categories": ["position", "shot_type"], "measure": "distance"},
    {"categories": ["shot_type", "ring"], "measure": "angle"},
    {"categories": ["player"], "measure": "distance"},
    {"categories": ["player"], "measure": "angle"},
    {"categories": ["player", "shot_type"], "measure": None},
    {"categories": ["period", "shot_type"], "measure": "seconds_left"},
]


def knots() -> dict[str, list[float]]:
    """For each measure, the knots of all its curves."""
    found: dict[str, set[float]] = {}
    for curve in filter(None, (curve for _, curve, _ in _EFFECTS)):
        mirrored = [-knot for knot in curve.knots if curve.is_symmetric]
        found.setdefault(curve.measure, set()).update(curve.knots, mirrored)
    return {measure: sorted(places) for measure, places in found.items()}


def to_weights(featurizer: ShotFeaturizer) -> sparse.csr_array:
    """The matrix that maps the effects, each in units of its spread, to the served weights."""
    terms = [axes_of(term) for term in featurizer.settings.terms]
    sizes = [np.prod([featurizer.sizes[axis] for axis in axes]) for axes in terms]
    blocks = []
    for categories, curve, spread in _EFFECTS:
        views = {_VIEW_OF.get(name, name): _grouping(featurizer, name) for name in categories}
        if curve:
            views[curve.measure] = _interpolation(featurizer, curve)
        host = next(number for number, axes in enumerate(terms) if views.keys() <= set(axes))
        factors = [views.get(axis, np.ones((featurizer.sizes[axis], 1))) for axis in terms[host]]
        block = reduce(sparse.kron, map(sparse.csr_array, factors)).tocoo()
        block.eliminate_zeros()
        places = (block.row + int(sum(sizes[:host])), block.col)
        shape = (featurizer.size, block.shape[1])
        blocks.append(sparse.csr_array((spread * block.data, places), shape=shape))
    return sparse.hstack(blocks, format="csr")


def _grouping(featurizer: ShotFeaturizer, category: str) -> sparse.csr_array:
    """Row i marks the group, in `category`, of the served code i."""
    roster = featurizer.roster
    views = {
        "family": roster.family_codes,
        "detail": np.array([0, *(1 if name in FAMILIES else 2 for name in roster.shot_types)]),
    }
    groups = views[category] if category in views else np.arange(featurizer.sizes[category])
    return sparse.eye_array(groups.max() + 1, format="csr")[groups]


def _interpolation(featurizer: ShotFeaturizer, curve: Curve) -> Floats:
    """Row i gives the curve's height at the served knot i, from its heights at its own knots."""
    served = np.array(featurizer.settings.knots[curve.measure])
    places = abs(served) if curve.is_symmetric else served
    return np.array([np.interp(places, curve.knots, hat) for hat in np.eye(len(curve.knots))]).T
