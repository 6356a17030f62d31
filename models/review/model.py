from collections.abc import Collection, Sequence
from itertools import islice
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from hitormiss.models.answers import REMARKS, UNKNOWN_LABEL, Answers, Categorical
from hitormiss.models.arrays import Floats, unpack, unpack_sorted
from hitormiss.models.fields import Columns
from hitormiss.models.keytable import KeyTable
from hitormiss.models.logistic import logit, sigmoid
from hitormiss.models.modelfile import ModelFile
from hitormiss.models.predictor import Predictor
from hitormiss.models.review import fields
from hitormiss.models.review.features import (
    FIRST_WORD_ID,
    ROW_WIDTHS,
    UNKNOWN_ID,
    Featurizer,
    Tokens,
    chunks,
)
from hitormiss.models.review.tokens import word_spans

MOST_TOP_WORDS = 100
# Counted words add up without end in a long text, until the probability would round to 0 or 1.
_MOST_EVIDENCE = 30.0


class ReviewScores(NamedTuple):
    log_odds: Floats  # Of the positive label.
    coverage: Floats
    verdict: NDArray[np.int8]  # Index into `ReviewModel.verdicts`.


class Explanation(NamedTuple):
    bias: float
    words: list[dict[str, Any]]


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
        self._base_log_odds = logit(weights["base_rate"])
        self._intercept = float(weights["intercept"])
        keys = unpack_sorted(weights["keys"])
        values = unpack(weights["values"]).astype(np.float32).reshape(keys.shape)
        self._weights = KeyTable(keys, values, unpack(weights["seeds"]))
        if not np.isfinite(self._score(["Not bad, but long."])[0].log_odds + self._intercept).all():
            raise ValueError("its scores are not finite numbers")

    def _score(self, texts: Sequence[str]) -> tuple[ReviewScores, Tokens, Floats]:
        """The scores, and what each feature added to them."""
        tokens, keys, values = self.featurizer.features(texts)
        added = (values * self._weights.find(keys)).astype(np.float64)

        coverage = self.featurizer.coverage(tokens)
        evidence = tokens.total(np.add.reduce(added))
        log_odds = (
            np.minimum(np.maximum(evidence, -_MOST_EVIDENCE), _MOST_EVIDENCE) + self._intercept
        )
        verdict = np.signbit(log_odds).view(np.int8)
        (unknown,) = (coverage < self._min_coverage).nonzero()
        if unknown.size:
            log_odds[unknown] = self._base_log_odds
            verdict[unknown] = self.verdicts.index(UNKNOWN_LABEL)
        return ReviewScores(log_odds, coverage, verdict), tokens, added

    def answer(self, columns: Columns, wanted: Collection[str] = ()) -> Answers:
        scores = self.scores(columns["text"])
        answers = self._answers(scores)
        if REMARKS in wanted:
            is_unknown = scores.verdict == self.verdicts.index(UNKNOWN_LABEL)
            answers[REMARKS] = {"too few known words": is_unknown}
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
        return _joined([self._score(chunk)[0] for chunk in chunks(texts)])

    def word_contributions(self, texts: Sequence[str]) -> tuple[ReviewScores, list[Explanation]]:
        parts, explanations = [], []
        for chunk in chunks(texts):
            scores, tokens, added = self._score(chunk)
            parts.append(scores)
            is_known = scores.coverage >= self._min_coverage
            evidence = abs(tokens.total(added.sum(axis=0)))
            counted = is_known / np.maximum(evidence / _MOST_EVIDENCE, 1)
            added *= counted.take(tokens.text_of)
            added[:, 0] = 0  # The opening BOUNDARY is no text's.
            shares = iter(_word_shares(tokens, added).tolist())
            for text, known in zip(chunk, is_known.tolist(), strict=True):
                spans = word_spans(text)
                words = [
                    {"word": text[start:end], "start": start, "end": end, "contribution": share}
                    for (start, end), share in zip(spans, islice(shares, len(spans)), strict=True)
                ]
                bias = self._intercept if known else self._base_log_odds
                explanations.append(Explanation(bias, words))
        return _joined(parts), explanations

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


def _word_shares(tokens: Tokens, added: Floats) -> Floats:
    """One number a word: each feature's contribution, split evenly among the words it covers."""
    is_word = (tokens.ids >= FIRST_WORD_ID) | (tokens.ids == UNKNOWN_ID)
    words_so_far = is_word.cumsum()
    word_count = words_so_far[-1]
    # Punctuation alone is credited to the word before it, or else to its text's first word.
    text_first = words_so_far.take(tokens.starts - 1).take(tokens.text_of)
    last_word = np.maximum(words_so_far - 1, text_first)

    covered = np.maximum(tokens.covered(is_word, len(added)), 1)
    share = added / covered
    shares = np.zeros(word_count + 1)
    for back in range(ROW_WIDTHS[len(added) - 1]):
        owed = (share * (covered > back)).sum(axis=0)
        shares += np.bincount(np.maximum(last_word - back, 0), owed, word_count + 1)
    return shares[:-1]
