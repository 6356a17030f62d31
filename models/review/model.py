from collections.abc import Collection, Sequence
from itertools import islice
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from hitormiss.models.answers import REMARKS, UNKNOWN_LABEL, Answers, Categorical
from hitormiss.models.arrays import Flags, Floats, unpack, unpack_sorted
from hitormiss.models.fields import Columns
from hitormiss.models.keytable import KeyTable
from hitormiss.models.logistic import logit, sigmoid
from hitormiss.models.modelfile import Contents, ModelFile
from hitormiss.models.predictor import Predictor
from hitormiss.models.review import fields, film
from hitormiss.models.review.explanation import Explanation, word_shares
from hitormiss.models.review.features import Featurizer, chunks
from hitormiss.models.review.lengths import LengthCalibration
from hitormiss.models.review.signs import direction
from hitormiss.models.review.tokens import word_spans
from hitormiss.models.review.vocabulary import Tally, Tokens

MOST_TOP_WORDS = 100
# Counted words add up without end in a long text, until the probability would round to 0 or 1.
_MOST_LOG_ODDS = 30.0
_MOST_WITHOUT_OPINION = logit(0.68)
# Signs are averaged, and this many words count as one more sign that is worth nothing: in a long
# review, a rating is more often someone else's and a smiley more often a joke.
_WORDS_A_SIGN = 400
_UNKNOWN = 2  # Its place in `ReviewModel.verdicts`.


class ReviewScores(NamedTuple):
    log_odds: Floats  # Of the positive label.
    coverage: Floats
    verdict: NDArray[np.int8]  # Index into `ReviewModel.verdicts`.


class Evidence(NamedTuple):
    """The parts of some texts' log-odds, before any limit or fallback."""

    tokens: Tokens
    tally: Tally
    added: NDArray[np.floating[Any]]  # By each feature, before the slope.
    slope: Floats
    offset: Floats
    from_words: Floats  # offset + slope * the sum of `added`
    sign_share: Floats  # The share of its worth that each rating and emoji adds.

    @property
    def from_signs(self) -> Floats:
        return self.sign_share * self.tally.worth


class ReviewModel(Predictor):
    task = "review"
    inputs, outputs = fields.INPUTS, fields.OUTPUTS
    batch_key, explained_by = "texts", "words"

    def __init__(self, file: ModelFile) -> None:
        super().__init__(file)
        contents, weights = file.contents, file.contents["weights"]
        positive, negative = map(str, contents["labels"])
        self.labels = (positive, negative)
        self.verdicts = (positive, negative, UNKNOWN_LABEL)
        self.featurizer = Featurizer.from_contents(contents["features"])
        self._top_words = {label: dict(contents["top_words"][label]) for label in self.labels}
        self._min_coverage = float(weights["min_coverage"])
        if not (0 < weights["base_rate"] < 1 and 0 <= self._min_coverage <= 1):
            raise ValueError("its base rate or least coverage is not a share")
        self._base_log_odds = logit(weights["base_rate"])
        self.calibration = LengthCalibration(**contents["calibration"])
        self._by_length = self.calibration.table()
        self._sign_weight = float(weights["sign_weight"])
        # The limits on the words' log-odds, for texts without and with a word of opinion.
        knows_opinions = self.featurizer.vocabulary.opinions is not None
        self._limits = np.array(
            [_MOST_WITHOUT_OPINION if knows_opinions else _MOST_LOG_ODDS, _MOST_LOG_ODDS]
        )
        keys = unpack_sorted(weights["keys"])
        values = unpack(weights["values"]).astype(np.float32).reshape(keys.shape)
        self._weights = KeyTable(keys, values, unpack(weights["seeds"]))
        probe = self.evidence(["Not bad, but long. 7/10"])
        if not np.isfinite(probe.from_words + probe.from_signs).all():
            raise ValueError("its scores are not finite numbers")

    @classmethod
    def from_format_1(cls, contents: Contents) -> Contents:
        weights = dict(contents["weights"])
        calibration = LengthCalibration(offsets=[weights.pop("intercept")])
        return contents | {
            "weights": weights | {"sign_weight": direction(*contents["labels"])},
            "calibration": calibration.to_contents(),
        }

    def evidence(self, texts: Sequence[str]) -> Evidence:
        (tokens, keys, values), lengths = self.featurizer.measured(texts)
        tally = self.featurizer.vocabulary.tally(tokens)
        added = values * self._weights.find(keys)
        slope, offset = self._by_length.take(lengths, axis=1, mode="clip")
        from_words = offset + slope * tokens.total(np.add.reduce(added, dtype=np.float64))
        a_sign = self._sign_weight / (np.maximum(tally.signs, 1) + tally.words / _WORDS_A_SIGN)
        return Evidence(tokens, tally, added, slope, offset, from_words, a_sign)

    def _limited(self, evidence: Evidence) -> Floats:
        """The words' log-odds. Without a word of opinion, a text gets no confident verdict."""
        limit = self._limits.take(evidence.tally.opinion_words > 0)
        limited: Floats = np.minimum(np.maximum(evidence.from_words, -limit), limit)
        return limited

    def _judged(self, evidence: Evidence) -> ReviewScores:
        tally = evidence.tally
        log_odds = self._limited(evidence) + evidence.from_signs
        verdict = np.signbit(log_odds).view(np.int8)
        # A model of topics has no use for signs, so they are not words that it knows.
        coverage = tally.coverage(with_signs=bool(self._sign_weight))
        (unknown,) = ((coverage < self._min_coverage) | (tally.english_votes < 0)).nonzero()
        if unknown.size:
            log_odds[unknown], verdict[unknown] = self._base_log_odds, _UNKNOWN
        return ReviewScores(log_odds, coverage, verdict)

    def answer(self, columns: Columns, wanted: Collection[str] = ()) -> Answers:
        scores = self.scores(columns["text"])
        answers = self._answers(scores)
        if REMARKS in wanted:
            answers[REMARKS] = {"too few known words": scores.verdict == _UNKNOWN}
        return answers

    def explanations(self, columns: Columns) -> Answers:
        scores, explanations = self.word_contributions(columns["text"])
        return self._answers(scores) | {
            "bias": [explanation.bias for explanation in explanations],
            "words": [explanation.words for explanation in explanations],
        }

    def _answers(self, scores: ReviewScores) -> Answers:
        # 1 - p would lose the digits that the log-odds of a near-certain verdict need.
        both_ways = sigmoid(np.array([scores.log_odds, -scores.log_odds]))
        return {
            "label": Categorical(self.verdicts, scores.verdict),
            "probabilities": dict(zip(self.labels, both_ways, strict=True)),
            "coverage": scores.coverage,
        }

    def scores(self, texts: Sequence[str]) -> ReviewScores:
        return _joined([self._judged(self.evidence(chunk)) for chunk in chunks(texts)])

    def word_contributions(self, texts: Sequence[str]) -> tuple[ReviewScores, list[Explanation]]:
        parts, explanations = [], []
        for chunk in chunks(texts):
            evidence = self.evidence(chunk)
            parts.append(self._judged(evidence))
            biases, shares = self._shares(evidence, parts[-1].verdict != _UNKNOWN)
            remaining = iter(shares.tolist())
            for text, bias in zip(chunk, biases.tolist(), strict=True):
                words = [
                    {"word": text[start:end], "start": start, "end": end, "contribution": share}
                    for start, end, share in zip(*word_spans(text), remaining, strict=False)
                ]
                explanations.append(Explanation(bias, words))
        return _joined(parts), explanations

    def _shares(self, evidence: Evidence, is_judged: Flags) -> tuple[Floats, Floats]:
        """Each text's bias, and each word's and sign's contribution."""
        tokens, from_words = evidence.tokens, evidence.from_words
        # Where the limit holds the log-odds back, it shrinks all their parts alike.
        limited = self._limited(evidence)
        kept = np.divide(limited, from_words, np.ones_like(limited), where=limited != from_words)
        added = evidence.added * (is_judged * kept * evidence.slope).take(tokens.text_of)
        a_sign = is_judged * evidence.sign_share
        worth = self.featurizer.vocabulary.traits.worth.take(tokens.entries)
        added[0] += worth * a_sign.take(tokens.text_of)
        biases = np.where(is_judged, kept * evidence.offset, self._base_log_odds)
        return biases, word_shares(tokens, added)

    def predict_film(self, texts: Any) -> film.FilmScore:
        """The share of one film's reviews that have each label, with a 95% interval."""
        return film.score(self, self._valid(texts, {})["text"])

    def top_words(self, top: int) -> dict[str, list[dict[str, Any]]]:
        """For each label, the common words that alone make it likeliest."""
        listed = {}
        for label, sign in zip(self.labels, (1, -1), strict=True):
            counts = dict(islice(self._top_words[label].items(), top))
            chances = sigmoid(sign * self.scores(list(counts)).log_odds).tolist()
            listed[label] = [
                {"word": word, "probability": chance, "count": count}
                for (word, count), chance in zip(counts.items(), chances, strict=True)
            ]
        return listed


def _joined(parts: list[ReviewScores]) -> ReviewScores:
    if not parts:
        return ReviewScores(np.empty(0), np.empty(0), np.empty(0, dtype=np.int8))
    if len(parts) == 1:
        return parts[0]
    return ReviewScores(*map(np.concatenate, zip(*parts, strict=True)))
