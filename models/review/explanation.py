"""Sharing out what a text's features added among its words."""

from typing import Any, NamedTuple

import numpy as np

from hitormiss.models.arrays import Floats
from hitormiss.models.review.features import ROW_WIDTHS, covered
from hitormiss.models.review.vocabulary import FIRST_WORD_ID, UNKNOWN_ID, Tokens


class Explanation(NamedTuple):
    bias: float
    words: list[dict[str, Any]]


def word_shares(tokens: Tokens, added: Floats) -> Floats:
    """One number a word: each feature's contribution, split evenly among the words it covers."""
    added[:, 0] = 0  # The opening BOUNDARY is no text's.
    is_word = (tokens.entries >= FIRST_WORD_ID) | (tokens.entries == UNKNOWN_ID)
    words_so_far = is_word.cumsum()
    word_count = words_so_far[-1]
    # Punctuation alone is credited to the word before it, or else to its text's first word.
    text_first = words_so_far.take(tokens.starts - 1).take(tokens.text_of)
    last_word = np.maximum(words_so_far - 1, text_first)

    widths = np.maximum(covered(tokens, is_word, len(added)), 1)
    share = added / widths
    shares = np.zeros(word_count + 1)
    for back in range(ROW_WIDTHS[len(added) - 1]):
        owed = (share * (widths > back)).sum(axis=0)
        shares += np.bincount(np.maximum(last_word - back, 0), owed, word_count + 1)
    return shares[:-1]
