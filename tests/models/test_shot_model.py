from itertools import product

import numpy as np
import pytest

from hitormiss.models.logistic import logit
from hitormiss.models.shot import names
from hitormiss.models.shot.court import FRAMES, ZONES, geometry
from hitormiss.models.shot.features import OPTIONAL_FIELDS, Shots
from hitormiss.models.shot.roster import Roster

CURRY = {"position": "G", "player": "Stephen Curry", "period": 2, "seconds_left": 300}


def shots(x, y, **fields):
    x, y = np.broadcast_arrays(np.array(x, float, ndmin=1), np.array(y, float, ndmin=1))
    named = [[fields.get(field)] * len(x) for field in OPTIONAL_FIELDS]
    return Shots(x, y, *named[:3], *np.array(named[3:], dtype=float))


def answer(model, x, y, **fields):
    asked = shots(x, y, **fields)
    scores = model.scores(asked)
    return scores.make[0], model.notes(asked, scores)[0]


@pytest.mark.parametrize(
    ("x", "y", "zone", "is_three"),
    [
        (25, 6, "restricted_area", False),
        (25, 15, "paint", False),
        (3.1, 5, "mid_range", False),
        (3, 5, "left_corner_3", True),
        (47, 14, "right_corner_3", True),
        (25, 28.9, "mid_range", False),
        (25, 29, "above_the_break_3", True),
        (2, 15, "above_the_break_3", True),
        (25, 60, "backcourt", True),
    ],
)
def test_zones_and_the_three_point_line(x, y, zone, is_three):
    place = geometry(np.array([float(x)]), np.array([float(y)]))
    assert (ZONES[place.zone[0]], place.points[0] == 3) == (zone, is_three)


@pytest.mark.parametrize(
    ("frame", "x", "y"),
    [("nba", -220, 10), ("nba-shots", 22, 6.25), ("nba-shots-2021", -2.2, 5.875), ("espn", 3, 1)],
)
def test_each_frame_puts_the_left_corner_on_the_left(frame, x, y):
    assert FRAMES[frame].to_court(x, y) == pytest.approx((3, 6.25))


@pytest.mark.parametrize(
    ("spelling", "family"),
    [
        ("Slam Dunk Shot", "dunk"),
        ("Tip Dunk Shot", "dunk"),
        ("Fade Away Jump Shot", "fadeaway"),
        ("Jump Hook Shot", "hook"),
        ("lay-up", "layup"),
        ("Running Tip Shot", "layup"),
        ("Driving Floating Bank Jump Shot", "floater"),
        ("Turnaround Bank shot", "jumper"),
        ("multiple", None),
        ("3PT Field Goal", None),
    ],
)
def test_families(spelling, family):
    assert names.family_of(spelling) == family


@pytest.mark.parametrize(
    ("spelling", "position"),
    [
        ("pg", "guard"),
        ("SF-SG", "forward"),
        ("C/F", "center"),
        ("Point-Guard", "guard"),
        ("X", None),
    ],
)
def test_positions(spelling, position):
    assert names.position_of(spelling) == position


def test_an_unseen_action_falls_back_to_its_family(shot_model):
    chance, notes = answer(shot_model, 25, 6, shot_type="Slam Dunk Shot")
    assert (chance, ()) == answer(shot_model, 25, 6, shot_type="DUNK")
    assert "dunk" in notes[0]
    assert chance > 0.85


def test_an_impossible_pair_gets_the_locations_probability(shot_model):
    chance, notes = answer(shot_model, 25, 35, shot_type="dunk")
    assert chance == answer(shot_model, 25, 35)[0] < 0.4
    assert "set aside" in notes[0]


def test_a_player_goes_by_name_or_id_and_an_unknown_one_is_average(shot_model):
    spellings = ["Nikola Joki\u0107", "NIKOLA JOKIC", 203999, "203999"]
    [(known, notes)] = {answer(shot_model, 25, 12, player=player) for player in spellings}
    average, _ = answer(shot_model, 25, 12)
    assert (known > average + 0.05, notes) == (True, ())
    chance, notes = answer(shot_model, 25, 12, player="Nicola Jokich")
    assert chance == average
    assert "Nikola Jokic" in notes[0]


def test_players_with_few_shots_stay_near_average(shot_model):
    average, _ = answer(shot_model, 25, 30, shot_type="jumper")
    for player in shot_model.featurizer.roster.players[-40:]:
        chance, _ = answer(shot_model, 25, 30, shot_type="jumper", player=player["id"])
        assert chance == pytest.approx(average, abs=0.035)


@pytest.mark.parametrize("shot_type", [None, *names.FAMILIES, "Step Back Jump shot"])
@pytest.mark.parametrize("fields", [{}, CURRY])
def test_it_is_sane_all_over_the_court(shot_model, shot_type, fields):
    x, y = np.array(list(product(range(-5, 56), range(-5, 100)))).T
    scores = shot_model.scores(shots(x, y, shot_type=shot_type, **fields))
    distance = scores.place.distance
    assert 0 < scores.make.min() < scores.make.max() < 0.98
    assert scores.make[distance > 22].max() < 0.55
    assert scores.make[distance > 55].max() < 0.04


@pytest.mark.parametrize("kept", [(), ("player",), ("period", "seconds_left"), tuple(CURRY)])
def test_contributions_add_up_and_absent_fields_have_none(shot_model, kept):
    scores = shot_model.scores(shots(2, 7, **{field: CURRY[field] for field in kept}))
    location, *others = shot_model.contributions(scores.shots)[0]
    assert shot_model.bias + location + sum(others) == pytest.approx(logit(scores.make[0]))
    assert [part != 0 for part in others] == [field in kept for field in OPTIONAL_FIELDS]


def test_each_of_many_unknown_players_gets_the_note_that_it_gets_alone(shot_model):
    players = [f"Rookie {number}" for number in range(5000)]
    players += ["Steph Curry", "Stephen Curry", 7, "Lebron Jame", "Steph Curry"]
    asked = shots([25] * len(players), 20)._replace(player=players)
    notes = shot_model.notes(asked, shot_model.scores(asked))
    assert "Nearest names: LeBron James" in notes[-2][0]
    assert "Nearest" not in notes[-3][0]
    assert notes[-6:] == [answer(shot_model, 25, 20, player=player)[1] for player in players[-6:]]


def test_a_model_without_players_suggests_none():
    notes = Roster(["dunk"], [], []).unknown_player_notes.look_up(["Ann", "Bo"])
    assert set(notes) == {"Unknown player; used the league average."}
