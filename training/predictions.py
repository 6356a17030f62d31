"""A model's answers for tidy rows, as a table."""

from typing import Any

import polars as pl

from hitormiss.models.answers import REMARKS, Categorical
from hitormiss.models.predictor import Predictor
from hitormiss.training.workflow import workflow_for

REMARK = "\0remark "  # Starts the name of each column of flags for a caveat.


def predict(model: Predictor, rows: pl.DataFrame) -> pl.DataFrame:
    """`predicted_label` and the first label's `probability`, then the task's own columns."""
    outputs = [output.name for output in model.outputs if output.in_tables]
    answers = model.answer(workflow_for(model.task).columns(model, rows), [*outputs, REMARKS])
    columns = {
        "predicted_label": answers["label"],
        "probability": answers["probabilities"][model.labels[0]],
        **{name: answers[name] for name in outputs},
        **{REMARK + remark: flags for remark, flags in answers.get(REMARKS, {}).items()},
    }
    return pl.DataFrame({name: _series(column) for name, column in columns.items()})


def _series(column: Any) -> pl.Series:
    if isinstance(column, Categorical):
        return pl.Series(column.names).gather(column.codes)
    return pl.Series(column)
