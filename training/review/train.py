"""Training a text model: drop repeats, hold out, choose settings, calibrate, measure."""

import zlib
from typing import NamedTuple

import numpy as np
import polars as pl

from hitormiss.models.arrays import Floats, pack
from hitormiss.models.logistic import sigmoid
from hitormiss.models.review.features import Scheme
from hitormiss.models.review.model import ReviewModel
from hitormiss.models.review.scorer import UNKNOWN
from hitormiss.training import overlap, result, splits
from hitormiss.training.progress import Say
from hitormiss.training.reading import labels as labelling
from hitormiss.training.reading.dataset import Dataset
from hitormiss.training.review import english, fit, opinions, top_words
from hitormiss.training.review.estimators import DESCRIPTIONS, Kind
from hitormiss.training.review.lengths import calibrated, lengths_of
from hitormiss.training.review.reader import TEXT_KEY

_STOCK_REPEATS, _MOST_STOCK_SHARE = 3, 0.01
_FILM_BUCKETS, _LEAST_FILMS = 20, 1000
# A few films with reviews this many times the usual length count more, so that they are learned.
_LONG_REVIEW_TIMES, _MOST_LONG_SHARE, _LONG_REVIEW_WEIGHT = 3, 0.1, 8.0
_WORDS = pl.col("text").str.count_matches(r"\S+")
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
    if len(rows) > 2 * fit.MANY_ROWS and len(films) >= _LEAST_FILMS:
        buckets = [zlib.crc32(film.encode()) % _FILM_BUCKETS for film in films]
        bucket = rows["film"].replace_strict(films, buckets, default=2)
        is_long = _is_long(rows)
        rows = rows.with_columns(weight=pl.when(is_long).then(_LONG_REVIEW_WEIGHT).otherwise(1.0))
        how = "by film: crc32(title) % 20 is 0 for the test part and 1 for calibration"
        # Long reviews are too few to spare any for testing, where the short would swamp them.
        return Parts(
            rows.filter(bucket >= 2),
            rows.filter((bucket == 1) | (bucket == 0) & is_long),
            rows.filter((bucket == 0) & ~is_long),
            f"{how}; films with long reviews calibrate in both" if is_long.any() else how,
        )
    (train_rows, test_rows), how = splits.hold_out_a_fifth(rows["film"], rows["outcome"].to_numpy())
    return Parts(rows[train_rows], None, rows[test_rows], f"{how}; then refitted on all rows")


def _is_long(rows: pl.DataFrame) -> pl.Series:
    """The rows of films with full-length reviews, if the set is mostly of short ones."""
    is_long = _WORDS.median().over("film") > _LONG_REVIEW_TIMES * _WORDS.median()
    return rows.select(is_long & (is_long.mean() <= _MOST_LONG_SHARE)).to_series()


def train(
    data: Dataset, positive: str | None, kind: Kind, scheme: Scheme | None, say: Say
) -> result.Trained:
    rows, labels = prepare(data, positive)
    say(f"{len(rows):,} distinct texts; {labels.positive!r} is the positive label")
    parts = split(rows)
    recipes = [
        fit.Recipe(kind, one, labels, one == "phrases" and parts.validation is not None)
        for one in _schemes(kind, scheme, labels, len(rows))
    ]
    searches = {recipe: fit.search(parts.train, recipe, say) for recipe in recipes}
    recipe = min(recipes, key=lambda recipe: searches[recipe].log_loss)
    search = searches[recipe]

    say(f"Fitting on {len(parts.train):,} texts, to measure on {len(parts.test):,}")
    fitted = fit.fit(parts.train, recipe, search.best)
    calibrator, scaling, coverage = search.calibrator, search.by_length, search.coverage
    validation = search.checked
    if parts.validation is not None:
        validation = parts.validation
        lengths = lengths_of(fitted.space.featurizer, validation["text"].to_list())
        calibrator, scaling, probability, _ = calibrated(
            fitted.scores(validation), lengths, validation["outcome"].to_numpy()
        )
        validation = validation.with_columns(probability=probability)
        coverage = fit.native_coverage(fitted.space, validation)
    fallback = {
        "min_coverage": _min_coverage(coverage),
        "base_rate": float(parts.train["outcome"].to_numpy().mean()),
    }
    file = fit.to_file(fitted, calibrator, labels, fallback, scaling)
    # With fewer rows, most words of opinion would go unnoticed.
    if labels.are_opinions and parts.validation is not None:
        say("Finding the words of opinion")
        file.contents["features"]["opinions"] = pack(
            opinions.flagged(ReviewModel(file), parts.train)
        )
    scores = ReviewModel(file).scores(parts.test["text"].to_list())
    test = parts.test.with_columns(probability=sigmoid(scores.log_odds))

    seen = rows if parts.validation is None else pl.concat([parts.train, parts.validation])
    if parts.validation is None:
        say(f"Refitting on all {len(rows):,} texts")
        file = fit.to_file(
            fit.fit(rows, recipe, search.best), calibrator, labels, fallback, scaling
        )

    say("Listing the strongest words")
    words = seen.select(_WORDS).to_series().to_numpy()
    others = {
        "validation": len(rows) - len(parts.train) - len(test),
        "repeats_dropped": len(data.rows) - len(rows),
    }
    card = result.card("review", labels, data, parts.train, test, **others) | {
        "kind": kind,
        "description": DESCRIPTIONS[kind],
        "split": parts.description,
        "settings": fit.named(search.best) | {"features": recipe.scheme} | fallback,
        "search": search.tried,
        "unknown_share": round(float(np.mean(scores.verdict == UNKNOWN)), 5),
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
    return result.Trained(contents, parts.train, test, validation)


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
