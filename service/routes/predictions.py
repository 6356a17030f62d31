"""Each task's three routes, made from its definition: predict one, predict a batch, explain one."""

from hitormiss.models.answers import Answers, Reply, by_row
from hitormiss.models.fields import Columns, Field
from hitormiss.models.predictor import Predictor
from hitormiss.service.api import Api
from hitormiss.service.dispatch.direct import Call, Endpoint
from hitormiss.service.errors import checked
from hitormiss.service.formats.items import ItemReader
from hitormiss.service.formats.replies import reply_types

_EXPLANATION_COST = 8  # Times that of a prediction.


def model_parameter(default: str) -> Field:
    return Field("model", "name", f"A name from `GET /models`. The default is `{default}`.")


class TaskRoutes:
    def __init__(self, api: Api, kind: type[Predictor]) -> None:
        self._api, self._kind = api, kind
        self._outputs = ["label", "probabilities", *kind.reply_outputs()]
        self.reader = ItemReader(kind, api.settings)
        self.query = query = (model_parameter(kind.task), *kind.options)

        item, items, task = self.reader.single.kind, self.reader.batch.kind, kind.task
        reply, replies, explanation = reply_types(kind)
        batch = Endpoint(self.predict_batch, items, replies, query, lambda _: kind.takes_text())
        predict = Endpoint(self.predict, item, reply, query, micro_batched=True)
        explain = Endpoint(self.explain, item, explanation, query, micro_batched=True)
        explain.cost_per_byte, why = _EXPLANATION_COST, kind.explained_by
        api.post_direct(f"/predict/{task}", predict, f"predict_{task}", f"{task}s")
        api.post_direct(f"/predict/{task}/batch", batch, f"predict_{task}s", f"{task}s")
        api.post_direct(f"/explain/{why}", explain, f"explain_{why}", f"{task}s")

    def predict(self, calls: list[Call]) -> list[Reply]:
        """The likelier label, and each label's probability. Any optional field may be left out."""
        model, columns = self._read_singles(calls)
        return by_row(self._answers(model, columns) | {"model": [model.id] * len(calls)})

    def predict_batch(self, call: Call) -> Reply:
        """The single reply's keys, with a list in place of each value, in input order."""
        model, columns = self.read_batch(call)
        return self._answers(model, columns) | {"model": model.id}

    def explain(self, calls: list[Call]) -> list[Reply]:
        """The prediction, and why: `bias` plus the contributions is the first label's log-odds."""
        model, columns = self._read_singles(calls)
        answers = model.explanations(columns)
        self._api.metrics.count_predictions(model, answers)
        return by_row(answers | {"model": [model.id] * len(calls)})

    def read_batch(self, call: Call) -> tuple[Predictor, Columns]:
        columns = self.reader.read_batch(call.body)
        model, options = self._read_query(call)
        return model, checked(model, columns, options, self.reader.place_in_batch)

    def _read_singles(self, calls: list[Call]) -> tuple[Predictor, Columns]:
        columns = self.reader.read_singles([call.body for call in calls])
        model, options = self._read_query(calls[0])  # A micro-batch has one query string.
        return model, checked(model, columns, options, lambda _, field: ["body", field])

    def _read_query(self, call: Call) -> tuple[Predictor, dict[str, str]]:
        options = call.query(self.query)
        return self._api.store.get(options.pop("model", self._kind.task), self._kind), options

    def _answers(self, model: Predictor, columns: Columns) -> Answers:
        answers = model.answer(columns, self._outputs)
        self._api.metrics.count_predictions(model, answers)
        return {name: answers[name] for name in self._outputs}
