"""Fitting a text model to given rows, and choosing its settings by cross-validation."""

from dataclasses import dataclass
from itertools import product
from typing import Any, NamedTuple

import numpy as np
import polars as pl
from scipy import sparse
from sklearn.linear_model import LogisticRegression

from hitormiss.models.arrays import Flags, Floats, pack, pack_sorted
from hitormiss.models.errors import UserError
from hitormiss.models.keytable import KeyTable
from hitormiss.models.modelfile import ModelFile
from hitormiss.models.review.features import Scheme, chunks
from hitormiss.training import result, splits
from hitormiss.training.calibration import calibrate
from hitormiss.training.progress import Say
from hitormiss.training.reading.labels import Labels
from hitormiss.training.review import english, negations
from hitormiss.training.review.estimators import Estimator, Kind, Settings
from hitormiss.training.review.matrix import FeatureSpace, document_counts, featurizer_for

MANY_ROWS = 100_000
# More examples would mend few more negations, and would cost accuracy on real quotes.
_GENERATED_SHARE = 0.08
_MOST_WEIGHTS = 680_000  # Just fits a table of 2**20 slots.
_USUAL_C = 3.0


class Recipe(NamedTuple):
    kind: Kind
    scheme: Scheme
    labels: Labels


class Design(NamedTuple):
    space: FeatureSpace
    matrix: sparse.csr_array
    outcome: Flags


@dataclass(frozen=True)
class Fitted:
    space: FeatureSpace
    estimator: Estimator
    document_counts: Floats

    def scores(self, rows: pl.DataFrame) -> Floats:
        return self.estimator.scores(self.space.transform(rows["text"].to_list()))


@dataclass(frozen=True)
class Search:
    best: Settings
    log_loss: float
    tried: list[dict[str, Any]]
    calibrator: LogisticRegression  # Fitted to the best settings' out-of-fold scores.
    coverage: Floats  # Of each text that is not foreign, out of fold.


def design(rows: pl.DataFrame, recipe: Recipe, min_df: int) -> Design:
    """Everything that is learned from text, the vocabulary too, is learned from `rows` alone."""
    # A model that learned a little of other languages would give verdicts on them.
    native = rows.filter(~pl.col("is_foreign"))
    native = native if native["outcome"].n_unique() == 2 else rows
    without = english.FOREIGN if len(native) < len(rows) else ()
    texts, outcome = native["text"].to_list(), native["outcome"].to_numpy()
    featurizer = featurizer_for(texts, recipe.scheme, without=without)
    if recipe.scheme == "phrases" and recipe.labels.are_opinions:
        count = int(len(texts) * _GENERATED_SHARE)
        examples, flipped = negations.generate(texts, outcome, count, splits.SEED)
        texts, outcome = texts + examples, np.concatenate([outcome, flipped])
    space, matrix = FeatureSpace.fit(featurizer, texts, min_df)
    if not len(space.keys):
        raise UserError("The texts hold no words to learn from. Check the text column.")
    return Design(space, matrix, outcome)


def fit(rows: pl.DataFrame, recipe: Recipe, settings: Settings) -> Fitted:
    space, matrix, outcome = design(rows, recipe, settings.min_df)
    estimator = Estimator(recipe.kind, settings, matrix, outcome)
    return Fitted(space, estimator, document_counts(matrix).astype(np.float64))


def _grid(kind: Kind, is_many: bool) -> list[Settings]:
    # Among many rows, the features used just once would fill memory and add nothing.
    min_dfs = (2, 3, 5) if is_many else (1, 2, 3)
    if kind == "naive-bayes":
        return [
            Settings(*pair, None) for pair in product((1, 2, 5, 10), (0.03, 0.1, 0.3, 1, 3, 10))
        ]
    if kind == "logistic":
        return [Settings(df, None, c) for df, c in product(min_dfs, (0.03, 0.1, 0.3, 1, 3, 10, 30))]
    if is_many:
        return [Settings(df, alpha, _USUAL_C) for df, alpha in product(min_dfs, (0.3, 1, 3))]
    return [Settings(*trio) for trio in product(min_dfs, (0.03, 0.1, 0.3, 1, 3), (_USUAL_C, 15))]


def search(rows: pl.DataFrame, recipe: Recipe, say: Say) -> Search:
    """The settings with the best cross-validated log-likelihood, after calibration."""
    is_many = len(rows) > MANY_ROWS
    if is_many and recipe.kind != "naive-bayes":
        rows = rows.sample(MANY_ROWS, seed=splits.SEED)
    grid = _grid(recipe.kind, is_many)
    folds, how = splits.folds(rows["film"], rows["outcome"].to_numpy(), 3 if is_many else 5)
    scores: dict[Settings, list[Floats]] = {settings: [] for settings in grid}
    coverage = []
    for number, (fit_rows, check_rows) in enumerate(folds, 1):
        say(f"Trying {recipe.scheme} on {len(rows):,} texts: fold {number}, {how}")
        space, matrix, outcome = design(rows[fit_rows], recipe, grid[0].min_df)
        check = space.transform(rows[check_rows]["text"].to_list())
        coverage.append(native_coverage(space, rows[check_rows]))
        counts = document_counts(matrix)
        for min_df in dict.fromkeys(settings.min_df for settings in grid):
            kept = counts >= min_df
            fit_part, check_part = matrix[:, kept], check[:, kept]
            for settings in (
                settings for settings in grid if settings.min_df == min_df and kept.any()
            ):
                estimator = Estimator(recipe.kind, settings, fit_part, outcome)
                scores[settings].append(estimator.scores(check_part))

    checked = rows["outcome"].to_numpy()[np.concatenate([check for _, check in folds])]
    results = {
        settings: calibrate(np.vstack(parts), checked)
        for settings, parts in scores.items()
        if len(parts) == len(folds)
    }
    best = min(results, key=lambda settings: results[settings][1])
    tried = [
        named(settings) | {"log_loss": round(loss, 5)} for settings, (_, loss) in results.items()
    ]
    return Search(best, results[best][1], tried, results[best][0], np.concatenate(coverage))


def named(settings: Settings) -> dict[str, Any]:
    return {name: value for name, value in settings._asdict().items() if value is not None}


def native_coverage(space: FeatureSpace, rows: pl.DataFrame) -> Floats:
    texts = rows.filter(~pl.col("is_foreign"))["text"].to_list()
    parts = [space.featurizer.coverage(space.featurizer.tokens(chunk)) for chunk in chunks(texts)]
    return np.concatenate([[], *parts])


def to_file(
    fitted: Fitted,
    calibrator: LogisticRegression,
    labels: Labels,
    fallback: dict[str, float],
    *,
    compact: bool = True,
) -> ModelFile:
    """`fallback` holds min_coverage and base_rate. `compact` prunes and rounds the weights."""
    values, intercept = fitted.estimator.folded(calibrator)
    keys = fitted.space.keys
    if compact:
        importance = abs(values) * np.sqrt(fitted.document_counts)
        kept = np.sort(np.argsort(-importance, kind="stable")[:_MOST_WEIGHTS])
        keys, values = keys[kept], values[kept].astype(np.float16)
    return result.draft(
        "review",
        labels=list(labels),
        features=fitted.space.featurizer.to_contents(),
        weights={
            "keys": pack_sorted(keys),
            "values": pack(values),
            "seeds": pack(KeyTable(keys, values).seeds),
            "intercept": intercept,
        }
        | fallback,
        top_words={label: {} for label in labels},
    )
