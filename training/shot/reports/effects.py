"""How far each field moves a shot model's predictions."""

from collections.abc import Sequence

import numpy as np
import polars as pl

from hitormiss.models.shot.court import ZONES
from hitormiss.models.shot.model import CONTRIBUTORS, ShotModel
from hitormiss.models.shot.names import position_of
from hitormiss.training.reports import page
from hitormiss.training.reports.page import Bar, Block, Plot, Section, Table
from hitormiss.training.result import Trained
from hitormiss.training.shot.rows import as_shots

_MOST_SHOTS = 100_000
_MIN_SHOTS, _EACH_END = 20, 6
_CLOCK_BANDS = {"under 1": 1, "1 to 3": 3, "3 to 8": 8, "8 to 30": 30, "30 to 120": 120}


def section(model: ShotModel, trained: Trained, by_distance: Plot) -> Section:
    rows, which = page.sampled(
        pl.concat([trained.train, trained.test.drop("probability")]), _MOST_SHOTS, "shots"
    )
    shots, _ = model.featurizer.encode(as_shots(rows, model.featurizer.roster))
    effects = dict(zip(CONTRIBUTORS, model.contributions(shots).T, strict=True))
    sizes = {name: float(abs(effect).mean()) for name, effect in effects.items() if effect.any()}
    seconds = pl.col("seconds_left")
    values = rows.select(
        "shot_type",
        pl.col("position").map_elements(position_of, pl.String),
        location=pl.Series(ZONES).gather(shots.place.zone).str.replace_all("_", " "),
        player=pl.coalesce("player", "player_id"),
        period=pl.col("period").cast(pl.Int64).cast(pl.String),
        seconds_left=pl.coalesce(
            *(pl.when(seconds < end).then(pl.lit(band)) for band, end in _CLOCK_BANDS.items()),
            pl.when(seconds.is_not_null()).then(pl.lit("120 or more")),
        ),
    )
    overall = zip(sizes, _bars(list(sizes.values()), "{:.3f}"), strict=True)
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
    means = (
        pl.DataFrame({"value": values, "effect": effects})
        .drop_nulls()
        .group_by("value")
        .agg(pl.len(), pl.mean("effect"))
        .filter(pl.col("len") >= _MIN_SHOTS)
        .sort("effect", "value", descending=[True, False])
    )
    title = f"By {values.name}"
    if len(means) > 2 * _EACH_END:
        title += f": the top and bottom {_EACH_END} of {len(means):,}"
        means = pl.concat([means.head(_EACH_END), means.tail(_EACH_END)])
    bars = _bars(means["effect"].to_list(), "{:+.3f}")
    rows = zip(means["value"], (f"{count:,}" for count in means["len"]), bars, strict=True)
    return Table(title, ["", "Shots", "Effect"], list(rows))


def _bars(effects: Sequence[float], numbers: str) -> list[Bar]:
    """Every table has one scale, which flattens so that a dunk leaves room to see a period."""
    return [Bar(numbers.format(effect), float(np.tanh(effect))) for effect in effects]
