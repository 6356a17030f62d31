"""The one text featurizer, for training, predictions, explanations and search."""

from collections.abc import Sequence
from dataclasses import dataclass, field
from itertools import chain
from typing import Any, Literal, NamedTuple

import numpy as np
from numpy.typing import NDArray

from hitormiss.models.arrays import Flags, Floats, Ints, Keys, pack, unpack
from hitormiss.models.review.context import CONTEXTS, Context
from hitormiss.models.review.tokens import BOUNDARY
from hitormiss.models.review.vocabulary import BOUNDARY_ID, FIRST_WORD_ID, ONE, Tokens, Vocabulary

Scheme = Literal["phrases", "counts", "tfidf"]

# How many tokens the feature in each row covers: word in context, stem, pair, triple.
ROW_WIDTHS = (1, 1, 2, 3)
# Texts are handled this much at a time, in about 5 MB of arrays. Smaller chunks are slower.
_CHUNK_CHARACTERS = 200_000

_GOLDEN = np.uint32(0x9E3779B1)  # 2**32 over the golden ratio, the usual multiplier for hashing.
# A phrase's key is its last word's, plus each earlier word's times one of these.
_ONE_BACK, _TWO_BACK = np.array(0xC2B2AE3D, np.uint32), np.array(0x27D4EB2F, np.uint32)
_PLACE_WIDTH, _PLACE_BITS = np.array(32), np.array(2**32 - 1)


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


def covered(tokens: Tokens, flags: Flags, rows: int) -> Ints:
    """For each feature of the first `rows` rows, how many flagged tokens it covers."""
    widths = np.array(ROW_WIDTHS[:rows])[:, None]
    # A feature does not reach back into another text.
    before = np.maximum(np.arange(len(flags)) - widths, tokens.starts.take(tokens.text_of) - 1)
    so_far = flags.cumsum()
    counts: Ints = so_far - so_far.take(before)
    return counts


class Features(NamedTuple):
    """Column i holds the features that end at token `places[i]`. A value of 0 means no feature."""

    tokens: Tokens
    places: Ints  # Each column's token. Every text has at least one, its closing BOUNDARY.
    text_of: Ints
    keys: Keys
    values: NDArray[np.floating[Any]]

    def by_token(self, columns: NDArray[Any]) -> NDArray[Any]:
        """With a column of zeros for each token that does not count."""
        spread = np.zeros((len(columns), len(self.tokens.ids)), columns.dtype)
        spread[:, self.places] = columns
        return spread


def chunks(texts: Sequence[str]) -> list[Sequence[str]]:
    lengths = list(map(len, texts))
    if sum(lengths) <= _CHUNK_CHARACTERS:
        return [texts] if texts else []
    filled = np.cumsum(lengths) // _CHUNK_CHARACTERS
    ends = [*(np.flatnonzero(np.diff(filled)) + 1).tolist(), len(texts)]
    return [texts[start:end] for start, end in zip([0, *ends], ends, strict=False)]


def _scattered(numbers: NDArray[Any]) -> Keys:
    """Spread numbers evenly over the key space. Different 32-bit numbers get different keys."""
    keys = numbers.astype(np.uint32)
    for _ in range(2):
        keys = (keys + 1) * _GOLDEN
        keys ^= keys >> 15
    return keys


class Featurizer:
    def __init__(
        self, vocabulary: Vocabulary, settings: FeatureSettings, idf: Floats | None = None
    ) -> None:
        """`idf` weighs each word, for the "tfidf" scheme."""
        self.vocabulary, self.settings = vocabulary, settings
        self._word_keys = _scattered(np.arange(vocabulary.size))
        if settings.scheme == "phrases":
            self._tabulate_phrases(vocabulary.stems)
        else:
            self._word_values = np.zeros(vocabulary.size)
            self._word_values[FIRST_WORD_ID:] = 1 if idf is None else idf

    def _tabulate_phrases(self, stems: NDArray[np.bytes_]) -> None:
        settings, size = self.settings, len(stems)
        cues = [BOUNDARY, *" ".join(chain(*settings.cues.values())).encode().split()]
        ids = dict(zip(cues, self.vocabulary.ids(b" ".join(cues)).tolist(), strict=True))
        self._context = Context(settings.cues, ids, size)

        low, high = stems.astype("S8").view("<u4").reshape(size, 2).T
        self._stem_keys = _scattered(_scattered(low) + high)

        # A word's key depends on its whole context, a phrase's on negation, a stem's on neither.
        context = np.arange(CONTEXTS)
        stance, is_negated = np.divmod(context, 2)
        variants = np.array([context, 0 * context, is_negated, is_negated])
        self._context_keys = _scattered(2**31 + CONTEXTS * np.arange(4)[:, None] + variants)
        self._context_values = np.tile(np.array(settings.stance_values, np.float32)[stance], (4, 1))
        self._context_values[1, is_negated == 1] *= settings.negated_stem_value

        distinct = np.arange(2 * size + 1)
        excess = np.maximum(distinct / settings.long_text, 1) ** settings.long_text_power
        scales = 1 / (np.sqrt(distinct + settings.length_offset) * excess)
        self._length_scales = scales.astype(np.float32)

    @property
    def words(self) -> list[bytes]:
        return self.vocabulary.words.split()

    @property
    def idf(self) -> Floats | None:
        return self._word_values[FIRST_WORD_ID:] if self.settings.scheme == "tfidf" else None

    def to_contents(self) -> dict[str, Any]:
        contents = self.vocabulary.to_contents() | {"settings": vars(self.settings)}
        return contents if self.idf is None else contents | {"idf": pack(self.idf)}

    @classmethod
    def from_contents(cls, contents: dict[str, Any]) -> "Featurizer":
        idf = unpack(contents["idf"]) if "idf" in contents else None
        return cls(Vocabulary.from_contents(contents), FeatureSettings(**contents["settings"]), idf)

    def features(self, texts: Sequence[str]) -> Features:
        return self.measured(texts)[0]

    def measured(self, texts: Sequence[str]) -> tuple[Features, Ints]:
        """Also each text's length: its distinct tokens for "phrases", or else its known words."""
        tokens = self.vocabulary.tokens(texts)
        describe = self._phrases if self.settings.scheme == "phrases" else self._single_words
        return describe(tokens)

    def _single_words(self, tokens: Tokens) -> tuple[Features, Ints]:
        values = self._word_values.take(tokens.ids)
        if self.settings.scheme == "tfidf":
            _, word_of, counts = np.unique(
                tokens.text_of << 32 | tokens.ids, return_inverse=True, return_counts=True
            )
            norms = np.sqrt(tokens.total(counts.take(word_of) * values**2))
            values /= np.maximum(norms, 1e-12).take(tokens.text_of)
        keys = self._word_keys.take(tokens.ids[None, 1:])
        places = np.arange(1, len(values))
        features = Features(tokens, places, tokens.text_of[1:], keys, values[None, 1:])
        return features, tokens.total(tokens.ids >= FIRST_WORD_ID)

    def _phrases(self, tokens: Tokens) -> tuple[Features, Ints]:
        ids, context = tokens.ids, self._context.read(tokens)
        # A word and its negation count as two words.
        is_new = _first_uses(ids + ids + (context & ONE), tokens.text_of)
        is_new[0] = False  # The opening BOUNDARY is no text's.
        (places,) = is_new.nonzero()
        context, text_of = context.take(places), tokens.text_of.take(places)

        before = places - ONE
        last, middle, first = ids.take(places), ids.take(before), ids.take(before - ONE)
        word = self._word_keys.take(last)
        pair = word + self._word_keys.take(middle) * _ONE_BACK
        # A triple does not reach back over a BOUNDARY, into another text.
        triple = pair + self._word_keys.take(first) * _TWO_BACK * (middle != BOUNDARY_ID)
        keys = self._context_keys.take(context, axis=1)
        keys += np.array([word, self._stem_keys.take(last), pair, triple])

        lengths = np.bincount(text_of)
        values = self._context_values.take(context, axis=1)
        values *= self._length_scales.take(lengths).take(text_of)
        return Features(tokens, places, text_of, keys, values), lengths


def _first_uses(words: Ints, text_of: Ints) -> Flags:
    """Flag each word's first use in its text: saying a thing twice is no more evidence."""
    ordered = words << _PLACE_WIDTH | np.arange(len(words))
    ordered.sort()
    place = ordered & _PLACE_BITS
    word_in_text = ordered - place + text_of.take(place)
    is_new = np.empty(len(words), dtype=bool)
    is_new[place[0]] = True
    is_new[place[1:]] = word_in_text[1:] != word_in_text[:-1]
    return is_new
