import numpy as np
import polars as pl
import pytest
from sklearn.feature_extraction.text import CountVectorizer, TfidfVectorizer
from sklearn.naive_bayes import MultinomialNB

from hitormiss.models.logistic import sigmoid
from hitormiss.models.review.model import ReviewModel
from hitormiss.training import splits
from hitormiss.training.calibration import calibrate
from hitormiss.training.progress import silent
from hitormiss.training.reading import dataset
from hitormiss.training.reading.options import ReadOptions
from hitormiss.training.review import fit as review_fit
from hitormiss.training.review import negations
from hitormiss.training.review import train as review_train
from hitormiss.training.review.estimators import Hyperparameters
from tests import samples

UNSEEN = [
    *samples.reviews(30, seed=1)["text"],
    "Not dull, but lazy; a lazy, lazy plot!",
    "witty zzz",
]
NEVER_UNKNOWN = {"min_coverage": 0.0, "base_rate": 0.5}


@pytest.fixture(scope="module")
def reviews(small_models):
    data = dataset.load("review", [small_models / "reviews.csv"], ReadOptions(), silent)
    return review_train.prepare(data, None)


@pytest.mark.parametrize(
    ("kind", "scheme"),
    [("nbsvm", "phrases"), ("nbsvm", "tfidf"), ("naive-bayes", "counts"), ("logistic", "tfidf")],
)
def test_served_review_probabilities_equal_scikit_learns(reviews, kind, scheme):
    rows, labels = reviews
    fitted = review_fit.fit(
        rows[:300], review_fit.Recipe(kind, scheme, labels), Hyperparameters(2, 1, 3)
    )
    calibrator, _ = calibrate(fitted.scores(rows[300:]), rows[300:]["outcome"].to_numpy())
    expected = calibrator.predict_proba(fitted.scores(pl.DataFrame({"text": UNSEEN})))[:, 1]
    assert expected.std() > 0.1
    for compact, tolerance in ((False, 1e-6), (True, 2e-3)):
        file = review_fit.to_file(fitted, calibrator, labels, NEVER_UNKNOWN, compact=compact)
        served = sigmoid(ReviewModel(file).scores(UNSEEN).log_odds)
        assert served == pytest.approx(expected, abs=tolerance)


@pytest.mark.parametrize(
    ("scheme", "vectorizer"), [("counts", CountVectorizer), ("tfidf", TfidfVectorizer)]
)
def test_the_classic_model_is_scikit_learns_own_pipeline(reviews, scheme, vectorizer):
    rows, labels = reviews
    words = vectorizer(token_pattern=r"\w+").fit(rows["text"])
    bayes = MultinomialNB(alpha=1).fit(words.transform(rows["text"]), rows["outcome"])
    fitted = review_fit.fit(
        rows, review_fit.Recipe("naive-bayes", scheme, labels), Hyperparameters(1, 1, None)
    )
    ours = sigmoid(fitted.scores(pl.DataFrame({"text": UNSEEN}))[:, 0])
    assert ours == pytest.approx(bayes.predict_proba(words.transform(UNSEEN))[:, 1], abs=1e-9)


def test_cross_validation_cannot_see_the_rows_it_checks(reviews):
    rows, labels = reviews
    # Each text has words of its own and a random label, so only a leak could beat a coin.
    noise = rows.with_columns(
        text=pl.format("w{0}a w{0}b same", pl.int_range(len(rows))),
        outcome=np.random.default_rng(0).random(len(rows)) < 0.5,
    )
    search = review_fit.search(noise, review_fit.Recipe("naive-bayes", "counts", labels), silent)
    assert min(tried["log_loss"] for tried in search.tried) > 0.67
    assert search.coverage == pytest.approx(1 / 3)


def test_generated_negations_flip_the_mined_words(reviews):
    rows, _ = reviews
    examples, is_fresh = negations.generate(
        rows["text"].to_list(), rows["outcome"].to_numpy(), 2000, 0
    )
    for word, expected in (("dull", True), ("superb", False)):
        labels = [
            label for text, label in zip(examples, is_fresh, strict=True) if f"never {word}" in text
        ]
        assert set(labels) == {expected}


def test_no_film_is_on_both_sides_and_one_label_films_fall_back():
    rows = samples.reviews()
    outcome = (rows["label"] == "fresh").to_numpy()
    (train, test), how = splits.hold_out_a_fifth(rows["film"], outcome)
    assert "by film" in how
    assert set(rows["film"][train]).isdisjoint(rows["film"][test])
    assert "stratified" in splits.hold_out_a_fifth(rows["label"], outcome)[1]
