"""Labels as people write them."""

import re
import unicodedata
from typing import NamedTuple

import polars as pl

from hitormiss.models.errors import UserError
from hitormiss.models.review.signs import OPINION_LABELS
from hitormiss.training.reading import cells
from hitormiss.training.reading.header import listing

_OUTCOMES = {
    True: ("1", "true", "t", "yes", "y", "make", "made", "made shot", "hit"),
    False: ("0", "-1", "false", "f", "no", "n", "miss", "missed", "missed shot"),
}
_POLARITY = {
    word: is_positive
    for words in (OPINION_LABELS, _OUTCOMES)
    for is_positive in words
    for word in words[is_positive]
}


class Labels(NamedTuple):
    positive: str
    negative: str

    @property
    def are_opinions(self) -> bool:
        """Whether negating a text flips its label, as it does not for topics."""
        return self.positive in OPINION_LABELS[True] and self.negative in OPINION_LABELS[False]


def label_key(label: str) -> str:
    """One spelling for "Fresh." and "fresh", and for "1", "1.0" and "1.00e+00"."""
    words = " ".join(unicodedata.normalize("NFKC", label).lower().split())
    return re.sub(r"(?<=\d)[.,]0+(e\+?0+)?$|(?<=\w)\.$", "", words)


def is_known(label: str) -> bool:
    """Whether it is one of the usual words for either side."""
    return label_key(label) in _POLARITY


def is_opinion(label: str) -> bool:
    return label_key(label) in (*OPINION_LABELS[True], *OPINION_LABELS[False])


def _spellings(labels: pl.Series) -> dict[str, str]:
    """Each distinct label's key and commonest spelling, commonest label first."""
    counts = labels.drop_nulls().rename("label").value_counts().cast({"label": pl.String})
    spellings: dict[str, str] = {}
    for label in counts.sort("count", "label", descending=[True, False])["label"]:
        key = label_key(label)
        spellings.setdefault(key, key if key in _POLARITY else label)
    return spellings


def discover(labels: pl.Series, positive: str | None) -> Labels:
    """The two labels of a training set."""
    spellings = _spellings(labels)
    if positive is None and spellings.keys() <= _POLARITY.keys():
        # "fresh" in one file and "1" in another are one label.
        sides = {_POLARITY[key]: key for key in reversed(spellings)}
        if len(sides) == 2:
            return Labels(sides[True], sides[False])
        spellings = {key: key for key in sides.values()}
    if len(spellings) != 2:
        raise UserError(
            f"Training needs exactly two labels, and the rows have {len(spellings)}: "
            f"{listing(spellings.values())}. Check the label column, and add or remove rows."
        )
    first, second = sorted(spellings, key=lambda key: (not _POLARITY.get(key, True), key))
    if positive is not None and label_key(positive) not in spellings:
        raise UserError(
            f"No row is labelled {positive!r}. They have {listing(spellings.values())}."
        )
    if positive is not None and label_key(positive) == second:
        first, second = second, first
    if "unknown" in spellings:
        raise UserError("The label 'unknown' is kept for unreadable texts. Rename it.")
    return Labels(spellings[first], spellings[second])


def is_positive(labels: pl.Series, meant: Labels, positive: str | None) -> pl.Series:
    """Whether each label means `meant.positive`. The user's `positive` says which one does."""
    keys = list(_spellings(labels))
    sides = {label_key(meant.positive): True, label_key(meant.negative): False}
    if positive is not None:
        if label_key(positive) not in keys or len(keys) > 2:
            raise UserError(
                f"--positive {positive!r} must be one of two labels. The rows have {listing(keys)}."
            )
        sides = {key: key == label_key(positive) for key in keys}
    elif sides.keys() <= _POLARITY.keys():
        is_flipped = not _POLARITY[label_key(meant.positive)]
        sides = {word: side != is_flipped for word, side in _POLARITY.items()}
    if strange := [key for key in keys if key not in sides]:
        raise UserError(
            f"Cannot tell whether {listing(strange)} means {meant.positive!r} or "
            f"{meant.negative!r}. If the file has two labels, give the one that means "
            f"{meant.positive!r} with --positive."
        )
    spellings, places = cells.distinct(labels)
    meanings = [sides.get(label_key(spelling)) for spelling in spellings]
    return pl.Series(labels.name, meanings, pl.Boolean).gather(places)
