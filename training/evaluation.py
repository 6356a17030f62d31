"""Measuring models on labelled rows, alone or side by side."""

from collections.abc import Sequence
from dataclasses import dataclass
from os import PathLike

import numpy as np
import polars as pl

from hitormiss.models import catalog
from hitormiss.models.answers import UNKNOWN_LABEL
from hitormiss.models.arrays import Floats
from hitormiss.models.catalog import ModelChoice
from hitormiss.models.errors import UserError
from hitormiss.models.predictor import Predictor
from hitormiss.training import overlap
from hitormiss.training.metrics import Interval, Measures, bootstrap_interval, group_numbers
from hitormiss.training.predictions import predict
from hitormiss.training.progress import Say
from hitormiss.training.reading import dataset, labels
from hitormiss.training.reading.files import Data
from hitormiss.training.reading.options import ReadOptions
from hitormiss.training.sources import public_sets
from hitormiss.training.text_tables import aligned, metrics_table
from hitormiss.training.workflow import workflow_for

_MIN_GROUPS = 30  # With fewer games or films, the bootstrap draws rows.
_HIGHER_IS_BETTER = ("accuracy", "auc")
_UNCHECKED = (
    "Whether the model trained on these rows could not be checked: "
    "they, or its own, lack the columns that tell one row from another."
)


@dataclass(frozen=True, repr=False)
class Evaluation:
    """One model's result. It prints as `hitormiss evaluate` does."""

    model: str  # Its id.
    labels: tuple[str, str]
    rows: int
    unknown: int  # Rows without a verdict. They count at the base rate.
    metrics: dict[str, float]  # accuracy, log_loss, brier, auc and calibration_error.
    intervals: dict[str, Interval]  # At 95%.
    resampled: str  # What the bootstrap drew: rows, games or films.
    base_rate_metrics: dict[str, float]  # Of always giving the model's training base rate.
    confusion: list[list[int]]  # Rows are actual and columns predicted, in the order of `labels`.
    in_sample: str | None  # Why the result flatters the model, if it does.
    overlap_checked: bool

    def caveats(self) -> list[str]:
        caveats = []
        if self.in_sample:
            caveats.append(f"This result is in-sample: {self.in_sample}. Expect worse on new data.")
        elif not self.overlap_checked:
            caveats.append(_UNCHECKED)
        if self.unknown:
            caveats.append(f"Rows that were unknown, and count at the base rate: {self.unknown:,}.")
        return caveats

    def lines(self) -> list[str]:
        headings = ["Confusion matrix", *(f"Predicted {label}" for label in self.labels)]
        counts = [
            [f"Actually {label}", *(f"{count:,}" for count in row)]
            for label, row in zip(self.labels, self.confusion, strict=True)
        ]
        return [
            f"{self.model} on {self.rows:,} rows",
            *self.caveats(),
            "",
            *metrics_table(
                ("Model", self.metrics),
                ("95% interval", self.intervals),
                ("Base rate", self.base_rate_metrics),
            ),
            f"Intervals are from a bootstrap over {self.resampled}.",
            "",
            *aligned([headings, *counts]),
        ]

    def __repr__(self) -> str:
        return "\n".join(self.lines())


@dataclass(frozen=True)
class Difference:
    """A model's metrics minus the baseline's, with paired 95% intervals."""

    model: str
    baseline: str
    metrics: dict[str, float]
    intervals: dict[str, Interval]

    def verdict(self, metric: str) -> str:
        """How the model compares with the baseline: better, worse, or no clear difference."""
        low, high = self.intervals[metric]
        if low <= 0 <= high:
            return "no clear difference"
        return "better" if (low > 0) == (metric in _HIGHER_IS_BETTER) else "worse"


@dataclass(frozen=True, repr=False)
class Comparison:
    """Several models on the same rows. `comparison[0]` is the first one's Evaluation."""

    evaluations: list[Evaluation]
    differences: list[Difference]  # Of each later model from the first.

    def __getitem__(self, index: int) -> Evaluation:
        return self.evaluations[index]

    def __len__(self) -> int:
        return len(self.evaluations)

    def lines(self) -> list[str]:
        lines = [f"On the same {self[0].rows:,} rows"]
        lines += [f"{one.model}: {caveat}" for one in self.evaluations for caveat in one.caveats()]
        lines += ["", *metrics_table(*((one.model, one.metrics) for one in self.evaluations))]
        for difference in self.differences:
            lines += ["", f"{difference.model} minus {difference.baseline}"]
            lines += metrics_table(
                ("Difference", difference.metrics),
                ("95% interval", difference.intervals),
                ("", {metric: difference.verdict(metric) for metric in difference.metrics}),
            )
        return [*lines, f"Intervals are from a paired bootstrap over {self[0].resampled}."]

    def __repr__(self) -> str:
        return "\n".join(self.lines())


def evaluate(
    task: str,
    data: Data,
    options: ReadOptions,
    say: Say,
    *,
    model: ModelChoice | Sequence[ModelChoice] | None = None,
) -> Evaluation | Comparison:
    """A list of models gives a Comparison. With no model, the shipped one that suits the rows."""
    workflow = workflow_for(task)
    if model is None or isinstance(model, str | PathLike | Predictor):
        choices, is_list = [model] if model else [], False
    elif not (choices := list(model)):
        raise UserError("The list of models is empty. Give at least one.")
    else:
        is_list = True
    # A bad model should fail before a long read.
    models = [catalog.load(choice, task) for choice in choices]
    labelled = dataset.load(task, data, options, say)
    models = models or [catalog.load(workflow.default_model(labelled.rows, say), task)]
    for one in models:
        labelled = dataset.checked(labelled, one, say)

    group = labelled.rows[workflow.group] if workflow.group else pl.Series()
    if group.drop_nulls().n_unique() < _MIN_GROUPS:
        group = pl.int_range(len(labelled.rows), eager=True).rename("row")
    measured = [_measured(one, labelled, group, options.positive) for one in models]
    if not is_list:
        return measured[0][0]
    differences = [_difference(later, measured[0]) for later in measured[1:]]
    return Comparison([evaluation for evaluation, _ in measured], differences)


_Measured = tuple[Evaluation, dict[str, Floats]]  # With each metric's bootstrap draws.


def _measured(
    model: Predictor, data: dataset.Dataset, group: pl.Series, positive: str | None
) -> _Measured:
    rows = data.rows
    outcome = labels.is_positive(rows["label"], labels.Labels(*model.labels), positive).to_numpy()
    predicted = predict(model, rows)
    measures = Measures(predicted["probability"].to_numpy(), outcome)
    metrics, draws = measures.values(), measures.resampled(group_numbers(group))
    intervals = {}
    for name, value in metrics.items():
        low, high = bootstrap_interval(value, draws[name])
        intervals[name] = (max(low, 0.0), high if name == "log_loss" else min(high, 1.0))
    found = overlap.find(model, rows)
    evaluation = Evaluation(
        model=model.id,
        labels=model.labels,
        rows=len(rows),
        unknown=int((predicted["predicted_label"] == UNKNOWN_LABEL).sum()),
        metrics=metrics,
        intervals=intervals,
        resampled=f"{group.name}s",
        base_rate_metrics=Measures(np.full(len(rows), model.card["base_rate"]), outcome).values(),
        confusion=measures.confusion(),
        in_sample=_in_sample(model, data, found),
        overlap_checked=found.is_checked,
    )
    return evaluation, draws


def _difference(measured: _Measured, baseline: _Measured) -> Difference:
    (one, draws), (first, first_draws) = measured, baseline
    metrics = {name: value - first.metrics[name] for name, value in one.metrics.items()}
    intervals = {
        name: bootstrap_interval(value, draws[name] - first_draws[name])
        for name, value in metrics.items()
    }
    return Difference(one.model, first.model, metrics, intervals)


def _in_sample(model: Predictor, data: dataset.Dataset, found: overlap.Overlap) -> str | None:
    if found.share:
        return f"the model was trained on about {found.share:.0%} of these rows"
    trained_on = overlap.files(model)
    overlapping = {one for public in public_sets(trained_on) for one in public.overlapping.values()}
    for source in data.sources:
        # Where the rows could be checked they decide, since a model may learn part of a file.
        if source["sha256"] in trained_on and not found.is_checked:
            return f"the model was trained on {source['file']}"
        if source["sha256"] in overlapping:
            return f"{source['file']} is known to overlap the model's training data"
    return None
