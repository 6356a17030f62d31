"""Each task's three routes, made from its definition: predict one, predict a batch, explain one."""

from collections.abc import Callable, Mapping
from dataclasses import replace

from hitormiss.models import catalog
from hitormiss.models.answers import Answers, Reply, by_row
from hitormiss.models.fields import Columns, Field
from hitormiss.models.predictor import Predictor, first_fault
from hitormiss.service.api import Api
from hitormiss.service.dispatch.direct import Call, Endpoint
from hitormiss.service.errors import ApiError, Location
from hitormiss.service.formats.items import ItemReader
from hitormiss.service.formats.replies import reply_types

_EXPLANATION_COST = 8  # Times that of a prediction.


def model_parameter(default: str) -> Field:
    return Field("model", "name", f"A name from `GET /models`. The default is `{default}`.")


def checked(
    model: Predictor,
    columns: Columns,
    options: Mapping[str, str],
    place: Callable[[int, str], Location],
) -> Columns:
    """The columns as the model takes them. `place` locates a row's field in the request."""
    columns, faults = model.check(columns, **options)
    if faults:
        row, fault = first_fault(faults)
        raise ApiError(422, fault.kind, place(row, fault.field), fault.about(row))
    return columns


class TaskHandlers:
    def __init__(self, api: Api, kind: type[Predictor]) -> None:
        self._api, self._kind = api, kind
        self._outputs = ["label", "probabilities", *kind.reply_outputs()]
        self.reader = ItemReader(kind, api.settings)
        self.query = (model_parameter(kind.task), *kind.options)

    def predict_each(self, calls: list[Call]) -> list[Reply]:
        model, columns = self._read_singles(calls)
        return self._replies(model, self._answers(model, columns))

    def explain_each(self, calls: list[Call]) -> list[Reply]:
        model, columns = self._read_singles(calls)
        answers = model.explanations(columns)
        self._api.metrics.count_predictions(model, answers)
        return self._replies(model, answers)

    def predict_batch(self, call: Call) -> Reply:
        model, columns = self.read_batch(call)
        return self._answers(model, columns) | {"model": model.id}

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

    def _replies(self, model: Predictor, answers: Answers) -> list[Reply]:
        return by_row(answers | {"model": [model.id] * len(answers["label"])})


def add_to(api: Api) -> None:
    for task in catalog.TASKS.values():
        _add_task(api, task.model)


def _add_task(api: Api, kind: type[Predictor]) -> None:
    name, handlers = kind.task, TaskHandlers(api, kind)
    reply, batch_reply, explanation = reply_types(kind)
    required = " and ".join(f"`{field.name}`" for field in kind.inputs if field.required)
    single = Endpoint(
        f"predict_{name}",
        f"{name}s",
        f"One {name}'s label, and the probability of each label. It needs {required}.",
        handlers.predict_each,
        handlers.reader.single.kind,
        reply,
        handlers.query,
        micro_batched=True,
    )
    batch = replace(
        single,
        name=f"predict_{name}s",
        description="The single reply's keys, with a list in place of each value, in input order.",
        handler=handlers.predict_batch,
        request_type=handlers.reader.batch.kind,
        reply_type=batch_reply,
        micro_batched=False,
    )
    explain = replace(
        single,
        name=f"explain_{kind.explained_by}",
        description=f"The prediction, and why. {kind.explanation.description}",
        handler=handlers.explain_each,
        reply_type=explanation,
        cost_per_byte=_EXPLANATION_COST,
    )
    api.post_direct(f"/predict/{name}", single)
    api.post_direct(f"/predict/{name}/batch", batch)
    api.post_direct(f"/explain/{kind.explained_by}", explain)
