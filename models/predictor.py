"""What a task's model declares and implements, and the Python methods that follow from it."""

from abc import ABC, abstractmethod
from collections.abc import Collection, Sequence
from typing import Any, ClassVar

import numpy as np
from numpy.typing import NDArray

from hitormiss.models.answers import Answers, Reply, by_row
from hitormiss.models.arrays import Floats
from hitormiss.models.errors import UserError
from hitormiss.models.fields import Columns, DecodedColumns, Fault, Field, Output
from hitormiss.models.inputs import as_columns
from hitormiss.models.model import Model


class Predictor(Model, ABC):
    """A linear model of two labels. HTTP, files and Python all call `check` and then `answer`."""

    inputs: ClassVar[Sequence[Field]]
    outputs: ClassVar[Sequence[Output]] = ()
    options: ClassVar[Sequence[Field]] = ()  # Names that hold for a whole request.
    batch_key: ClassVar[str]  # What a batch request calls its list.
    explained_by: ClassVar[str]  # The last part of the route /explain/...
    explanation: ClassVar[Output] = Output(
        "contributions", "parts", "How far each field moves the log-odds."
    )

    labels: tuple[str, str]  # The positive label first.

    def check(self, columns: Columns, **options: str) -> tuple[Columns, list[Fault]]:
        """The columns as `answer` takes them, and why any rows must not be given to it."""
        is_decoded = isinstance(columns, DecodedColumns)
        faults: list[Fault] = []
        for field in self.inputs:
            if field.name in columns and (field.has_own_rule or not is_decoded):
                faults += field.faults(columns[field.name])
        return columns, faults

    @abstractmethod
    def answer(self, columns: Columns, wanted: Collection[str] = ()) -> Answers:
        """`label`, `probabilities` and the `wanted` outputs. Others may come too, if cheap."""

    @abstractmethod
    def explanations(self, columns: Columns) -> Answers:
        """Every output of a reply, then `bias` and the `explanation`, which sum to the log-odds."""

    def describe(self) -> dict[str, Any]:
        """What a form for this model needs: its fields, and any facts that the task adds."""
        shown = ("name", "kind", "title", "description", "unit", "required", "minimum", "maximum")
        return {
            "fields": [
                {key: getattr(field, key) for key in (*shown, "choices", "example")}
                for field in self.inputs
            ]
        }

    @classmethod
    def takes_text(cls) -> bool:
        return any(field.kind == "text" for field in cls.inputs)

    @classmethod
    def reply_outputs(cls) -> list[str]:
        return [output.name for output in cls.outputs if output.in_replies]

    @property
    def classes_(self) -> list[str]:
        """The labels in scikit-learn's order, which is that of `predict_proba`'s columns."""
        return sorted(self.labels)

    def predict_proba(self, data: Any, **options: str) -> Floats:
        """Takes a DataFrame or a list of dicts; or, if the task has one field, a list of values."""
        probabilities = self.answer(self._valid(data, options))["probabilities"]
        return np.array([probabilities[label] for label in self.classes_]).T

    def predict(self, data: Any, **options: str) -> NDArray[Any]:
        """The likelier of `classes_` for each row."""
        first = self.answer(self._valid(data, options))["probabilities"][self.labels[0]]
        return np.asarray(np.array(self.labels, dtype=object).take(first < 0.5))

    def explain(self, item: Any, **options: str) -> Reply:
        """One text or shot's prediction and contributions, as the service gives them."""
        (reply,) = by_row(self.explanations(self._valid([item], options)))
        return {name: list(one) if isinstance(one, tuple) else one for name, one in reply.items()}

    def _valid(self, data: Any, options: dict[str, str]) -> Columns:
        known = {option.name: option for option in self.options}
        for name, value in options.items():
            if name not in known:
                raise UserError(f"A {self.task} model takes no option {name!r}.")
            for fault in known[name].faults([value]):
                raise UserError(fault.about(0))
        columns, faults = self.check(as_columns(self.inputs, data), **options)
        if faults:
            row, fault = first_fault(faults)
            raise UserError(f"Row {row}: {fault.about(row)}")
        return columns


def first_fault(faults: Sequence[Fault]) -> tuple[int, Fault]:
    """The earliest row at fault, and the first thing that is wrong with it."""
    fault = min(faults, key=lambda fault: fault.rows.argmax())
    return int(fault.rows.argmax()), fault
