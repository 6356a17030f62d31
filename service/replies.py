"""From scores to batch replies: the one core behind the single, batch and V2 routes."""

from collections.abc import Callable
from functools import partial

import numpy as np

from hitormiss.models.arrays import constant
from hitormiss.models.logistic import sigmoid
from hitormiss.models.review.model import ReviewModel, ReviewScores
from hitormiss.models.shot import court
from hitormiss.models.shot.features import Shots
from hitormiss.models.shot.model import ShotModel, ShotScores
from hitormiss.service.errors import ApiError, Location
from hitormiss.service.metrics import Metrics
from hitormiss.service.together import Reply

_SHOT_LABELS = np.array(ShotModel.labels, dtype=object)
_BOTH_WAYS = np.array([[1.0], [-1.0]])
_HALF, _ONE, _HUNDRED = constant(0.5), constant(1), constant(100)
_ZONES = np.array(court.ZONES, dtype=object)


def shot_reply(
    model: ShotModel, shots: Shots, scores: ShotScores, metrics: Metrics, *, with_notes: bool = True
) -> Reply:
    make, place = scores.make, scores.place
    metrics.count_predictions(model.name, make)
    points = place.points
    return {
        "label": _SHOT_LABELS.take(make < _HALF).tolist(),
        "probabilities": {"make": make, "miss": _ONE - make},
        "points": points,
        "expected_points": points * make,
        "distance": np.rint(place.distance * _HUNDRED) / _HUNDRED,
        "zone": _ZONES.take(place.zone).tolist(),
        "notes": model.notes(shots, scores) if with_notes else None,
        "model": model.id,
    }


def review_reply(model: ReviewModel, scores: ReviewScores, metrics: Metrics) -> Reply:
    positive, negative = model.labels
    # 1 - p would lose the digits that the log-odds of a near-certain verdict need.
    probability, other = sigmoid(scores.log_odds * _BOTH_WAYS)
    metrics.count_predictions(model.name, probability, scores.coverage)
    return {
        "label": list(map(model.verdicts.__getitem__, scores.verdict.tolist())),
        "probabilities": {positive: probability, negative: other},
        "coverage": scores.coverage,
        "model": model.id,
    }


def off_court(x: float, y: float, frame: str, location: Callable[[str], Location]) -> ApiError:
    """The refusal of a shot at (x, y) in `frame`. `location` places the field at fault."""
    court_x, _ = court.FRAMES[frame].to_court(x, y)
    field = "y" if court.on_court(court_x, 0.0) else "x"
    message = f"The shot is off the court: in the court frame, {court.COURT_RULE}."
    if frame != "nba" and court.on_court(*court.FRAMES["nba"].to_court(x, y)):
        message += (
            " These look like NBA tenths of a foot from the hoop: add ?frame=nba,"
            " or send x = 25 + LOC_X / 10 and y = 5.25 + LOC_Y / 10."
        )
    return ApiError(422, "off_court", location(field), message)


def to_court(shots: Shots, frame: str, location: Callable[[int, str], Location]) -> Shots:
    """A batch in the court frame, or the refusal of its first shot that is off the court."""
    x, y = shots.x, shots.y
    if frame != "court":
        with np.errstate(over="ignore"):
            x, y = court.FRAMES[frame].to_court(x, y)
    (outside,) = np.nonzero(np.logical_not(court.on_court(x, y)))
    if outside.size:
        at = int(outside[0])
        raise off_court(float(shots.x[at]), float(shots.y[at]), frame, partial(location, at))
    return shots._replace(x=x, y=y)
