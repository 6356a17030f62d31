"""Shooting by group: actual points beside those of an average shooter."""

from collections.abc import Sequence

import polars as pl

from hitormiss.models.predictor import Predictor
from hitormiss.training.metrics import Z_95
from hitormiss.training.predictions import predict
from hitormiss.training.reading import labels
from hitormiss.training.shot.rows import without_players


def kept(model: Predictor, rows: pl.DataFrame, positive: str | None) -> pl.DataFrame:
    made = labels.is_positive(rows["label"], labels.Labels(*model.labels), positive)
    is_usable = rows["error"].is_null()
    average = predict(model, without_players(rows.filter(is_usable)))["probability"]
    probability = rows["probability"].clone().scatter(is_usable.arg_true(), average)
    return rows.select(
        "player", "team", "season", "game", "points", "error", probability, made=made
    )


def table(rows: pl.LazyFrame, keys: Sequence[str]) -> pl.DataFrame:
    has_outcomes = rows.select(pl.col("made").count()).collect().item() > 0
    # Actual and expected points must cover the same shots.
    counts = pl.col("error").is_null() & (pl.col("made").is_not_null() | (not has_outcomes))
    make, points = pl.col("probability"), pl.col("points")
    totals = (
        rows.group_by(keys)
        .agg(
            attempts=counts.sum(),
            left_out=(~counts).sum(),
            with_outcome=pl.col("made").filter(counts).count(),
            actual_points=(points * pl.col("made")).filter(counts).sum(),
            expected_points=(points * make).filter(counts).sum(),
            variance=(points**2 * make * (1 - make)).filter(counts).sum(),
        )
        .collect()
    )
    attempts = pl.col("attempts")
    actual = pl.when(pl.col("with_outcome") == attempts).then("actual_points")
    above = (actual - pl.col("expected_points")) / attempts
    margin = Z_95 * pl.col("variance").sqrt() / attempts
    return totals.select(
        *keys,
        "attempts",
        actual_points=actual,
        expected_points="expected_points",
        above_expected_per_shot=above,
        above_expected_low=above - margin,
        above_expected_high=above + margin,
        left_out="left_out",
    )
