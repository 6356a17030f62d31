"""`explore shot`: the shot chart, and actual against expected shooting."""

from typing import Any

import numpy as np
import polars as pl

from hitormiss.models.shot import court
from hitormiss.models.shot.court import Court
from hitormiss.models.shot.model import ShotModel
from hitormiss.training.reports import page
from hitormiss.training.reports.page import Plot, Section, Tiles
from hitormiss.training.reports.plotting import DIVERGING, SEQUENTIAL, finished
from hitormiss.training.shot.reports import half_court, hot_spots
from hitormiss.training.shot.reports.rates import (
    against_the_league,
    overall,
    rates,
    rates_plot,
    rates_table,
)

_MOST_MARKS = 3000
_MIN_CELL_SHOTS, _MIN_SHOTS_FOR_CELLS, _WIDEST_GAP = 10, 300, 0.2


def sections(model: ShotModel, rows: pl.DataFrame, positive: str | None) -> list[Section]:
    shots = against_the_league(model, rows, positive)
    by_zone = rates(
        shots.with_columns(group=pl.col("zone").str.replace_all("_", " ")),
        [zone.replace("_", " ") for zone in court.ZONES],
    )
    front = shots.filter(pl.col("y") <= half_court.HALF)
    judged = front.drop_nulls("outcome")
    gaps = [_gaps(model.court, judged)] if len(judged) >= _MIN_SHOTS_FOR_CELLS else []
    return [
        _overview(model.court, shots, front),
        Section(
            "Actual against expected",
            f"Expected is what {model.id} gives an average player taking the same shots.",
            [rates_plot(by_zone), *gaps, rates_table("By zone", by_zone)],
        ),
        hot_spots.section(model.court, front),
    ]


def _overview(league: Court, shots: pl.DataFrame, front: pl.DataFrame) -> Section:
    whole = overall(shots)
    figures = {"Shots": f"{len(shots):,}"}
    if players := shots["player_key"].drop_nulls().n_unique():
        figures["Players"] = f"{players:,}"
    if whole["known"]:
        figures["Made"] = page.percent(whole["made"])
    figures["Expected to make"] = page.percent(whole["expected"])

    text = "The court is drawn as a shooter faces the hoop."
    if not whole["known"]:
        text += " No shot has an outcome, so only expected rates are given."
    elif unknown := len(shots) - whole["known"]:
        text += f" The {unknown:,} shots without an outcome are left out of the rates."
    elif whole["made"] in (0, 1):
        text += " Every shot has the same outcome, so the rates say nothing of skill."
    if len(front) < len(shots):
        text += f" Shots from beyond half court ({len(shots) - len(front):,}) are not drawn."
    plots = [_marks(league, front)]
    if len(front) >= _MIN_SHOTS_FOR_CELLS:
        plots.append(_density(league, front))
    return Section("Shot chart", text, [Tiles(figures), *plots])


def _marks(league: Court, shots: pl.DataFrame) -> Plot:
    sample, which = page.sampled(shots, _MOST_MARKS, "front-court shots")
    axes = half_court.draw(league)
    half_court.outcome_marks(axes, sample, size=4)
    if len(sample):
        axes.figure.legend(frameon=False, loc="outside lower center", ncols=3)
    return finished(axes, f"Showing {which}.")


def _cells(across: int) -> dict[str, Any]:
    extent = (0, court.WIDTH, 0, half_court.HALF)
    return {"gridsize": across, "extent": extent, "linewidths": 0.3, "edgecolors": "white"}


def _density(league: Court, shots: pl.DataFrame) -> Plot:
    axes = half_court.draw(league)
    cells = axes.hexbin(shots["x"], shots["y"], bins="log", mincnt=1, cmap=SEQUENTIAL, **_cells(36))
    half_court.colour_key(axes, cells, "Shots", "{x:,.0f}")
    return finished(axes, "Where all the shots come from, on a logarithmic scale.")


def _gaps(league: Court, shots: pl.DataFrame) -> Plot:
    axes = half_court.draw(league)
    cells = axes.hexbin(
        shots["x"],
        shots["y"],
        shots["outcome"] - shots["league_make"],
        mincnt=_MIN_CELL_SHOTS,
        cmap=DIVERGING,
        vmin=-_WIDEST_GAP,
        vmax=_WIDEST_GAP,
        **_cells(int(np.clip(len(shots) ** 0.28, 8, 24))),
    )
    half_court.colour_key(axes, cells, "Made less expected", "{x:+.0%}")
    caption = f"Cells with {_MIN_CELL_SHOTS} shots or more. Those with few are mostly luck."
    return finished(axes, caption)
