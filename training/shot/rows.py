"""Tidy rows of shots, as the columns that a model takes."""

from typing import Any

import numpy as np
import polars as pl

from hitormiss.models.answers import Categorical
from hitormiss.models.fields import Columns
from hitormiss.models.shot import fields
from hitormiss.models.shot.features import ShotFeaturizer
from hitormiss.models.shot.layout import Values
from hitormiss.models.shot.model import ShotModel
from hitormiss.models.shot.roster import Roster
from hitormiss.training.reading.cells import coded

_TRACKING = [field.name for field in fields.TRACKING]

# Without the player and the clock, different shots would look alike; such rows get no key.
SHOT_KEY = pl.concat_str(
    pl.col("player").str.to_lowercase(),
    (pl.col("x", "y") * 20).round().cast(pl.Int64),
    pl.col("period", "seconds_left").cast(pl.Int64),
    separator=" ",
)


def as_columns(model: ShotModel, rows: pl.DataFrame) -> Columns:
    return columns_for(model.featurizer.roster, rows)


def columns_for(roster: Roster, rows: pl.DataFrame) -> Columns:
    """The fields that any row has, and the rows' own point values if they have any."""
    columns: dict[str, Any] = {}
    for field in fields.INPUTS:
        if field.name == "player":
            if has(rows, "player") or has(rows, "player_id"):
                columns["player"] = _players(roster, rows)
        elif field.required or has(rows, field.name):
            values = rows[field.name]
            columns[field.name] = values.to_numpy() if field.is_numeric else coded(values)
    if has(rows, "points"):
        columns["points"] = rows["points"].cast(pl.Float64).to_numpy()
    return columns


def encoded(featurizer: ShotFeaturizer, rows: pl.DataFrame) -> Values:
    return featurizer.encode(columns_for(featurizer.roster, rows)).values


def with_tracking(rows: pl.DataFrame) -> pl.DataFrame:
    return rows.filter(pl.any_horizontal(pl.col(_TRACKING).is_not_null()))


def without_tracking(values: Values) -> Values:
    return {name: column for name, column in values.items() if name not in _TRACKING}


def has(rows: pl.DataFrame, column: str) -> bool:
    return column in rows.columns and rows[column].count() > 0


def _players(roster: Roster, rows: pl.DataFrame) -> Categorical:
    """A player goes by id where the model knows that id, and otherwise by name."""
    ids, names = coded(rows["player_id"]), coded(rows["player"])

    def by_row(column: Categorical, test: Any) -> Any:
        return np.array([bool(name and test(name)) for name in column.names]).take(column.codes)

    has_id = by_row(ids, bool)
    by_name = ~has_id
    if (is_strange := has_id & ~by_row(ids, roster.find)).any():
        by_name |= is_strange & by_row(names, roster.find_despite_id)
    codes = np.where(by_name, names.codes.astype(np.int64) + len(ids.names), ids.codes)
    return Categorical((*ids.names, *names.names), codes)
