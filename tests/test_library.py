"""The public Python names."""

import pickle
import subprocess
import sys
import tempfile

import joblib
import numpy as np
import pandas as pd
import polars as pl
import pytest
from fastapi.testclient import TestClient
from sklearn.base import clone
from sklearn.exceptions import NotFittedError
from sklearn.model_selection import cross_val_score
from sklearn.pipeline import make_pipeline
from sklearn.preprocessing import FunctionTransformer

import hitormiss
from hitormiss import ReviewClassifier, ShotClassifier, UserError
from hitormiss.service.app import create_app
from hitormiss.service.settings import Settings
from tests import samples

REVIEWS = pd.DataFrame(samples.reviews(150).to_dicts())
SHOTS = pd.DataFrame(samples.shots(400).to_dicts())


def test_predicting_loads_no_training_library():
    program = (
        "import sys, hitormiss; hitormiss.load('review').predict(['Superb.']);"
        "hitormiss.load('shot').explain({'x': 2, 'y': 7}); print(*sys.modules)"
    )
    loaded = set(subprocess.check_output([sys.executable, "-c", program], text=True).split())
    assert "numpy" in loaded
    assert not loaded & {"sklearn", "scipy", "polars", "pandas", "matplotlib", "fastapi"}


def test_every_public_name_exists():
    assert all(callable(getattr(hitormiss, name)) for name in hitormiss.__all__)
    assert not hasattr(hitormiss, "predict")


def test_probabilities_follow_the_sorted_classes():
    labels = REVIEWS["label"].map({"fresh": "yes", "rotten": "no"})
    model = hitormiss.train("review", REVIEWS.assign(label=labels), start="none")
    texts = pd.Series(["A superb, witty plot.", "A dull, lazy plot.", "Жжж"], index=[7, 8, 9])
    assert model.classes_ == ["no", "yes"]
    assert model.predict_proba(texts)[:2].argmax(axis=1).tolist() == [1, 0]
    assert model.predict(texts).tolist() == ["yes", "no", "yes"]  # Never "unknown".
    assert model.predict_proba([]).shape == (0, 2)


def test_shots_may_come_in_any_container(shot_model):
    rows = [{"x": 2, "y": 7, "player": 201939, "period": 4}, {"x_Coordinate": 25.0, "y": 9}]
    expected = shot_model.predict_proba(rows)
    table = pd.DataFrame({"X": [2, 25], "y": [7, 9], "Player": [201939, None], "period": [4, None]})
    for given in (
        table.assign(made=[1, 0]),
        table.convert_dtypes(),
        table.astype(object),
        pl.DataFrame(table.to_dict("list"), strict=False),
        table.rename(columns=str.lower).to_dict("records"),
        table.rename(columns=str.lower).to_dict("list"),
    ):
        assert shot_model.predict_proba(given).tolist() == expected.tolist()
    nba = shot_model.predict_proba([rows[0] | {"x": -230, "y": 17.5}], frame="nba")
    assert nba[0] == pytest.approx(expected[0])
    assert shot_model.predict_proba([]).shape == (0, 2)


def test_an_explanation_is_the_services(client, review_model, shot_model):
    for model, item, path, body in (
        (review_model, "Not funny.", "/explain/words", {"text": "Not funny."}),
        (shot_model, {"x": 2, "y": 7, "player": "Steph"}, "/explain/shot", None),
    ):
        reply = client.post(path, json=body or item).json()
        assert model.explain(item) | {"model": model.id} == reply


@pytest.mark.parametrize(
    ("call", "message"),
    [
        (lambda shot, review: review.predict_proba("Superb."), "as a list"),
        (lambda shot, review: review.predict_proba(["Superb.", 3]), "Row 1: text must be text"),
        (lambda shot, review: review.predict(["a"], frame="nba"), "no option 'frame'"),
        (lambda shot, review: shot.predict_proba([{"x": 2}]), "lacks y"),
        (lambda shot, review: shot.predict_proba([[2, 7]]), "list of dicts"),
        (lambda shot, review: shot.predict_proba({"x": 2, "y": 7}), "as a list"),
        (lambda shot, review: shot.predict_proba({"x": [2], "y": [7, 8]}), "differ in length"),
        (lambda shot, review: shot.predict_proba([{"x": True, "y": 7}]), "x must be a number"),
        (lambda shot, review: shot.predict_proba([{"x": 10**400, "y": 7}]), "too large"),
        (lambda shot, review: shot.explain({"x": 2, "y": 7, "playr": "A"}), "names: player"),
        (lambda shot, review: shot.explain({"x": -220, "y": 10}), "NBA tenths"),
        (lambda shot, review: shot.explain({"x": 2, "y": 7}, frame="feet"), "Unknown frame"),
        (lambda shot, review: hitormiss.load("reviews"), "no model named reviews"),
        (lambda shot, review: hitormiss.score("shots", SHOTS), "no task 'shots'"),
        (lambda shot, review: hitormiss.score("shot", SHOTS, model=review), "Give a shot model"),
        (lambda shot, review: hitormiss.score("shot", SHOTS, fram="nba"), "Unknown option"),
        (lambda shot, review: hitormiss.train("shot", SHOTS, kind="nbsvm"), "not for shots"),
        (lambda shot, review: hitormiss.train("review", REVIEWS, kind="svm"), "nbsvm"),
        (lambda shot, review: hitormiss.evaluate("shot", 3), "a path, a list of paths"),
    ],
)
def test_bad_input_raises_one_error_that_names_the_cause(shot_model, review_model, call, message):
    with pytest.raises(UserError, match=message):
        call(shot_model, review_model)


def test_training_into_a_folder_that_cannot_be_written_fails_first(tmp_path, monkeypatch):
    def refuse(*arguments, **options):
        raise PermissionError(13, "Permission denied")  # Root may write in any folder.

    said = []
    monkeypatch.setattr(tempfile, "mkdtemp", refuse)
    with pytest.raises(UserError, match=r"Cannot write in .*: Permission denied"):
        hitormiss.train("shot", SHOTS, out=tmp_path, progress=said.append)
    assert said == []


def test_calls_print_only_when_asked(capfd):
    model = hitormiss.train("shot", SHOTS)
    hitormiss.evaluate("shot", SHOTS, model=model)
    hitormiss.score("shot", SHOTS, model=model, group_by="player")
    assert tuple(capfd.readouterr()) == ("", "")
    hitormiss.score("shot", SHOTS, model=model, progress=print)
    assert "frame court" in capfd.readouterr().out


@pytest.mark.parametrize("compress", [0, 3, ("gzip", 1), ("bz2", 1), ("xz", 1), ("lzma", 1)])
def test_what_joblib_dumps_is_loaded_and_served(small_models, tmp_path, compress):
    model = joblib.load(small_models / "small-review.joblib")
    joblib.dump(model, tmp_path / "mine.joblib", compress=compress)
    client = TestClient(create_app(Settings(models=tmp_path)))
    reply = client.post("/predict/review?model=mine", json={"text": "A witty plot."}).json()
    assert [reply["probabilities"]["fresh"]] == model.predict_proba(["A witty plot."])[
        :, 0
    ].tolist()


def test_a_saved_model_keeps_its_id(tmp_path):
    model = hitormiss.train("review", REVIEWS, name="mine", start="none")
    model.save(tmp_path / "mine.joblib")
    assert hitormiss.load(tmp_path / "mine.joblib").id == model.id


def test_the_classifiers_cross_validate():
    accuracy = cross_val_score(ReviewClassifier(), REVIEWS["text"], REVIEWS["label"], cv=2)
    assert accuracy.min() > 0.75
    shots = ShotClassifier(start="none")
    auc = cross_val_score(shots, SHOTS.drop(columns="made"), SHOTS["made"], cv=2, scoring="roc_auc")
    assert auc.min() > 0.55


@pytest.mark.parametrize(
    "labels", [(True, False), (1, 0), (0, 1), (7, 2), ("POS", "neg"), ("cats", "dogs")], ids=str
)
def test_a_classifier_answers_in_the_callers_labels(labels):
    y = np.where(REVIEWS["label"] == "fresh", *labels)
    pipeline = make_pipeline(FunctionTransformer(np.asarray), ReviewClassifier(start="none"))
    fitted = pickle.loads(pickle.dumps(clone(pipeline).fit(REVIEWS[["text"]], y)))
    texts = [["A superb, witty plot."], ["A dull, lazy plot."], [" "]]
    assert fitted.predict(texts).tolist() == [*labels, labels[0]]
    assert fitted.predict_proba(texts).sum(axis=1) == pytest.approx(1)


def test_a_shot_classifier_reads_columns_as_files_are_read():
    nba = pd.DataFrame({"LOC_X": 10 * (SHOTS["x"] - 25), "LOC_Y": 10 * (SHOTS["y"] - 5.25)})
    outcome, classifier = np.where(SHOTS["made"], "in", "out"), ShotClassifier(start="none")
    with pytest.raises(NotFittedError):
        classifier.predict(nba)
    fitted = clone(classifier).set_params(positive="in", frame="nba").fit(nba, outcome)
    expected = fitted.model_.predict_proba(SHOTS[["x", "y"]])
    assert fitted.predict_proba(nba) == pytest.approx(expected)
    with pytest.raises(UserError, match=r"Row 0: .*off the court"):
        fitted.predict(nba.assign(LOC_X=nba["LOC_X"].mask(nba.index == 0, 900)))
