"""Actual against expected shooting, for groups of shots."""

from collections.abc import Sequence
from typing import Any

import numpy as np
import polars as pl

from hitormiss.models.predictor import Predictor
from hitormiss.training.metrics import wilson_interval
from hitormiss.training.predictions import predict
from hitormiss.training.reports.page import Bar, Plot, Table, percent
from hitormiss.training.reports.plotting import BLUE, ORANGE, chart, finished, new_figure
from hitormiss.training.shot.tables import outcomes

_FULL_BAR = 0.15


def against_the_league(model: Predictor, rows: pl.DataFrame, positive: str | None) -> pl.DataFrame:
    """Tidy rows with their answers, `outcome`, and `league_make`: an average shooter's chance."""
    shots = rows.with_columns(*predict(model, rows), outcome=outcomes(model, rows, positive))
    return shots.with_columns(league_make=pl.col("league_expected_points") / pl.col("points"))


def overall(shots: pl.DataFrame) -> dict[str, Any]:
    return rates(shots.with_columns(group=pl.lit("all")), ["all"]).row(0, named=True)


def rates(shots: pl.DataFrame, order: Sequence[str]) -> pl.DataFrame:
    """One row for each value of the column `group`, in the given order."""
    made = pl.col("outcome")
    # Actual and expected rates must cover the same shots.
    counts = made.is_not_null() | made.is_null().all()
    found = shots.group_by("group").agg(
        shots=pl.len(),
        known=made.count(),
        made=made.mean(),
        expected=pl.col("league_make").filter(counts).mean(),
        points=(made * pl.col("points")).mean(),
        expected_points=pl.col("league_expected_points").filter(counts).mean(),
    )
    return found.sort(pl.col("group").cast(pl.Enum(order)))


def rates_table(title: str, groups: pl.DataFrame) -> Table:
    total, named = groups["shots"].sum(), groups.rows(named=True)
    columns: dict[str, list[str | Bar]] = {
        "": [row["group"] for row in named],
        "Shots": [f"{row['shots']:,}" for row in named],
        "Share": [percent(row["shots"] / total) for row in named],
        "Expected to make": [percent(row["expected"]) for row in named],
        "Expected points a shot": [f"{row['expected_points']:.2f}" for row in named],
    }
    if groups["known"].sum():
        columns |= {
            "Made": [percent(row["made"]) for row in named],
            "Points a shot": [f"{row['points']:.2f}" if row["known"] else "n/a" for row in named],
            "Made less expected": [
                _gap(row["made"] - row["expected"]) if row["known"] else "n/a" for row in named
            ],
        }
    if (groups["known"] < groups["shots"]).any() and groups["known"].sum():
        columns["With an outcome"] = [f"{row['known']:,}" for row in named]
    return Table(title, list(columns), list(zip(*columns.values(), strict=True)), wide=True)


def _gap(gap: float) -> Bar:
    return Bar(f"{gap:+z.1%}", float(np.clip(gap / _FULL_BAR, -1, 1)))


def rates_plot(groups: pl.DataFrame) -> Plot:
    axes = chart("Share made", "", new_figure(height=5.7).add_subplot())
    places = np.arange(len(groups))
    caption = "What the model expects."
    if groups["known"].sum():
        caption = "A diamond outside its interval marks a gap that luck is unlikely to explain."
        made, known = groups["made"].to_numpy(), groups["known"].replace(0, None).to_numpy()
        axes.hlines(places, *wilson_interval(made * known, known), color=BLUE)
        axes.plot(made, places, "o", color=BLUE, label="Made, with its 95% interval")
    axes.plot(groups["expected"], places, "D", color=ORANGE, fillstyle="none", label="Expected")
    axes.set_yticks(places, groups["group"])
    axes.set(xlim=(-0.01, 1.01), ylim=(len(groups) - 0.5, -0.5))
    axes.xaxis.set_major_formatter("{x:.0%}")
    axes.figure.legend(frameon=False, loc="outside upper right", ncols=2)
    return finished(axes, caption)
