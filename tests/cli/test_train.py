import os

import joblib
import polars as pl
import pytest
from fastapi.testclient import TestClient

from hitormiss.service.app import create_app
from hitormiss.service.settings import Settings
from tests import samples


@pytest.fixture
def train(hitormiss, tmp_path):
    def train_on(task, rows, *options):
        rows.write_csv(tmp_path / "in.csv")
        return hitormiss("train", task, tmp_path / "in.csv", "--out", tmp_path, *options)

    return train_on


@pytest.mark.parametrize(
    "options", [(), ("--kind=naive-bayes",), ("--kind=logistic", "--features=tfidf")]
)
def test_any_two_labels_train_serve_score_and_evaluate(train, hitormiss, tmp_path, options):
    rows = samples.reviews().select(
        post="text", topic=pl.col("label").replace({"fresh": "Cats", "rotten": "dogs"})
    )
    ran = train("review", rows, "--name=pets", *options)
    assert (ran.code, "Base rate" in ran.out, "stratified" in ran.out) == (0, True, True)

    client = TestClient(create_app(Settings(models=tmp_path)))
    reply = client.post("/explain/words?model=pets", json={"text": "A superb, witty plot"}).json()
    assert (reply["label"], list(reply["probabilities"])) == ("Cats", ["Cats", "dogs"])
    top = client.get("/explain/words?model=pets&top=3").json()["words"]
    assert {word["word"] for word in top["dogs"]} < set(samples.BLAME)

    given = ("review", tmp_path / "in.csv", "--model", tmp_path / "pets.joblib")
    hitormiss("score", *given, "--out", tmp_path / "out.csv")
    assert "p_Cats" in pl.read_csv(tmp_path / "out.csv").columns
    assert "Actually dogs" in hitormiss("evaluate", *given).out


@pytest.mark.parametrize(("task", "make"), [("shot", samples.shots), ("review", samples.reviews)])
def test_training_is_repeatable(train, tmp_path, task, make):
    for name in ("first", "again"):
        assert "Adapted" in train(task, make(150), "--name", name).out
    assert (tmp_path / "first.joblib").read_bytes() == (tmp_path / "again.joblib").read_bytes()


def test_an_interrupted_run_leaves_the_earlier_model(train, tmp_path, monkeypatch):
    def interrupted(descriptor):
        raise KeyboardInterrupt

    (tmp_path / "shot.joblib").write_bytes(b"earlier")
    monkeypatch.setattr(os, "fsync", interrupted)
    assert train("shot", samples.shots(100)).code != 0
    assert (tmp_path / "shot.joblib").read_bytes() == b"earlier"
    assert sorted(path.name for path in tmp_path.iterdir()) == ["in.csv", "shot.joblib"]


@pytest.mark.parametrize(
    ("columns", "split"),
    [
        (
            {"season": pl.Series(["2022-23", "2024"] * 300)},
            "latest season held out, which ends in 2024",
        ),
        ({"season": pl.lit("2024")}, "by game"),
        ({"game_id": pl.lit("1")}, "stratified"),
    ],
)
def test_the_card_says_how_rows_were_held_out(train, tmp_path, columns, split):
    train("shot", samples.shots().with_columns(**columns))
    assert split in joblib.load(tmp_path / "shot.joblib").card["split"]


def test_shots_train_from_location_alone_and_say_what_they_set_aside(train, tmp_path):
    train("shot", samples.shots().select("x", "y", "made"), "--from=none")
    client = TestClient(create_app(Settings(models=tmp_path)))
    extras = {"shot_type": "layup", "position": "C", "player": "A", "period": 1, "seconds_left": 5}
    shots = [{"x": 25, "y": 7}, {"x": 25, "y": 7} | extras, {"x": 25, "y": 29}]
    reply = client.post("/predict/shot/batch", json={"shots": shots}).json()
    near, with_extras, far = reply["probabilities"]["make"]
    assert near == with_extras > far + 0.2
    assert len(reply["notes"][1]) == len(extras)


@pytest.mark.parametrize(
    ("task", "rows", "options", "cause"),
    [
        ("review", samples.reviews().with_columns(label=pl.lit("fresh")), (), "exactly two labels"),
        ("review", samples.reviews().with_columns(label="film"), (), "exactly two labels"),
        ("review", samples.reviews(12), (), "at least 10"),
        ("review", samples.reviews().drop("label"), (), "--label-column"),
        ("review", samples.reviews(), ("--positive=great",), "No row is labelled"),
        ("review", samples.reviews(), ("--name=../up",), "another --name"),
        ("review", samples.reviews(), ("--name=shot",), "another --name"),
        ("review", samples.reviews(), ("--from=review", "--kind=logistic"), "from nothing"),
        ("review", samples.reviews(), ("--from=shot",), "Give a review model"),
        ("review", samples.reviews(), ("--from=nobody",), "no model named"),
        ("shot", samples.shots().with_columns(made=1), (), "at least 10"),
        ("shot", samples.shots().with_columns(made=pl.lit("swish")), (), "--positive"),
        ("shot", samples.shots(), ("--kind=nbsvm",), "not for shots"),
    ],
)
def test_refusals_name_the_cause(train, task, rows, options, cause):
    ran = train(task, rows, *options)
    assert (ran.code, cause in ran.err) == (1, True), ran.err
