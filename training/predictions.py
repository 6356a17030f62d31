"""A model's answers for tidy rows, as a table."""

from collections.abc import Sequence
from typing import Any

import polars as pl

from hitormiss.models.answers import REMARKS, UNKNOWN_LABEL, Categorical
from hitormiss.models.fields import Columns
from hitormiss.models.predictor import Predictor
from hitormiss.training.reading import cells
from hitormiss.training.reading.header import RESERVED
from hitormiss.training.reading.reader import first_faults
from hitormiss.training.workflow import workflow_for

REMARK = f"{RESERVED}remark "  # Starts the name of each column of flags for a caveat.


def predict(model: Predictor, rows: pl.DataFrame) -> pl.DataFrame:
    """`predicted_label` and the first label's `probability`, then the task's own columns."""
    return cells.without_enums(_answers(model, workflow_for(model.task).columns(model, rows)))


def refusals(model: Predictor, rows: pl.DataFrame) -> pl.Series:
    """For each row, why the model would refuse it over HTTP, or null."""
    _, faults = model.check(workflow_for(model.task).columns(model, rows))
    return first_faults(faults, len(rows))


def scored(model: Predictor, rows: pl.DataFrame) -> pl.DataFrame:
    """For each tidy row, `predict`'s columns, with names as Enums, or else an `error`."""
    error = rows["error"]
    usable = rows if error.null_count() == len(rows) else rows.filter(error.is_null())
    columns, faults = model.check(workflow_for(model.task).columns(model, usable))
    if faults:
        error = error.clone().scatter(error.is_null().arg_true(), first_faults(faults, len(usable)))
        return scored(model, rows.with_columns(error))
    answers = _answers(model, columns)
    if len(usable) < len(rows):
        places = (error.is_null().cum_sum().cast(pl.Int64) - 1).set(error.is_not_null(), None)
        answers = answers.select(pl.all().gather(places))
    return answers.with_columns(error)


def _answers(model: Predictor, columns: Columns) -> pl.DataFrame:
    outputs = [output.name for output in model.outputs if output.in_tables]
    answers = model.answer(columns, [*outputs, REMARKS])
    named = {
        "predicted_label": answers["label"],
        "probability": answers["probabilities"][model.labels[0]],
        **{name: answers[name] for name in outputs},
        **{REMARK + remark: flags for remark, flags in answers.get(REMARKS, {}).items()},
    }
    choices = {output.name: output.choices for output in model.outputs}
    choices["predicted_label"] = list(dict.fromkeys([*model.labels, UNKNOWN_LABEL]))
    return pl.DataFrame(
        {name: _series(values, choices.get(name)) for name, values in named.items()}
    )


def _series(column: Any, choices: Sequence[str] | None) -> pl.Series:
    if isinstance(column, Categorical):
        dtype = pl.Enum(choices) if choices else pl.String
        return pl.Series(column.names, dtype=dtype).gather(column.codes)
    return pl.Series(column)
