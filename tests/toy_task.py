"""A third task, made outside the package: will the train be late?"""

import numpy as np

from hitormiss.models.answers import Categorical
from hitormiss.models.fields import Field, Output
from hitormiss.models.logistic import sigmoid
from hitormiss.models.predictor import Predictor
from hitormiss.training import result
from hitormiss.training.logistic import logistic_regression
from hitormiss.training.workflow import Workflow


class DelayModel(Predictor):
    task, batch_key, explained_by = "delay", "trips", "delay"
    labels = ("late", "punctual")
    inputs = (
        Field("stops", "integer", "On the way.", required=True, minimum=0, maximum=50, example=3),
        Field("weather", "name", "Snow slows trains.", columns=["sky"], example="snow"),
    )
    outputs = (Output("minutes", "number", "The expected delay."),)

    def __init__(self, file):
        super().__init__(file)
        self.weights, self.bias = file.contents["weights"], file.contents["bias"]

    @staticmethod
    def features(columns):
        weather = columns.get("weather", [None] * len(columns["stops"]))
        return np.array([columns["stops"], [name == "snow" for name in weather]]).T

    def answer(self, columns, wanted=()):
        late = sigmoid(self.features(columns) @ self.weights + self.bias)
        return {
            "label": Categorical(self.labels, (late < 0.5).astype(int)),
            "probabilities": {"late": late, "punctual": 1 - late},
            "minutes": 10 * late,
        }

    def explanations(self, columns):
        stops, weather = (self.features(columns) * self.weights).T
        return self.answer(columns) | {
            "bias": np.full(len(stops), self.bias),
            "contributions": {"stops": stops, "weather": weather},
        }


class DelayWorkflow(Workflow):
    task = "delay"

    def train(self, data, reading, say):
        rows = data.rows.with_columns(outcome=data.rows["label"] == "late")
        train, test = rows[: len(rows) // 2], rows[len(rows) // 2 :]
        fitted = logistic_regression().fit(DelayModel.features(train.to_dict()), train["outcome"])
        late = fitted.predict_proba(DelayModel.features(test.to_dict()))[:, 1]
        test = test.with_columns(probability=late)
        card = result.card(self.task, DelayModel.labels, data, train, test)
        weights = {"weights": fitted.coef_[0].tolist(), "bias": float(fitted.intercept_[0])}
        file = result.draft(self.task, card=card | {"split": "the later half"}, **weights)
        return result.Trained(file.contents, train, test)
