"""A model's answers for tidy rows, as columns."""

import numpy as np
import polars as pl

from models.catalog import Predictor
from models.logistic import sigmoid
from models.review.model import ReviewModel
from models.shot.court import ZONES
from models.shot.features import OPTIONAL_FIELDS
from models.shot.model import ShotModel
from training.reading.cells import NO_TEXT
from training.shot.rows import as_shots

SET_ASIDE = "set_aside_"


def predict(model: Predictor, rows: pl.DataFrame) -> pl.DataFrame:
    """`predicted_label` and the first label's `probability`, then the task's own columns."""
    return _reviews(model, rows) if isinstance(model, ReviewModel) else _shots(model, rows)


def _reviews(model: ReviewModel, rows: pl.DataFrame) -> pl.DataFrame:
    scores = model.predict(rows["text"].to_list())
    return pl.DataFrame(
        {
            "predicted_label": pl.Series(model.verdicts).gather(scores.verdict),
            "probability": sigmoid(scores.log_odds),
            "coverage": scores.coverage,
        }
    )


def _shots(model: ShotModel, rows: pl.DataFrame) -> pl.DataFrame:
    scores = model.predict(as_shots(rows, model.featurizer.roster))
    points = scores.place.points
    return pl.DataFrame(
        {
            "predicted_label": pl.Series(model.labels).gather(
                (scores.make < 0.5).astype(np.uint32)
            ),
            "probability": scores.make,
            "points": points,
            "expected_points": points * scores.make,
            "zone": pl.Series(ZONES).gather(scores.place.zone),
        }
        | {
            SET_ASIDE + field: flags
            for field, flags in zip(OPTIONAL_FIELDS, scores.changed, strict=True)
        }
    )


def without_players(rows: pl.DataFrame) -> pl.DataFrame:
    """The same shots as an average player would take them, against which skill shows."""
    return rows.with_columns(player=NO_TEXT, player_id=NO_TEXT)
