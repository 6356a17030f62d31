"""How kind each critic is, or how well each film did."""

import numpy as np
import polars as pl
from matplotlib.axes import Axes

from hitormiss.training.reports import page
from hitormiss.training.reports.page import Section, Table
from hitormiss.training.reports.plotting import BLUE, chart, finished

# A rate is only as steady as its count, so the highest minimum that enough groups reach is used.
_MIN_REVIEWS, _ENOUGH_GROUPS = (100, 20, 5, 1), 25
_BUSIEST, _BARS = 10, 20


def by_group(rows: pl.DataFrame, field: str) -> pl.DataFrame:
    """Each `name`, with its count of `reviews` that have a verdict, and of `positives`."""
    rated = rows.drop_nulls([field, "verdict"])
    return rated.group_by(name=field).agg(reviews=pl.len(), positives=pl.sum("verdict"))


def section(names: pl.Series, groups: pl.DataFrame, label: str) -> Section:
    """`names` is the column of critics or of films, and `groups` is as `by_group` gives it."""
    field = names.name
    title = f"{field.capitalize()}s"
    if groups.is_empty():
        return Section(title, f"No rated review names its {field}. Try --column {field}=NAME.")
    enough = min(_ENOUGH_GROUPS, len(groups))
    least = next(least for least in _MIN_REVIEWS if (groups["reviews"] >= least).sum() >= enough)
    steady = groups.filter(pl.col("reviews") >= least)

    busiest = groups.sort("reviews", "name", descending=[True, False]).head(_BUSIEST).rows()
    listed = [[name, f"{count:,}", page.percent(good / count)] for name, count, good in busiest]
    caption = f"{title} by their share of {label} reviews. A bar includes its left edge."
    return Section(
        title,
        f"The histogram has the {len(steady):,} of {names.drop_nulls().n_unique():,} {field}s "
        f"with {least} or more rated reviews.",
        [
            finished(_histogram(steady, title), caption),
            Table("With the most rated reviews", ["", "Reviews", f"Share {label}"], listed),
        ],
    )


def _histogram(groups: pl.DataFrame, title: str) -> Axes:
    # Dividing last is exact. Comparing 3 / 5 with the edge 12 * 0.05 would put it a bar too low.
    bars = _BARS * groups["positives"].to_numpy() // groups["reviews"].to_numpy()
    heights = np.bincount(np.minimum(bars, _BARS - 1).astype(int), minlength=_BARS)
    axes = chart("Share", title)
    edges = np.arange(_BARS) / _BARS
    axes.bar(edges, heights, 1 / _BARS, align="edge", color=BLUE, edgecolor="white")
    axes.set_xlim(0, 1)
    axes.xaxis.set_major_formatter("{x:.0%}")
    axes.locator_params("y", integer=True)
    return axes
