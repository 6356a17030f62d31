"""Fitting a text model to given rows, and choosing its settings by cross-validation."""

from dataclasses import dataclass
from itertools import product
from typing import Any, NamedTuple

import numpy as np
import polars as pl
from numpy.typing import NDArray
from sklearn.linear_model import LogisticRegression

from hitormiss.models.arrays import Floats, Keys, pack, pack_sorted
from hitormiss.models.errors import UserError
from hitormiss.models.keytable import DENSE_LOAD, USUAL_LOAD, KeyTable
from hitormiss.models.modelfile import ModelFile
from hitormiss.models.review import languages, signs
from hitormiss.models.review.features import Featurizer, Scheme, chunks
from hitormiss.models.review.lengths import LengthCalibration
from hitormiss.training import result, splits
from hitormiss.training.metrics import group_numbers
from hitormiss.training.progress import Say
from hitormiss.training.reading.labels import Labels
from hitormiss.training.review import negations
from hitormiss.training.review.estimators import Estimator, Examples, Hyperparameters, Kind
from hitormiss.training.review.lengths import calibrated, lengths_of
from hitormiss.training.review.matrix import FeatureSpace, document_counts, featurizer_for

MANY_ROWS = 100_000
# More examples would mend few more negations, and would cost accuracy on real quotes.
_GENERATED_SHARE = 0.08
_MOST_WEIGHTS = 900_000  # Just fits a dense table of 2**20 slots.
_USUAL_C = 3.0


class Recipe(NamedTuple):
    kind: Kind
    scheme: Scheme
    labels: Labels
    # Naive Bayes deserves more trust on phrases than on words, but only many rows show how much.
    blends_by_form: bool = False


@dataclass(frozen=True)
class Fitted:
    space: FeatureSpace
    estimator: Estimator
    document_counts: Floats

    def scores(self, rows: pl.DataFrame) -> Floats:
        return self.estimator.scores(self.space.transform(rows["text"].to_list()))


@dataclass(frozen=True)
class Search:
    best: Hyperparameters
    log_loss: float
    tried: list[dict[str, Any]]
    calibrator: LogisticRegression  # Fitted to the best settings' out-of-fold scores.
    by_length: LengthCalibration  # Of what `calibrator` makes of them.
    coverage: Floats  # Of each text that is not foreign, out of fold.
    checked: pl.DataFrame  # The rows that were scored out of fold, with their `probability`.


def design(rows: pl.DataFrame, recipe: Recipe, min_df: int) -> tuple[FeatureSpace, Examples]:
    """Everything that is learned from text, the vocabulary too, is learned from `rows` alone."""
    # A model that learned a little of other languages would give verdicts on them.
    native = rows.filter(~pl.col("is_foreign"))
    native = native if native["outcome"].n_unique() == 2 else rows
    without = languages.FOREIGN if len(native) < len(rows) else ()
    texts, outcome = native["text"].to_list(), native["outcome"].to_numpy()
    row_weights = native.get_column("weight", default=pl.ones(len(native), eager=True)).to_numpy()
    films = group_numbers(native["film"])
    usual = native["text"].filter(row_weights == 1).to_list()
    featurizer = featurizer_for(texts, recipe.scheme, without=without, usual_texts=usual)
    if recipe.scheme == "phrases" and recipe.labels.are_opinions:
        count = int(len(texts) * _GENERATED_SHARE)
        generated, flipped = negations.generate(texts, outcome, count, splits.SEED)
        texts, outcome = texts + generated, np.concatenate([outcome, flipped])
        row_weights = np.concatenate([row_weights, np.ones(len(generated))])
        films = np.concatenate([films, films.max() + 1 + np.arange(len(generated))])
    space, matrix = FeatureSpace.fit(featurizer, texts, min_df)
    if not len(space.keys):
        raise UserError("The texts hold no words to learn from. Check the text column.")
    forms = space.forms if recipe.blends_by_form else None
    return space, Examples(matrix, outcome, row_weights, films, forms)


def fit(rows: pl.DataFrame, recipe: Recipe, settings: Hyperparameters) -> Fitted:
    space, examples = design(rows, recipe, settings.min_df)
    estimator = Estimator(recipe.kind, settings, examples)
    return Fitted(space, estimator, document_counts(examples.matrix).astype(np.float64))


def _grid(kind: Kind, is_many: bool) -> list[Hyperparameters]:
    # Among many rows, the features used just once would fill memory and add nothing.
    min_dfs = (2, 3) if is_many else (1, 2)
    if kind == "naive-bayes":
        return [
            Hyperparameters(*pair, None) for pair in product((1, 2, 5), (0.03, 0.1, 0.3, 1, 3, 10))
        ]
    if kind == "logistic":
        return [
            Hyperparameters(df, None, c)
            for df, c in product(min_dfs, (0.03, 0.1, 0.3, 1, 3, 10, 30))
        ]
    if is_many:
        return [Hyperparameters(df, alpha, _USUAL_C) for df, alpha in product(min_dfs, (0.3, 1))]
    return [Hyperparameters(*trio) for trio in product(min_dfs, (0.05, 0.3, 2), (_USUAL_C, 15))]


def search(rows: pl.DataFrame, recipe: Recipe, say: Say) -> Search:
    """The settings with the best cross-validated log-likelihood, after calibration."""
    is_many = len(rows) > MANY_ROWS
    if is_many and recipe.kind != "naive-bayes":
        rows = rows.sample(MANY_ROWS, seed=splits.SEED)
    grid = _grid(recipe.kind, is_many)
    folds, how = splits.folds(rows["film"], rows["outcome"].to_numpy(), 3 if is_many else 5)
    scores: dict[Hyperparameters, list[Floats]] = {settings: [] for settings in grid}
    coverage, lengths = [], []
    for number, (fit_rows, check_rows) in enumerate(folds, 1):
        say(f"Trying {recipe.scheme} on {len(rows):,} texts: fold {number}, {how}")
        space, examples = design(rows[fit_rows], recipe, grid[0].min_df)
        check_texts = rows[check_rows]["text"].to_list()
        check = space.transform(check_texts)
        lengths.append(lengths_of(space.featurizer, check_texts))
        coverage.append(native_coverage(space, rows[check_rows]))
        counts = document_counts(examples.matrix)
        for min_df in dict.fromkeys(settings.min_df for settings in grid):
            kept = counts >= min_df
            fit_part, check_part = examples.columns(kept), check[:, kept]
            for settings in (
                settings for settings in grid if settings.min_df == min_df and kept.any()
            ):
                estimator = Estimator(recipe.kind, settings, fit_part)
                scores[settings].append(estimator.scores(check_part))

    checked = rows[np.concatenate([check for _, check in folds])]
    outcome = checked["outcome"].to_numpy()
    results = {
        settings: calibrated(np.vstack(parts), np.concatenate(lengths), outcome)
        for settings, parts in scores.items()
        if len(parts) == len(folds)
    }
    best = min(results, key=lambda settings: results[settings].log_loss)
    tried = [named(one) | {"log_loss": round(results[one].log_loss, 5)} for one in results]
    calibrator, scaling, probability, log_loss = results[best]
    checked = checked.with_columns(probability=probability)
    return Search(best, log_loss, tried, calibrator, scaling, np.concatenate(coverage), checked)


def named(settings: Hyperparameters) -> dict[str, Any]:
    return {name: value for name, value in settings._asdict().items() if value is not None}


def native_coverage(space: FeatureSpace, rows: pl.DataFrame) -> Floats:
    texts = rows.filter(~pl.col("is_foreign"))["text"].to_list()
    vocabulary = space.featurizer.vocabulary
    tallies = (vocabulary.tally(vocabulary.tokens(chunk)) for chunk in chunks(texts))
    parts = [tally.coverage() for tally in tallies]
    return np.concatenate([[], *parts])


def to_file(
    fitted: Fitted,
    calibrator: LogisticRegression,
    labels: Labels,
    fallback: dict[str, float],
    scaling: LengthCalibration | None = None,
    *,
    compact: bool = True,
) -> ModelFile:
    """`scaling` applies to what `calibrator` gives. `compact` prunes and rounds the weights."""
    values, intercept = fitted.estimator.folded(calibrator)
    keys = fitted.space.keys
    if compact:
        importance = abs(values) * np.sqrt(fitted.document_counts)
        kept = np.sort(np.argsort(-importance, kind="stable")[:_MOST_WEIGHTS])
        keys, values = keys[kept], values[kept].astype(np.float16)
    lengths, slopes, offsets = scaling or LengthCalibration()
    scaling = LengthCalibration(
        lengths, slopes, (np.multiply(slopes, intercept) + offsets).tolist()
    )
    rest = {"sign_weight": signs.direction(*labels)} | fallback
    most_load = DENSE_LOAD if len(keys) == _MOST_WEIGHTS else USUAL_LOAD
    return draft(fitted.space.featurizer, keys, values, scaling, labels, rest, most_load)


def draft(
    featurizer: Featurizer,
    keys: Keys,
    values: NDArray[Any],
    calibration: LengthCalibration,
    labels: Labels,
    rest: dict[str, float],
    most_load: float = USUAL_LOAD,
) -> ModelFile:
    """`rest` holds sign_weight, and the min_coverage and base_rate of the `unknown` fallback."""
    seeds = KeyTable(keys, values, most_load=most_load).seeds
    return result.draft(
        "review",
        labels=list(labels),
        features=featurizer.to_contents(),
        weights={"keys": pack_sorted(keys), "values": pack(values), "seeds": pack(seeds)} | rest,
        calibration=calibration.to_contents(),
        top_words={label: {} for label in labels},
    )
