"""The shot models on real data. Each figure comes from scoring rows that its model never saw."""

import numpy as np
import polars as pl
import pytest

from hitormiss.models import catalog
from hitormiss.models.shot import fields
from hitormiss.models.shot.court import NBA, WNBA
from hitormiss.models.shot.names import family_of
from hitormiss.training import run, splits
from hitormiss.training.metrics import Measures
from hitormiss.training.progress import silent
from hitormiss.training.reading import dataset, labels
from hitormiss.training.reading.options import ReadOptions
from hitormiss.training.shot import fit, measures
from hitormiss.training.shot.rows import as_columns, with_tracking

TRACKING = [field.name for field in fields.TRACKING]


def load(*files):
    rows = dataset.load("shot", files, ReadOptions(), silent).rows
    return rows.with_columns(
        outcome=labels.is_positive(rows["label"], labels.Labels("make", "miss"), None),
        year=splits.season_years(rows["season"]),
    )


def chances(model, rows):
    return model.answer(as_columns(model, rows))["probabilities"]["make"]


def log_loss(model, rows):
    return Measures(chances(model, rows), rows["outcome"].to_numpy()).values()["log_loss"]


def gap(model, rows):
    return abs(chances(model, rows).mean() - rows["outcome"].mean())


def before_2025(rows, name, court):
    """The shipped model's recipe without its last season, the rows it saw, and that season."""
    train, test = rows.filter(pl.col("year") < 2025), rows.filter(year=2025)
    return fit.Fitter(train, court).model(catalog.load(name).card["settings"]["C"]), train, test


@pytest.fixture(scope="module")
def nba(data):
    files = [data / f"shots/NBA_{year}_Shots.csv.zip" for year in (2023, 2024, 2025)]
    return before_2025(load(*files), "shot", NBA)


@pytest.fixture(scope="module")
def tracked_season(data):
    return load(data / "shots/NBA_2015_Shots.csv.zip", data / "shots/nba-shot-logs.zip")


def test_the_next_season_is_predicted_well_from_any_fields(nba):
    model, _, test = nba
    assert log_loss(model, test) <= 0.6337
    subsets = measures.by_fields(model, test)
    assert len(subsets) == 24
    assert max(subset["calibration_error"] for subset in subsets) <= 0.010


def test_newcomers_and_players_who_seldom_shoot_threes_are_not_overrated(nba):
    model, train, test = nba
    careers = train.group_by("player_id").agg(shots=pl.len(), threes=(pl.col("points") == 3).mean())
    test = test.join(careers, on="player_id", how="left")
    assert gap(model, test.filter(pl.col("shots").is_null())) <= 0.02
    seldom = test.filter(pl.col("shots") >= 200, pl.col("threes") < 0.1, points=3)
    assert len(seldom) > 1000
    assert gap(model, seldom) <= 0.03


def test_the_league_as_a_whole_has_no_skill(nba):
    model, train, _ = nba
    answers = model.answer(as_columns(model, train), ["league_expected_points"])
    scored = (answers["points"] * train["outcome"].to_numpy()).sum()
    assert answers["league_expected_points"].sum() == pytest.approx(scored, rel=0.002)


def test_tracking_helps_on_held_out_games(tracked_season):
    is_held_out = pl.col("game").cast(pl.Int64) % 5 == 0
    model = fit.Fitter(tracked_season.filter(~is_held_out), NBA).model(1)
    test = with_tracking(tracked_season.filter(is_held_out))
    vaguer = test.with_columns(
        pl.col("shot_type").map_elements(family_of, pl.String),
        player=pl.lit(None, pl.String),
        player_id=pl.lit(None, pl.String),
    )
    assert len(test) > 25_000
    for rows in (test, vaguer):
        assert log_loss(model, rows.drop(TRACKING)) - log_loss(model, rows) >= 0.006


def test_leaving_tracking_out_means_the_usual_mix(shot_model, tracked_season):
    rows = with_tracking(tracked_season)
    left_out = chances(shot_model, rows.drop(TRACKING))
    zones = NBA.geometry(rows["x"].to_numpy(), rows["y"].to_numpy()).zone
    for given in (TRACKING, *([name] for name in TRACKING)):
        moved = chances(shot_model, rows.drop({*TRACKING} - {*given})) - left_out
        assert abs(moved.mean()) <= 0.01
        assert max(abs(moved[zones == zone].mean()) for zone in np.unique(zones)) <= 0.01


@pytest.mark.parametrize(
    "limit",
    [0.6478, pytest.param(0.6455, marks=pytest.mark.xfail(reason="It is 0.6458.", strict=True))],
    ids=["LightGBM's log loss", "the goal"],
)
def test_the_wnba_model_on_the_next_season(data, limit):
    rows = load(*sorted((data / "shots/wnba").iterdir()))
    model, _, test = before_2025(rows, "shot-wnba", WNBA)
    assert len(test) == 38_535
    assert log_loss(model, test) <= limit


@pytest.mark.parametrize("name", ["lebron_shots.csv", "NBA_2015_Shots.csv.zip"])
def test_plain_training_is_as_good_as_the_better_of_shipped_and_from_nothing(
    data, shot_model, name
):
    rows = load(data / "shots" / name)
    (fit_rows, test_rows), _ = splits.hold_out_a_fifth(rows["game"], rows["outcome"].to_numpy())
    given = rows[fit_rows].select(
        *(field.name for field in fields.INPUTS), "player_id", "label", "game"
    )
    given = given.select(column for column in given if column.count())
    plain, from_nothing = (
        run.train("shot", given, ReadOptions(), silent, solver="newton", start=start).model
        for start in (None, "none")
    )
    best = min(log_loss(model, rows[test_rows]) for model in (shot_model, from_nothing))
    assert log_loss(plain, rows[test_rows]) <= best + 0.002
