import math
from concurrent.futures import ThreadPoolExecutor

import httpx
import pytest

from hitormiss.models import catalog
from tests import samples
from tests.servers import serving

SHOTS = [
    *samples.shots(20).drop("made", "game_id").to_dicts(),
    {"x": 25, "y": 80, "shot_type": "dunk", "player": 201939},
    {"x": 2, "y": 7, "shot_type": None, "period": 4.0},
]
TEXTS = [*samples.reviews(20)["text"], "not", "but \u00ff\x00 dull,", "\U0001f600"]


def post(client, path, body):
    reply = client.post(path, json=body)
    assert reply.status_code == 200, reply.text
    return reply.json()


def one_by_one(batch):
    """A batch reply as the single replies that the docs say it stands for."""
    return [
        {key: values[row] for key, values in batch.items() if isinstance(values, list)}
        | {"probabilities": {key: each[row] for key, each in batch["probabilities"].items()}}
        | {"model": batch["model"]}
        for row in range(len(batch["label"]))
    ]


def log_odds(probabilities):
    first, second = probabilities.values()
    return math.log(first / second)


def test_a_shot_reply(client):
    reply = post(client, "/predict/shot", {"x": 2, "y": 7})
    make = reply["probabilities"]["make"]
    assert 0.35 < make < 0.43
    assert reply == {
        "label": "miss",
        "probabilities": {"make": make, "miss": 1 - make},
        "points": 3,
        "expected_points": 3 * make,
        "distance": 23.07,
        "zone": "left_corner_3",
        "notes": [],
        "model": client.get("/models/shot").json()["model"],
    }


def test_other_spellings_and_frames_give_the_same_shot(client):
    expected = post(client, "/predict/shot", {"x": 3, "y": 6.25})
    assert post(client, "/predict/shot", {"x_Coordinate": 3, "y_Coordinate": 6.25}) == expected
    assert post(client, "/predict/shot?frame=nba", {"x": -220, "y": 10}) == expected
    batch = post(client, "/predict/shot/batch?frame=nba", {"shots": [{"x": -220, "y": 10}]})
    assert one_by_one(batch) == [expected]


def test_single_and_batch_replies_agree(client):
    batch = post(client, "/predict/shot/batch", {"shots": SHOTS})
    assert one_by_one(batch) == [post(client, "/predict/shot", shot) for shot in SHOTS]
    for model in ("review", "review-nb"):
        batch = post(client, f"/predict/review/batch?model={model}", {"texts": TEXTS})
        singles = [post(client, f"/predict/review?model={model}", {"text": t}) for t in TEXTS]
        assert one_by_one(batch) == singles
        assert batch["model"].startswith(f"{model}@")


def test_a_large_batch_agrees_with_a_small_one(client):
    for path, key, items in (("shot", "shots", SHOTS), ("review", "texts", TEXTS)):
        small = post(client, f"/predict/{path}/batch", {key: items})
        large = post(client, f"/predict/{path}/batch", {key: items * 400})
        assert one_by_one(large) == one_by_one(small) * 400


def test_a_batch_with_other_field_names_agrees_with_a_plain_one(client):
    renamed = [{"x_Coordinate" if key == "x" else key: shot[key] for key in shot} for shot in SHOTS]
    renamed[1] = SHOTS[1]
    replies = [post(client, "/predict/shot/batch", {"shots": shots}) for shots in (SHOTS, renamed)]
    assert replies[0] == replies[1]


def test_requests_scored_together_each_get_their_own_reply(client):
    asks = [("/predict/shot", shot) for shot in SHOTS] + [("/explain/shot", shot) for shot in SHOTS]
    for path in ("/predict/review", "/predict/review?model=review-nb", "/explain/words"):
        asks += [(path, {"text": text}) for text in TEXTS]
    expected = [post(client, *ask) for ask in asks]
    with (
        serving() as server,
        httpx.Client(base_url=server.url) as real,
        ThreadPoolExecutor(16) as pool,
    ):
        assert list(pool.map(lambda ask: post(real, *ask), asks * 3)) == expected * 3


def test_an_empty_batch_gets_empty_lists(client):
    assert post(client, "/predict/shot/batch", {"shots": []})["label"] == []
    assert post(client, "/predict/review/batch", {"texts": []})["coverage"] == []


@pytest.mark.parametrize("shot", SHOTS[-3:])
def test_a_shot_explanation_is_the_prediction_and_adds_up(client, shot):
    reply = post(client, "/explain/shot", shot)
    total = reply.pop("bias") + sum(reply.pop("contributions").values())
    assert total == pytest.approx(log_odds(reply["probabilities"]), abs=1e-6)
    assert reply == post(client, "/predict/shot", shot)


@pytest.mark.parametrize("model", ["review", "review-nb"])
@pytest.mark.parametrize("text", [*TEXTS[-4:], "superb, " * 100, "a dull film " * 8000])
def test_a_words_explanation_is_the_prediction_and_adds_up(client, model, text):
    reply = post(client, f"/explain/words?model={model}", {"text": text})
    total = reply.pop("bias") + sum(word["contribution"] for word in reply.pop("words"))
    assert total == pytest.approx(log_odds(reply["probabilities"]), abs=1e-6)
    assert reply == post(client, f"/predict/review?model={model}", {"text": text})


@pytest.mark.parametrize("text", ["\U0001f6aa" * 100_000, "!?" * 50_000, "&" * 100_000])
def test_the_longest_text_of_symbols_is_unknown(client, text):
    assert post(client, "/explain/words", {"text": text})["label"] == "unknown"


def test_a_films_score_follows_its_reviews(client):
    texts = ["A superb, moving film."] * 30 + ["Dull and tedious."] * 10 + ["\u0416\u0443\u043a"]
    reply = post(client, "/predict/film", {"texts": texts})
    assert reply["low"] < reply["share"]["fresh"] < reply["high"]
    assert reply["share"] == pytest.approx({"fresh": 0.75, "rotten": 0.25}, abs=0.05)
    assert (reply["reviews"], reply["unknown"], reply["model"][:7]) == (41, 1, "review@")
    for bad, place in (([], ["body", "texts"]), (["good", " "], ["body", "texts", 1])):
        assert client.post("/predict/film", json={"texts": bad}).json()["detail"][0]["loc"] == place


def test_top_words(client):
    words = client.get("/explain/words?top=3").json()["words"]
    assert {label: len(listed) for label, listed in words.items()} == {"fresh": 3, "rotten": 3}


@pytest.mark.parametrize("content_type", [None, "application/x-www-form-urlencoded", "text/plain"])
def test_any_content_type_is_read_as_json(client, content_type):
    headers = {"content-type": content_type} if content_type else {}
    reply = client.post("/predict/review", content=b'{"text":"great"}', headers=headers)
    assert reply.json()["label"] == "fresh"


def test_cards_and_health(client):
    listed = client.get("/models").json()
    assert [model["name"] for model in listed["models"]] == sorted(catalog.SHIPPED)
    for model in listed["models"]:
        card = client.get(f"/models/{model['name']}").json()
        assert card["metrics"]["log_loss"] < card["base_rate_metrics"]["log_loss"]
        assert "yours to check" in card["data"]["credit"]
    assert "Stephen Curry" in client.get("/models/shot/roster").json()["players"]
    assert [client.get(f"/health/{kind}").status_code for kind in ("live", "ready")] == [200, 200]
