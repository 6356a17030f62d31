"""The shot chart that `explore shot` writes as an image: a title, the court, and its keys."""

import numpy as np
import polars as pl
from matplotlib.axes import Axes
from matplotlib.collections import PolyCollection
from matplotlib.colors import Normalize
from matplotlib.figure import Figure
from matplotlib.font_manager import FontProperties, findfont, get_font

from hitormiss.models.arrays import Floats
from hitormiss.models.shot import court
from hitormiss.models.shot.model import ShotModel
from hitormiss.training.reports.page import percent
from hitormiss.training.reports.plotting import DIVERGING, GREY, INK
from hitormiss.training.shot.reports import half_court
from hitormiss.training.shot.reports.rates import against_the_league, overall

_LENGTH = 39  # Feet of the court that are drawn. Hardly any shot comes from farther.
_MIN_SHOTS_FOR_CELLS = 300
_CELLS_ACROSS = 28
_CELL_WIDTH = court.WIDTH / _CELLS_ACROSS
_FULL_CELL_QUANTILE, _SMALLEST_CELL = 0.93, 0.22
# A cell's colour pools the shots around it, and is shrunk as if this many more were average.
_SMOOTHING_FEET, _AVERAGE_SHOTS = 3.0, 15
_WIDEST_GAP = 12  # Percentage points.
_LONGEST_TITLE = 44
_MARGIN, _MUTED = 0.05, "#5b6673"
_CORNERS = np.radians(np.arange(30, 390, 60))
_HEXAGON = np.column_stack([np.cos(_CORNERS), np.sin(_CORNERS)]) * _CELL_WIDTH / np.sqrt(3)


def shot_chart(model: ShotModel, rows: pl.DataFrame, positive: str | None) -> Figure:
    shots = against_the_league(model, rows, positive)
    drawn = shots.filter(pl.col("y") <= _LENGTH)
    figure = Figure(figsize=(8, 8.2), facecolor="white")
    axes = half_court.draw(model.court, figure.add_axes((0.032, 0.15, 0.936, 0.72)), _LENGTH)
    if len(drawn) >= _MIN_SHOTS_FOR_CELLS:
        _cells(figure, axes, drawn)
    elif len(drawn):
        half_court.outcome_marks(axes, drawn, size=7)
        figure.legend(frameon=False, loc="center", bbox_to_anchor=(0.5, 0.11), ncols=3)

    title, *context = _subjects(shots)
    note = f"Expected: what an average shooter would get from the same shots, by {model.id}."
    if far := len(shots) - len(drawn):
        note += f"\nNot drawn: {far:,} from more than {_LENGTH} feet up the court."
    for text, y, style in (
        (title, 0.95, {"size": 21, "weight": "bold", "color": INK}),
        (
            " \u00b7 ".join([*context, f"{len(shots):,} shots"]),
            0.915,
            {"size": 12, "color": _MUTED},
        ),
        (_summary(shots), 0.882, {"size": 11, "color": INK}),
        (note, 0.018, {"size": 8, "color": _MUTED}),
    ):
        figure.text(_MARGIN, y, _printable(text), style, parse_math=False)
    return figure


def _subjects(shots: pl.DataFrame) -> list[str]:
    """The player, team and season, where all the shots share one."""
    shared = [
        str(shots[field][0])[:_LONGEST_TITLE]
        for field in ("player", "team")
        if shots[f"{field}_key"].n_unique() == 1 and shots[field].count()
    ]
    seasons = shots["season"].drop_nulls().unique().sort()
    span = " to ".join(dict.fromkeys([seasons[0], seasons[-1]])) if len(seasons) else ""
    return [*(shared or ["Shot chart"]), *filter(None, [span[:_LONGEST_TITLE]])]


def _summary(shots: pl.DataFrame) -> str:
    whole = overall(shots)
    rate, worth = percent(whole["expected"]), f"{whole['expected_points']:.2f}"
    if not whole["known"]:
        return f"Expected to make {rate}, for {worth} points a shot"
    of = f" of {whole['known']:,} with an outcome" if whole["known"] < len(shots) else ""
    return (
        f"Made {percent(whole['made'])}{of} (expected {rate})  \u00b7  "
        f"{whole['points']:.2f} points a shot (expected {worth})"
    )


def _printable(text: str) -> str:
    """Without the characters that the font lacks, each of which would be a box and a warning."""
    known = get_font(findfont(FontProperties())).get_charmap()
    return "".join(letter if ord(letter) in known or letter == "\n" else "?" for letter in text)


def _cells(figure: Figure, axes: Axes, shots: pl.DataFrame) -> None:
    """A hexagon for each place: its size shows how often, and its colour how well."""
    rows = round(_LENGTH / (_CELL_WIDTH * np.sqrt(3))) + 1
    extent = (0, court.WIDTH, 0, rows * _CELL_WIDTH * np.sqrt(3))
    counted = axes.hexbin(
        shots["x"].clip(0, court.WIDTH),
        shots["y"].clip(0),
        gridsize=(_CELLS_ACROSS, rows),
        extent=extent,
        mincnt=1,
    )
    centres, counts = np.asarray(counted.get_offsets()), np.asarray(counted.get_array())
    counted.remove()
    full = max(np.quantile(counts, _FULL_CELL_QUANTILE), 2)
    sizes = np.sqrt(counts / full).clip(_SMALLEST_CELL, 1)
    cells = PolyCollection(
        list(centres[:, None] + sizes[:, None, None] * _HEXAGON),
        facecolors=GREY,
        edgecolors=(INK, 0.35),
        linewidths=0.4,
        cmap=DIVERGING,
        norm=Normalize(-_WIDEST_GAP, _WIDEST_GAP),
    )
    axes.add_collection(cells, autolim=False)
    _size_key(figure, round(full))
    judged = shots.drop_nulls("outcome")
    if judged["outcome"].n_unique() == 2:  # A file of makes alone says nothing of skill.
        cells.set_array(100 * _smoothed_gaps(centres, judged))
        key = figure.colorbar(
            cells, figure.add_axes((0.53, 0.101, 0.42, 0.018)), orientation="horizontal"
        )
        key.set_ticks([-10, -5, 0, 5, 10], labels=["\u221210", "\u22125", "0", "+5", "+10"])
        key.ax.tick_params(labelsize=9, length=0, colors=_MUTED)
        key.ax.spines[:].set_visible(False)
        label = "Made less expected, in percentage points (smoothed)"
        figure.text(0.53, 0.128, label, size=9, color=INK)


def _smoothed_gaps(centres: Floats, shots: pl.DataFrame) -> Floats:
    # Summing by the foot first keeps the matrix below small, however many shots there are.
    spots = shots.group_by(pl.col("x", "y").round()).agg(
        pl.len(), gap=(pl.col("outcome") - pl.col("league_make")).sum()
    )
    spots = spots.sort("x", "y")
    apart = np.linalg.norm(centres[:, None] - spots.select("x", "y").to_numpy(), axis=2)
    weights = np.exp(-0.5 * (apart / _SMOOTHING_FEET) ** 2)
    gaps: Floats = weights @ spots["gap"] / (weights @ spots["len"] + _AVERAGE_SHOTS)
    return gaps


def _size_key(figure: Figure, full: int) -> None:
    figure.text(_MARGIN, 0.128, "Shots from each place", size=9, color=INK)
    # Feet are as long here as on the court.
    axes = figure.add_axes((_MARGIN, 0.069, 0.36, 0.053), xlim=(0, 20), ylim=(-2, 1))
    axes.set_axis_off()
    for place, count in enumerate(sorted({max(1, full // 16), max(1, full // 4), full})):
        size = max(np.sqrt(count / full), _SMALLEST_CELL)
        middle = 1.2 + 3.2 * place
        axes.fill(*(size * _HEXAGON + (middle, -0.1)).T, color=GREY, linewidth=0, clip_on=False)
        label = f"{count:,}{'+' * (count == full)}"
        axes.text(middle, -1.9, label, size=9, ha="center", color=_MUTED)
