"""From texts to log-odds, and to what each word adds to them."""

from collections.abc import Sequence
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from hitormiss.models.arrays import Floats, unpack, unpack_sorted
from hitormiss.models.keytable import KeyTable
from hitormiss.models.logistic import logit
from hitormiss.models.modelfile import Contents
from hitormiss.models.review.explanation import word_shares
from hitormiss.models.review.features import Features, Featurizer
from hitormiss.models.review.lengths import LengthCalibration
from hitormiss.models.review.vocabulary import OPINION_POINTS, Tally

POSITIVE, NEGATIVE, UNKNOWN = range(3)
# Counted words add up without end in a long text, until the probability would round to 0 or 1.
_MOST_LOG_ODDS = 30.0
_LIMITS = np.array([logit(0.69)] * OPINION_POINTS + [_MOST_LOG_ODDS])  # By `Tally.opinion`.
# Signs are averaged, and this many words count as one more sign that is worth nothing: in a long
# review, a rating is more often someone else's and a smiley more often a joke.
_WORDS_A_SIGN = 400


class ReviewScores(NamedTuple):
    log_odds: Floats  # Of the positive label.
    coverage: Floats
    verdict: NDArray[np.int8]  # POSITIVE, NEGATIVE or UNKNOWN.


class Evidence(NamedTuple):
    """The parts of some texts' log-odds, before any limit or fallback."""

    features: Features
    tally: Tally
    by_feature: NDArray[np.floating[Any]]  # Value times weight, laid out as `features` is.
    slope: Floats
    offset: Floats
    from_words: Floats  # offset + slope * the sum of `by_feature`
    by_sign: Floats | None  # What each of `Tokens.listed` adds as a rating or emoji, if any does.

    def with_signs(self, from_words: Floats) -> Floats:
        if self.by_sign is None:
            return from_words
        return from_words + self.features.tokens.listed_total(self.by_sign)


class Scorer:
    def __init__(self, contents: Contents) -> None:
        weights = contents["weights"]
        if not (0 < weights["base_rate"] < 1 and 0 <= weights["min_coverage"] <= 1):
            raise ValueError("its base rate or least coverage is not a share")
        self._min_coverage = np.array(weights["min_coverage"], dtype=np.float64)
        self._base_log_odds = logit(weights["base_rate"])
        self._sign_weight = float(weights["sign_weight"])
        if not abs(self._sign_weight) <= _MOST_LOG_ODDS:
            raise ValueError("its weight for ratings and emoji is out of range")
        self.featurizer = Featurizer.from_contents(contents["features"])
        self._vocabulary = self.featurizer.vocabulary
        self.calibration = LengthCalibration(**contents["calibration"])
        self.slopes, self._offsets = self.calibration.table()
        keys = unpack_sorted(weights["keys"])
        values = unpack(weights["values"]).reshape(keys.shape)
        self._weights = KeyTable(keys, values, unpack(weights["seeds"]))
        if not np.isfinite(self.scores(self.evidence(["Not bad, but long. 7/10"])).log_odds).all():
            raise ValueError("its scores are not finite numbers")

    def evidence(self, texts: Sequence[str]) -> Evidence:
        features, lengths = self.featurizer.measured(texts)
        tokens, keys = features.tokens, features.keys
        tally = self._vocabulary.tally(tokens)
        added = features.values * self._weights.find(keys.ravel()).reshape(keys.shape)
        slope = self.slopes.take(lengths, mode="clip")
        offset = self._offsets.take(lengths, mode="clip")
        by_column = np.add.reduce(added, 0, np.float64)
        from_words = offset + slope * np.bincount(features.text_of, by_column)
        by_sign, worth = None, self._vocabulary.worth[tokens.entries[tokens.listed]]
        # To a model of topics, signs mean nothing.
        if self._sign_weight and np.count_nonzero(worth):
            signs = tokens.listed_total(worth != 0).astype(np.int64)
            share = self._sign_weight / (np.maximum(signs, 1) + tally.words / _WORDS_A_SIGN)
            by_sign, tally = worth * share[tokens.text_of[tokens.listed]], tally.with_known(signs)
        return Evidence(features, tally, added, slope, offset, from_words, by_sign)

    def scores(self, evidence: Evidence) -> ReviewScores:
        log_odds = evidence.with_signs(_limited(evidence))
        verdict = np.signbit(log_odds).view(np.int8)
        coverage = evidence.tally.coverage()
        is_foreign = evidence.tally.english_votes < 0
        (unknown,) = ((coverage < self._min_coverage) | is_foreign).nonzero()
        if unknown.size:
            log_odds[unknown], verdict[unknown] = self._base_log_odds, UNKNOWN
        return ReviewScores(log_odds, coverage, verdict)

    def shares(self, evidence: Evidence, scores: ReviewScores) -> tuple[Floats, Floats]:
        """Each text's bias, and the contribution of each word and sign of all the texts."""
        tokens, is_judged = evidence.features.tokens, scores.verdict != UNKNOWN
        # Where the limit holds the log-odds back, it shrinks all their parts alike.
        limited, whole = _limited(evidence), evidence.from_words
        kept = np.divide(limited, whole, np.ones_like(whole), where=limited != whole)
        by_token = evidence.features.by_token(evidence.by_feature)
        added = by_token * (is_judged * kept * evidence.slope)[tokens.text_of]
        if evidence.by_sign is not None:
            added[0, tokens.listed] += evidence.by_sign * is_judged[tokens.text_of[tokens.listed]]
        biases = np.where(is_judged, kept * evidence.offset, self._base_log_odds)
        return biases, word_shares(tokens, added)


def _limited(evidence: Evidence) -> Floats:
    """The words' log-odds. Without a word of opinion, a text gets no confident verdict."""
    limit = _LIMITS.take(evidence.tally.opinion, mode="clip")
    limited: Floats = np.minimum(np.maximum(evidence.from_words, -limit), limit)
    return limited
