"""What a set of texts is about, by latent Dirichlet allocation."""

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np
import polars as pl
from scipy import sparse
from sklearn.decomposition import LatentDirichletAllocation
from sklearn.feature_extraction.text import ENGLISH_STOP_WORDS

from hitormiss.models.arrays import Floats, Ints
from hitormiss.training.metrics import group_numbers
from hitormiss.training.review.english import CUES, listed
from hitormiss.training.review.matrix import FeatureSpace, featurizer_for, word_counts
from hitormiss.training.splits import SEED

_MOST_TOPICS, _TEXTS_A_TOPIC = 10, 20
_MOST_WORDS, _MIN_DF, _SHORTEST_WORD = 3000, 3, 3
_MIN_FILMS, _MOST_DOCUMENTS = 100, 12_000
_WORDS_SHOWN, _TEXTS_SHOWN = 10, 3
# A word's weight in a topic is divided by this power of its weight in all, to favour telling words.
_RARITY = 0.5
# Tokens have no apostrophes, so the usual list misses contractions.
_STOP_WORDS = {
    *ENGLISH_STOP_WORDS,
    *CUES["negation"],
    *listed("thats | theres | youll | youre | youve | hes | shes | theyre | ive | whats"),
    *listed("film | films | movie | movies | like | just | does | did"),
}


class Topic(NamedTuple):
    words: list[str]
    members: Ints  # The texts that have more of this topic than of any other.
    typical: Ints


def find(texts: Sequence[str], films: pl.Series) -> list[Topic]:
    """The largest topic first. None at all, if the texts are too few or share too few words."""
    count = min(_MOST_TOPICS, len(texts) // _TEXTS_A_TOPIC)
    short = {word.decode() for word in word_counts(texts) if len(word) < _SHORTEST_WORD}
    featurizer = featurizer_for(
        texts, "counts", without=_STOP_WORDS | short, most_words=_MOST_WORDS
    )
    if count < 2 or len(featurizer.words) < count:
        return []
    space, matrix = FeatureSpace.fit(featurizer, texts, _MIN_DF)
    if len(space.keys) < count:
        return []
    vocabulary = np.array([word.decode() for word in featurizer.words])
    # Each word, as a text of its own, lands in its column.
    words = vocabulary[space.transform(vocabulary.tolist()).argmax(axis=0)]

    lda = LatentDirichletAllocation(
        count, learning_method="online", batch_size=256, max_iter=10, random_state=SEED
    )
    shares = lda.fit(_documents(matrix, films)).transform(matrix)
    main = np.where(matrix.sum(axis=1) > 0, shares.argmax(axis=1), -1)
    topics = []
    for number, weights in enumerate(lda.components_ / lda.components_.sum(axis=0) ** _RARITY):
        members = np.flatnonzero(main == number)
        typical = members[_largest(shares[members, number], _TEXTS_SHOWN)]
        topics.append(Topic(words[_largest(weights, _WORDS_SHOWN)].tolist(), members, typical))
    return sorted((topic for topic in topics if len(topic.members)), key=lambda t: -len(t.members))


def _documents(matrix: sparse.csr_array, films: pl.Series) -> sparse.csr_array:
    """One quote has too few words to show which go together, so each film's are pooled."""
    if films.n_unique() >= _MIN_FILMS:
        places = (group_numbers(films), np.arange(len(films)))
        matrix = sparse.csr_array((np.ones(len(films)), places)) @ matrix
    longest = _largest(matrix.sum(axis=1), _MOST_DOCUMENTS)
    # Online learning leans towards its first batches, which must not be special.
    return matrix[np.random.default_rng(SEED).permutation(longest)]


def _largest(values: Floats, count: int) -> Ints:
    return np.argsort(-values, kind="stable")[:count]
