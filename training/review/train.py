"""Training a text model: drop repeats, hold out, choose settings, calibrate, measure."""

import zlib
from typing import NamedTuple

import numpy as np
import polars as pl

from hitormiss.models.arrays import Floats
from hitormiss.models.logistic import sigmoid
from hitormiss.models.review.features import Scheme
from hitormiss.models.review.model import ReviewModel
from hitormiss.training import overlap, result, splits
from hitormiss.training.calibration import calibrate
from hitormiss.training.progress import Say
from hitormiss.training.reading import labels as labelling
from hitormiss.training.reading.dataset import Dataset
from hitormiss.training.review import english, fit, top_words
from hitormiss.training.review.estimators import DESCRIPTIONS, Kind
from hitormiss.training.review.lengths import by_length, lengths_of
from hitormiss.training.review.reader import TEXT_KEY

_STOCK_REPEATS, _MOST_STOCK_SHARE = 3, 0.01
_FILM_BUCKETS = 20
# The coverage threshold turns away about this share of held-out texts, and is never above the cap.
_UNKNOWN_SHARE, _HIGHEST_MIN_COVERAGE, _LOWEST_MIN_COVERAGE = 0.002, 0.65, 0.01


class Parts(NamedTuple):
    train: pl.DataFrame
    validation: pl.DataFrame | None  # Only a large set can spare one.
    test: pl.DataFrame
    description: str


def distinct(rows: pl.DataFrame) -> pl.DataFrame:
    """One row of each text, so that none is both learned and tested; and no stock phrases."""
    rows = rows.with_columns(key=TEXT_KEY).with_columns(uses=pl.len().over("key"))
    rows = rows.unique("key", keep="first", maintain_order=True)
    is_stock = rows["uses"] > _STOCK_REPEATS
    # Where repeats are common they are the data, not boilerplate.
    if is_stock.sum() <= _MOST_STOCK_SHARE * len(rows):
        rows = rows.filter(~is_stock)
    return rows.drop("key", "uses")


def prepare(data: Dataset, positive: str | None) -> tuple[pl.DataFrame, labelling.Labels]:
    """The distinct rows, with the columns `outcome` and `is_foreign`."""
    labels = labelling.discover(data.rows["label"], positive)
    outcome = labelling.is_positive(data.rows["label"], labels, positive)
    rows = distinct(data.rows.with_columns(outcome=outcome))
    splits.require_enough(rows["outcome"].to_numpy(), labels)
    return rows.with_columns(is_foreign=english.is_foreign(rows["text"])), labels


def split(rows: pl.DataFrame) -> Parts:
    films = rows["film"].drop_nulls().unique().to_list()
    if len(rows) > 2 * fit.MANY_ROWS and len(films) >= 50 * _FILM_BUCKETS:
        buckets = [zlib.crc32(film.encode()) % _FILM_BUCKETS for film in films]
        bucket = rows["film"].replace_strict(films, buckets, default=2)
        return Parts(
            rows.filter(bucket >= 2),
            rows.filter(bucket == 1),
            rows.filter(bucket == 0),
            "by film: crc32(title) % 20 is 0 for the test part and 1 for calibration",
        )
    (train_rows, test_rows), how = splits.hold_out_a_fifth(rows["film"], rows["outcome"].to_numpy())
    return Parts(rows[train_rows], None, rows[test_rows], f"{how}; then refitted on all rows")


def train(
    data: Dataset, positive: str | None, kind: Kind, scheme: Scheme | None, say: Say
) -> result.Trained:
    rows, labels = prepare(data, positive)
    say(f"{len(rows):,} distinct texts; {labels.positive!r} is the positive label")
    parts = split(rows)
    recipes = [fit.Recipe(kind, one, labels) for one in _schemes(kind, scheme, labels, len(rows))]
    searches = {recipe: fit.search(parts.train, recipe, say) for recipe in recipes}
    recipe = min(recipes, key=lambda recipe: searches[recipe].log_loss)
    search = searches[recipe]

    say(f"Fitting on {len(parts.train):,} texts, to measure on {len(parts.test):,}")
    fitted = fit.fit(parts.train, recipe, search.best)
    calibrator, scaling, coverage = search.calibrator, search.by_length, search.coverage
    if parts.validation is not None:
        outcome = parts.validation["outcome"].to_numpy()
        held_out = fitted.scores(parts.validation)
        calibrator, _ = calibrate(held_out, outcome)
        lengths = lengths_of(fitted.space.featurizer, parts.validation["text"].to_list())
        scaling, _ = by_length(calibrator.decision_function(held_out), lengths, outcome)
        coverage = fit.native_coverage(fitted.space, parts.validation)
    fallback = {
        "min_coverage": _min_coverage(coverage),
        "base_rate": float(parts.train["outcome"].to_numpy().mean()),
    }
    file = fit.to_file(fitted, calibrator, labels, fallback, scaling)
    scores = ReviewModel(file).scores(parts.test["text"].to_list())
    test = parts.test.with_columns(probability=sigmoid(scores.log_odds))

    seen = rows if parts.validation is None else pl.concat([parts.train, parts.validation])
    if parts.validation is None:
        say(f"Refitting on all {len(rows):,} texts")
        file = fit.to_file(
            fit.fit(rows, recipe, search.best), calibrator, labels, fallback, scaling
        )

    say("Listing the strongest words")
    words = seen["text"].str.count_matches(r"\S+").to_numpy()
    card = result.card("review", labels, data, parts.train, test) | {
        "kind": kind,
        "description": DESCRIPTIONS[kind],
        "split": parts.description,
        "rows": {
            "train": len(parts.train),
            "validation": len(rows) - len(parts.train) - len(test),
            "test": len(test),
            "repeats_dropped": len(data.rows) - len(rows),
        },
        "settings": fit.named(search.best) | {"features": recipe.scheme} | fallback,
        "search": search.tried,
        "unknown_share": round(float(np.mean(scores.coverage < fallback["min_coverage"])), 5),
        "words_per_text": {
            "median": int(np.median(words)),
            "99th_percentile": int(np.percentile(words, 99)),
        },
    }
    contents = file.contents | {
        "card": card,
        "top_words": top_words.choose(ReviewModel(file), seen),
        "fingerprints": overlap.fingerprints("review", seen),
    }
    return result.Trained(contents, parts.train, test)


def _schemes(
    kind: Kind, chosen: Scheme | None, labels: labelling.Labels, rows: int
) -> list[Scheme]:
    """The features for cross-validation to choose among."""
    if chosen or kind != "nbsvm":
        return [chosen or "counts"]
    # Only phrases understand negation, but a few long texts on two topics do better with TF-IDF.
    return ["phrases"] if labels.are_opinions or rows > fit.MANY_ROWS else ["phrases", "tfidf"]


def _min_coverage(held_out: Floats) -> float:
    lowest = np.quantile(held_out, _UNKNOWN_SHARE, method="lower")
    return float(np.clip(lowest, _LOWEST_MIN_COVERAGE, _HIGHEST_MIN_COVERAGE))
