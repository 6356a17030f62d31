"""From scores to batch replies: the one core behind the single, batch and V2 routes."""

from collections.abc import Callable

import numpy as np

from models.arrays import Floats
from models.logistic import sigmoid
from models.review.model import ReviewModel, ReviewScores
from models.shot import court
from models.shot.features import Shots
from models.shot.model import ShotModel, ShotScores
from service.errors import ApiError, Location
from service.metrics import Metrics
from service.together import Reply

_SHOT_LABELS = np.array(ShotModel.labels, dtype=object)
_ZONES = np.array(court.ZONES, dtype=object)


def shot_reply(model: ShotModel, shots: Shots, scores: ShotScores, metrics: Metrics) -> Reply:
    make, place = scores.make, scores.place
    metrics.count_predictions(model.name, make)
    points = place.is_three + 2
    return {
        "label": _SHOT_LABELS.take(make < 0.5).tolist(),
        "probabilities": {"make": make.tolist(), "miss": (1 - make).tolist()},
        "points": points.tolist(),
        "expected_points": (points * make).tolist(),
        "distance": place.distance.round(2).tolist(),
        "zone": _ZONES.take(place.zone).tolist(),
        "notes": model.notes(shots, scores),
        "model": model.id,
    }


def review_reply(model: ReviewModel, scores: ReviewScores, metrics: Metrics) -> Reply:
    positive, negative = model.labels
    probability = sigmoid(scores.log_odds)
    metrics.count_predictions(model.name, probability, scores.coverage)
    return {
        "label": list(map(model.verdicts.__getitem__, scores.verdict.tolist())),
        # 1 - p would lose the digits that the log-odds of a near-certain verdict need.
        "probabilities": {
            positive: probability.tolist(),
            negative: sigmoid(-scores.log_odds).tolist(),
        },
        "coverage": scores.coverage.tolist(),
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


def to_court(
    x: Floats, y: Floats, frame: str, location: Callable[[int, str], Location]
) -> tuple[Floats, Floats]:
    """A batch's coordinates in the court frame, or the refusal of the first that is off it."""
    with np.errstate(over="ignore"):
        converted = court.FRAMES[frame].to_court(x, y)
    (outside,) = np.nonzero(np.logical_not(court.on_court(*converted)))
    if outside.size:
        index = int(outside[0])
        raise off_court(
            float(x[index]), float(y[index]), frame, lambda field: location(index, field)
        )
    return converted
