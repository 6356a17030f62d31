import asyncio

import polars as pl
import pytest
from fastapi.testclient import TestClient

from hitormiss.models.errors import UserError
from hitormiss.models.search import SearchIndex
from hitormiss.service.app import create_app
from hitormiss.service.settings import Settings
from hitormiss.training import index
from hitormiss.training.progress import silent
from hitormiss.training.reading.options import ReadOptions
from tests import samples

ROUTE = "/search/reviews"
ODD_ONE = {"text": "Café noir, <b>naïvely</b> shot \U0001f3ac", "label": None, "film": None}


def write_index(folder, rows):
    rows.write_csv(folder / "reviews.csv")
    return index.write([folder / "reviews.csv"], folder, ReadOptions(), silent).path


def serve(folder, **settings):
    return TestClient(create_app(Settings(models=folder, **settings)))


@pytest.fixture(scope="module")
def folder(tmp_path_factory):
    folder = tmp_path_factory.mktemp("index")
    odd_one = pl.DataFrame([ODD_ONE], dict.fromkeys(ODD_ONE, pl.String))
    write_index(folder, pl.concat([odd_one, samples.reviews()], how="diagonal"))
    return folder


@pytest.fixture(scope="module")
def searching(folder):
    return serve(folder)


def test_a_review_finds_itself_first_with_its_label_and_film(searching):
    review = samples.reviews().drop("critic").row(7, named=True)
    reply = searching.post(ROUTE, json={"text": review["text"]}).json()
    assert reply["results"][0] == review | {"similarity": pytest.approx(1)}
    similarities = [found["similarity"] for found in reply["results"]]
    assert len(similarities) == 10
    assert similarities == sorted(similarities, reverse=True)
    assert reply["model"] == searching.get("/models/index").json()["model"]


def test_only_reviews_that_share_a_word_come_back_and_as_they_were_written(searching):
    (found,) = searching.post(ROUTE, json={"text": "CAFE", "top": 100}).json()["results"]
    assert 0 < found.pop("similarity") < 1
    assert found == ODD_ONE


@pytest.mark.parametrize("top", [1, 100])
def test_top(searching, top):
    assert len(searching.post(ROUTE, json={"text": "the", "top": top}).json()["results"]) == top


@pytest.mark.parametrize("text", ["xylophone quartz", "?!", "\U0001f3ac"])
def test_unknown_words_find_nothing(searching, text):
    assert searching.post(ROUTE, json={"text": text}).json()["results"] == []


@pytest.mark.parametrize(
    ("body", "field"),
    [
        *(({"text": text}, "text") for text in ("", " \n", None, "dull " * 30_000)),
        *(({"text": "dull", "top": top}, "top") for top in (0, 101, "3", 2.5, True, None)),
        ({"text": "dull", "count": 3}, "count"),
        ({}, "text"),
    ],
)
def test_a_bad_request_names_its_field(searching, body, field):
    reply = searching.post(ROUTE, json=body)
    assert (reply.status_code, reply.json()["detail"][0]["loc"]) == (422, ["body", field])


def test_the_body_limit_applies_and_frees_its_place(folder):
    client = serve(folder, max_body_bytes=100, max_requests_in_flight=1)
    assert client.post(ROUTE, json={"text": "dull " * 100}).status_code == 413
    assert client.post(ROUTE, json={"text": "dull"}).status_code == 200


@pytest.mark.parametrize(
    ("path", "status"),
    [
        (f"{ROUTE}?model=index", 200),
        (f"{ROUTE}?model=other", 404),
        (f"{ROUTE}?model=review", 422),
        ("/predict/review?model=index", 422),
    ],
)
def test_choosing_a_model(searching, path, status):
    assert searching.post(path, json={"text": "dull"}).status_code == status


def test_without_an_index_the_reply_names_the_command(client):
    reply = client.post(ROUTE, json={"text": "dull"})
    assert reply.status_code == 404
    assert "hitormiss index" in reply.json()["detail"][0]["msg"]


def test_search_needs_the_api_key(folder):
    client = serve(folder, api_keys=("right",))
    for headers, status in (({}, 401), ({"X-API-Key": "no"}, 401), ({"X-API-Key": "right"}, 200)):
        assert client.post(ROUTE, json={"text": "dull"}, headers=headers).status_code == status


def test_search_runs_off_the_event_loop(searching, monkeypatch):
    def nearest(*_):
        with pytest.raises(RuntimeError, match="no running event loop"):
            asyncio.get_running_loop()
        return [(0, 0.5)]

    monkeypatch.setattr(SearchIndex, "nearest", nearest)
    assert searching.post(ROUTE, json={"text": "dull"}).json()["results"][0]["similarity"] == 0.5


def test_a_new_index_is_swapped_in_and_a_damaged_one_is_not(tmp_path):
    client = serve(tmp_path)

    def found():
        client.app.store.refresh()
        return [one["text"] for one in client.post(ROUTE, json={"text": "film"}).json()["results"]]

    for text in ("An old film", "A new film"):
        path = write_index(tmp_path, pl.DataFrame({"text": [text]}))
        assert found() == [text]
    path.write_bytes(path.read_bytes()[:-20])
    assert found() == ["A new film"]
    assert "damaged" in client.get("/models").json()["problems"]["index.joblib"]
    with pytest.raises(UserError, match="damaged"):
        serve(tmp_path)


def test_the_command_indexes_unlabelled_text_once(hitormiss, tmp_path):
    (tmp_path / "notes.csv").write_text("note,id\nA dull film,1\nA dull film,2\nSo witty,3\n")
    ran = hitormiss("index", tmp_path / "notes.csv", "--text-column=note", "--out", tmp_path / "m")
    assert (ran.code, "2 distinct reviews" in ran.out) == (0, True)
    (found,) = serve(tmp_path / "m").post(ROUTE, json={"text": "dull"}).json()["results"]
    assert (found["text"], found["label"], found["film"]) == ("A dull film", None, None)


@pytest.mark.parametrize(("text", "reason"), [("?!", "no words"), ("dull " * 30, "too many")])
def test_the_command_refuses_what_it_cannot_index(hitormiss, tmp_path, monkeypatch, text, reason):
    monkeypatch.setattr(index, "_MOST_BYTES", 100)
    (tmp_path / "reviews.csv").write_text(f"text,label\n{text},fresh\n")
    ran = hitormiss("index", tmp_path / "reviews.csv", "--out", tmp_path)
    assert (ran.code, reason in ran.err) == (1, True)
    assert not (tmp_path / "index.joblib").exists()
