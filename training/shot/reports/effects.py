"""How far each field moves a shot model's predictions."""

from collections.abc import Callable, Sequence
from itertools import pairwise

import numpy as np
import polars as pl

from hitormiss.models.shot.court import ZONES
from hitormiss.models.shot.model import ShotModel
from hitormiss.models.shot.names import position_of
from hitormiss.training.reports import page
from hitormiss.training.reports.page import Bar, Block, Plot, Section, Table
from hitormiss.training.result import Trained
from hitormiss.training.shot.rows import as_columns

_MOST_SHOTS = 100_000
_MIN_SHOTS, _EACH_END = 20, 6
_BAND_EDGES: dict[str, list[float]] = {
    "seconds_left": [1, 3, 8, 30, 120],
    "defender_distance": [2, 4, 6],
    "shot_clock": [4, 7, 15, 22],
    "dribbles": [1, 3, 7],
    "touch_time": [1, 2, 6],
}


def section(model: ShotModel, trained: Trained, by_distance: Plot) -> Section:
    rows, which = page.sampled(
        pl.concat([trained.train, trained.test.drop("probability")]), _MOST_SHOTS, "shots"
    )
    shots = model.featurizer.encode(as_columns(model, rows))
    effects = model.contributions(shots.values)
    sizes = {name: float(abs(effect).mean()) for name, effect in effects.items() if effect.any()}
    values = rows.with_columns(
        pl.col("position").map_elements(position_of, pl.String),
        location=pl.Series(ZONES).gather(shots.place.zone).str.replace_all("_", " "),
        player=pl.coalesce("player", "player_id"),
    )
    overall = zip(sizes, _bars(list(sizes.values()), "{:.3f}".format), strict=True)
    blocks: list[Block] = [Table("All fields", ["Field", "Mean size of effect"], list(overall))]
    blocks.append(by_distance)
    tables = (_by_value(values[name], pl.Series(effects[name])) for name in sizes)
    blocks += sorted((table for table in tables if table.rows), key=lambda table: -len(table.rows))
    return Section(
        "Each feature's effect",
        f"The saved model's mean contributions to the log-odds of a make, over {which}. Fields are "
        "added in the order of the first table, so each effect is on top of the earlier ones. "
        f"Values with under {_MIN_SHOTS} shots are not listed.",
        blocks,
    )


def _by_value(values: pl.Series, effects: pl.Series) -> Table:
    """Numbers are listed in their own order, and names by the size of their effect."""
    is_numeric = values.dtype.is_numeric()
    means = (
        pl.DataFrame({"value": values, "effect": effects})
        .drop_nulls()
        .group_by(name=_bands(values.name) if is_numeric else pl.col("value"))
        .agg(pl.len(), pl.mean("effect"), pl.min("value"))
        .filter(pl.col("len") >= _MIN_SHOTS)
        .sort("value" if is_numeric else -pl.col("effect"), "name")
    )
    title = f"By {values.name}"
    if len(means) > 2 * _EACH_END and not is_numeric:
        title += f": the top and bottom {_EACH_END} of {len(means):,}"
        means = pl.concat([means.head(_EACH_END), means.tail(_EACH_END)])
    bars = _bars(means["effect"].to_list(), page.signed)
    rows = zip(means["name"], (f"{count:,}" for count in means["len"]), bars, strict=True)
    return Table(title, ["", "Shots", "Effect"], list(rows))


def _bands(field: str) -> pl.Expr:
    """The name of the band that each `value` of a numeric field lies in."""
    value = pl.col("value")
    if field not in _BAND_EDGES:
        return value.cast(pl.Int64).cast(pl.String)
    edges = _BAND_EDGES[field]
    names = [f"under {edges[0]}", *(f"{low} to under {high}" for low, high in pairwise(edges))]
    below = (
        pl.when(value < edge).then(pl.lit(name)) for edge, name in zip(edges, names, strict=True)
    )
    return pl.coalesce(*below, pl.lit(f"{edges[-1]} or more"))


def _bars(effects: Sequence[float], write: Callable[[float], str]) -> list[Bar]:
    """Every table has one scale, which flattens so that a dunk leaves room to see a period."""
    return [Bar(write(effect), float(np.tanh(effect))) for effect in effects]
