"""Exact nearest reviews by TF-IDF cosine, from an inverted index.

Most of an index is the entries of a few common words, which weigh little. So a search adds up the
rare words first, and looks the common ones up only for the reviews that could still make the top.
"""

from collections.abc import Sequence
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from models.arrays import Ints, Keys, unpack, unpack_sorted
from models.modelfile import Model, ModelFile
from models.review.features import FIRST_WORD_ID, Featurizer

Singles = NDArray[np.float32]

DEFAULT_NAME = "index"
MOST_RESULTS = 100
# These three change the speed of a search, never its answer.
_COMMON_SHARE = 1 / 32  # A word is common if more than this share of the reviews use it.
_LOOKUP_COST = 20  # Finding one review among a word's entries costs as much as adding this many.
_GROUP_SIZE = 64
_ROUNDING = 1e-5  # Sums of single precision must not push a review out of the running.


class Match(NamedTuple):
    row: int
    similarity: float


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
        for rows, weights in map(self._entries, np.flatnonzero(self._is_common)):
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
        _, words, query = word_weights(self.featurizer, [text])
        is_common = self._is_common.take(words)
        scores = self._no_scores()
        for word, weight in zip(words[~is_common], query[~is_common], strict=True):
            self._add(scores, word, weight)

        # By Cauchy-Schwarz, the common words add no more than the product of their two norms.
        ceilings = self._common_norms * np.linalg.norm(query[is_common])
        ceilings += scores
        rows = _contenders(ceilings, _floor(scores, top))
        for word, weight in zip(words[is_common], query[is_common], strict=True):
            self._add(scores, word, weight, rows)

        rows = _contenders(scores, _floor(scores, top))
        best = rows.take(np.argsort(-scores.take(rows), kind="stable")[:top])
        return list(map(Match, best.tolist(), np.minimum(scores.take(best), 1).tolist()))

    def _no_scores(self) -> Singles:
        """A zero for each review, and more to fill the last group."""
        return np.zeros(self._count + -self._count % _GROUP_SIZE, dtype=np.float32)

    def _entries(self, word: int) -> Entries:
        start, end = self._starts[word : word + 2]
        return Entries(self._rows[start:end], self._weights[start:end])

    def _add(self, scores: Singles, word: int, weight: float, needed: Keys | None = None) -> None:
        """Add a word's part to the scores of the `needed` rows at least, or else of all."""
        rows, weights = self._entries(word)
        if needed is not None and len(needed) * _LOOKUP_COST < len(rows):
            places = rows.searchsorted(needed)
            places = places[rows.take(places, mode="clip") == needed]
            rows, weights = rows.take(places), weights.take(places)
        np.add.at(scores, rows, weights * weight)


def _floor(scores: Singles, top: int) -> float:
    """A score that `top` reviews reach. Taking each group's best first saves a long partition."""
    bests = scores.reshape(_GROUP_SIZE, -1).max(axis=0)
    return float(np.partition(bests, -top)[-top]) if len(bests) >= top else 0


def _contenders(scores: Singles, floor: float) -> Keys:
    return np.flatnonzero(scores > max(floor - _ROUNDING, 0)).astype(np.uint32)
