from dataclasses import replace
from pathlib import Path

import numpy as np
import polars as pl
import pytest

from hitormiss.models import catalog
from hitormiss.models.logistic import logit, sigmoid
from hitormiss.models.shot import fields
from hitormiss.models.shot.court import NBA, WNBA
from hitormiss.models.shot.curves import Curves
from hitormiss.training import run
from hitormiss.training.progress import silent
from hitormiss.training.reading import dataset
from hitormiss.training.reading.options import ReadOptions
from hitormiss.training.shot import design, fit, inherit, line, players, tracking
from hitormiss.training.shot.rows import as_columns, encoded
from tests import samples

FORMAT_1 = Path(__file__).parents[1] / "fixtures" / "formats" / "1"
JUMPER = {"x": 25, "y": 29, "shot_type": "Jump Shot"}


def tidy(shots, year=0):
    rows = dataset.load("shot", shots, ReadOptions(), silent).rows
    return rows.with_columns(outcome=pl.col("label") == "1", year=pl.lit(year, pl.Int64))


def redrawn(shots, log_odds):
    """The shots, with outcomes drawn anew."""
    draws = np.random.default_rng(1).random(len(shots))
    return shots.with_columns(made=(draws < sigmoid(np.asarray(log_odds))).astype(int))


def tracked(count, rate=0.4):
    """Shots for which only the defender's distance matters."""
    feet = np.random.default_rng(2).uniform(0, 8, count).round(1)
    shots = samples.shots(count).with_columns(defender_distance=feet)
    return redrawn(shots, logit(rate) + 0.25 * (feet - 4))


def chance(model, **given):
    return model.predict_proba([JUMPER | given])[0, 0]


def chances(model, rows):
    return model.answer(as_columns(model, rows))["probabilities"]["make"]


def train(shots, **options):
    return run.train("shot", shots, ReadOptions(), silent, **options).model


def test_the_matrix_that_is_fitted_gives_the_served_log_odds(shot_model):
    values = encoded(shot_model.featurizer, tidy(tracked(300).with_columns(touch_time=2.5)))
    curves = shot_model.curves
    fitted = design.matrix(curves.layout, values) @ curves.weights + curves.intercept
    assert curves.log_odds(values) == pytest.approx(fitted, abs=1e-9)


@pytest.mark.parametrize("solver", ["newton", "gradient-descent"])
def test_our_solvers_find_scikit_learns_model(solver):
    rows = tidy(samples.shots())
    fitter = fit.Fitter(rows, NBA)
    expected = chances(fitter.model(1, "scikit-learn"), rows)
    assert expected.std() > 0.1
    assert chances(fitter.model(1, solver), rows) == pytest.approx(expected, abs=2e-3)


def test_tracking_is_learned_centred_and_changes_nothing_when_left_out():
    shots = tracked(3000)
    rows, plain = tidy(shots), tidy(shots.drop("defender_distance"))
    model, untracked = (fit.Fitter(part, NBA).model(0.3) for part in (rows, plain))
    assert chance(model, defender_distance=7) > chance(model, defender_distance=1) + 0.2
    assert chances(model, plain) == pytest.approx(chances(untracked, plain), abs=1e-6)
    assert chances(model, rows).mean() == pytest.approx(chances(model, plain).mean(), abs=0.01)
    assert "saw no shots" in untracked.explain(JUMPER | {"defender_distance": 1})["notes"][0]


def test_an_actions_usual_tracking_does_not_count_twice():
    shots = tracked(3000).with_columns(
        shot_type=pl.when(pl.col("defender_distance") < 3)
        .then(pl.lit("Pullup Jump Shot"))
        .otherwise(pl.lit("Jump Shot"))
    )
    model = fit.Fitter(tidy(shots), NBA).model(1)
    pullups = tidy(shots).filter(pl.col("shot_type") == "Pullup Jump Shot")
    left_out = chances(model, pullups.drop("defender_distance")).mean()
    assert chances(model, pullups).mean() == pytest.approx(left_out, abs=0.015)


def test_an_old_tracked_season_teaches_tracking_and_nothing_else():
    old = tracked(2500, rate=0.8).with_columns(season=pl.lit("2014-15"), player=pl.lit("Old Hand"))
    new = samples.shots(seed=3).with_columns(season=pl.lit("2024-25"))
    model, alone = (
        train(pl.concat([old, new], how="diagonal"), start="none"),
        train(new, start="none"),
    )
    assert chance(model) == pytest.approx(chance(alone), abs=1e-6)
    contested, usual, is_open = (
        chance(model, shot_type="jumper", defender_distance=feet) for feet in (1, None, 7)
    )
    assert contested < usual < is_open
    assert model.featurizer.roster.find("Old Hand") is None
    assert model.card["tracking"]["seasons"] == ["2014-15"]
    assert model.card["rows"]["tracking_only"] == len(old)


def test_logs_pair_by_order_where_the_counts_and_clocks_agree():
    rows = pl.DataFrame(
        [
            *((25.0, "0021", 1.0, clock, None) for clock in (100.0, 300.0)),
            *((25.0, "0021", 2.0, clock, None) for clock in (50.0, 60.0)),
            (25.0, "0021", 3.0, 10.0, None),
            (None, "21", 1.0, 303.0, 1.5),
            (None, "21", 1.0, 102.0, -4.0),
            (None, "21", 2.0, 52.0, 2.5),
            (None, "21", 3.0, 40.0, 3.5),
        ],
        schema=["x", "game", "period", "seconds_left", "touch_time"],
        orient="row",
    ).with_columns(player_id=pl.lit("7"))
    assert tracking.paired(rows)["touch_time"].to_list() == [None, 1.5, None, None, None, 2.5, 3.5]


def test_an_unknown_player_gets_what_newcomers_made():
    shots = samples.shots(4000)
    is_rookie = np.arange(len(shots)) % 4 == 1
    shots = redrawn(shots, np.where(is_rookie, -1.2, 0)).with_columns(
        player=pl.when(pl.Series(is_rookie))
        .then(pl.format("Rookie {}", "game_id"))
        .otherwise("player")
    )
    rows = tidy(shots).with_columns(year=np.arange(len(shots)) % 2)
    model = fit.Fitter(rows, NBA).model(2)
    assert chance(model, player="Someone Else") < chance(model) - 0.04


def test_a_player_is_listed_once_under_the_latest_spelling():
    rows = pl.DataFrame(
        [("Ann Lee", "1", 1)] * 3
        + [
            ("Ann Lee-Ray", "1", 2),
            ("ANN LEE", None, 2),
            ("Ann Lee", "2", 1),
            ("Bo Fox Jr.", None, 2),
        ]
        + [("Bo Fox", None, 1)],
        schema=["player", "player_id", "year"],
        orient="row",
    )
    assert players.listed(rows, None) == [
        {"name": "Ann Lee-Ray", "id": "1", "aliases": ["Ann Lee"]},
        {"name": "Bo Fox Jr.", "id": None, "aliases": ["Bo Fox"]},
        {"name": "Ann Lee", "id": "2", "aliases": []},
    ]


def test_a_father_under_his_own_id_is_not_his_son(shot_model):
    names = ["Gary Payton", "Gary Payton II", "Gary Payton"]
    shots = samples.shots(3).with_columns(
        player=pl.Series(names), player_id=pl.Series(["56", "9", None])
    )
    notes = shot_model.answer(as_columns(shot_model, tidy(shots)), ["notes"])["notes"]
    assert [bool(note) for note in notes] == [True, False, False]


def test_rare_long_layups_cannot_lift_the_curve():
    shots = samples.shots(1500).with_columns(shot_type=pl.lit("Layup Shot"))
    feet = NBA.geometry(shots["x"].to_numpy(), shots["y"].to_numpy()).distance
    model = fit.Fitter(tidy(redrawn(shots, np.where(feet > 8, 2.0, -1.0))), NBA).model(1)
    curve = [chance(model, y=5.25 + feet, shot_type="layup") for feet in range(7, 16)]
    assert np.diff(curve).max() < 1e-6


@pytest.mark.parametrize(
    "parent", ["shot", FORMAT_1 / "shipped-shot.joblib", FORMAT_1 / "small-shot.joblib"]
)
def test_a_child_starts_out_answering_as_its_parent_does(parent):
    parent = catalog.load(parent)
    rows = tidy(
        tracked(300).with_columns(
            player=pl.col("player").replace("Player 1", "Stephen Curry"),
            shot_type=pl.col("shot_type").replace("Jump Shot", "Backwards Jump Shot"),
            period=pl.col("period").replace(4, 5),
            seconds_left=pl.col("seconds_left") // 3,
        )
    )
    child = design.featurizer_for(rows, rows, NBA, parent.featurizer)
    curves = Curves(child.layout, inherit.weights_from(parent, child), parent.curves.intercept)
    assert sigmoid(curves.log_odds(encoded(child, rows))) == pytest.approx(chances(parent, rows))


def test_training_adapts_the_shipped_model_and_keeps_what_it_knew(shot_model):
    shots = samples.shots(1000).with_columns(player=pl.lit("New Star"))
    before = chances(shot_model, tidy(shots))
    model = train(redrawn(shots, np.log(before / (1 - before)) + 0.8))
    kept = [candidate["name"] for candidate in model.card["candidates"] if candidate["kept"]]
    assert (model.card["parent"]["id"], kept) == (shot_model.id, ["adapted"])
    assert chance(model, player="New Star") > chance(shot_model) + 0.1
    assert chance(model, y=6, shot_type="dunk") > 0.85
    assert model.featurizer.roster.find("Stephen Curry")
    assert all(map(model.featurizer.has_learned, (field.name for field in fields.OPTIONAL)))


@pytest.mark.parametrize("arc", [19.75, 22, 23.75])
def test_the_line_comes_from_the_point_values(arc):
    x, y = np.random.default_rng(0).uniform([0, 1], [50, 35], (5000, 2)).T
    true = replace(NBA, arc_radius=arc, corner_distance=min(arc, 22))
    rows = pl.DataFrame({"x": x, "y": y, "points": true.geometry(x, y).points})
    court = line.fitted_court(rows, NBA)
    assert court.arc_radius == pytest.approx(arc, abs=0.05)
    assert court.corner_distance == pytest.approx(true.corner_distance, abs=0.25)
    assert (court == NBA) == (arc == NBA.arc_radius)


def test_a_model_of_the_shorter_line_keeps_its_leagues_rules():
    shots = samples.shots().with_columns(seconds_left=pl.col("seconds_left") % 600)
    points = WNBA.geometry(shots["x"].to_numpy(), shots["y"].to_numpy()).points
    model = train(shots.with_columns(points=points), start="none")
    assert model.explain({"x": 25, "y": 27.6})["points"] == 3
    with pytest.raises(ValueError, match="at most 600"):
        chance(model, seconds_left=601)
