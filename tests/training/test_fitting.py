import numpy as np
import polars as pl
import pytest
from sklearn.feature_extraction.text import CountVectorizer, TfidfVectorizer
from sklearn.naive_bayes import MultinomialNB

from hitormiss.models.logistic import sigmoid
from hitormiss.models.review.lengths import LengthCalibration
from hitormiss.models.review.model import ReviewModel
from hitormiss.training import splits
from hitormiss.training.calibration import calibrate
from hitormiss.training.progress import silent
from hitormiss.training.reading import dataset
from hitormiss.training.reading.options import ReadOptions
from hitormiss.training.review import fit as review_fit
from hitormiss.training.review import negations, opinions
from hitormiss.training.review import train as review_train
from hitormiss.training.review.estimators import Hyperparameters
from hitormiss.training.review.lengths import calibrated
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
    ("kind", "scheme", "by_form"),
    [
        ("nbsvm", "phrases", False),
        ("nbsvm", "phrases", True),
        ("nbsvm", "tfidf", False),
        ("naive-bayes", "counts", False),
        ("logistic", "tfidf", False),
    ],
)
def test_served_review_probabilities_equal_scikit_learns(reviews, kind, scheme, by_form):
    rows, labels = reviews
    fitted = review_fit.fit(
        rows[:300], review_fit.Recipe(kind, scheme, labels, by_form), Hyperparameters(2, 1, 3)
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


def test_calibration_finds_a_slope_and_an_offset_for_each_length():
    generator = np.random.default_rng(0)
    lengths, scores = generator.choice([12, 300], 20_000), generator.normal(0, 2, 20_000)
    log_odds = np.where(lengths == 12, scores + 0.5, 2 * scores - 0.5)
    outcome = generator.random(20_000) < sigmoid(log_odds)
    result = calibrated(scores[:, None], lengths, outcome)
    assert result.by_length.lengths == [12, 300]
    assert result.probability == pytest.approx(sigmoid(log_odds), abs=0.04)


def test_the_served_model_scales_and_shifts_by_length(reviews):
    rows, labels = reviews
    recipe = review_fit.Recipe("naive-bayes", "counts", labels)
    fitted = review_fit.fit(rows, recipe, Hyperparameters(1, 1, None))
    calibrator, _ = calibrate(fitted.scores(rows), rows["outcome"].to_numpy())
    texts = ["superb", "superb dull", "superb dull witty lazy", "witty " * 9]
    plain, scaled = (
        ReviewModel(review_fit.to_file(fitted, calibrator, labels, NEVER_UNKNOWN, scaling))
        .scores(texts)
        .log_odds
        for scaling in (None, LengthCalibration([1, 4], [1, 0.5], [0, -1]))
    )
    assert scaled == pytest.approx(plain * [1, 0.75, 0.5, 0.5] + [0, -0.5, -1, -1])


def test_a_few_long_reviews_count_more_and_calibrate_but_do_not_test():
    film = pl.int_range(250_000) // 10
    rows = pl.select(
        film=film.cast(pl.String),
        text=pl.when(film < 500).then(pl.lit("a " * 50)).otherwise(pl.lit("a b")),
    )
    parts = review_train.split(rows)
    assert set(parts.train.select(pl.col("text") == "a b", "weight").rows()) == {
        (True, 1),
        (False, 8),
    }
    assert set(parts.test["text"]) == {"a b"}
    assert parts.validation["text"].n_unique() == 2
    assert len(parts.train) + len(parts.validation) + len(parts.test) == len(rows)


def test_words_of_opinion_are_told_from_the_subjects_of_good_films(reviews):
    rows, labels = reviews
    # Every film about whales is liked, but within one film the word tells nothing.
    whales = rows.head(200).with_columns(
        text=pl.lit("The whales."), film=pl.lit("Whales"), outcome=True
    )
    rows = pl.concat([rows, whales])
    fitted = review_fit.fit(
        rows, review_fit.Recipe("nbsvm", "phrases", labels), Hyperparameters(1, 1, 3)
    )
    calibrator, _ = calibrate(fitted.scores(rows), rows["outcome"].to_numpy())
    model = ReviewModel(review_fit.to_file(fitted, calibrator, labels, NEVER_UNKNOWN))
    flags = dict(zip(model.featurizer.words, opinions.flagged(model, rows), strict=True))
    assert model.scores(["whales"]).log_odds > 2
    assert [flags[word] for word in (b"superb", b"dull", b"whales")] == [True, True, False]
