"""Pairing tracking logs, which have no coordinates, with the shots that they describe."""

import polars as pl

from hitormiss.models.shot.fields import TRACKING

# The logs time the release and the shot charts the outcome, so their clocks differ a little.
_CLOCK_TOLERANCE = 8
_SPELL = ["game", "player_id", "period"]


def paired(rows: pl.DataFrame) -> pl.DataFrame:
    """Tidy rows, with each logged shot's tracking values moved onto the row that has its place.

    Shots pair up by their order within a game, player and period, if both sources count as many
    there. Outcomes play no part, since pairing by them would leak. Unpaired rows stay as they are.
    """
    tracked = [field for field in TRACKING if field.name in rows.columns]
    has_values = pl.any_horizontal(False, *(pl.col(field.name).is_not_null() for field in tracked))
    numbered = rows.with_row_index("row")
    logs = numbered.filter(pl.col("x").fill_nan(None).is_null() & has_values)
    if logs.is_empty():
        return rows
    shots = _in_order(numbered.filter(pl.col("x").is_finite())).select(
        *_SPELL, "place", "count", shot="row", charted_clock="seconds_left"
    )
    pairs = (
        _in_order(logs)
        .join(shots, on=[*_SPELL, "place", "count"])
        .filter((pl.col("seconds_left") - pl.col("charted_clock")).abs() <= _CLOCK_TOLERANCE)
    )
    # The logs hold a few impossible values, such as negative touch times.
    values = pairs.select(
        *(
            pl.when(pl.col(field.name).is_between(field.minimum, field.maximum)).then(field.name)
            for field in tracked
        ),
        row="shot",
    )
    return (
        numbered.update(values, on="row")
        .remove(pl.col("row").is_in(pairs["row"].implode()))
        .drop("row")
    )


def _in_order(rows: pl.DataFrame) -> pl.DataFrame:
    # One source writes the game 0021400899 and another 21400899.
    rows = rows.with_columns(pl.col("game").str.strip_chars_start("0"))
    return rows.sort("seconds_left", descending=True, maintain_order=True).with_columns(
        place=pl.int_range(pl.len()).over(_SPELL), count=pl.len().over(_SPELL)
    )
