"""Shot tables by player, team, opponent and season, and the warning that a model is off."""

import numpy as np
import polars as pl
import pytest

from hitormiss.training.progress import silent
from hitormiss.training.reading.options import ReadOptions
from hitormiss.training.scoring.score import score
from tests import samples


def scored(rows, **options):
    return score("shot", rows, ReadOptions(), silent, **options)


def table(columns, *keys):
    rows = pl.DataFrame(columns).with_columns(x=2, y=7)
    return scored(rows, group_by=list(keys)).table


def test_players_are_measured_against_an_average_shooter(shot_model):
    columns = {"player": ["Stephen Curry"] * 100 + ["Other"], "made": [1, 0] * 50 + [None]}
    curry, other = table(columns, "player").rows(named=True)
    average = 3 * shot_model.predict_proba([{"x": 2, "y": 7}])[0, 0]
    assert (curry["attempts"], curry["actual_points"], other["left_out"]) == (100, 150, 1)
    assert curry["league_expected_points"] == pytest.approx(100 * average, abs=1e-3)
    low, middle, high = (curry[f"above_expected_{end}"] for end in ("low", "per_shot", "high"))
    assert middle == pytest.approx(1.5 - average, abs=1e-3)
    assert (middle - low, high - middle) == pytest.approx((0.287, 0.287), abs=0.01)
    assert "expected_points" not in curry


def test_the_rows_add_up_to_the_table():
    rows = samples.shots().with_columns(pl.col("player").replace("Player 0", "Nikola Jokic"))
    keys = ["player", "period"]
    sums = scored(rows).table.group_by(keys).agg(pl.col("league_expected_points").sum()).sort(keys)
    groups = scored(rows, group_by=keys).table.sort(keys)
    assert len(groups) == 24
    assert np.allclose(groups["league_expected_points"], sums["league_expected_points"], atol=1e-3)


def test_players_go_by_id_and_are_shown_by_their_latest_name():
    players = [
        ("1", "Al Old", "2022-23"),
        ("1", "Al Old", "2022-23"),
        ("1", "Al New", "2023-24"),
        (None, "al old", "2022-23"),
        ("2", "Bo Twin", "2022-23"),
        ("3", "Bo Twin", "2022-23"),
        (None, "Zo\u00eb Ng", "2023-24"),
        (None, "Zoe Ng", "2022-23"),
    ]
    rows = pl.DataFrame(players, ["player_id", "player", "season"], orient="row")
    assert table(rows, "player").select("player", "attempts", "player_id").rows() == [
        ("Al New", 4, "1"),
        ("Zo\u00eb Ng", 2, None),
        ("Bo Twin", 1, "2"),
        ("Bo Twin", 1, "3"),
    ]


GAMES = [
    (1, "North Owls", "OWL", "ELK"),
    (1, "South Elks", "OWL", "ELK"),
    (2, "North Owls", "ELK", "OWL"),
    (3, "North Owls", "OWL", "YAK"),
    (4, "South Elks", "YAK", "ELK"),
]


@pytest.mark.parametrize(
    ("games", "columns", "expected"),
    [
        (GAMES, 4, ["South Elks", "North Owls", "South Elks", "YAK", "YAK"]),
        (GAMES[:3], 2, ["South Elks", "North Owls", None]),
        ([(1, "Brooklyn Nets", "TOR", "BKN")], 4, ["TOR"]),
    ],
)
def test_the_opponent_is_the_games_other_team(games, columns, expected):
    rows = pl.DataFrame(games, ["game_id", "team_name", "htm", "vtm"], orient="row")
    groups = table(rows[:, :columns], "game", "team", "opponent").sort("game", "team")
    assert groups["opponent"].to_list() == expected


def test_skill_is_shrunk_so_that_a_lucky_few_shots_do_not_lead():
    made = {"Lucky": [1] * 4, "Good": [1] * 470 + [0] * 530, "Plain": [1] * 385 + [0] * 615}
    columns = pl.DataFrame({"player": list(made), "made": list(made.values())}).explode("made")
    groups = table(columns, "player")
    assert groups.sort("above_expected_per_shot")["player"][-1] == "Lucky"
    best = groups.sort("skill_per_shot").row(-1, named=True)
    assert best["player"] == "Good"
    assert 0.6 < best["skill_per_shot"] / best["above_expected_per_shot"] < 1


def test_plays_that_are_no_shots_stay_out_of_tables():
    columns = {"player": "A", "action": ["Jump Shot", "Free Throw"], "result": ["made", "1 of 2"]}
    [row] = table(columns, "player").rows(named=True)
    assert (row["attempts"], row["actual_points"], row["left_out"]) == (1, 3, 1)


@pytest.mark.parametrize(
    ("count", "shift", "shooters", "is_off"),
    [
        (20_000, 0, 50, False),
        (20_000, -0.06, 50, True),
        (20_000, 0.08, 50, True),
        (20_000, 0.08, 1, False),  # One good shooter.
        (300, -0.15, 50, False),
        (20_000, 1, 50, False),  # A file of makes.
    ],
)
def test_outcomes_that_show_the_model_is_off_name_train(count, shift, shooters, is_off):
    rows = samples.shots(count).select("x", "y", player=pl.int_range(count) % shooters + 10**9)
    chance = scored(rows).table["p_make"].to_numpy() + shift
    made = np.random.default_rng(1).random(count) < chance
    warnings = scored(rows.with_columns(made=made)).warnings
    assert any("train shot" in warning for warning in warnings) == is_off
