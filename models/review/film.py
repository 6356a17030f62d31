"""A film's score: the share of its reviews that have the positive label.

A calibrated model expects its training base rate, so the mean of its probabilities leans towards
that rate. Here each review is scored again, with the film's other reviews setting its prior odds
(expectation-maximisation for a shift in the label's rate).
"""

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np

from hitormiss.models.answers import UNKNOWN_LABEL
from hitormiss.models.arrays import Flags, Floats, Ints
from hitormiss.models.errors import UserError
from hitormiss.models.intervals import Z_95
from hitormiss.models.predictor import Predictor

# These were fitted on the validation films.
_PRIOR_REVIEWS = 2.5  # A film's rate is shrunk as if by this many reviews at the base rate.
# Under 1, because part of a film's rate already shows in its reviews: a good film's pans are mild.
_SHIFT = 0.75
# One film's reviews share an error in log-odds, from its subject for instance. Its standard
# deviation is this, times a power of the share of variance that the model leaves unexplained.
_SHARED_ERROR, _SHARED_ERROR_POWER = 0.75, 1.5
_MIN_UNEXPLAINED = 0.4
_ROUNDS = 12


class FilmScore(NamedTuple):
    share: dict[str, float]
    # The 95% interval of the first label's share among the reviews given.
    low: float
    high: float
    reviews: int
    unknown: int  # Among the reviews. They leave the share as it is, and widen the interval.


class Shares(NamedTuple):
    """Of the positive label, for each film."""

    share: Floats
    low: Floats
    high: Floats


def score(model: Predictor, texts: Sequence[str]) -> FilmScore:
    if not len(texts):
        raise UserError("A film's score needs at least one review.")
    answers = model.answer({"text": texts})
    positive, negative = model.labels
    is_known = answers["label"].codes != answers["label"].names.index(UNKNOWN_LABEL)
    film = np.zeros(len(texts), dtype=np.int64)
    found = shares(model, answers["probabilities"][positive], is_known, film, 1)
    share, low, high = (float(column[0]) for column in found)
    unknown = len(texts) - int(is_known.sum())
    return FilmScore({positive: share, negative: 1 - share}, low, high, len(texts), unknown)


def shares(
    model: Predictor, probability: Floats, is_known: Flags, film: Ints, films: int
) -> Shares:
    """Takes the model's answer for each review, and its film as a number under `films`."""
    given = np.bincount(film, minlength=films)
    probability, film = probability[is_known], film[is_known]
    known = np.bincount(film, minlength=films)
    base_rate = model.card["base_rate"]
    rescored = _rescored(probability, film, base_rate)

    positives = np.bincount(film, rescored, films)
    weight = known + _PRIOR_REVIEWS
    rate = (positives + _PRIOR_REVIEWS * base_rate) / weight
    share = np.where(known, positives / np.maximum(known, 1), base_rate)

    # The variance of the count of positive reviews. An error in it moves the film's rate, and so
    # every review's prior, which multiplies that error by 1 / (1 - feedback).
    doubt = np.bincount(film, rescored * (1 - rescored), films)
    feedback = _SHIFT * doubt / (weight * rate * (1 - rate))
    doubt = doubt / (1 - feedback)
    variance = doubt + (_shared_error(model) * doubt) ** 2
    # Unknown reviews are draws at the film's rate, which is itself uncertain (a beta-binomial).
    unknown = given - known
    variance *= (1 + unknown / weight) ** 2
    variance += unknown * rate * (1 - rate) * (weight + unknown) / (weight + 1)

    # The true share is a whole number of reviews, so each end goes to the nearest such number.
    expected, margin = positives + unknown * rate, Z_95 * np.sqrt(variance)
    low = np.round(np.maximum(expected - margin, 0)) / np.maximum(given, 1)
    high = np.round(expected + margin) / np.maximum(given, 1)
    low, high = np.where(known, low, 0), np.where(known, high, 1)
    return Shares(share, np.minimum(low, share), high.clip(share, 1))


def _rescored(probability: Floats, film: Ints, base_rate: float) -> Floats:
    """Each review's probability, given the film's other reviews. A lone review keeps its own."""
    others = np.bincount(film).take(film) - 1
    rescored = probability
    for _ in range(_ROUNDS):
        positives = np.bincount(film, rescored).take(film) - rescored
        rate = (positives + _PRIOR_REVIEWS * base_rate) / (others + _PRIOR_REVIEWS)
        odds_ratio = (rate / (1 - rate) * (1 - base_rate) / base_rate) ** _SHIFT
        rescored = probability * odds_ratio / (probability * odds_ratio + 1 - probability)
    return rescored


def _shared_error(model: Predictor) -> float:
    unexplained = model.card["metrics"]["brier"] / model.card["base_rate_metrics"]["brier"]
    return float(_SHARED_ERROR * np.clip(unexplained, _MIN_UNEXPLAINED, 1) ** _SHARED_ERROR_POWER)
