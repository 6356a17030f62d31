"""Exact nearest reviews by TF-IDF cosine, from an inverted index.

Most of an index is the entries of a few common words, which weigh little. So a search adds up the
rare words first, and looks the common ones up only for the reviews that could still make the top.
"""

import math
from collections.abc import Sequence
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from hitormiss.models.arrays import Ints, Keys, unpack, unpack_sorted
from hitormiss.models.model import Model
from hitormiss.models.modelfile import ModelFile
from hitormiss.models.review.features import FIRST_WORD_ID, Featurizer

Singles = NDArray[np.float32]

DEFAULT_NAME = "index"
MOST_RESULTS = 100
# These four change the speed of a search, never its answer.
_COMMON_SHARE = 1 / 16  # A word is common if more than this share of the reviews use it.
_LOOKUP_SHARE = 1 / 20  # For more of the reviews than this, adding a word beats looking it up.
_LEADERS_A_RESULT = 5
_GROUP_SIZE = 64  # Taking each group's best score first saves a long partition.
_ROUNDING = 1e-5  # Sums of single precision must not push a review out of the running.


class Match(NamedTuple):
    row: int
    similarity: float


class Term(NamedTuple):
    word: int
    weight: float


class Entries(NamedTuple):
    """The reviews that use one word, in ascending order, and the word's weight in each."""

    rows: Keys
    weights: Singles


def word_weights(featurizer: Featurizer, texts: Sequence[str]) -> tuple[Ints, Ints, Singles]:
    """The text, word and TF-IDF weight of each distinct known word of each text."""
    tokens, _, (values,) = featurizer.features(texts)
    (used,) = values.nonzero()
    # Words go by their place in the vocabulary, since hashed keys collide in a large one.
    words = tokens.ids.take(used) - FIRST_WORD_ID
    pairs, pair_of = np.unique(tokens.text_of.take(used) << 32 | words, return_inverse=True)
    weights = np.bincount(pair_of, values.take(used)).astype(np.float32)
    return pairs >> 32, pairs & 0xFFFFFFFF, weights


class _Names:
    """A column of few distinct names, such as films. Code 0 means none."""

    def __init__(self, contents: dict[str, Any], count: int) -> None:
        self._names = [None, *map(str, contents["names"])]
        self._codes = unpack(contents["codes"]).astype(np.uint32).reshape(count)
        if self._codes.max() >= len(self._names):
            raise ValueError("a review's label or film is missing")

    def __getitem__(self, row: int) -> str | None:
        return self._names[int(self._codes[row])]


class SearchIndex(Model):
    task = "index"

    def __init__(self, file: ModelFile) -> None:
        super().__init__(file)
        reviews, entries = file.contents["reviews"], file.contents["entries"]
        self.featurizer = Featurizer.from_contents(file.contents["features"])
        self._texts = bytes(memoryview(reviews["texts"]))
        self._text_starts = unpack_sorted(reviews["starts"])
        self._count = len(self._text_starts) - 1
        self._labels = _Names(reviews["labels"], self._count)
        self._films = _Names(reviews["films"], self._count)

        self._starts = unpack_sorted(entries["starts"]).astype(np.int64)
        self._rows = unpack_sorted(entries["rows"])
        self._weights = unpack(entries["weights"]).astype(np.float32, copy=False)
        self._check()

        self._is_common = np.diff(self._starts) > _COMMON_SHARE * self._count
        squares = self._no_scores()
        for rows, weights in map(self._entries, np.flatnonzero(self._is_common).tolist()):
            np.add.at(squares, rows, weights**2)
        self._common_norms = np.sqrt(squares)

    def _check(self) -> None:
        starts, rows, weights = self._starts, self._rows, self._weights
        if self._text_starts[-1] != len(self._texts):
            raise ValueError("its texts are cut off")
        has_all_words = len(starts) == len(self.featurizer.words) + 1
        if not has_all_words or weights.shape != rows.shape or starts[-1] != len(rows):
            raise ValueError("its entries do not match its words")
        steps_back = np.flatnonzero(rows[1:] <= rows[:-1]) + 1
        if (np.diff(starts) < 0).any() or not np.isin(steps_back, starts).all():
            raise ValueError("its entries are out of order")
        if rows.max() >= self._count or weights.min() <= 0 or weights.max() > 1 + _ROUNDING:
            raise ValueError("an entry is out of range")
        if self.featurizer.settings.scheme != "tfidf":
            raise ValueError("its features are not TF-IDF")

    def review(self, row: int) -> dict[str, str | None]:
        start, end = self._text_starts[row : row + 2]
        text = self._texts[start:end].decode(errors="replace")
        return {"text": text, "label": self._labels[row], "film": self._films[row]}

    def nearest(self, text: str, top: int) -> list[Match]:
        """The most similar reviews that share a word with `text`. Of equals, the earliest."""
        _, words, weights = word_weights(self.featurizer, [text])
        query = sorted(map(Term, words.tolist(), weights.tolist()), key=lambda term: -term.weight)
        common = [term for term in query if self._is_common[term.word]]
        scores = self._no_scores()
        for term in query:
            if not self._is_common[term.word]:
                self._add(scores, term)

        while True:
            # The full scores of a few leaders set the floor that the others must be able to reach.
            bests = scores.reshape(_GROUP_SIZE, -1).max(axis=0)
            leaders = _reaching(scores, _nth_best(bests, _LEADERS_A_RESULT * top))
            floor = _nth_best(self._finish(scores, leaders, common, 0)[1], top)
            # By Cauchy-Schwarz, the common words add no more than the product of their two norms.
            ceilings = self._common_norms * _norm(common)
            ceilings += scores
            rows = _reaching(ceilings, floor)
            if not common or len(rows) <= _LOOKUP_SHARE * self._count:
                break
            self._add(scores, common.pop(0))

        rows, totals = self._finish(scores, rows, common, floor)
        best = np.argsort(-totals, kind="stable")[:top]
        return list(map(Match, rows[best].tolist(), np.minimum(totals[best], 1).tolist()))

    def _finish(
        self, scores: Singles, rows: Keys, common: list[Term], floor: float
    ) -> tuple[Keys, Singles]:
        """Those of `rows` that reach `floor` once `common` is added, and their scores."""
        totals = scores.take(rows)
        for done, (word, weight) in enumerate(common, 1):
            users, weights = self._entries(word)
            places = np.minimum(users.searchsorted(rows), len(users) - 1)
            totals += weights.take(places) * weight * (users.take(places) == rows)
            if floor:
                ceilings = self._common_norms.take(rows) * _norm(common[done:])
                ceilings += totals
                kept = _reaching(ceilings, floor)
                rows, totals = rows.take(kept), totals.take(kept)
        return rows[totals > 0], totals[totals > 0]

    def _no_scores(self) -> Singles:
        """A zero for each review, and more to fill the last group."""
        return np.zeros(self._count + -self._count % _GROUP_SIZE, dtype=np.float32)

    def _entries(self, word: int) -> Entries:
        start, end = self._starts[word : word + 2]
        return Entries(self._rows[start:end], self._weights[start:end])

    def _add(self, scores: Singles, term: Term) -> None:
        rows, weights = self._entries(term.word)
        np.add.at(scores, rows, weights * term.weight)


def _norm(terms: list[Term]) -> np.float32:
    return np.float32(math.hypot(*(term.weight for term in terms)))


def _nth_best(scores: Singles, place: int) -> float:
    return float(np.partition(scores, -place)[-place]) if len(scores) >= place else 0


def _reaching(scores: Singles, floor: float) -> Keys:
    return np.flatnonzero(scores > max(floor - _ROUNDING, 0)).astype(np.uint32)
