"""Choosing the words that stand for each label."""

import numpy as np
import polars as pl

from hitormiss.models.review.model import MOST_TOP_WORDS, ReviewModel
from hitormiss.training.review.matrix import word_counts

_MIN_USES_SHARE, _MIN_USES = 1 / 4000, 3
_MIN_LOWER_CASE_SHARE = 0.3  # Names are nearly always capitalised.
_PRIOR_USES = 5


def choose(model: ReviewModel, rows: pl.DataFrame) -> dict[str, dict[str, int]]:
    """For each label, common words and their counts, likeliest first."""
    positive, negative = (
        word_counts(rows.filter(pl.col("outcome") == side)["text"].to_list())
        for side in (True, False)
    )
    min_uses = max(_MIN_USES, len(rows) * _MIN_USES_SHARE)
    counts = {
        word.decode(): count
        for word, count in sorted((positive + negative).items())
        if count >= min_uses and len(word) > 2 and word.decode().isalpha()
    }
    words = ordinary(counts, rows["text"])
    log_odds = model.scores(words).log_odds
    share = positive.total() / max(positive.total() + negative.total(), 1)
    uses = np.array([[side[word.encode()] for word in words] for side in (positive, negative)])
    observed = np.log(
        (uses[0] / max(share, 1e-9) + _PRIOR_USES) / (uses[1] / max(1 - share, 1e-9) + _PRIOR_USES)
    )

    chosen = {}
    for label, sign in zip(model.labels, (1, -1), strict=True):
        # A word must mark the label both in the model and in the plain counts. That leaves out
        # words that only correct for the phrases they occur in.
        strength = np.minimum(sign * log_odds, sign * observed)
        best = np.argsort(-strength, kind="stable")[:MOST_TOP_WORDS]
        best = best[strength[best] > 0]
        best = best[np.argsort(-sign * log_odds[best], kind="stable")]
        chosen[label] = {words[at]: counts[words[at]] for at in best}
    return chosen


def ordinary(counts: dict[str, int], texts: pl.Series) -> list[str]:
    """The words that are often written just as they are listed: no names, no lost apostrophes."""
    if not texts.str.contains(r"\p{Ll}").any():
        return list(counts)
    written = texts.str.extract_all(r"[\w'\u2019]+").explode()
    as_listed = dict(written.filter(written.is_in(list(counts))).value_counts().rows())
    return [
        word for word in counts if as_listed.get(word, 0) >= _MIN_LOWER_CASE_SHARE * counts[word]
    ]
