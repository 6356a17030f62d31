"""The half court as a shooter faces it: the hoop at the top, and x < 25 on the left."""

from typing import NamedTuple

import numpy as np
import polars as pl
from matplotlib.axes import Axes
from matplotlib.cm import ScalarMappable
from matplotlib.colorbar import Colorbar
from matplotlib.markers import MarkerStyle

from hitormiss.models.shot import court
from hitormiss.models.shot.court import HOOP_X, HOOP_Y, Court
from hitormiss.training.reports.plotting import BLUE, INK, ORANGE, new_figure
from hitormiss.training.splits import SEED

HALF = court.LENGTH / 2
_RIM_RADIUS, _CIRCLE_RADIUS = 0.75, 6
_BACKBOARD_Y, _BACKBOARD_HALF_WIDTH = 4, 3
_MOST_VECTOR_MARKS = 500  # More would make a large SVG file.


class _Mark(NamedTuple):
    label: str
    marker: str
    colour: str


_MARKS = {
    True: _Mark("Make", "o", BLUE),
    False: _Mark("Miss", "x", ORANGE),
    None: _Mark("No outcome", "s", INK),
}
_OUTLINES = {
    marker: MarkerStyle(marker).get_path().transformed(MarkerStyle(marker).get_transform())
    for _, marker, _ in _MARKS.values()
}


def draw(league: Court = court.NBA, axes: Axes | None = None, length: float = HALF) -> Axes:
    """The first `length` feet from the baseline, with the league's three-point line."""
    axes = axes or new_figure(height=5.7).add_subplot()
    axes.set(xlim=(-1, court.WIDTH + 1), ylim=(length + 1, -1), aspect="equal")
    axes.set_axis_off()
    paint, corner = court.PAINT_HALF_WIDTH, league.corner_distance
    side, board = court.WIDTH / 2, _BACKBOARD_HALF_WIDTH
    three = _arc(HOOP_Y, league.arc_radius, np.degrees(np.arcsin(corner / league.arc_radius)))
    restricted = court.RESTRICTED_RADIUS
    lines = [  # Of points (feet right of the hoop, y).
        [(-side, 0), (side, 0), (side, HALF), (-side, HALF), (-side, 0)],
        [(-paint, 0), (-paint, court.PAINT_END), (paint, court.PAINT_END), (paint, 0)],
        [(-corner, 0), *three, (corner, 0)],
        [(-restricted, _BACKBOARD_Y), *_arc(HOOP_Y, restricted, 90), (restricted, _BACKBOARD_Y)],
        [(-board, _BACKBOARD_Y), (board, _BACKBOARD_Y)],
        _arc(HOOP_Y, _RIM_RADIUS, 180),
        _arc(court.PAINT_END, _CIRCLE_RADIUS, 180),
        _arc(HALF, -_CIRCLE_RADIUS, 90),
    ]
    for line in lines:
        across, y = np.array(line).T
        axes.plot(HOOP_X + across, y, color=INK, linewidth=0.9, alpha=0.7, zorder=3)
    return axes


def _arc(centre_y: float, radius: float, degrees_each_way: float) -> list[tuple[float, float]]:
    angles = np.radians(np.linspace(-degrees_each_way, degrees_each_way, 90))
    return list(zip(radius * np.sin(angles), centre_y + radius * np.cos(angles), strict=True))


def colour_key(axes: Axes, colours: ScalarMappable, label: str, numbers: str) -> Colorbar:
    return axes.figure.colorbar(
        colours, ax=axes, location="bottom", shrink=0.7, pad=0.01, label=label, format=numbers
    )


def outcome_marks(axes: Axes, shots: pl.DataFrame, size: float) -> None:
    """A ring for each make and a cross for each miss, shuffled so that neither hides the other."""
    shots = shots.sample(fraction=1, shuffle=True, seed=SEED)
    kinds = [_MARKS[outcome] for outcome in shots["outcome"]]
    marks = axes.scatter(
        shots["x"],
        shots["y"],
        s=size**2,
        facecolors="none",
        edgecolors=[kind.colour for kind in kinds],
        linewidths=size / 5,
        alpha=0.75,
        rasterized=len(shots) > _MOST_VECTOR_MARKS,
    )
    marks.set_paths([_OUTLINES[kind.marker] for kind in kinds])
    for kind in _MARKS.values():
        if count := kinds.count(kind):
            label = f"{kind.label} ({count:,})"
            axes.plot([], [], kind.marker, color=kind.colour, fillstyle="none", label=label)
