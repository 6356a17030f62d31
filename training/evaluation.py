"""Measuring a model on a labelled file."""

from dataclasses import dataclass

import numpy as np
import polars as pl

from hitormiss.models.answers import UNKNOWN_LABEL
from hitormiss.models.predictor import Predictor
from hitormiss.training import overlap
from hitormiss.training.metrics import Measures
from hitormiss.training.predictions import predict
from hitormiss.training.reading import labels
from hitormiss.training.reading.dataset import Dataset
from hitormiss.training.sources import PUBLIC_DATA
from hitormiss.training.splits import group_numbers
from hitormiss.training.workflow import workflow_for

_IN_SAMPLE_SHARE = 0.02
_MIN_GROUPS = 30


@dataclass(frozen=True)
class Evaluation:
    rows: int
    unknown: int
    values: dict[str, float]
    intervals: dict[str, tuple[float, float]]
    resampled: str  # What the bootstrap drew: rows, games or films.
    base_rate_values: dict[str, float]  # Of always giving the model's training base rate.
    confusion: list[list[int]]
    in_sample: str | None  # Why the result flatters the model, if it does.


def evaluate(model: Predictor, data: Dataset, positive: str | None) -> Evaluation:
    rows = data.rows
    outcome = labels.is_positive(rows["label"], labels.Labels(*model.labels), positive).to_numpy()
    predicted = predict(model, rows)
    measures = Measures(predicted["probability"].to_numpy(), outcome)

    column = workflow_for(model.task).group
    group = rows[column] if column else pl.Series()
    if group.drop_nulls().n_unique() < _MIN_GROUPS:
        group = pl.int_range(len(rows), eager=True).rename("row")
    return Evaluation(
        rows=len(rows),
        unknown=int((predicted["predicted_label"] == UNKNOWN_LABEL).sum()),
        values=measures.values(),
        intervals=measures.intervals(group_numbers(group)),
        resampled=f"{group.name}s",
        base_rate_values=Measures(np.full(len(rows), model.card["base_rate"]), outcome).values(),
        confusion=measures.confusion(),
        in_sample=_in_sample(model, data),
    )


def _in_sample(model: Predictor, data: Dataset) -> str | None:
    trained_on = {source["sha256"] for source in model.card["data"]["sources"]}
    public = PUBLIC_DATA[model.task]
    for source in data.sources:
        if source["sha256"] in trained_on:
            return f"the model was trained on {source['file']}"
        if source["sha256"] in public.overlapping.values() and public.is_among(trained_on):
            return f"{source['file']} is known to overlap the model's training data"
    share = overlap.find(model, data.rows).share
    if share >= _IN_SAMPLE_SHARE:
        return f"the model was trained on about {share:.0%} of these rows"
    return None
