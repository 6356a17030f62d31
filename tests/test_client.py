import pickle
import time

import httpx
import pandas as pd
import pytest
from fastapi.testclient import TestClient

from hitormiss import Client, UserError
from hitormiss.service.app import create_app
from hitormiss.service.settings import Settings
from tests import samples
from tests.servers import serving

SHOTS = samples.shots(25).drop("made", "game_id")
TEXTS = samples.reviews(25)["text"].to_list()


@pytest.fixture(scope="module")
def strict():
    """A service that takes at most 7 items, or 700 bytes, at a time."""
    return Client(http=TestClient(create_app(Settings(max_batch_items=7, max_body_bytes=700))))


def test_it_sends_the_key_to_a_real_server():
    with serving(env={"HITORMISS_API_KEYS": "secret"}) as server:
        with Client(server.url, key="secret") as client:
            assert client.predict_review("Superb.")["label"] == "fresh"
        with Client(server.url) as client, pytest.raises(UserError, match="valid key") as refusal:
            client.predict_review("Superb.")
    assert refusal.value.status == 401


def test_each_method_gives_its_routes_reply(client):
    own, shot = Client(http=client), {"x": -220, "y": 10}
    for reply, path, body in [
        (
            own.predict_review("Dull.", model="review-nb"),
            "review?model=review-nb",
            {"text": "Dull."},
        ),
        (own.predict_shot(shot, frame="nba"), "shot?frame=nba", shot),
        (own.predict_film(TEXTS), "film", {"texts": TEXTS}),
        (own.predict_reviews([]), "review/batch", {"texts": []}),
    ]:
        assert reply == client.post(f"/predict/{path}", json=body).json()
    assert own.explain_review("Not funny.")["words"][1]["word"] == "funny"
    assert "location" in own.explain_shot({"x": 2, "y": 7})["contributions"]


def test_batches_past_the_limits_give_the_reply_of_one_request(strict, client):
    whole = client.post("/predict/review/batch", json={"texts": TEXTS}).json()
    assert strict.predict_reviews(pd.Series(TEXTS)) == whole
    whole = client.post("/predict/shot/batch", json={"shots": SHOTS.to_dicts()}).json()
    for shots in (SHOTS, SHOTS.to_dicts(), pd.DataFrame(SHOTS.to_dicts())):
        assert strict.predict_shots(shots) == whole


def test_a_gap_in_a_dataframe_leaves_the_field_out(strict):
    gaps = pd.DataFrame({"x": [2, 2], "y": [7, 7], "period": [4, None], "player": ["Nobody", None]})
    alone = strict.predict_shot({"x": 2, "y": 7})["probabilities"]["make"]
    assert strict.predict_shots(gaps)["probabilities"]["make"][1] == pytest.approx(alone)


def test_a_refusal_counts_from_the_start_of_the_callers_list(strict):
    with pytest.raises(UserError, match=r"^shots\.25\.x: The shot is off the court") as refusal:
        strict.predict_shots([*SHOTS.to_dicts(), {"x": 99, "y": 7}])
    assert str(pickle.loads(pickle.dumps(refusal.value))) == str(refusal.value)
    with pytest.raises(UserError, match="larger than 700 bytes"):
        strict.predict_reviews(["long " * 200])


def mocked(*replies, **options):
    coming = iter(replies)
    transport = httpx.MockTransport(lambda request: next(coming))
    return Client(http=httpx.Client(transport=transport, base_url="http://127.0.0.1"), **options)


def test_it_waits_as_long_as_it_is_told_and_then_gives_up(monkeypatch):
    waits = []
    monkeypatch.setattr(time, "sleep", waits.append)
    busy = httpx.Response(503, headers={"Retry-After": "3"}, text="<html>")
    assert mocked(busy, busy, httpx.Response(200, json={"a": 1})).predict_review("x") == {"a": 1}
    assert waits == [3, 3]
    with pytest.raises(UserError, match="503 Service Unavailable"):
        mocked(busy, busy, retries=1).predict_review("x")


def test_a_batch_is_never_answered_by_two_models():
    limits = {"info": {"x-max-batch-items": 1, "x-max-body-bytes": 99}}
    bodies = (limits, {"model": "review@1"}, {"model": "review@2"})
    with pytest.raises(UserError, match="changed its model"):
        mocked(*(httpx.Response(200, json=body) for body in bodies)).predict_reviews(["a", "b"])
