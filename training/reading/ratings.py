"""Turning ratings such as 4, "3.5/5" or "8 out of 10" into labels."""

import math
import re
import unicodedata
from typing import NamedTuple

import polars as pl

from hitormiss.models.errors import UserError
from hitormiss.training.reading import cells
from hitormiss.training.reading.header import listing
from hitormiss.training.reading.options import ReadOptions

POSITIVE, NEGATIVE = "fresh", "rotten"

_NUMBER = r"[-+]?(?:\d+\.?\d*|\.\d+)(?:e[-+]?\d+)?"
_RATING = re.compile(
    rf"(?P<value>{_NUMBER}) ?(?:stars?|[\u2605\u2b50])?"
    r" ?(?:(?:/|out of|of) ?(?P<scale>\d+\.?\d*)|(?P<percent>%))? ?(?:stars?)?"
)
_FULL_STARS, _EMPTY_STAR, _HALF = "\u2605\u2b50*", "\u2606", "\u00bd"
_LONGEST_RATING = 40


class Rating(NamedTuple):
    value: float
    scale: float | None  # The top of the scale, if it is stated.


def parse(written: str) -> Rating | None:
    text = written[:_LONGEST_RATING].lower().replace("\ufe0f", "").strip(" '")
    if text and set(text) <= {*_FULL_STARS, _EMPTY_STAR, _HALF, " "}:
        return Rating(sum(map(text.count, _FULL_STARS)) + text.count(_HALF) / 2, None)
    text = unicodedata.normalize("NFKC", re.sub(f" ?{_HALF}", ".5", text))
    text = text.replace("\u2212", "-").replace(",", ".")
    if not (found := _RATING.fullmatch(text)):
        return None
    scale = 100 if found["percent"] else found["scale"] and float(found["scale"])
    return None if scale == 0 else Rating(float(found["value"]), scale or None)


def labels(ratings: pl.Series, options: ReadOptions) -> tuple[pl.Series, pl.Series]:
    """Each row's label, and the reason where it has none."""
    high = _threshold("--positive-from", options.positive_from)
    low = _threshold("--negative-to", options.negative_to)
    if high and low and _reaches(low, high):
        raise UserError("--negative-to must be below --positive-from.")
    parsed = {written: parse(written) for written in ratings.drop_nulls().unique()}
    scales = sorted({rating.scale for rating in parsed.values() if rating and rating.scale})
    if len(scales) > 1 and not all(limit.scale for limit in (high, low) if limit):
        raise UserError(
            f"The ratings are out of {listing(f'{scale:g}' for scale in scales)}. "
            "Give each limit with its scale, as in --positive-from 7/10."
        )

    def verdict(rating: Rating | None) -> str:
        if rating is None:
            return "the rating is not a number"
        if high and _reaches(rating, high):
            return POSITIVE
        if low and _reaches(low, rating):
            return NEGATIVE
        if high and low:
            return f"the rating is between {options.negative_to} and {options.positive_from}"
        return NEGATIVE if high else POSITIVE

    verdicts = {written: verdict(rating) for written, rating in parsed.items()}
    found = cells.text(ratings).replace_strict(verdicts, default="no rating").cast(pl.String)
    is_label = found.is_in([POSITIVE, NEGATIVE])
    return found.set(~is_label, None), found.set(is_label, None)


def _threshold(option: str, written: str | None) -> Rating | None:
    if written is not None and parse(written) is None:
        raise UserError(f"{option} takes a rating such as 4, -0.5 or 7/10, not {written!r}.")
    return None if written is None else parse(written)


def _reaches(rating: Rating, other: Rating) -> bool:
    """Whether `rating` is at least `other`. One without a scale is taken on the other's."""
    value, limit = rating.value, other.value
    if rating.scale and other.scale:
        value, limit = value / rating.scale, limit / other.scale
    return value > limit or math.isclose(value, limit)
