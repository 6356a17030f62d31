"""The UCI course's file, which marks shot types and positions in 0/1 columns."""

from collections.abc import Mapping, Sequence

import polars as pl

from hitormiss.models.shot import court
from hitormiss.training.reading import cells
from hitormiss.training.reading.header import column_key

# Each reading maps a field's values, first match first, to the columns that flag them. Forward
# comes last, because players with two positions shoot from where guards or centers do.
READINGS: Mapping[str, Mapping[str, Sequence[tuple[str, str]]]] = {
    "as published, with the header in the wrong order": {
        "position": [("guard", "layup"), ("center", "3pt"), ("forward", "dunk")],
        "shot_type": [
            *(("dunk", "center"), ("layup", "guard"), ("hook", "fadeaway")),
            *(("fadeaway", "jumper"), ("jumper", "forward"), ("jumper", "hook")),
        ],
    },
    "as named": {
        "position": [("guard", "guard"), ("center", "center"), ("forward", "forward")],
        "shot_type": [
            *(("dunk", "dunk"), ("layup", "layup"), ("hook", "hook")),
            *(("fadeaway", "fadeaway"), ("jumper", "jumper"), ("jumper", "3pt")),
        ],
    },
}
_FLAGS = {flag for pairs in READINGS["as named"].values() for _, flag in pairs}
_LONGEST_LAYUP = 16  # Feet.


def flag_columns(columns: Sequence[str]) -> dict[str, str]:
    """Each flag's column, or nothing unless the file has them all."""
    found = {column_key(column): column for column in columns}
    return {flag: found[flag] for flag in sorted(_FLAGS)} if found.keys() >= _FLAGS else {}


def best_reading(rows: pl.DataFrame, x: pl.Series, y: pl.Series) -> str:
    """The reading under which every shot has a type, and dunks and layups are near the rim."""
    is_far = pl.Series(court.NBA.geometry(x.to_numpy(), y.to_numpy()).distance > _LONGEST_LAYUP)

    def faults(reading: str) -> int:
        shot_type = flagged(rows, reading)["shot_type"]
        return shot_type.null_count() + int((shot_type.is_in(["dunk", "layup"]) & is_far).sum())

    return min(READINGS, key=faults)


def flagged(rows: pl.DataFrame, reading: str) -> pl.DataFrame:
    """The columns `position` and `shot_type`."""
    columns = flag_columns(rows.columns)
    flags = pl.DataFrame({flag: cells.numbers(rows[column]) for flag, column in columns.items()})
    return flags.select(
        pl.coalesce(pl.when(pl.col(flag) == 1).then(pl.lit(value)) for value, flag in pairs).alias(
            field
        )
        for field, pairs in READINGS[reading].items()
    )
