import json

import pytest
from fastapi.testclient import TestClient

from hitormiss.service.app import create_app
from hitormiss.service.settings import Settings

SECRET = "<secret text>"


def refusal(reply, status=422):
    assert reply.status_code == status, reply.text
    assert len(reply.content) < 3000
    assert "secret" not in reply.text

    def no_constant(name):
        pytest.fail(f"{name} is not JSON")

    details = json.loads(reply.text, parse_constant=no_constant)["detail"]
    assert all(detail.keys() == {"type", "loc", "msg"} for detail in details)
    return details[0]


@pytest.mark.parametrize("value", ["NaN", "Infinity", "-Infinity", "1e999", '"NaN"', "true", '"3"'])
@pytest.mark.parametrize("rest", [', "y": 5', ""])
def test_a_coordinate_must_be_a_finite_number(client, value, rest):
    reply = client.post("/predict/shot", content=f'{{"x": {value}{rest}}}')
    assert refusal(reply)["loc"] == ["body", "x"]


@pytest.mark.parametrize(
    ("field", "value", "remedy"),
    [
        ("shot_type", "jumpr", "Nearest first: jumper"),
        ("shot_type", SECRET, "NBA action name"),
        ("position", SECRET, "guard, forward or center"),
        ("player", [SECRET], "string"),
        ("player", "a" * 101, "longer than 100 characters"),
        ("period", 0, "greater than or equal to 1"),
        ("period", 3.9999999999, "multiple of 1"),
        ("period", 1.5, "multiple of 1"),
        ("seconds_left", 721, "less than or equal to 720"),
        ("shottype", "dunk", "Nearest valid names: shot_type"),
        ("y", 120, "-5 to 99"),
        ("x", -220, "NBA tenths of a foot from the hoop: add ?frame=nba"),
        ("x", 1e308, "off the court"),
    ],
)
def test_a_bad_field_is_named_with_the_remedy(client, field, value, remedy):
    bad = {"x": 25, "y": 10} | {field: value}
    for path in ("/predict/shot", "/explain/shot"):
        detail = refusal(client.post(path, json=bad))
        assert (detail["loc"], remedy in detail["msg"]) == (["body", field], True)
    batch = {"shots": [{"x": 1, "y": 1}, bad]}
    assert refusal(client.post("/predict/shot/batch", json=batch))["loc"][1:] == ["shots", 1, field]


@pytest.mark.parametrize("text", ["", " \n\u00a0", None, 5, "secret " * 15_000])
def test_a_bad_text_is_named(client, text):
    for path in ("/predict/review", "/explain/words"):
        assert refusal(client.post(path, json={"text": text}))["loc"] == ["body", "text"]
    reply = client.post("/predict/review/batch", json={"texts": ["fine", text]})
    assert refusal(reply)["loc"] == ["body", "texts", 1]


@pytest.mark.parametrize(
    "body",
    [
        b"",
        b"secret",
        b"[]",
        b'{"text": "secret',
        b'{"text": "\xff secret"}',
        rb'{"text": "\ud800"}',
        rb'{"text": "ok", "\ud800": 1}',
        b'{"text": "ok", "<secret>": 1}',
        b'{"text": 5, "text": "secret"}',
    ],
)
def test_a_body_that_is_not_the_right_json(client, body):
    assert refusal(client.post("/predict/review", content=body))["loc"][0] == "body"


@pytest.mark.parametrize(
    ("method", "path", "status", "remedy"),
    [
        ("POST", "/predict/shot?model=secret", 404, "Use one of: shot"),
        ("POST", "/predict/shot?model=review", 422, "Use one of: shot"),
        ("POST", "/predict/shot?frame=secret%ff", 422, "court, nba"),
        ("GET", "/explain/words?top=secret", 422, "integer"),
        ("GET", "/explain/words?top=0", 422, "greater than or equal to 1"),
        ("GET", "/explain/words?modle=secret", 422, "Unknown name"),
        ("POST", "/predict/shot?Frame=nba", 422, "Nearest valid names: frame"),
        ("POST", "/explain/shot?modle=secret", 422, "Nearest valid names: model"),
        ("POST", "/v1/models/shot:predict", 404, 'protocol="v2"'),
        ("GET", "/models/secret", 404, "review, review-nb, shot"),
        ("GET", "/secret", 404, "/docs"),
        ("GET", "/predict/shot", 405, "Allow"),
    ],
)
def test_a_bad_address(client, method, path, status, remedy):
    reply = client.request(method, path, json={"x": 1, "y": 1})
    assert remedy in refusal(reply, status)["msg"]


def test_an_error_stays_small_however_much_is_wrong(client):
    refusal(client.post("/predict/shot/batch", json={"shots": [{"x": SECRET}] * 10_000}))
    refusal(client.post("/predict/shot", json={f"field{number}": 1 for number in range(5000)}))


@pytest.mark.parametrize("count", [65, 50_000, 200_000])
def test_an_object_with_very_many_keys_is_refused_without_a_finding_for_each(client, count):
    keys = {f"{number:x}": [] for number in range(count)}
    for path, body, status in (
        ("/predict/shot", keys, 422),
        ("/predict/shot/batch", {"shots": [{"x": 1, "y": 1}, keys]}, 422),
        ("/v2/models/shot/infer", {"inputs": [], "parameters": keys}, 400),
    ):
        detail = refusal(client.post(path, json=body), status)
        assert (detail["type"], detail["loc"]) == ("too_long", ["body"])


@pytest.mark.parametrize(
    ("shot", "kind", "field"),
    [
        ({"x": 0}, "missing", "y"),
        ({"x": 1, "y": None}, "float_type", "y"),
        ({"x": 1, "y": 1, "x_Coordinate": 1}, "extra_forbidden", "x_Coordinate"),
    ],
)
def test_a_required_field_is_given_exactly_once(client, shot, kind, field):
    detail = refusal(client.post("/predict/shot", json=shot))
    assert (detail["type"], detail["loc"]) == (kind, ["body", field])
    detail = refusal(client.post("/predict/shot/batch", json={"shots": [{"x": 0, "y": 0}, shot]}))
    assert (detail["type"], detail["loc"]) == (kind, ["body", "shots", 1, field])


def test_the_bad_item_is_found_deep_in_a_large_batch(client):
    shots = [{"x": 25, "y": 10, "shot_type": "Driving Layup Shot"}] * 9000
    for field, value in (("x", "25"), ("y", 500), ("shot_type", "swish"), ("player", 1.5)):
        reply = client.post(
            "/predict/shot/batch", json={"shots": [*shots, shots[0] | {field: value}]}
        )
        assert refusal(reply)["loc"] == ["body", "shots", 9000, field]


def test_batch_and_text_limits_are_exact(client):
    assert client.post("/predict/review", json={"text": "a" * 100_000}).status_code == 200
    for path, key, item in (("review", "texts", "a"), ("shot", "shots", {"x": 1, "y": 1})):
        assert client.post(f"/predict/{path}/batch", json={key: [item] * 10_000}).status_code == 200
        for count in (10_001, 500_000):
            reply = client.post(f"/predict/{path}/batch", json={key: [item] * count})
            assert "at most 10,000 items" in refusal(reply)["msg"]


def test_nesting_is_limited_but_brackets_in_a_text_are_not_nesting(client):
    for depth in (17, 100_000):
        reply = client.post("/predict/review", content=b'{"text":' + b"[" * depth)
        assert refusal(reply)["type"] == "too_deep"
    texts = ['\\"[{,' * 20_000, "\\"] * 8
    assert client.post("/predict/review/batch", json={"texts": texts}).status_code == 200


def test_limits_follow_the_settings_into_openapi():
    client = TestClient(create_app(Settings(max_batch_items=2, max_text_characters=5)))
    refusal(client.post("/predict/review/batch", json={"texts": ["a"] * 3}))
    refusal(client.post("/predict/review", json={"text": "a" * 6}))
    document = client.get("/openapi.json").json()
    schemas, info = document["components"]["schemas"], document["info"]
    assert schemas["Review"]["properties"]["text"]["maxLength"] == 5
    assert schemas["ShotBatch"]["properties"]["shots"]["maxItems"] == 2
    assert (info["x-max-batch-items"], info["x-max-body-bytes"]) == (2, 16 * 2**20)


def test_a_compressed_body_is_refused_by_name(client):
    reply = client.post("/predict/review", content=b"x", headers={"content-encoding": "gzip"})
    assert "uncompressed" in refusal(reply, 415)["msg"]
