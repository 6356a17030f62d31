import copy
from itertools import product

import numpy as np
import pytest

from hitormiss.models import catalog
from hitormiss.models.answers import REMARKS, Categorical
from hitormiss.models.arrays import pack, unpack
from hitormiss.models.errors import UserError
from hitormiss.models.logistic import logit
from hitormiss.models.shot import fields, names
from hitormiss.models.shot.court import FRAMES, NBA, WNBA, ZONES
from hitormiss.models.shot.roster import Roster

CURRY = {"position": "G", "player": "Stephen Curry", "period": 2, "seconds_left": 300}
TRACKED = {"defender_distance": 3, "shot_clock": 10, "dribbles": 2, "touch_time": 2.5}


def shots(x, y, **given):
    x, y = np.broadcast_arrays(np.array(x, float, ndmin=1), np.array(y, float, ndmin=1))
    numeric = {field.name for field in fields.INPUTS if field.is_numeric}
    return {"x": x, "y": y} | {
        name: np.full(len(x), value, float) if name in numeric else [value] * len(x)
        for name, value in given.items()
    }


def chances(model, x, y, **given):
    return model.answer(shots(x, y, **given))["probabilities"]["make"]


def answer(model, x, y, **given):
    answers = model.answer(shots(x, y, **given), ["notes"])
    return answers["probabilities"]["make"][0], answers["notes"][0]


@pytest.mark.parametrize(
    ("court", "x", "y", "zone", "is_three"),
    [
        (NBA, 25, 6, "restricted_area", False),
        (NBA, 25, 15, "paint", False),
        (NBA, 3.1, 5, "mid_range", False),
        (NBA, 3, 5, "left_corner_3", True),
        (NBA, 47, 14, "right_corner_3", True),
        (NBA, 25, 28.9, "mid_range", False),
        (NBA, 25, 29, "above_the_break_3", True),
        (NBA, 2, 15, "above_the_break_3", True),
        (NBA, 25, 60, "backcourt", True),
        (WNBA, 25, 27.3, "mid_range", False),
        (WNBA, 25, 27.5, "above_the_break_3", True),
        (WNBA, 3.3, 5, "left_corner_3", True),
    ],
)
def test_zones_and_the_three_point_line(court, x, y, zone, is_three):
    place = court.geometry(np.array([float(x)]), np.array([float(y)]))
    assert (ZONES[place.zone[0]], place.points[0] == 3) == (zone, is_three)


@pytest.mark.parametrize(
    ("frame", "x", "y"),
    [
        ("nba", -220, 10),
        ("nba-shots", 22, 6.25),
        ("nba-shots-2021", -2.2, 5.875),
        ("espn", 3, 1),
        ("espn-centred", -40.75, -22),
        ("espn-centred", 40.75, 22),
        ("pixels", 20, 60),
    ],
)
def test_each_frame_puts_the_left_corner_on_the_left(frame, x, y):
    assert FRAMES[frame].to_court(x, y) == pytest.approx((3, 6.25))


@pytest.mark.parametrize(
    ("spelling", "family"),
    [
        ("Slam Dunk Shot", "dunk"),
        ("Tip Dunk Shot", "dunk"),
        ("Alley Oop Dunk Shot", "dunk"),
        ("Fade Away Jump Shot", "fadeaway"),
        ("Jump Hook Shot", "hook"),
        ("Turnaround Hook Shot", "hook"),
        ("lay-up", "layup"),
        ("LayUpShot", "layup"),
        ("layupshot", "layup"),
        ("Putback Shot", "layup"),
        ("Running Tip Shot", "layup"),
        ("Driving Floating Bank Jump Shot", "floater"),
        ("Turnaround Bank shot", "jumper"),
        ("JumpShot", "jumper"),
        ("Jump Ball", None),
        ("Jumpball", None),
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


def test_a_heave_is_judged_by_its_location_and_remarked_on_once(shot_model):
    answers = shot_model.answer(shots(25, [60, 20], **CURRY), ["notes", REMARKS])
    assert answers["probabilities"]["make"][0] == chances(shot_model, 25, 60)[0]
    assert [len(notes) for notes in answers["notes"]] == [1, 0]
    [remark] = [remark for remark, rows in answers[REMARKS].items() if rows.any()]
    assert "heave" in remark


@pytest.mark.parametrize(
    ("spellings", "number"),
    [
        (["Nikola Joki\u0107", "NIKOLA JOKIC", "Jokic, Nikola", 203999, "203999.0"], "203999"),
        (["Jimmy Butler", "Jimmy Butler III", "Butler III, Jimmy"], "202710"),
        (["Jaren Jackson", "Jaren Jackson Jr", "Jaren Jackson, Jr."], "1628991"),
        (["Dennis Schr\u00f6der", "Dennis Schroeder"], "203471"),
        (["Nic Claxton", "Nicolas Claxton"], "1629651"),
        (["P.J. Washington", "PJ Washington Jr."], "1629023"),
    ],
)
def test_every_spelling_finds_the_player(shot_model, spellings, number):
    by_id = answer(shot_model, 25, 12, player=number)
    assert by_id[1] == ()
    assert {answer(shot_model, 25, 12, player=player) for player in spellings} == {by_id}


@pytest.mark.parametrize(
    ("typed", "meant"),
    [
        ("Giannis", "Giannis Antetokounmpo"),
        ("Shai", "Shai Gilgeous-Alexander"),
        ("LeBron", "LeBron James"),
        ("Curry", "Stephen Curry"),
        ("Lebron Jame", "LeBron James"),
    ],
)
def test_the_note_suggests_the_likeliest_player_first(shot_model, typed, meant):
    assert f"Nearest names: {meant}" in answer(shot_model, 25, 12, player=typed)[1][0]


def test_an_unknown_player_is_a_newcomer(shot_model):
    chance, notes = answer(shot_model, 25, 8, player="Nobody Yet")
    assert 0.01 < chances(shot_model, 25, 8)[0] - chance < 0.06
    assert "newcomers" in notes[0]


def test_skill_at_the_rim_does_not_carry_to_the_arc(shot_model):
    centers = ["Rudy Gobert", "Daniel Gafford", "Ivica Zubac", "Jarrett Allen", "Jakob Poeltl"]
    klay, *others = (
        chances(shot_model, [25, 2], [30, 6], shot_type="jumper", player=player)
        for player in ["Klay Thompson", *centers]
    )
    assert (klay > np.max(others, axis=0) + 0.03).all()


@pytest.mark.parametrize(("family", "near", "far"), [("dunk", 4, 10), ("layup", 7, 16)])
@pytest.mark.parametrize("given", [{}, CURRY | TRACKED, {"player": "Rudy Gobert", "position": "C"}])
def test_no_rim_shot_gains_from_being_far(shot_model, family, near, far, given):
    feet = np.arange(near + 0.05, far, 0.1)
    actions = [
        name for name in shot_model.featurizer.roster.shot_types if names.family_of(name) == family
    ]
    assert len(actions) > 5
    for action, angle in product(actions, np.radians([-80, 0, 35])):
        x, y = 25 + feet * np.sin(angle), 5.25 + feet * np.cos(angle)
        assert np.diff(chances(shot_model, x, y, shot_type=action, **given)).max() < 1e-6


@pytest.mark.parametrize("given", [{}, {"shot_type": "jumper"}, {"shot_type": "Jump Shot"} | CURRY])
def test_an_open_three_beats_a_contested_one(shot_model, given):
    contested, usual, is_open = (
        chances(shot_model, [25, 2], [30, 6], defender_distance=feet, **given)
        for feet in (1.5, np.nan, 8)
    )
    assert (is_open >= contested + 0.09).all()
    assert ((contested < usual) & (usual < is_open)).all()


def test_each_model_describes_its_own_court_and_fields(shot_model):
    nba, wnba = (model.describe() for model in (shot_model, catalog.load("shot-wnba")))
    assert (nba["court"]["arc_radius"], wnba["court"]["arc_radius"]) == (23.75, 22.146)
    assert all(field["learned"] for field in nba["fields"])
    by_name = {field["name"]: field for field in wnba["fields"]}
    assert (by_name["seconds_left"]["maximum"], by_name["dribbles"]["learned"]) == (600, False)


def test_each_of_many_unknown_players_gets_the_note_that_it_gets_alone(shot_model):
    players = [f"Rookie {number}" for number in range(5000)]
    players += ["Steph Curry", "Stephen Curry", 7, "Lebron Jame", "Steph Curry"]
    notes = shot_model.answer(shots([25] * len(players), 20) | {"player": players}, ["notes"])[
        "notes"
    ]
    assert "Nearest" not in notes[-3][0]
    assert notes[-6:] == [answer(shot_model, 25, 20, player=player)[1] for player in players[-6:]]


def test_a_model_without_players_suggests_none():
    assert Roster(["dunk"], [], [], has_newcomer=False).suggestions_for_each(["Ann"]) == [[]]


@pytest.mark.parametrize("shot_type", [None, *names.FAMILIES, "Step Back Jump shot"])
@pytest.mark.parametrize("given", [{}, CURRY])
def test_it_is_sane_all_over_the_court(shot_model, shot_type, given):
    x, y = np.array(list(product(range(-5, 56), range(-5, 100)))).T
    answers = shot_model.answer(shots(x, y, shot_type=shot_type, **given), ["distance"])
    make, distance = answers["probabilities"]["make"], answers["distance"]
    assert 0 < make.min() < make.max() < 0.98
    assert make[distance > 22].max() < 0.55
    assert make[distance > 55].max() < 0.04


@pytest.mark.parametrize(
    "kept", [(), ("player",), ("period", "seconds_left"), tuple(CURRY | TRACKED)]
)
def test_contributions_add_up_and_absent_fields_have_none(shot_model, kept):
    reply = shot_model.explain(
        {"x": 2, "y": 7} | {field: (CURRY | TRACKED)[field] for field in kept}
    )
    location, *others = reply["contributions"].values()
    assert reply["bias"] + location + sum(others) == pytest.approx(
        logit(reply["probabilities"]["make"])
    )
    assert [part != 0 for part in others] == [field.name in kept for field in fields.OPTIONAL]


def test_an_answer_does_not_depend_on_the_rest_of_its_batch(shot_model):
    given = CURRY | TRACKED | {"shot_type": "Jump Shot"}
    generator = np.random.default_rng(0)
    batch = [
        {"x": generator.uniform(0, 50), "y": generator.uniform(0, 50)}
        | {name: value for name, value in given.items() if generator.random() < 0.6}
        for _ in range(150)
    ]
    alone = [shot_model.predict_proba([shot])[0, 0] for shot in batch]
    assert shot_model.predict_proba(batch * 20)[:, 0].tolist() == alone * 20


def test_names_may_come_as_codes(shot_model):
    players = Categorical((None, "Stephen Curry", "Nobody"), np.array([2, 1, 0, 1]))
    coded, listed = (
        shot_model.answer(shots([25] * 4, 30) | {"player": column}, ["notes"])
        for column in (players, players.tolist())
    )
    assert coded["expected_points"].tolist() == listed["expected_points"].tolist()
    assert coded["notes"] == listed["notes"]


def test_stated_points_beat_the_line_and_move_the_zone(shot_model):
    columns = shots([2, 25, 4, 25], [7, 28.5, 5, 30]) | {"points": np.array([2, 3, 3, np.nan])}
    answers = shot_model.answer(columns, ["points", "zone"])
    assert answers["points"].tolist() == [2, 3, 3, 3]
    zones = ["mid_range", "above_the_break_3", "left_corner_3", "above_the_break_3"]
    assert answers["zone"].tolist() == zones


def test_league_expected_points_leave_out_only_the_player(shot_model):
    answers = shot_model.answer(shots(25, 30, **CURRY), ["league_expected_points"])
    anyone = shot_model.answer(shots(25, 30, **CURRY | {"player": None}), ["expected_points"])
    assert answers["league_expected_points"] == anyone["expected_points"]
    assert answers["expected_points"] > anyone["expected_points"]
    assert "league_expected_points" not in anyone


def test_a_clock_past_the_overtime_is_refused(shot_model):
    shot = {"x": 25, "y": 10, "seconds_left": 301}
    assert len(shot_model.predict_proba([shot, shot | {"period": 4}])) == 2
    with pytest.raises(UserError, match="at most 300 in an overtime"):
        shot_model.predict_proba([shot | {"period": 5}])


@pytest.mark.parametrize(
    ("path", "change"),
    [
        (["weights", "base_rate"], lambda _: float("nan")),
        (["weights", "intercept"], lambda _: float("inf")),
        (["weights", "values"], lambda values: pack(unpack(values)[1:])),
        (["features", "roster", "players"], lambda players: players[1:]),
        (["features", "roster", "players", 0, "name"], lambda _: 7),
        (["features", "layout", "knots", "angle"], lambda knots: knots[::-1]),
        (["features", "layout", "terms", 0], lambda axes: axes[::-1]),
        (["features", "court", "arc_radius"], lambda _: float("nan")),
        (["features", "coverage", "heave_distance"], lambda _: float("nan")),
    ],
)
def test_a_file_with_impossible_parts_is_refused(shot_model, path, change):
    contents = part = copy.deepcopy(shot_model.contents)
    for key in path[:-1]:
        part = part[key]
    part[path[-1]] = change(part[path[-1]])
    with pytest.raises(UserError, match="damaged"):
        catalog.restore(contents)
