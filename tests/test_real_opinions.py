"""Adaptation and film scores, on the real files."""

import pytest

import hitormiss
from benchmarks import adapting, films


@pytest.mark.parametrize(("texts", "most"), [("Amazon snippets", 0.44), ("Tweets", 0.41)])
def test_300_rows_improve_on_the_shipped_model(data, texts, most):
    pool, test = adapting.parts(data / adapting.FILES[texts])
    model = hitormiss.train("review", adapting.draw(pool, 300, seed=0))
    compared = hitormiss.evaluate("review", test, model=["review", model])
    assert compared[1].metrics["log_loss"] <= most
    assert compared.differences[0].verdict("log_loss") == "better"


def test_quotes_that_the_shipped_model_saw_do_not_make_it_surer(data):
    path = data / "reviews/critics.csv"
    quotes = hitormiss.score("review", path).drop_nulls("p_fresh").sample(1500, seed=0)
    card = hitormiss.train("review", quotes.select("quote", "fresh")).card
    assert card["rows"]["seen_by_parent"] > 4 * card["rows"]["test"]
    assert card["settings"].get("scale", 1) < 1.1


def test_film_scores_on_the_test_films(data):
    found = films.measure("review", films.quotes(data))
    assert found.error <= 0.048
    assert 0.92 <= found.coverage <= 0.98


def test_film_intervals_hold_on_imdb(data):
    assert films.measure("review", films.long_reviews(data)).coverage >= 0.88
