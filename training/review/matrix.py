"""Texts as the sparse matrix that scikit-learn fits, by way of the serving featurizer."""

from collections import Counter
from collections.abc import Collection, Iterable, Sequence
from dataclasses import dataclass, replace
from functools import cached_property
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray
from scipy import sparse

from hitormiss.models.arrays import Ints, Keys
from hitormiss.models.keytable import KeyTable
from hitormiss.models.review import signs
from hitormiss.models.review.features import FeatureSettings, Featurizer, Scheme, chunks, covered
from hitormiss.models.review.tokens import BOUNDARY, MARKS, token_codes, tokenize
from hitormiss.models.review.vocabulary import FIRST_WORD_ID, STRETCH, UNKNOWN_ID, Vocabulary
from hitormiss.training.review.english import CUES

MOST_WORDS = 56_000
_LENGTH_SAMPLE, _LONG_PERCENTILE = 20_000, 99.5
_LONGEST_WORD = 40
_PHRASES = FeatureSettings(
    "phrases",
    cues=CUES,
    stance_values=[1, 1.2, 0.6, 0.6, 0.7],  # In the order of models.review.context.Stance.
    negated_stem_value=-0.4,
    length_offset=2,
    long_text_power=0.5,  # Past the usual length, a score is an average and stops growing.
)


def word_counts(texts: Sequence[str]) -> Counter[bytes]:
    counts: Counter[bytes] = Counter()
    for chunk in chunks(texts):
        counts.update(tokenize(chunk))
    for token in (BOUNDARY, *MARKS, *map(str.encode, signs.WORTH)):
        del counts[token]
    return counts


def commonest_words(
    texts: Sequence[str], without: Collection[str] = (), *, as_spelled: bool = False
) -> list[bytes]:
    """The words that a vocabulary may hold, commonest first."""
    counts = word_counts(texts)
    excluded = {word.encode() for word in without}
    words = [
        word
        for word in sorted(counts, key=lambda word: (-counts[word], word))
        if word not in excluded and len(word) <= _LONGEST_WORD
        # "goooood" is read as "good", but "zzz" is a word of its own.
        if as_spelled or not STRETCH.search(word) or len(set(word)) == 1
    ]
    return distinctly_coded(words)


def distinctly_coded(words: list[bytes]) -> list[bytes]:
    """Long words that start alike share a code, and the first stands for them."""
    _, firsts = np.unique(token_codes(b" ".join(words))[0], return_index=True)
    return [words[place] for place in np.sort(firsts)]


def featurizer_for(
    texts: Sequence[str],
    scheme: Scheme,
    *,
    without: Collection[str] = (),
    most_words: int = MOST_WORDS,
    usual_texts: Sequence[str] = (),
    as_spelled: bool = False,
) -> Featurizer:
    """A featurizer whose vocabulary is the commonest words of `texts`.

    Scores stop growing past the length of `usual_texts`, or else of `texts`. With `as_spelled`,
    stretched words are words of their own.
    """
    words = commonest_words(texts, without, as_spelled=as_spelled)[:most_words]
    if scheme == "phrases":
        cues = {token for phrases in CUES.values() for token in " ".join(phrases).encode().split()}
        words += sorted(cues - {*words, *MARKS})
        usual = usual_texts or texts
        lengths = [
            len(set(tokenize([text]))) for text in usual[:: len(usual) // _LENGTH_SAMPLE + 1]
        ]
        long_text = float(np.percentile(lengths, _LONG_PERCENTILE))
        return Featurizer(Vocabulary(b" ".join(words)), replace(_PHRASES, long_text=long_text))
    vocabulary = Vocabulary(b" ".join(words))
    if scheme == "counts":
        return Featurizer(vocabulary, FeatureSettings(scheme))
    frequency = np.zeros(vocabulary.size)
    for tokens in map(vocabulary.tokens, chunks(texts)):
        np.add.at(frequency, np.unique(tokens.text_of << 32 | tokens.ids) & 0xFFFFFFFF, 1)
    idf = np.log((1 + len(texts)) / (1 + frequency[FIRST_WORD_ID:])) + 1
    return Featurizer(vocabulary, FeatureSettings(scheme), idf)


def document_counts(matrix: sparse.csr_array) -> Ints:
    return np.bincount(matrix.indices, minlength=matrix.shape[1])


class _Entries(NamedTuple):
    """The features of a few texts."""

    keys: Keys
    forms: NDArray[np.int8]
    values: NDArray[np.floating[Any]]
    rows: NDArray[np.int32]
    texts: int


@dataclass(frozen=True)
class FeatureSpace:
    """A featurizer, and the sorted keys of the features that have a column."""

    featurizer: Featurizer
    keys: Keys
    forms: NDArray[np.int8]  # Of each key: word, stem, pair or triple, numbered as in ROW_WIDTHS.

    @classmethod
    def fit(
        cls, featurizer: Featurizer, texts: Sequence[str], min_df: int = 1
    ) -> tuple["FeatureSpace", sparse.csr_array]:
        """The features of at least `min_df` texts, and those texts' matrix."""
        entries = _entries(featurizer, texts)
        keys, uses = np.unique(np.concatenate([part.keys for part in entries]), return_counts=True)
        keys = keys[uses >= min_df]
        space = cls(featurizer, keys, np.zeros(len(keys), dtype=np.int8))
        columns = [space._columns(part) for part in entries]
        for part, column in zip(entries, columns, strict=True):
            space.forms[column[column >= 0]] = part.forms[column >= 0]
        return space.frequent(space._matrix(entries, columns), min_df)

    def frequent(
        self, matrix: sparse.csr_array, min_df: int
    ) -> tuple["FeatureSpace", sparse.csr_array]:
        kept = document_counts(matrix) >= min_df
        if kept.all():
            return self, matrix
        return FeatureSpace(self.featurizer, self.keys[kept], self.forms[kept]), matrix[:, kept]

    def transform(self, texts: Sequence[str]) -> sparse.csr_array:
        entries = _entries(self.featurizer, texts)
        return self._matrix(entries, map(self._columns, entries))

    @cached_property
    def _columns_from_one(self) -> KeyTable:
        return KeyTable(self.keys, np.arange(1, len(self.keys) + 1, dtype=np.int32))

    def _columns(self, entries: _Entries) -> NDArray[np.int32]:
        """-1 for a feature that has no column."""
        columns: NDArray[np.int32] = self._columns_from_one.find(entries.keys) - 1
        return columns

    def _matrix(
        self, entries: list[_Entries], their_columns: Iterable[NDArray[np.int32]]
    ) -> sparse.csr_array:
        parts = [sparse.csr_array((0, len(self.keys)))]
        for (_, _, values, rows, count), columns in zip(entries, their_columns, strict=True):
            found = columns >= 0
            places = (rows[found], columns[found])
            parts.append(
                sparse.csr_array(
                    (values[found].astype(np.float64), places), shape=(count, len(self.keys))
                )
            )
        return sparse.vstack(parts, format="csr")


def _entries(featurizer: Featurizer, texts: Sequence[str]) -> list[_Entries]:
    entries = []
    for chunk in chunks(texts):
        tokens, places, text_of, keys, values = featurizer.features(chunk)
        # Nothing is learned about unknown words, so they and their phrases get no weight.
        is_known = covered(tokens, tokens.ids == UNKNOWN_ID, len(keys))[:, places] == 0
        form, at = (is_known & (values != 0)).nonzero()
        rows = text_of[at].astype(np.int32)
        entries.append(
            _Entries(keys[form, at], form.astype(np.int8), values[form, at], rows, len(chunk))
        )
    return entries
