"""Where shots cluster."""

import numpy as np
import polars as pl
from matplotlib.patches import Ellipse

from hitormiss.models.shot.court import Court
from hitormiss.training.reports import page
from hitormiss.training.reports.page import Plot, Section
from hitormiss.training.reports.plotting import BLUE, GREY, INK, ORANGE, chart, finished, new_figure
from hitormiss.training.shot.reports import half_court, mixture
from hitormiss.training.shot.reports.rates import rates, rates_table

_MIN_SHOTS, _MOST_SHOTS, _MOST_SPOTS = 20, 10_000, 14
# In square feet. Many files put every dunk on one point, or round to whole feet.
_ADDED_VARIANCE = 0.5
_ELLIPSE_SHARE = 0.5
_AT_THE_HOOP, _STRAIGHT_ON = 2, 5  # Feet, and degrees.


def section(league: Court, shots: pl.DataFrame) -> Section:
    """For shots from the front court."""
    if len(shots) < _MIN_SHOTS:
        return Section("Hot spots", f"Finding them takes {_MIN_SHOTS} shots from the front court.")
    sample, which = page.sampled(shots, _MOST_SHOTS, "front-court shots")
    points = sample.select("x", "y").to_numpy()
    fitted, scores = mixture.choose_by_bic(points, _MOST_SPOTS, _ADDED_VARIANCE)
    spot_of = fitted.predict(shots.select("x", "y").to_numpy())
    order = np.argsort(-np.bincount(spot_of, minlength=fitted.n_components), kind="stable")

    axes = half_court.draw(league)
    axes.scatter(
        sample["x"], sample["y"], s=5, color=GREY, alpha=0.4, linewidths=0, rasterized=True
    )
    for number, spot in enumerate(order, 1):
        x, y = fitted.means_[spot]
        length, width, angle = mixture.ellipse(fitted.covariances_[spot], _ELLIPSE_SHARE)
        axes.add_patch(
            Ellipse((x, y), length, width, angle=angle, fc=(BLUE, 0.25), ec=BLUE, lw=1.5)
        )
        badge = {"boxstyle": "circle,pad=0.15", "color": "white", "alpha": 0.85}
        axes.text(x, y, str(number), ha="center", va="center", size=8, color=INK, bbox=badge)

    centres = league.geometry(*fitted.means_.T)
    names = {
        int(spot): f"Spot {number}: {_place(centres.distance[spot], centres.angle[spot])}"
        for number, spot in enumerate(order, 1)
    }
    spots = pl.Series(spot_of).replace_strict(names)
    by_spot = rates(shots.with_columns(group=spots), list(names.values()))
    text = f"A Gaussian mixture fitted to {which}. BIC chose {len(order)} of up to {len(scores)}."
    if len(order) == len(scores) > 1:
        text += " That is the most tried, so more might fit better."
    return Section(
        "Hot spots",
        text,
        [
            finished(axes, "Each ellipse holds half of its Gaussian. The busiest is number 1."),
            _bic_plot(scores),
            rates_table("Shots by their likeliest spot", by_spot),
        ],
    )


def _place(distance: float, angle: float) -> str:
    """Where a spot's centre is. Its shots may span zones, so it does not take a zone's name."""
    if distance < _AT_THE_HOOP:
        return "at the hoop"
    side = "left" if angle < 0 else "right"
    bearing = "straight on" if abs(angle) < _STRAIGHT_ON else f"{abs(angle):.0f}\u00b0 {side}"
    return f"{distance:.0f} ft, {bearing}"


def _bic_plot(scores: list[float]) -> Plot:
    axes = chart("Number of spots", "BIC", new_figure(height=5.7).add_subplot())
    sizes = range(1, len(scores) + 1)
    axes.plot(sizes, scores, "o-", color=BLUE)
    axes.plot(np.argmin(scores) + 1, min(scores), "*", color=ORANGE, markersize=18)
    axes.set_xticks(sizes)
    return finished(axes, "BIC weighs the fit against the number of parameters. Lower is better.")
