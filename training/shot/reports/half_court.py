"""The half court as a shooter faces it: the hoop at the top, and x < 25 on the left."""

import numpy as np
from matplotlib.axes import Axes
from matplotlib.cm import ScalarMappable
from matplotlib.colorbar import Colorbar

from hitormiss.models.shot import court
from hitormiss.models.shot.court import HOOP_X, HOOP_Y
from hitormiss.training.reports.plotting import INK, new_figure

HALF = court.LENGTH / 2
_RIM_RADIUS, _CIRCLE_RADIUS = 0.75, 6
_BACKBOARD_Y, _BACKBOARD_HALF_WIDTH = 4, 3


def draw() -> Axes:
    axes = new_figure(height=5.7).add_subplot()
    axes.set(xlim=(-1, court.WIDTH + 1), ylim=(HALF + 1, -1), aspect="equal")
    axes.set_axis_off()
    paint, corner = court.PAINT_HALF_WIDTH, court.CORNER_DISTANCE
    side, board = court.WIDTH / 2, _BACKBOARD_HALF_WIDTH
    three = _arc(HOOP_Y, court.ARC_RADIUS, np.degrees(np.arcsin(corner / court.ARC_RADIUS)))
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
