"""Finding the words that pass judgement. A short text with none gets no confident verdict."""

import numpy as np
import polars as pl

from hitormiss.models.arrays import Flags, Floats
from hitormiss.models.review.features import chunks
from hitormiss.models.review.model import ReviewModel
from hitormiss.models.review.vocabulary import FIRST_WORD_ID, Vocabulary
from hitormiss.training.review import english
from hitormiss.training.review.top_words import ordinary

# In log-odds. A word must be clear within films, or else somewhat so and clear to the model.
_CLEAR_WITHIN_FILMS, _SOME_WITHIN_FILMS, _CLEAR_ALONE = 0.5, 0.2, 1.1
_PRIOR_VARIANCE = 6  # As much as 24 uses that show nothing, which shrinks rare words to zero.
_TURNING_ROLES = ("negation", "reversal", "contrast", "wish")


def flagged(model: ReviewModel, rows: pl.DataFrame) -> Flags:
    """For each word of the model's vocabulary, whether it is a word of opinion."""
    words = [word.decode() for word in model.featurizer.words]
    effect, uses = _within_films(model.featurizer.vocabulary, rows)
    alone = model.scores(words).log_odds
    is_clear = (abs(effect) > _CLEAR_WITHIN_FILMS) | (
        (abs(effect) > _SOME_WITHIN_FILMS) & (abs(alone - np.median(alone)) > _CLEAR_ALONE)
    )
    clear = {words[at]: uses[at] for at in np.flatnonzero(is_clear) if words[at].isalpha()}
    cues = (phrase.split()[0] for role in _TURNING_ROLES for phrase in english.CUES[role])
    found = {*ordinary(clear, rows["text"]), *cues} - {*english.MATTERS_OF_FACT.split()}
    found.update(english.EVERYDAY_OPINIONS.split())
    return np.array([word in found for word in words])


def _within_films(vocabulary: Vocabulary, rows: pl.DataFrame) -> tuple[Floats, list[int]]:
    """Each word's log odds ratio among the reviews of one film (Peto's method), and its uses.

    "Documentary" marks fresh reviews only because documentaries are liked, and this leaves it out.
    """
    expected = rows.select(pl.col("outcome").mean().over("film")).to_series().to_numpy()
    by_text = np.array([rows["outcome"].to_numpy() - expected, expected * (1 - expected)])
    sums, done = np.zeros((3, vocabulary.size)), 0
    for chunk in chunks(rows["text"].to_list()):
        tokens = vocabulary.tokens(chunk)
        for total, weights in zip(sums, [*by_text[:, done + tokens.text_of], 1], strict=True):
            np.add.at(total, tokens.ids, weights)
        done += len(chunk)
    surplus, variance, uses = sums[:, FIRST_WORD_ID:]
    return surplus / (variance + _PRIOR_VARIANCE), uses.astype(int).tolist()
