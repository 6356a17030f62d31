"""The look that all plots share.

Users' text stays out of plots, and goes in tables: matplotlib would read its dollar signs as
mathematics, and has no glyphs for most scripts.
"""

import base64
import io

import matplotlib
from matplotlib.axes import Axes
from matplotlib.colors import LinearSegmentedColormap
from matplotlib.figure import Figure

from hitormiss.training.reports.page import Plot

# Okabe and Ito's colours, which colour-blind readers can tell apart.
BLUE, ORANGE = "#0072b2", "#d55e00"
COLOURS = (BLUE, ORANGE, "#009e73", "#cc79a7", "#e69f00", "#56b4e9")
DASHES = ("-", "--", "-.", ":")
INK, GREY, FAINT = "#1d2733", "#8a94a0", "#e8ebef"
DIVERGING = LinearSegmentedColormap.from_list("diverging", [ORANGE, "#f4f2ee", BLUE])
SEQUENTIAL = LinearSegmentedColormap.from_list("sequential", ["#eef5fa", "#56b4e9", "#00456d"])
_COLUMN_INCHES = 5.8


def new_figure(height: float = 4.2) -> Figure:
    return Figure(figsize=(_COLUMN_INCHES, height), layout="constrained")


def chart(x_label: str, y_label: str, axes: Axes | None = None) -> Axes:
    axes = axes or new_figure().add_subplot()
    axes.set(xlabel=x_label, ylabel=y_label, axisbelow=True)
    axes.grid(color=FAINT)
    axes.spines[["top", "right"]].set_visible(False)
    axes.spines[:].set_color(GREY)
    axes.tick_params(which="both", color=GREY)
    return axes


def finished(axes: Axes, caption: str) -> Plot:
    figure = axes.get_figure(root=True)
    assert figure is not None
    image = io.BytesIO()
    # Without a date and random ids, the same data gives the same file.
    with matplotlib.rc_context({"svg.hashsalt": "hitormiss"}):
        figure.savefig(image, format="svg", dpi=160, metadata={"Date": None})
    address = f"data:image/svg+xml;base64,{base64.b64encode(image.getvalue()).decode()}"
    return Plot(caption, address)
