"""The shot model's effects, each with a prior, and how they add up to the terms that are served.

A dunk's curve is the league's, plus its family's, plus a small one of its own. Fitting the parts
shrinks rare actions towards their family, and players with few shots towards players like them.
Serving their sum keeps a prediction to a few look-ups.
"""

from collections.abc import Collection, Mapping, Sequence
from functools import reduce
from typing import Any, NamedTuple

import numpy as np
from scipy import sparse

from hitormiss.models.arrays import Floats
from hitormiss.models.shot import fields
from hitormiss.models.shot.features import ShotFeaturizer
from hitormiss.models.shot.layout import NOT_GIVEN, Layout, Term
from hitormiss.models.shot.names import FAMILIES


class Curve(NamedTuple):
    measure: str
    knots: list[float]
    is_symmetric: bool = False  # The same to the left as to the right.
    # The prior is on the rise between knots, not the height, so the curve levels off without data.
    is_stepwise: bool = False


class Effect(NamedTuple):
    """A curve, or one number, for each combination of the groups in `views`."""

    views: list[str]  # Axes of the layout, or other groupings of them: see `views_of`.
    curve: Curve | None
    spread: float  # The prior standard deviation of each number, in log-odds.


# Scorers log tip-ins at the very centre of the hoop, which so needs a knot right beside it.
_NEAR_RIM = [0, 0.1, 0.5, 1, 1.5, 2, 2.5, 3, 3.5, 4, 4.5, 5]
_TREND = Curve("distance", [0, 100])
_FINE_DISTANCE = Curve(
    "distance", [*_NEAR_RIM, 6, 7, 8, 10, 13, 16, 19, 22, 24, 26, 28, 30, 33, 37, 45, 60]
)
_DISTANCE = Curve("distance", [0, 2, 4, 7, 12, 18, 24, 28, 35])
_RANGE = Curve("distance", [2, 12, 24])  # The rim, mid-range and threes.
# Mid-range skill is partly that at the rim, and partly that from three.
_RIM_OR_NOT, _ARC_OR_NOT = Curve("distance", [2, 12]), Curve("distance", [16, 24])
_SIDE = Curve("angle", [-180, -90, -40, 0, 40, 90, 180])
_OFF_CENTRE = Curve("angle", [0, 20, 40, 60, 75, 90, 105, 130, 180], is_symmetric=True)
_FINE_CLOCK = Curve("seconds_left", [0, 1, 2, 3, 5, 8, 15, 25, 40, 120, 360, 660, 700, 720])
_CLOCK = Curve("seconds_left", [0, 3, 8, 30, 120, 720])

RING_EDGES = [0.5, 1, 1.5, 2, 2.5, 3, 4, 5, 7, 10, 16, 22, 26]
_RANGES = [2, 6, 14, 24]  # In feet. An effect by "range" changes gradually between these.

# A small spread shrinks hard: a player needs hundreds of shots to move far from others like him.
# No effect of a player spans all distances, so skill at the rim does not carry to the arc.
EFFECTS = [
    Effect([], _TREND, 5),
    Effect([], _FINE_DISTANCE, 0.2),
    Effect(["ring"], _OFF_CENTRE, 0.08),
    Effect(["detail"], _FINE_DISTANCE, 0.15),
    Effect(["detail", "ring"], _OFF_CENTRE, 0.12),
    Effect(["family"], None, 1),
    Effect(["family"], _DISTANCE, 0.15),
    Effect(["family"], _FINE_DISTANCE, 0.12),
    Effect(["family", "ring"], _OFF_CENTRE, 0.12),
    Effect(["family", "range"], _OFF_CENTRE, 0.12),
    Effect(["family", "range"], _SIDE, 0.06),
    Effect(["shot_type"], None, 0.4),
    Effect(["shot_type"], _DISTANCE, 0.22),
    Effect(["shot_type"], _OFF_CENTRE, 0.08),
    Effect(["shot_type", "ring"], None, 0.1),
    Effect(["position"], _DISTANCE, 0.1),
    Effect(["position", "shot_type"], None, 0.08),
    Effect(["standing"], None, 0.15),
    Effect(["standing"], _RANGE, 0.03),
    Effect(["standing", "detail"], None, 0.05),
    Effect(["habits"], _RANGE, 0.035),
    Effect(["habits", "family"], None, 0.025),
    Effect(["player"], _RANGE, 0.09),
    Effect(["player"], _RIM_OR_NOT, 0.07),
    Effect(["player"], _ARC_OR_NOT, 0.07),
    Effect(["player"], _DISTANCE, 0.08),
    Effect(["player", "family"], None, 0.08),
    Effect(["player", "shot_type"], None, 0.11),
    Effect([], _FINE_CLOCK, 0.3),
    Effect(["period"], None, 0.05),
    Effect(["period", "family"], None, 0.06),
    Effect(["period"], _CLOCK, 0.05),
    Effect(["family"], _CLOCK, 0.13),
]

_TRACKING_KNOTS: dict[str, list[float]] = {
    "defender_distance": [0, 1, 2, 3, 4, 5, 6, 8, 11, 16],
    "shot_clock": [0, 1, 2, 4, 7, 12, 18, 21, 23, 24],
    "dribbles": [0, 1, 2, 4, 8, 16],
    "touch_time": [0, 0.4, 0.8, 1.2, 2, 3, 6, 12],
}


def _tracking_effects(field: str) -> list[Effect]:
    curve = Curve(field, _TRACKING_KNOTS[field], is_stepwise=True)
    # One height for any value. These centre the curves, so that "not given" is the usual mix.
    given = Curve(field, [0])
    return [
        Effect([], curve, 0.1),
        Effect(["range"], curve, 0.1),
        Effect(["family"], curve, 0.05),
        Effect(["range"], given, 1),
        Effect(["family", "range"], given, 0.3),
        Effect(["family", "ring"], given, 0.05),
    ]


TRACKING_EFFECTS = [effect for field in fields.TRACKING for effect in _tracking_effects(field.name)]
# Dribbles take time. Touch time depends on them, so that each is also right when given alone.
_TOUCH = Curve("touch_time", _TRACKING_KNOTS["touch_time"], is_stepwise=True)
TRACKING_EFFECTS += [
    Effect(["dribble_band"], _TOUCH, 0.1),
    Effect(["dribble_band", "range"], Curve("touch_time", [0]), 0.2),
]

# Each term, and the fields that it is about. With none of them given it is zero, and is skipped.
_TERMS: dict[tuple[str, ...], Sequence[str]] = {
    ("position", "shot_type", "distance"): (),
    ("shot_type", "ring", "angle"): (),
    ("player", "distance"): ("player",),
    ("player", "shot_type"): ("player",),
    ("period", "shot_type", "seconds_left"): ("period", "seconds_left"),
    ("shot_type", "ring", "defender_distance"): ("defender_distance",),
    ("shot_type", "ring", "shot_clock"): ("shot_clock",),
    ("shot_type", "ring", "dribbles"): ("dribbles",),
    ("shot_type", "ring", "dribble_band", "touch_time"): ("touch_time",),
}
_OPTIONAL = {field.name for field in fields.OPTIONAL}


def layout(learned: Collection[str], inherited: Layout | None) -> dict[str, Any]:
    """The terms that the `learned` fields need and their knots, with room for `inherited` ones."""
    terms = [term for term, about in _TERMS.items() if not about or {*about} & {*learned}]
    knots: dict[str, set[float]] = {}
    for curve in filter(None, (effect.curve for effect in (*EFFECTS, *TRACKING_EFFECTS))):
        if any(curve.measure in term for term in terms):
            mirrored = [-knot for knot in curve.knots if curve.is_symmetric]
            not_given = [NOT_GIVEN] if curve.measure in _OPTIONAL else []
            knots.setdefault(curve.measure, set()).update(curve.knots, mirrored, not_given)
    if inherited:
        terms = list(dict.fromkeys([*terms, *map(tuple, inherited.terms)]))
        for measure, places in inherited.knots.items():
            knots.setdefault(measure, set()).update(places)
    return {
        "terms": [list(term) for term in terms],
        "knots": {measure: sorted(places) for measure, places in knots.items()},
        "ring_edges": list(inherited.ring_edges if inherited else RING_EDGES),
    }


class View(NamedTuple):
    axis: str
    groups: Any  # Row i says how far index i of the axis belongs to each group.


def views_of(featurizer: ShotFeaturizer, habits: Floats, inherited_players: int) -> dict[str, View]:
    roster, layout = featurizer.roster, featurizer.layout
    views = {axis: View(axis, sparse.eye_array(size)) for axis, size in layout.sizes.items()}
    families = [FAMILIES.index(family) + 1 if family else 0 for family in roster.families]
    details = [0, *(1 if name in FAMILIES else 2 for name in roster.shot_types)]
    codes = np.arange(layout.sizes["player"])
    is_listed = (codes > 0) & (codes <= len(roster.players))
    is_added, is_newcomer = is_listed & (codes > inherited_players), codes > len(roster.players)
    edges = np.array(layout.ring_edges)
    ring_middles = np.append(edges - np.diff(edges, prepend=0) / 2, edges[-1])
    return views | {
        "family": View("shot_type", np.eye(len(FAMILIES) + 1)[families]),
        "detail": View("shot_type", np.eye(3)[details]),  # None, a family or an action.
        "player": View("player", sparse.diags_array(is_listed.astype(np.float64))),
        "standing": View("player", np.column_stack([is_added, is_newcomer]).astype(np.float64)),
        "habits": View("player", habits),
        "range": View("ring", _interpolation(ring_middles, _RANGES)),
    }


def to_weights(
    layout: Layout, effects: Sequence[Effect], views: Mapping[str, View]
) -> sparse.csr_array:
    """The matrix that maps the effects, each in units of its spread, to the served weights."""
    blocks = []
    for names, curve, spread in effects:
        factors = dict(views[name] for name in names)
        needed = {*factors, *([curve.measure] if curve else [])}
        hosts = [number for number, term in enumerate(layout.terms) if needed <= {*term}]
        if not hosts:
            continue  # The model has no term for this field.
        if curve:
            factors[curve.measure] = _heights(layout, curve)
        term, start = layout.terms[hosts[0]], layout.starts[hosts[0]]
        by_axis = [factors.get(axis, np.ones((layout.sizes[axis], 1))) for axis in term]
        block = reduce(_kronecker, map(sparse.coo_array, by_axis))
        values = spread * block.data * _is_in_use(layout, term).take(block.row)
        shape = (layout.size, block.shape[1])
        blocks.append(sparse.coo_array((values, (block.row + start, block.col)), shape=shape))
    matrix = sparse.hstack(blocks, format="csr")
    matrix.eliminate_zeros()
    return matrix


def _kronecker(outer: sparse.coo_array, inner: sparse.coo_array) -> sparse.coo_array:
    return sparse.kron(outer, inner, format="coo")


def _is_in_use(layout: Layout, term: Term) -> Floats:
    """0 for a term's weights where none of the fields that it is about is given, and else 1."""
    table = np.ones([layout.sizes[axis] for axis in term])
    if about := _TERMS.get(tuple(term)):
        table[tuple(0 if axis in about else slice(None) for axis in term)] = 0
    return table.ravel()


def _heights(layout: Layout, curve: Curve) -> Floats:
    """Row i gives the curve's height at the served knot i, from its own numbers."""
    served = np.array(layout.knots[curve.measure])
    heights = _interpolation(abs(served) if curve.is_symmetric else served, curve.knots)
    if curve.is_stepwise:
        count = len(curve.knots)
        heights = heights @ (np.tri(count, count - 1, -1) - 0.5)
    if curve.measure in _OPTIONAL:
        heights[served == NOT_GIVEN] = 0
    return heights


def _interpolation(places: Floats, knots: Sequence[float]) -> Floats:
    """Row i shares places[i] between the knots on either side of it."""
    return np.array([np.interp(places, knots, hat) for hat in np.eye(len(knots))]).T
