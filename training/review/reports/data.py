"""`explore review`: who reviewed what, how kindly, and on which topics."""

from contextlib import suppress

import polars as pl

from hitormiss.models.answers import UNKNOWN_LABEL
from hitormiss.models.errors import UserError
from hitormiss.models.predictor import Predictor
from hitormiss.training.predictions import predict
from hitormiss.training.reading import labels
from hitormiss.training.reports import page
from hitormiss.training.reports.page import Block, Quotes, Section, Table, Tiles
from hitormiss.training.reports.plotting import BLUE, chart, finished
from hitormiss.training.review.reports import topics
from hitormiss.training.review.train import distinct

_TOPIC_TEXTS = 80_000
# A rate is only as steady as its count, so the highest bar that enough groups clear is used.
_MIN_REVIEWS, _ENOUGH_GROUPS = (100, 20, 5, 1), 25
_BUSIEST = 10


def sections(model: Predictor, rows: pl.DataFrame, positive: str | None) -> list[Section]:
    verdicts, label, source = _verdicts(model, rows, positive)
    rows = rows.with_columns(verdict=verdicts.cast(pl.Float64))
    figures = {"Reviews": f"{len(rows):,}"}
    for name, field in (("Critics", "critic"), ("Films", "film")):
        figures[name] = f"{rows[field].drop_nulls().n_unique():,}" if rows[field].count() else "n/a"
    figures[f"Share {label}"] = _share(rows)
    return [
        Section("Counts", source, [Tiles(figures)]),
        _rates(rows, "critic", label),
        _rates(rows, "film", label),
        _topics(rows, label),
    ]


def _verdicts(
    model: Predictor, rows: pl.DataFrame, positive: str | None
) -> tuple[pl.Series, str, str]:
    """How positive each row is, the positive label, and a sentence on where that comes from."""
    given, meant = rows["label"], labels.Labels(*model.labels)
    why = "The rows have no labels"
    if given.count():
        source = f"Shares are of the {given.count():,} reviews with a label."
        if positive is None:
            with suppress(UserError):
                return labels.is_positive(given, meant, None), meant.positive, source
        with suppress(UserError):
            meant = labels.discover(given, positive)
            return labels.is_positive(given, meant, positive), meant.positive, source
        if positive is not None:
            return labels.is_positive(given, meant, positive), positive, source
        why = "The rows' labels are not two classes"
    is_known = pl.col("predicted_label") != UNKNOWN_LABEL
    estimates = predict(model, rows).select(pl.when(is_known).then("probability")).to_series()
    return estimates, meant.positive, f"{why}, so every share is an estimate by {model.id}."


def _share(rows: pl.DataFrame) -> str:
    return page.percent(rows.select(pl.mean("verdict")).item())


def _rates(rows: pl.DataFrame, field: str, label: str) -> Section:
    title = f"{field.capitalize()}s"
    groups = rows.drop_nulls([field, "verdict"]).group_by(field).agg(pl.len(), pl.mean("verdict"))
    if groups.is_empty():
        return Section(title, f"No rated review names its {field}. Try --column {field}=NAME.")
    enough = min(_ENOUGH_GROUPS, len(groups))
    least = next(least for least in _MIN_REVIEWS if (groups["len"] >= least).sum() >= enough)
    steady = groups.filter(pl.col("len") >= least)

    axes = chart(f"Each {field}'s rate", title)
    axes.hist(steady["verdict"], bins=20, range=(0, 1), color=BLUE, edgecolor="white")
    axes.xaxis.set_major_formatter("{x:.0%}")
    axes.locator_params("y", integer=True)
    busiest = groups.sort("len", field, descending=[True, False]).head(_BUSIEST).rows()
    listed = [[name, f"{count:,}", page.percent(rate)] for name, count, rate in busiest]
    return Section(
        title,
        f"The histogram has the {len(steady):,} of {len(groups):,} with {least} or more reviews.",
        [
            finished(axes, f"{title} by their {label} rate."),
            Table("With the most reviews", ["", "Reviews", f"Share {label}"], listed),
        ],
    )


def _topics(rows: pl.DataFrame, label: str) -> Section:
    sample, which = page.sampled(distinct(rows), _TOPIC_TEXTS, "distinct reviews")
    blocks: list[Block] = []
    for words, members, typical in topics.find(sample["text"].to_list(), sample["film"]):
        remark = f"{len(members):,} reviews, {_share(sample[members])} {label}"
        examples = sample[typical].select("text", "label", "film").rows()
        blocks.append(Quotes(", ".join(words), remark, [page.quote(*row) for row in examples]))
    if not blocks:
        return Section("Topics", "The reviews are too few, or share too few words, to find topics.")
    return Section(
        "Topics",
        f"Latent Dirichlet allocation on {which}. Each topic has its most telling words, the "
        "reviews that have more of it than of any other, and the most typical of those. Short "
        "texts give loose topics.",
        blocks,
    )
