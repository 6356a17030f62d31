import random
from pathlib import Path

import numpy as np
import polars as pl
import pytest

from hitormiss.models import catalog
from hitormiss.training import evaluation, overlap, run
from hitormiss.training.progress import silent
from hitormiss.training.reading.options import ReadOptions
from tests import samples

SLANG = {"fresh": "zorply", "rotten": "blemmish"}


def slangy(count, seed):
    """A third of these are judged by a word that no parent knows, and the rest by known words."""
    generator = random.Random(seed)
    rows = samples.reviews(count, seed).with_columns(pl.col("text") + " Indeed.").rows(named=True)
    for row in rows[::3]:
        first, second = generator.sample(samples.PARTS, 2)
        genre = generator.choice(samples.GENRES)
        row["text"] = f"The {first} and the {second} of the {genre} is {SLANG[row['label']]}."
    return pl.DataFrame(rows)


def train(rows, positive=None, **options):
    return run.train("review", rows, ReadOptions(positive=positive), silent, **options).model


def evaluate(model, rows):
    return evaluation.evaluate("review", rows, ReadOptions(), silent, model=model)


def kept(model):
    (name,) = (candidate["name"] for candidate in model.card["candidates"] if candidate["kept"])
    return name


@pytest.fixture(scope="module")
def parent():
    return train(samples.reviews(600), start="none")


@pytest.fixture(scope="module")
def adapted(parent):
    return train(slangy(120, seed=1), start=parent)


def test_an_adapted_model_learns_new_words_and_keeps_the_old(parent, adapted, tmp_path):
    assert (kept(adapted), adapted.card["parent"]["id"]) == ("adapted", parent.id)
    adapted.save(tmp_path / "mine.joblib")
    loaded = catalog.load(tmp_path / "mine.joblib")
    texts = [f"The plot is {word}." for word in (*SLANG.values(), "superb", "dull")]
    assert list(loaded.predict(texts)) == ["fresh", "rotten"] * 2
    before, after = (evaluate(one, slangy(600, seed=2)) for one in (parent, loaded))
    assert after.metrics["log_loss"] < before.metrics["log_loss"] - 0.05


def test_an_adapted_models_explanations_add_up(adapted):
    reply = adapted.explain("A witty comedy, but the cast is blemmish.")
    total = reply["bias"] + sum(word["contribution"] for word in reply["words"])
    assert 1 / (1 + np.exp(-total)) == pytest.approx(reply["probabilities"]["fresh"], abs=1e-6)


def test_the_card_keeps_the_best_by_validation_and_its_rows_add_up(adapted):
    card = adapted.card
    best = min(card["candidates"], key=lambda candidate: candidate["validation_log_loss"])
    assert (best["kept"], best["metrics"]) == (True, card["metrics"])
    assert sum(card["rows"].values()) == 120


def test_an_adapted_model_knows_its_own_rows_and_its_parents(adapted):
    assert evaluate(adapted, slangy(120, seed=1)).in_sample
    assert evaluate(adapted, samples.reviews(600)).in_sample
    assert not evaluate(
        adapted, samples.reviews(50).with_columns(pl.col("text") + " So.")
    ).in_sample


def test_rows_that_the_parent_saw_neither_measure_nor_calibrate(parent):
    # Labelled as the parent answers, its own rows would ask for an ever steeper slope.
    seen = samples.reviews(600)
    seen = seen.with_columns(label=pl.Series(parent.predict(seen["text"]).tolist()))
    model = train(pl.concat([seen, slangy(120, seed=1)]), start=parent)
    assert model.card["rows"]["test"] < 40 < model.card["rows"]["seen_by_parent"]
    assert sum(model.card["rows"].values()) == 720
    assert model.card["settings"].get("scale", 1) < 1.2
    assert not model.card["parent"]["in_sample"]


def test_a_parent_that_saw_every_row_is_not_adapted_and_is_called_in_sample(parent):
    model = train(samples.reviews(600)[:100], start=parent)
    assert [one["name"] for one in model.card["candidates"]] == ["parent", "from nothing"]
    assert (kept(model), model.card["parent"]["in_sample"]) == ("parent", True)
    texts = samples.reviews(20, seed=9)["text"]
    assert model.predict_proba(texts) == pytest.approx(parent.predict_proba(texts))
    assert overlap.files(model) == overlap.files(parent)


@pytest.mark.parametrize(
    ("praise", "blame", "positive"), [("1", "0", None), ("no", "yes", None), ("pos", "neg", "neg")]
)
def test_other_labels_for_opinions_start_from_the_shipped_model(praise, blame, positive):
    rows = samples.reviews(60).with_columns(
        pl.col("label").replace({"fresh": praise, "rotten": blame})
    )
    model = train(rows, positive)
    assert model.card["parent"]["id"] == catalog.load("review").id
    # None of these words is in the rows.
    assert list(model.predict(["Wonderful, I loved it.", "Awful and boring."])) == [praise, blame]


@pytest.mark.parametrize("labels", [("plot", "other"), ("1", "0")])
def test_topics_train_from_nothing(labels):
    about_plot = pl.col("text").str.contains("plot|cast|score|ending")
    label = pl.when(about_plot).then(pl.lit(labels[0])).otherwise(pl.lit(labels[1]))
    assert "parent" not in train(samples.reviews(150).with_columns(label=label)).card


def test_a_parent_that_is_no_use_loses_to_a_model_from_nothing(review_model):
    words = {
        "fresh": ["muy buena", "una joya", "genial"],
        "rotten": ["muy mala", "aburrida", "sosa"],
    }
    rows = samples.reviews(150).rows(named=True)
    for number, row in enumerate(rows):
        word = words[row["label"]][number % 3]
        row["text"] = f"La película {number} es {word}, y los actores que tiene son así."
    model = train(pl.DataFrame(rows))
    assert kept(model) == "from nothing"
    assert model.predict(["La película es una joya"]) == ["fresh"]


@pytest.mark.parametrize("name", ["small-review", "small-tfidf", "shipped-review-nb"])
def test_format_1_files_are_parents_too(hitormiss, tmp_path, name):
    slangy(120, seed=1).write_csv(tmp_path / "in.csv")
    start = Path(__file__).parents[1] / "fixtures/formats/1" / f"{name}.joblib"
    ran = hitormiss("train", "review", tmp_path / "in.csv", "--out", tmp_path, "--from", start)
    assert ran.code == 0, ran.err
    for heading in ("Parent", "Adapted", "From nothing", "Validation log loss", f"{name}@"):
        assert heading in ran.out
