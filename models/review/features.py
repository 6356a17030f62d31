"""The one text featurizer, for training, predictions, explanations and search."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field
from itertools import repeat
from typing import Any, Literal, NamedTuple

import numpy as np

from models.arrays import Flags, Floats, Ints, Keys, pack, unpack
from models.review.context import Context
from models.review.tokens import BOUNDARY, MARKS, tokenize

Scheme = Literal["phrases", "counts", "tfidf"]

UNKNOWN_ID, BOUNDARY_ID = 0, 1
FIRST_WORD_ID = 2 + len(MARKS)
# How many tokens the feature in each row covers: word in context, stem, pair, triple.
ROW_WIDTHS = (1, 1, 2, 3)
# Texts are handled a few at a time, so that the arrays stay in the processor's cache.
_CHUNK_CHARACTERS = 50_000

_STEM_BYTES = 5
# Odd multipliers, whose products' top 32 bits spread features evenly over the key space.
_WORD, _STEM, _PAIR, _TRIPLE, _CONTEXT = np.array(
    [
        0x9E3779B97F4A7C15,
        0xC2B2AE3D27D4EB4F,
        0xD6E8FEB86659FD93,
        0xA0761D6478BD642F,
        0xE7037ED1A0B428DB,
    ],
    dtype=np.uint64,
)


@dataclass(frozen=True)
class FeatureSettings:
    scheme: Scheme
    # The rest is for the "phrases" scheme alone.
    cues: dict[str, list[str]] = field(default_factory=dict)
    stance_values: Sequence[float] = ()
    negated_stem_value: float = 0
    # Values shrink as (distinct tokens + length_offset) ** -0.5, and faster past `long_text`.
    length_offset: float = 0
    long_text: float = 0
    long_text_power: float = 0


class Tokens(NamedTuple):
    ids: Ints
    text_of: Ints
    starts: Ints  # The place of each BOUNDARY; the last one closes the final text.

    def total(self, per_token: Floats | Flags) -> Floats:
        """Sum over each text. A text's closing BOUNDARY counts as its own."""
        return np.bincount(self.text_of[:-1], per_token[1:]).astype(np.float64, copy=False)


class Features(NamedTuple):
    """Column i holds the features that end at token i. A value of 0 means no feature."""

    tokens: Tokens
    keys: Keys
    values: Floats


def chunks(texts: Sequence[str]) -> Iterator[Sequence[str]]:
    if len(texts) == 1:
        yield texts
        return
    filled = np.cumsum(list(map(len, texts))) // _CHUNK_CHARACTERS
    ends = [*(np.flatnonzero(np.diff(filled)) + 1).tolist(), len(texts)]
    for start, end in zip([0, *ends], ends, strict=False):
        if start < end:
            yield texts[start:end]


def _mix(numbers: Any, multiplier: np.uint64) -> Any:
    mixed = numbers.astype(np.uint64) * multiplier
    return (mixed ^ (mixed >> 29)) * _WORD


class Featurizer:
    def __init__(
        self, words: Sequence[bytes], settings: FeatureSettings, idf: Floats | None = None
    ) -> None:
        """`idf` gives each word's weight, for the "tfidf" scheme."""
        self.settings = settings
        tokens = [BOUNDARY, *MARKS, *words]
        self._ids = dict(zip(tokens, range(1, len(tokens) + 1), strict=True))
        self._codes = _mix(np.arange(len(tokens) + 1), _WORD)
        stems = np.array([b"", *tokens], dtype=f"S{_STEM_BYTES}").astype("S8")
        self._stem_codes = _mix(stems.view("<u8"), _STEM)
        # Unknown tokens count as words, and known numbers do not: "12 34" is in no language.
        self._is_word = ~np.strings.isdigit(stems)
        self._is_word[BOUNDARY_ID:FIRST_WORD_ID] = False
        self._word_values = np.zeros(len(tokens) + 1)
        self._word_values[FIRST_WORD_ID:] = 1 if idf is None else idf
        self._context = Context(settings.cues, self._ids)
        self._stance_values = np.array(settings.stance_values, dtype=np.float64)

    @property
    def words(self) -> list[bytes]:
        return list(self._ids)[FIRST_WORD_ID - 1 :]

    def to_contents(self) -> dict[str, Any]:
        contents = {"words": b" ".join(self.words), "settings": vars(self.settings)}
        if self.settings.scheme == "tfidf":
            contents["idf"] = pack(self._word_values[FIRST_WORD_ID:])
        return contents

    @classmethod
    def from_contents(cls, contents: dict[str, Any]) -> "Featurizer":
        idf = unpack(contents["idf"]) if "idf" in contents else None
        return cls(contents["words"].split(), FeatureSettings(**contents["settings"]), idf)

    def tokens(self, texts: Sequence[str]) -> Tokens:
        split = tokenize(texts)
        ids = np.fromiter(map(self._ids.get, split, repeat(UNKNOWN_ID)), np.int64, len(split))
        is_boundary = ids == BOUNDARY_ID
        return Tokens(ids, is_boundary.cumsum() - 1, is_boundary.nonzero()[0])

    def coverage(self, tokens: Tokens) -> Floats:
        """The share of each text's words that are in the vocabulary."""
        words = tokens.total(self._is_word.take(tokens.ids))
        return (words - tokens.total(tokens.ids == UNKNOWN_ID)) / np.maximum(words, 1)

    def features(self, texts: Sequence[str]) -> Features:
        tokens = self.tokens(texts)
        describe = self._phrases if self.settings.scheme == "phrases" else self._single_words
        codes, values = describe(tokens)
        return Features(tokens, (codes >> 32).astype(np.uint32), values)

    def _single_words(self, tokens: Tokens) -> tuple[Any, Floats]:
        values = self._word_values.take(tokens.ids)
        if self.settings.scheme == "tfidf":
            _, word_of, counts = np.unique(
                tokens.text_of << 32 | tokens.ids, return_inverse=True, return_counts=True
            )
            norms = np.sqrt(tokens.total(counts.take(word_of) * values**2))
            values[1:] /= np.maximum(norms, 1e-12).take(tokens.text_of[:-1])
        return self._codes.take(tokens.ids)[None], values[None]

    def _phrases(self, tokens: Tokens) -> tuple[Any, Floats]:
        ids, text_of, starts = tokens
        negated, stance = self._context.read(ids, text_of, starts)

        word = self._codes.take(ids)
        marked = word + negated * _CONTEXT
        codes = np.zeros((len(ROW_WIDTHS), len(ids)), dtype=np.uint64)
        codes[0] = marked + stance.view(np.uint64) * _STEM
        codes[1] = self._stem_codes.take(ids)
        codes[2, 1:] = word[:-1] * _PAIR + marked[1:]
        codes[3, 2:] = word[:-2] * _TRIPLE + codes[2, 2:]

        known = ids != UNKNOWN_ID
        inside = ids > BOUNDARY_ID
        new = self._first_uses(ids * 2 + negated, text_of)
        present = np.zeros(codes.shape, dtype=bool)
        present[:2] = inside & new
        present[2, 1:] = known[:-1] & known[1:] & new[1:]
        present[3, 2:] = present[2, 2:] & known[:-2] & inside[1:-1]

        scale = self._length_scale(tokens.total(present[0]))
        token_values = self._stance_values.take(stance)
        token_values[1:] *= scale.take(text_of[:-1])
        values = present * token_values
        values[1, negated] *= self.settings.negated_stem_value
        return codes, values

    @staticmethod
    def _first_uses(words: Ints, text_of: Ints) -> Flags:
        """Flag each word's first use in its text: saying a thing twice is no more evidence."""
        ordered = words << 32 | np.arange(len(words))
        ordered.sort()
        place = ordered & 0xFFFFFFFF
        word_in_text = ordered - place + text_of.take(place)
        first = np.ones(len(words), dtype=bool)
        first[place[1:]] = word_in_text[1:] != word_in_text[:-1]
        return first

    def _length_scale(self, distinct: Floats) -> Floats:
        settings = self.settings
        excess = np.maximum(distinct / settings.long_text, 1) ** settings.long_text_power
        scale: Floats = 1 / (np.sqrt(distinct + settings.length_offset) * excess)
        return scale
