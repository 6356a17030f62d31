"""Bags of words by hitormiss's featurizer, and by scikit-learn's, which the sources used.

Running an experiment both ways tells a difference of tokens from a difference of method.
"""

import sys
from collections.abc import Callable, Collection, Sequence
from typing import NamedTuple

from scipy import sparse
from sklearn.feature_extraction.text import CountVectorizer, TfidfVectorizer

from hitormiss.models.review.features import Scheme
from hitormiss.training.review.matrix import FeatureSpace, featurizer_for

COLUMNS = ("Measured", "With the source's tokens")


class Choice(NamedTuple):
    scheme: Scheme = "counts"
    without: Collection[str] = ()
    most_words: int = sys.maxsize
    min_df: int = 1


class Bag(NamedTuple):
    matrix: sparse.csr_array
    transform: Callable[[Sequence[str]], sparse.csr_array]
    words: list[str]  # In no order. Some may have no column.


Bagger = Callable[[Sequence[str], Choice], Bag]


def own(texts: Sequence[str], choice: Choice) -> Bag:
    featurizer = featurizer_for(
        texts, choice.scheme, without=choice.without, most_words=choice.most_words
    )
    space, matrix = FeatureSpace.fit(featurizer, texts, choice.min_df)
    return Bag(matrix, space.transform, [word.decode() for word in featurizer.words])


def sources(texts: Sequence[str], choice: Choice) -> Bag:
    vectorizer = (TfidfVectorizer if choice.scheme == "tfidf" else CountVectorizer)(
        stop_words=list(choice.without), max_features=choice.most_words, min_df=choice.min_df
    )
    return Bag(
        sparse.csr_array(vectorizer.fit_transform(texts)),
        lambda others: sparse.csr_array(vectorizer.transform(others)),
        list(vectorizer.vocabulary_),
    )
