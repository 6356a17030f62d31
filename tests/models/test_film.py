from pathlib import Path

import numpy as np
import pytest

from hitormiss.models import catalog
from hitormiss.models.errors import UserError
from hitormiss.models.logistic import logit, sigmoid
from hitormiss.models.review import film

FORMAT_1 = Path(__file__).parents[1] / "fixtures/formats/1"
GOOD, BAD, UNKNOWN = "Warm, clever and quite funny.", "Too long, and rather dull.", "qzx vvk"


def test_a_lone_review_keeps_its_probability(review_model):
    score = film.score(review_model, ["It has its moments."])
    fresh, rotten = review_model.predict_proba(["It has its moments."])[0]
    assert score.share == pytest.approx({"fresh": fresh, "rotten": rotten})
    assert (score.low, score.high, score.reviews, score.unknown) == (0, 1, 1, 0)


@pytest.mark.parametrize(
    "name", ["review", "review-nb", *sorted(FORMAT_1.glob("small-[rt]*.joblib"))]
)
@pytest.mark.parametrize("texts", [[GOOD, BAD], [GOOD] * 5, [BAD] * 40, [GOOD, UNKNOWN] * 9])
def test_the_interval_holds_the_share(name, texts):
    model = catalog.load(name)
    score = film.score(model, texts)
    assert 0 <= score.low <= score.share[model.labels[0]] <= score.high <= 1


def test_a_unanimous_film_can_reach_either_end(review_model):
    assert film.score(review_model, [GOOD] * 30).high == 1
    assert film.score(review_model, [BAD] * 30).low == 0


def test_unknown_reviews_only_widen_the_interval(review_model):
    texts = [GOOD, GOOD, BAD] * 4
    known, more = film.score(review_model, texts), film.score(review_model, texts + [UNKNOWN] * 24)
    assert (more.share, more.reviews, more.unknown) == (known.share, 36, 24)
    assert more.high - more.low > known.high - known.low


def test_without_a_verdict_nothing_is_known(review_model):
    score = film.score(review_model, [UNKNOWN] * 200)
    assert (score.share["fresh"], score.low, score.high) == (review_model.card["base_rate"], 0, 1)
    with pytest.raises(UserError, match="at least one"):
        film.score(review_model, [])


def test_the_pull_towards_the_base_rate_is_corrected(review_model):
    generator, films, reviews = np.random.default_rng(0), 300, 50
    base_rate = review_model.card["base_rate"]
    number = np.repeat(np.arange(films), reviews)
    outcome = generator.random(len(number)) < generator.uniform(size=films)[number]
    # A log likelihood ratio has a variance of twice its mean, so these are calibrated.
    evidence = generator.normal(np.where(outcome, 2, -2), 2)
    probability = sigmoid(evidence + logit(base_rate))

    found = film.shares(review_model, probability, np.ones(len(number), bool), number, films)
    actual, plain = (values.reshape(films, reviews).mean(1) for values in (outcome, probability))
    assert abs(found.share - actual).mean() < 0.55 * abs(plain - actual).mean()
    assert np.mean((found.low <= actual) & (actual <= found.high)) > 0.85
