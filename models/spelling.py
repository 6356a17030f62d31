"""Matching names as people spell and misspell them."""

from collections.abc import Sequence

import numpy as np

from hitormiss.models.folding import fold

LONGEST_NAME = 100


def name_key(name: str) -> str:
    """Letters and digits alone, so that "P.J. Tucker" is "pj tucker"."""
    return "".join(filter(str.isalnum, fold(name).lower()))


def nearest(name: str, candidates: Sequence[str], limit: int = 3) -> list[str]:
    return nearest_to_each([name], candidates, limit)[0]


def nearest_to_each(names: Sequence[str], candidates: Sequence[str], limit: int) -> list[list[str]]:
    """Many names at once cost a tenth as much each. Of equally near candidates, the first leads."""
    # Imported here because only a misspelling needs it, and start-up should not pay for it.
    from rapidfuzz import fuzz, process

    shortened = [name[:LONGEST_NAME] for name in names]
    likeness = process.cdist(shortened, candidates, scorer=fuzz.ratio, dtype=np.int8)
    ranking = np.empty((len(names), min(limit, len(candidates))), dtype=np.int64)
    for rank in ranking.T:
        rank[:] = likeness.argmax(axis=1)
        likeness[np.arange(len(names)), rank] = -1
    return [[candidates[place] for place in places] for places in ranking.tolist()]
