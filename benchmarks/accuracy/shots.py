# mypy: disable-error-code="import-not-found"
"""Shots, for each league: choose settings on the second season, fit on two, test on the third."""

from collections.abc import Iterator, Sequence
from itertools import product
from pathlib import Path
from typing import Any, NamedTuple, cast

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
from hitormiss.models.shot import names
from hitormiss.models.shot.court import Court
from hitormiss.models.shot.model import ShotModel
from hitormiss.training import splits
from hitormiss.training.metrics import Measures
from hitormiss.training.reading import cells, labels
from hitormiss.training.shot.fit import Fitter


class Inputs(NamedTuple):
    title: str
    categories: Sequence[str] = ()
    clock: Sequence[str] = ()


_CLOCK = ["period", "seconds_left"]
# Neither test season's file has positions.
_INPUTS = (
    Inputs("location only"),
    Inputs("+ family", ["family"]),
    Inputs("+ action, clock", ["family", "shot_type"], _CLOCK),
    Inputs("+ player", ["family", "shot_type", "player_id"], _CLOCK),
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
    leagues = {
        "shot": [data / season for season in common.SEASONS],
        "shot-wnba": sorted((data / "shots/wnba").iterdir()),
    }
    for name, files in leagues.items():
        shipped = cast(ShotModel, catalog.load(name, "shot"))
        rows = _rows(files, shipped.court)
        is_latest = pl.col("year") == pl.max("year")
        train, test = rows.filter(~is_latest), rows.filter(is_latest)
        is_check = train.select(is_latest).to_series().to_numpy()
        seasons = Seasons(train, test, (np.flatnonzero(~is_check), np.flatnonzero(is_check)))
        # The shipped weights were refitted on the test season, so they are fitted again without it.
        own = Fitter(train, shipped.court).model(shipped.card["settings"]["C"])
        for inputs in _INPUTS:
            title = (
                f"{shipped.court.name} shots, {inputs.title} ({len(test):,} of {test['season'][0]})"
            )
            show(title, _results(seasons, inputs, name, own))


def _rows(files: Sequence[Path], court: Court) -> pl.DataFrame:
    rows = pl.concat(common.load("shot", file).rows for file in files)
    place = court.geometry(rows["x"].to_numpy(), rows["y"].to_numpy())
    return rows.with_columns(
        outcome=labels.is_positive(rows["label"], labels.Labels(*ShotModel.labels), None),
        year=splits.season_years(rows["season"]),
        family=cells.by_spelling(rows["shot_type"], names.family_of).fill_null("none"),
        **{name: getattr(place, name) for name in _GEOMETRY},
    )


def _results(seasons: Seasons, inputs: Inputs, name: str, own: ShotModel) -> Iterator[Result]:
    base_rate = seasons.train["outcome"].to_numpy().mean()
    yield Result("Always the base rate", seasons.measure(np.full(len(seasons.test), base_rate)))
    yield _logistic(seasons, inputs)
    yield _boosted(seasons, inputs)
    field_of = {"family": "shot_type", "shot_type": "shot_type", "player_id": "player"}
    given = {field_of[column]: column for column in inputs.categories}
    shots = seasons.test.select("x", "y", *inputs.clock, **given).with_columns(
        pl.col(pl.String).replace("none", None)
    )
    yield Result(f"hitormiss `{name}`", seasons.measure(own.predict_proba(shots)[:, 0]))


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
        pl.col(name)
        .cast(pl.Enum(seasons.train[name].drop_nulls().unique().sort()), strict=False)
        .to_physical()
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
