"""The shipped review models on the test parts of the real data."""

import numpy as np
import polars as pl
import pytest

from hitormiss.models import catalog
from hitormiss.models.logistic import sigmoid
from hitormiss.models.review.scorer import UNKNOWN
from hitormiss.training.metrics import Measures
from hitormiss.training.progress import silent
from hitormiss.training.reading import dataset
from hitormiss.training.reading.options import ReadOptions
from hitormiss.training.review.train import distinct, split

# Articles and pronouns that tell the corpus's languages apart, in texts long enough to have some.
ENGLISH = r"(?i)\b(?:the|and|of|with|this|that|it)\b"
SPANISH_OR_PORTUGUESE = r"(?i)(?:^|\s)(?:que|una?|uma?|el|los|las|por|para|em|não|es|y)\b"


def read(path):
    rows = dataset.load("review", [path], ReadOptions(), silent).rows
    return rows.with_columns(outcome=pl.col("label").is_in(["fresh", "pos"]))


@pytest.fixture(scope="module")
def quotes(data):
    return split(distinct(read(data / "reviews/corpus"))).test


@pytest.fixture(scope="module")
def full_reviews(data):
    return read(data / "reviews/aclImdb.tar.gz").filter(pl.col("source").str.contains("test/"))


def measures(name, rows):
    log_odds = catalog.load(name).scores(rows["text"].to_list()).log_odds
    return Measures(sigmoid(log_odds), rows["outcome"].to_numpy()).values()


def test_quotes_are_judged_as_well_as_the_card_says(quotes, review_model):
    measured = measures("review", quotes)
    assert measured["accuracy"] >= 0.853
    assert measured["log_loss"] <= 0.334
    assert measured["calibration_error"] <= 0.015
    # The card's test part also has five short reviews from IMDB's train part.
    assert measured == pytest.approx(review_model.card["metrics"], abs=1e-4)


def test_full_reviews(full_reviews):
    assert len(full_reviews) == 25_000
    measured = measures("review", full_reviews)
    assert measured["accuracy"] >= 0.92
    assert measured["log_loss"] <= 0.21
    assert measured["calibration_error"] <= 0.02


def test_naive_bayes_is_calibrated_at_both_lengths(quotes, full_reviews):
    assert measures("review-nb", quotes)["calibration_error"] <= 0.03
    assert measures("review-nb", full_reviews)["calibration_error"] <= 0.05


def test_other_languages_are_unknown_and_english_is_not(quotes, review_model):
    texts = quotes["text"]
    is_unknown = review_model.scores(texts.to_list()).verdict == UNKNOWN
    is_english = texts.str.contains(ENGLISH).to_numpy()
    is_foreign = ~is_english & (texts.str.count_matches(SPANISH_OR_PORTUGUESE) > 0).to_numpy()
    assert is_foreign.sum() > 100
    assert np.mean(is_unknown[is_foreign]) >= 0.95
    assert np.mean(is_unknown[~is_foreign]) < 0.01
