"""Every way in gives the same answers, and accepts and refuses the same values."""

import json

import numpy as np
import pandas as pd
import polars as pl
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from hitormiss import UserError, score
from hitormiss.models.shot.fields import INPUTS, TRACKING

REFUSED = "refused"
NAMES = {
    "shot_type": ["dunk", "Jump Shot", "DRIVING LAYUP SHOT", "Somersault Hook"],
    "position": ["C", "guard", "PG-SG"],
    "player": ["Stephen Curry", "nikola jokić", "Nobody At All", "203999"],
}
# Values on either side of a rule, beyond the ranges that the table of fields gives.
EDGES = {
    "x": [-5, -5.01, 55, 55.01, 1e308, None],
    "y": [-5, 99, 99.01, -1e308],
    "shot_type": ["header", "dunk " * 21],
    "position": ["goalkeeper"],
    "player": ["a" * 100, "a" * 101],
    "period": [3.9999999999, 4.5, 4.0],
    "seconds_left": [300, 301],
}
WORDS = ["not", "superb", "dull", "but", "8/10", "<b>", "café", "\U0001f60d", "!", "\n\n", "é,"]


def valid_values(field):
    if field.name in NAMES:
        return st.sampled_from(NAMES[field.name])
    if field.kind == "integer":
        return st.integers(int(field.minimum), 4)
    # Files are refused if most of their shots are far from the hoop, or might be in two frames.
    low, high = {"x": (5, 45), "y": (1, 30)}.get(field.name, (field.minimum, field.maximum))
    return st.floats(low, high).map(lambda number: round(number, 2))


shots = st.fixed_dictionaries(
    {field.name: valid_values(field) for field in INPUTS if field.required},
    optional={field.name: valid_values(field) for field in INPUTS if not field.required},
)
texts = st.lists(st.sampled_from(WORDS), max_size=12).map(lambda words: " ".join(["A", *words]))


def first_label(reply, read):
    assert reply.status_code in (200, 400, 422), reply.text
    return read(reply) if reply.status_code == 200 else REFUSED


def as_bytes(values, is_numeric):
    if is_numeric:
        return np.array(values, dtype="<f8").tobytes()
    encoded = [(value or "").encode() for value in values]
    return b"".join(len(value).to_bytes(4, "little") + value for value in encoded)


def over_http(client, model, rows):
    """Each request path's probabilities of the first label."""
    task, label = model.task, model.labels[0]
    fields = [field for field in model.inputs if any(field.name in row for row in rows)]
    columns = [(field, [row.get(field.name) for row in rows]) for field in fields]

    def probability(reply):
        return reply.json()["probabilities"][label]

    def tensor(field, **rest):
        datatype = "FP64" if field.is_numeric else "BYTES"
        return {"name": field.name, "datatype": datatype, "shape": [len(rows)], **rest}

    def infer(inputs, blocks=None):
        head = json.dumps({"inputs": inputs, "outputs": [{"name": "probabilities"}]}).encode()
        headers = {"Inference-Header-Content-Length": str(len(head))} if blocks else {}
        body = b"".join([head, *(blocks or [])])
        reply = client.post(f"/v2/models/{task}/infer", content=body, headers=headers)
        return first_label(reply, lambda reply: reply.json()["outputs"][0]["data"][::2])

    def one_by_one(path):
        found = [first_label(client.post(path, json=row), probability) for row in rows]
        return REFUSED if REFUSED in found else found

    items = rows if len(model.inputs) > 1 else [row["text"] for row in rows]
    batch = client.post(f"/predict/{task}/batch", json={model.batch_key: items})
    blocks = [as_bytes(values, field.is_numeric) for field, values in columns]
    sizes = [{"binary_data_size": len(block)} for block in blocks]
    return {
        "single": one_by_one(f"/predict/{task}"),
        "explained": one_by_one(f"/explain/{model.explained_by}"),
        "batch": first_label(batch, probability),
        "tensors": infer([tensor(field, data=values) for field, values in columns]),
        "nested": infer([tensor(f, data=[[one] for one in values]) for f, values in columns]),
        "binary": infer(
            [tensor(f, parameters=p) for f, p in zip(fields, sizes, strict=True)], blocks
        ),
    }


def offline(model, rows, folder):
    column = model.classes_.index(model.labels[0])
    pd.DataFrame(rows).to_csv(folder / "rows.csv", index=False)

    def attempt(job):
        try:
            found = pl.Series(list(job()), dtype=pl.Float64, strict=False).fill_nan(None)
        except UserError:
            return REFUSED
        return REFUSED if found.has_nulls() else found.to_list()

    def scored(data):
        return attempt(lambda: score(model.task, data, model=model)[f"p_{model.labels[0]}"])

    return {
        "python": attempt(lambda: model.predict_proba(rows)[:, column]),
        "pandas": attempt(lambda: model.predict_proba(pd.DataFrame(rows))[:, column]),
        "scored pandas": scored(pd.DataFrame(rows)),
        "file": scored(folder / "rows.csv"),
    }


def assert_agree(client, model, rows, folder):
    answers = over_http(client, model, rows) | offline(model, rows, folder)
    single = answers["single"]
    expected = REFUSED if single == REFUSED else pytest.approx(single, abs=1e-9)
    if single == REFUSED and any(field.name in rows[-1] for field in TRACKING):
        # Real logs hold impossible measurements of sound shots, so a reader leaves those out.
        without = model.predict_proba(rows[:1])[0, 0]
        assert answers.pop("file")[-1] == answers.pop("scored pandas")[-1] == without
    assert answers == dict.fromkeys(answers, expected)
    return single


@settings(max_examples=40)
@given(rows=st.lists(shots, min_size=1, max_size=4))
def test_shots_get_the_same_answers(client, shot_model, tmp_path_factory, rows):
    assert assert_agree(client, shot_model, rows, tmp_path_factory.getbasetemp()) != REFUSED


@settings(max_examples=30)
@given(batch=st.lists(texts, min_size=1, max_size=4))
def test_reviews_get_the_same_answers(client, review_model, tmp_path_factory, batch):
    rows = [{"text": text} for text in batch]
    assert assert_agree(client, review_model, rows, tmp_path_factory.getbasetemp()) != REFUSED


@pytest.mark.parametrize("field", INPUTS, ids=lambda field: field.name)
def test_values_at_a_fields_edges_are_accepted_or_refused_alike(
    client, shot_model, tmp_path, field
):
    limits = [] if field.minimum is None else [field.minimum, field.maximum]
    beyond = [limit + step for limit, step in zip(limits, (-1, 1), strict=False)]
    usual = {"x": 20, "y": 10, "period": 5}
    verdicts = {
        assert_agree(client, shot_model, [usual] * 9 + [usual | {field.name: value}], tmp_path)
        == REFUSED
        for value in [*limits, *beyond, *EDGES.get(field.name, []), field.example]
    }
    assert verdicts == {True, False}


@pytest.mark.parametrize("text", ["", " \n", None])
def test_a_blank_text_is_refused_alike(client, review_model, tmp_path, text):
    rows = [{"text": "Superb.", "id": 1}, {"text": text, "id": 2}]
    asked = [{"text": row["text"]} for row in rows]
    assert set(over_http(client, review_model, asked).values()) == {REFUSED}
    with pytest.raises(UserError, match="Row 1: The text is blank"):
        review_model.predict_proba(asked)
    assert score("review", pl.DataFrame(rows), model=review_model)["error"].count() == 1
