"""Play-by-play rows: which are field-goal attempts, and what their descriptions state."""

import re
from collections.abc import Iterator

import polars as pl

from hitormiss.training.reading import cells

FREE_THROW = "a free throw, not a field-goal attempt"
NOT_A_SHOT = "not a field-goal attempt"

_FREE_THROW = r"(?i)free[ _-]?throw([^ -]|$|[ -]([^l]|$))"  # But not "free throw line".
_OTHER_PLAY = (
    r"(?i)rebound|foul|turnover|jump ?ball|substitution|time ?out|violation|steal|traveling"
    r"|bad pass|enters the game|\b(start|end)\b.*\b(period|quarter|half|game)|^block"
    r"|ejection|review|challenge|delay|technical|goaltending|charge|kicked ball| vs\.? "
)
_OUTCOME = r"(?i)\b(makes|made|miss|misses|missed|blocks|pts)\b"


def described(text: pl.Series) -> pl.DataFrame:
    """What descriptions such as "A misses 26-foot three point jumper" say, or else null."""
    text_column = pl.col("text")
    has_outcome = text_column.str.contains(_OUTCOME)
    # Where no row names an outcome, the column holds notes such as "after a timeout", not plays.
    is_other_play = text_column.str.contains(_OTHER_PLAY) & ~has_outcome & has_outcome.any()
    return text.to_frame("text").select(
        distance=text_column.str.extract(r"(\d{1,2})-foot").cast(pl.Float64, strict=False),
        points=pl.when(text_column.str.contains(r"(?i)three[ -]point|\b3-?pt\b"))
        .then(3.0)
        .when(text_column.str.contains(r"(?i)two[ -]point|\b2-?pt\b"))
        .then(2.0),
        is_free_throw=text_column.str.contains(_FREE_THROW),
        is_other_play=is_other_play,
    )


def shooters(text: pl.Series) -> pl.Series:
    """From ESPN's descriptions. Blocked shots count too, or a missing name would mean a miss."""
    blocked = text.str.extract(r" blocks (.+?) ?'s? ")
    return text.str.extract(r"^(.+?) (?:makes|made|misses|missed) ").fill_null(blocked)


def non_shots(kinds: pl.Series) -> Iterator[tuple[str, pl.Series]]:
    """From a column of kinds of play: each reason why rows are no shots, and those rows."""
    spellings, places = cells.distinct(kinds)
    for reason, pattern in ((FREE_THROW, _FREE_THROW), (NOT_A_SHOT, _OTHER_PLAY)):
        if any(matches := [bool(re.search(pattern, spelling)) for spelling in spellings]):
            yield reason, pl.Series(matches).gather(places)


def action_names(descriptor: pl.Series, kind: pl.Series) -> pl.Series:
    """The live feed's "driving" and "Layup" as the shot charts' "driving Layup Shot"."""
    kind = kind.str.replace(r"(?i)^(layup|dunk|hook)$", "$1 Shot")
    return (descriptor + " " + kind).fill_null(kind)
