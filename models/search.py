"""Exact nearest reviews by TF-IDF cosine, from an inverted index."""

from collections.abc import Sequence
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from hitormiss.models.arrays import Ints, unpack, unpack_sorted
from hitormiss.models.model import Model
from hitormiss.models.modelfile import ModelFile
from hitormiss.models.review.features import Featurizer
from hitormiss.models.review.vocabulary import FIRST_WORD_ID

Singles = NDArray[np.float32]

DEFAULT_NAME = "index"
MOST_RESULTS = 100
_SAMPLE_STEP = 64
_ROUNDING = 1e-5  # A weight of 1 can come out this much larger in single precision.


class Match(NamedTuple):
    row: int
    similarity: float


def word_weights(featurizer: Featurizer, texts: Sequence[str]) -> tuple[Ints, Ints, Singles]:
    """The text, word and TF-IDF weight of each distinct known word of each text."""
    tokens, places, text_of, _, (values,) = featurizer.features(texts)
    (used,) = values.nonzero()
    # Words go by their place in the vocabulary, since hashed keys collide in a large one.
    words = tokens.ids.take(places.take(used)) - FIRST_WORD_ID
    pairs, pair_of = np.unique(text_of.take(used) << 32 | words, return_inverse=True)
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
        scores = np.zeros(self._count, dtype=np.float32)
        for word, weight in zip(words.tolist(), weights.tolist(), strict=True):
            entries = slice(*self._starts[word : word + 2])  # The reviews that use this word.
            np.add.at(scores, self._rows[entries], self._weights[entries] * weight)

        # The top scores are at least as high as a sample's top scores, so few need sorting.
        sample = scores[::_SAMPLE_STEP]
        lowest = np.partition(sample, -top)[-top] if top < len(sample) else 0
        (rows,) = (scores >= lowest if lowest else scores > 0).nonzero()
        best = rows[np.argsort(-scores[rows], kind="stable")[:top]]
        return list(map(Match, best.tolist(), np.minimum(scores[best], 1).tolist()))
