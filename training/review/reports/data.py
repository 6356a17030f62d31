"""`explore review`: who reviewed what, how kindly, and on which topics."""

from contextlib import suppress

import polars as pl

from hitormiss.models.answers import UNKNOWN_LABEL
from hitormiss.models.errors import UserError
from hitormiss.models.predictor import Predictor
from hitormiss.training.predictions import predict
from hitormiss.training.reading import labels
from hitormiss.training.reading.dataset import Dataset
from hitormiss.training.reports import page
from hitormiss.training.reports.page import Block, Quotes, Section, Tiles
from hitormiss.training.review import tables
from hitormiss.training.review.reader import BLANK, STUB
from hitormiss.training.review.reports import rates, topics
from hitormiss.training.review.train import distinct

_TOPIC_TEXTS = 80_000


def sections(model: Predictor, data: Dataset, positive: str | None) -> list[Section]:
    # A rating without a quote is still a review, and counts everywhere but in the topics.
    is_rated = pl.col("error").is_in([BLANK, STUB]) & pl.col("label").is_not_null()
    unquoted = data.unusable.filter(is_rated).with_columns(text=None)
    rows = pl.concat([data.rows, unquoted.select(data.rows.columns)], how="vertical_relaxed")

    if given := _given_verdicts(model, rows["label"], positive):
        verdicts, label = given
        rows = rows.with_columns(verdict=verdicts.cast(pl.Float64))
        films = rates.by_group(rows, "film")
        source = f"Shares are of the {verdicts.count():,} reviews with a label."
        if len(unquoted):
            source += (
                f" There are {len(data.rows):,} quotes, and {len(unquoted):,} ratings without one. "
                "Data lists those as left out, but they count everywhere except in the topics."
            )
    else:
        why = "have labels that are not two classes" if rows["label"].count() else "have no labels"
        rows, films = _estimates(model, data.rows)
        label = model.labels[0]
        source = (
            f"The rows {why}, so every share is an estimate by {model.id}, from the "
            f"{rows['verdict'].count():,} reviews that it understands. A film's allows for its "
            "other reviews. The rest are mean probabilities, which lean towards the base rate."
        )

    figures = {"Reviews": f"{len(rows):,}"}
    for name, field in (("Critics", "critic"), ("Films", "film")):
        figures[name] = f"{rows[field].drop_nulls().n_unique():,}" if rows[field].count() else "n/a"
    figures[f"Share {label}"] = _share(rows)
    return [
        Section("Counts", source, [Tiles(figures)]),
        rates.section(rows["critic"], rates.by_group(rows, "critic"), label),
        rates.section(rows["film"], films, label),
        _topics(rows.drop_nulls("text"), label),
    ]


def _given_verdicts(
    model: Predictor, given: pl.Series, positive: str | None
) -> tuple[pl.Series, str] | None:
    """Which rows have the positive label, and its name. None unless there are two classes."""
    if not given.count():
        return None
    meant = labels.Labels(*model.labels)
    if positive is None:
        with suppress(UserError):
            return labels.is_positive(given, meant, None), meant.positive
    with suppress(UserError):
        meant = labels.discover(given, positive)
        return labels.is_positive(given, meant, positive), meant.positive
    return None if positive is None else (labels.is_positive(given, meant, positive), positive)


def _estimates(model: Predictor, rows: pl.DataFrame) -> tuple[pl.DataFrame, pl.DataFrame]:
    """The rows with the model's probability as their `verdict`, and each film's estimate."""
    scored = rows.with_columns(
        *predict(model, rows).select("predicted_label", "probability"),
        error=pl.lit(None, pl.String),
    )
    films = tables.table(scored.drop_nulls("film").lazy(), ["film"], model).drop_nulls()
    positives = pl.col(f"{model.labels[0]}_share") * pl.col("reviews")
    is_known = pl.col("predicted_label") != UNKNOWN_LABEL
    return (
        scored.with_columns(verdict=pl.when(is_known).then("probability")),
        films.select(name="film", reviews="reviews", positives=positives),
    )


def _share(rows: pl.DataFrame) -> str:
    return page.percent(rows.select(pl.mean("verdict")).item())


def _topics(rows: pl.DataFrame, label: str) -> Section:
    unique = distinct(rows)
    sample, which = page.sampled(unique, _TOPIC_TEXTS, "distinct quotes")
    found = topics.find(sample["text"].to_list(), sample["film"])
    if not found:
        return Section("Topics", "The reviews are too few, or share too few words, to find topics.")
    blocks: list[Block] = []
    for words, members, typical in found:
        remark = f"{len(members):,} reviews, {_share(sample[members])} {label}"
        examples = sample[typical].select("text", "label", "film").rows()
        blocks.append(Quotes(", ".join(words), remark, [page.quote(*row) for row in examples]))

    text = f"Latent Dirichlet allocation on {which}"
    if repeats := len(rows) - len(unique):
        text += f" ({repeats:,} repeats were dropped)"
    placed = sum(len(topic.members) for topic in found)
    text += f". The topics hold {placed:,} of them"
    if placed < len(sample):
        text += f"; the other {len(sample) - placed:,} have none of the topics' words"
    return Section(
        "Topics",
        f"{text}. Each topic has its most telling words, the reviews that have more of it than of "
        "any other, and the most typical of those. Short texts give loose topics.",
        blocks,
    )
