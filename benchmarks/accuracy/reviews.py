"""Reviews: the test films' quotes and IMDB's test part, which no model trained or was tuned on."""

from collections.abc import Iterator
from itertools import pairwise
from pathlib import Path

import numpy as np
import polars as pl
from scipy.special import logit
from sklearn.linear_model import LogisticRegression

from benchmarks import common
from benchmarks.accuracy import text_peers
from benchmarks.accuracy.table import Result, show
from hitormiss.models import catalog
from hitormiss.models.arrays import Floats
from hitormiss.models.errors import UserError
from hitormiss.training import overlap
from hitormiss.training.metrics import Measures
from hitormiss.training.predictions import predict
from hitormiss.training.review.train import prepare, split
from hitormiss.training.splits import SEED

# DistilBERT is slow on a processor, so it gets samples of both parts.
_TEST_SAMPLE, _VALIDATION_SAMPLE = 6000, 2000
_NEVER_CERTAIN = 1e-6
_WORD_BANDS = (0, 100, 200, 400, 3000)


def compare(data: Path, *, with_distilbert: bool) -> None:
    parts = split(prepare(common.load("review", data / common.CORPUS), None)[0])
    validation, test = parts.validation, parts.test
    if validation is None:
        raise UserError("The corpus is too small for a validation part. Give all of it.")
    base_rate = np.full(len(test), parts.train["outcome"].to_numpy().mean())
    own = [*_shipped(test)]
    results = [
        Result("Always the base rate", _measure(base_rate, test)),
        *_raw_and_calibrated(text_peers.vader(), validation, test),
        *_raw_and_calibrated(text_peers.fast_text(parts.train, validation), validation, test),
    ]
    show(f"Reviews ({len(test):,} quotes of the test films)", [*results, *own])
    _compare_long(data)
    if with_distilbert:
        sample = test.sample(_TEST_SAMPLE, seed=SEED)
        own = [*_shipped(sample)]
        validation = validation.sample(_VALIDATION_SAMPLE, seed=SEED)
        results = [*_raw_and_calibrated(text_peers.distilbert(), validation, sample)]
        show(f"Reviews (a random {len(sample):,} of those quotes)", [*results, *own])


def _compare_long(data: Path) -> None:
    rows = common.long_reviews(data).with_columns(outcome=pl.col("label") == "pos")
    show(f"Full reviews ({len(rows):,} of IMDB's test part)", _shipped(rows))
    words = rows["text"].str.count_matches(r"\S+")
    for least, most in pairwise(_WORD_BANDS):
        band = rows.filter(words.is_between(least, most, closed="left"))
        show(f"Those of {least} to {most - 1:,} words ({len(band):,})", _shipped(band))


def _measure(probability: Floats, rows: pl.DataFrame) -> dict[str, float]:
    return Measures(probability, rows["outcome"].to_numpy()).values()


def _shipped(rows: pl.DataFrame) -> Iterator[Result]:
    for name in ("review-nb", "review"):
        model = catalog.load(name, "review")
        if overlap.find(model, rows).share:
            raise UserError(f"{name} was trained on some of these rows.")
        probability = predict(model, rows)["probability"].to_numpy()
        yield Result(f"hitormiss `{model.id}`", _measure(probability, rows), "as shipped")


def _raw_and_calibrated(
    peer: text_peers.Peer, validation: pl.DataFrame, test: pl.DataFrame
) -> Iterator[Result]:
    """hitormiss is calibrated on the validation part, so each peer gets the same chance."""

    def log_odds(probability: Floats) -> Floats:
        return np.asarray(logit(probability.clip(_NEVER_CERTAIN, 1 - _NEVER_CERTAIN)))[:, None]

    held_out, raw = (peer.probability(rows["text"].to_list()) for rows in (validation, test))
    yield Result(peer.name, _measure(raw, test), peer.settings)
    platt = LogisticRegression().fit(log_odds(held_out), validation["outcome"].to_numpy())
    yield Result(
        f"{peer.name}, calibrated",
        _measure(platt.predict_proba(log_odds(raw))[:, 1], test),
        f"Platt scaling on {len(validation):,} validation quotes",
    )
