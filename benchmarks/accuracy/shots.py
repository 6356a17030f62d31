# mypy: disable-error-code="import-not-found"
"""Shots: fit on 2022-23, with settings chosen on a fifth of its games, and test on 2023-24."""

from collections.abc import Iterator, Sequence
from itertools import product
from pathlib import Path
from typing import Any, NamedTuple

import lightgbm
import numpy as np
import polars as pl
from sklearn.compose import make_column_transformer
from sklearn.linear_model import LogisticRegression
from sklearn.model_selection import GridSearchCV
from sklearn.pipeline import make_pipeline
from sklearn.preprocessing import OneHotEncoder, StandardScaler

from benchmarks import common
from benchmarks.accuracy.table import Result, show, spelled
from hitormiss.models import catalog
from hitormiss.models.errors import UserError
from hitormiss.models.shot import court, names
from hitormiss.models.shot.model import ShotModel
from hitormiss.training import splits
from hitormiss.training.metrics import Measures
from hitormiss.training.reading import cells, labels


class Inputs(NamedTuple):
    title: str
    card_fields: Sequence[str]
    categories: Sequence[str] = ()
    clock: Sequence[str] = ()


_CLOCK = ["period", "seconds_left"]
_NAMED = ["family", "position", "shot_type"]
_INPUTS = (
    Inputs("location only", []),
    Inputs("+ family, position", ["shot_type (family)", "position"], _NAMED[:2]),
    Inputs("+ action, clock", ["shot_type", "position", *_CLOCK], _NAMED, _CLOCK),
    Inputs(
        "+ player", ["shot_type", "position", "player", *_CLOCK], [*_NAMED, "player_id"], _CLOCK
    ),
)
# Trees cannot work these out from x and y, and hitormiss has them.
_GEOMETRY = ["distance", "angle", "points"]
_BOOSTING = {
    "objective": "binary",
    "learning_rate": 0.04,
    "min_data_in_leaf": 100,
    "feature_fraction": 0.7,
    "num_threads": 1,
    "seed": splits.SEED,
    "verbose": -1,
}


class Seasons(NamedTuple):
    train: pl.DataFrame
    test: pl.DataFrame
    fold: splits.Fold  # Of `train`.

    def measure(self, probability: Any) -> dict[str, float]:
        return Measures(probability, self.test["outcome"].to_numpy()).values()


def compare(data: Path) -> None:
    # The shipped weights were refitted on the test season; the card has the figures from before.
    model = catalog.load("shot", "shot")
    train, test = (_season(data / f"shots/NBA_{year}_Shots.csv.zip") for year in (2023, 2024))
    if (model.card["rows"]["train"], model.card["rows"]["test"]) != (len(train), len(test)):
        raise UserError("The shipped shot model was measured on other rows than these.")
    fold, _ = splits.hold_out_a_fifth(train["game"], train["outcome"].to_numpy())
    for inputs in _INPUTS:
        results = _results(Seasons(train, test, fold), inputs, model.id, model.card)
        show(f"Shots, {inputs.title} ({len(test):,} shots of 2023-24)", results)


def _season(path: Path) -> pl.DataFrame:
    rows = common.load("shot", path).rows
    place = court.geometry(rows["x"].to_numpy(), rows["y"].to_numpy())
    return rows.with_columns(
        outcome=labels.is_positive(rows["label"], labels.Labels(*ShotModel.labels), None),
        family=cells.by_spelling(rows["shot_type"], names.family_of),
        position=cells.by_spelling(rows["position"], names.position_of).fill_null("none"),
        **{name: getattr(place, name) for name in _GEOMETRY},
    )


def _results(seasons: Seasons, inputs: Inputs, name: str, card: dict[str, Any]) -> Iterator[Result]:
    base_rate = seasons.train["outcome"].to_numpy().mean()
    yield Result("Always the base rate", seasons.measure(np.full(len(seasons.test), base_rate)))
    yield _logistic(seasons, inputs)
    yield _boosted(seasons, inputs)
    (own,) = (row for row in card["metrics_by_fields"] if {*row["fields"]} == {*inputs.card_fields})
    yield Result(f"hitormiss `{name}`", own, "from its card")


def _logistic(seasons: Seasons, inputs: Inputs) -> Result:
    columns = make_column_transformer(
        (StandardScaler(), ["x", "y", *inputs.clock]),
        (OneHotEncoder(handle_unknown="ignore"), list(inputs.categories)),
    )
    search = GridSearchCV(
        LogisticRegression(solver="newton-cholesky"),
        {"C": [0.003, 0.01, 0.03, 0.1, 1]},
        scoring="neg_log_loss",
        cv=[seasons.fold],
    )
    model = make_pipeline(columns, search).fit(seasons.train, seasons.train["outcome"].to_numpy())
    metrics = seasons.measure(model.predict_proba(seasons.test)[:, 1])
    return Result("Logistic regression on the raw columns", metrics, spelled(search.best_params_))


def _boosted(seasons: Seasons, inputs: Inputs) -> Result:
    codes = [
        pl.col(name).cast(pl.Enum(seasons.train[name].unique().sort()), strict=False).to_physical()
        for name in inputs.categories
    ]
    train, test = (
        rows.select(*codes, "x", "y", *_GEOMETRY, *inputs.clock).cast(pl.Float64).to_numpy()
        for rows in (seasons.train, seasons.test)
    )
    outcome = seasons.train["outcome"].to_numpy()

    def dataset(rows: Any) -> Any:
        return lightgbm.Dataset(
            train[rows], outcome[rows], categorical_feature=[*range(len(codes))]
        )

    tried = []
    fit_rows, check_rows = seasons.fold
    # Hundreds of players need far more shrinkage than LightGBM gives a category by default.
    for leaves, shrinkage in product((6, 12, 24), (10, 1000) if codes else (10,)):
        settings = {"num_leaves": leaves, "cat_l2": shrinkage}
        trial = lightgbm.train(
            _BOOSTING | settings,
            dataset(fit_rows),
            2000,
            [dataset(check_rows)],
            callbacks=[lightgbm.early_stopping(50, verbose=False)],
        )
        loss = trial.best_score["valid_0"]["binary_logloss"]
        tried.append((loss, settings | {"num_iterations": trial.best_iteration}))
    _, best = min(tried, key=lambda pair: pair[0])
    model = lightgbm.train(_BOOSTING | best, dataset(slice(None)))
    return Result("LightGBM", seasons.measure(model.predict(test)), spelled(best))
