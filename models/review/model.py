"""The review model, as the service, the commands and Python call it."""

from collections.abc import Collection, Sequence
from itertools import islice
from typing import Any

import numpy as np

from hitormiss.models.answers import REMARKS, UNKNOWN_LABEL, Answers, Categorical
from hitormiss.models.fields import Columns, Output
from hitormiss.models.logistic import sigmoid
from hitormiss.models.modelfile import Contents, ModelFile
from hitormiss.models.predictor import Predictor
from hitormiss.models.review import fields, film
from hitormiss.models.review.explanation import Explanation
from hitormiss.models.review.features import chunks
from hitormiss.models.review.lengths import LengthCalibration
from hitormiss.models.review.scorer import UNKNOWN, ReviewScores, Scorer
from hitormiss.models.review.signs import direction
from hitormiss.models.review.tokens import word_spans

MOST_TOP_WORDS = 100


class ReviewModel(Predictor):
    task = "review"
    inputs, outputs = fields.INPUTS, fields.OUTPUTS
    batch_key, explained_by = "texts", "words"
    explanation = Output(
        "words", "spans", "What each word adds to the log-odds. Positive favours the first label."
    )

    def __init__(self, file: ModelFile) -> None:
        super().__init__(file)
        contents = file.contents
        positive, negative = map(str, contents["labels"])
        self.labels = (positive, negative)
        self.verdicts = (positive, negative, UNKNOWN_LABEL)
        self.scorer = Scorer(contents)
        self.featurizer = self.scorer.featurizer
        self._top_words = {label: dict(contents["top_words"][label]) for label in self.labels}

    @classmethod
    def from_format_1(cls, contents: Contents) -> Contents:
        weights = dict(contents["weights"])
        calibration = LengthCalibration(offsets=[weights.pop("intercept")])
        return contents | {
            "weights": weights | {"sign_weight": direction(*contents["labels"])},
            "calibration": calibration.to_contents(),
        }

    def answer(self, columns: Columns, wanted: Collection[str] = ()) -> Answers:
        scores = self.scores(columns["text"])
        answers = self._answers(scores)
        if REMARKS in wanted:
            answers[REMARKS] = {"too few known words": scores.verdict == UNKNOWN}
        return answers

    def explanations(self, columns: Columns) -> Answers:
        scores, explanations = self.word_contributions(columns["text"])
        return self._answers(scores) | {
            "bias": [explanation.bias for explanation in explanations],
            "words": [explanation.words for explanation in explanations],
        }

    def _answers(self, scores: ReviewScores) -> Answers:
        # 1 - p would lose the digits of a near-certain verdict. Limited log-odds cannot overflow.
        odds = np.exp(scores.log_odds)
        negative = np.reciprocal(odds + 1.0)
        return {
            "label": Categorical(self.verdicts, scores.verdict),
            "probabilities": {self.labels[0]: odds * negative, self.labels[1]: negative},
            "coverage": scores.coverage,
        }

    def scores(self, texts: Sequence[str]) -> ReviewScores:
        return _joined([self.scorer.scores(self.scorer.evidence(chunk)) for chunk in chunks(texts)])

    def word_contributions(self, texts: Sequence[str]) -> tuple[ReviewScores, list[Explanation]]:
        parts, explanations = [], []
        for chunk in chunks(texts):
            evidence = self.scorer.evidence(chunk)
            parts.append(self.scorer.scores(evidence))
            biases, shares = self.scorer.shares(evidence, parts[-1])
            remaining = iter(shares.tolist())
            for text, bias in zip(chunk, biases.tolist(), strict=True):
                words = [
                    {"word": text[start:end], "start": start, "end": end, "contribution": share}
                    for start, end, share in zip(*word_spans(text), remaining, strict=False)
                ]
                explanations.append(Explanation(bias, words))
        return _joined(parts), explanations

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
