"""Reading shot files: frames, plays that are no shots, point values, clocks and seasons."""

import numpy as np
import polars as pl
import pytest

import hitormiss
from hitormiss.models.errors import UserError
from hitormiss.models.fields import Field
from hitormiss.models.shot import court
from hitormiss.training.reading import cells
from hitormiss.training.reading.batches import Reading
from hitormiss.training.reading.options import ReadOptions
from hitormiss.training.scoring.score import score
from hitormiss.training.shot.reading import layouts, league, reader
from hitormiss.training.shot.reading.plays import FREE_THROW, NOT_A_SHOT
from tests import samples


@pytest.fixture
def said():
    return []


@pytest.fixture
def tidy(tmp_path, said):
    """Every tidy row, errors too, of CSV lines or a DataFrame."""

    def read(*lines, **options):
        text = lines[0].write_csv() if isinstance(lines[0], pl.DataFrame) else "\n".join(lines)
        (tmp_path / "in.csv").write_text(text)
        reading = Reading("shot", ReadOptions(**options), said.append)
        [source] = reading.sources(tmp_path / "in.csv")
        return pl.concat(cells.without_enums(batch.tidy) for batch in reading.batches(source))

    return read


def places(rows):
    return rows.select(pl.col("x", "y").round(2)).rows()


def league_shots(line=court.NBA, count=900):
    """Shots from whole feet, as ESPN logs them, with their point values by `line`."""
    rows = samples.shots(count).with_columns(
        pl.col("x").round(), y=(pl.col("y") - court.HOOP_Y).round() + court.HOOP_Y
    )
    place = line.geometry(rows["x"].to_numpy(), rows["y"].to_numpy())
    return rows.with_columns(points=place.points, distance=place.distance.round().astype(int))


def as_espn(rows, hoop=0):
    return rows.select(
        type_text="shot_type",
        coordinate_x="x",
        coordinate_y=pl.col("y") - court.HOOP_Y + hoop,
        score_value=pl.col("points") * pl.col("made"),
    )


IN_FRAME = {"nba": "-230,20", "nba-shots": "23,7.25", "nba-shots-2021": "-2.3,5.975"}


@pytest.mark.parametrize("frame", IN_FRAME)
def test_the_distance_column_tells_the_frame_and_overrules_a_wrong_one(tidy, said, frame):
    lines = ["LOC_X,LOC_Y,SHOT_DISTANCE", f"{IN_FRAME[frame]},23"]
    assert places(tidy(*lines)) == [(2, 7.25)]
    assert f"frame {frame} " in said[-1]
    with pytest.raises(UserError, match="do not fit"):
        tidy(*lines, frame="espn")


def test_each_season_of_a_joined_file_has_its_own_frame(tidy):
    lines = [f"{year},{place},23" for year, place in enumerate(IN_FRAME.values(), 2020)]
    assert places(tidy("season,loc_x,loc_y,shot_distance", *lines)) == [(2, 7.25)] * 3


@pytest.mark.parametrize(
    ("lines", "cause"),
    [
        (["lat,lon", "1,2"], "--x-column"),
        (["x,X,y", "1,2,3"], "several x or y"),
        (["loc_x,loc_y", "20,10", "-3,25"], "could be in .* --frame"),
        (["x,y", "-220,10", "200,150"], "would fit nba"),
        (["loc_x,loc_y,shot_distance", "-220,10,9"], "distance column disagrees"),
        (["x,y,zone", "48,7,Left Corner 3"], "left and right"),
        (["x,y,shot_type", *["45,20,dunk"] * 40], "far from the rim"),
        (["x,y,points", *["25,12,3"] * 40], "inside the arc"),
        (["pos_x,pos_y,shot_distance", "1,2,3"], "--x-column"),
        (["player,shot_distance", "A,12"], "a distance alone is not enough"),
    ],
)
def test_refusals_name_the_cause(tidy, lines, cause):
    with pytest.raises(UserError, match=cause):
        tidy(*lines)


def test_odd_shots_in_the_apis_own_frame_are_read_as_written(tidy):
    assert places(tidy("x,y,shot_type", "40.5,0,dunk")) == [(40.5, 0)]
    shuffled = samples.shots(300).with_columns(pl.col("shot_type").shuffle(0))
    assert places(tidy(shuffled)) == places(shuffled)


CENTRED = ["Layup Shot,40.75,0", "Layup Shot,39.75,-1", "Jump Shot,15.75,0"]
ON_COURT = [(25, 6.25), (26, 7.25), (25, 31.25)]


def test_hooprs_raw_columns_are_preferred(tidy, said):
    lines = [f"{line},{raw}" for line, raw in zip(CENTRED, ["25,1", "26,2", "25,26"], strict=True)]
    rows = tidy("type_text,coordinate_x,coordinate_y,coordinate_x_raw,coordinate_y_raw", *lines)
    assert places(rows) == ON_COURT
    assert "x = 'coordinate_x_raw'" in said[0]


@pytest.mark.parametrize("names", ["coordinate_x,coordinate_y", "shot_x,shot_y", "x,y"])
def test_the_centred_layout_is_read_at_both_ends(tidy, names):
    other_end = ["Layup Shot,-40.75,0", "Layup Shot,-39.75,1", "Jump Shot,-15.75,0"]
    assert places(tidy(f"type_text,{names}", *CENTRED * 3, *other_end * 3)) == ON_COURT * 6
    assert places(tidy(f"type_text,{names}", *CENTRED * 3)) == ON_COURT * 3


def test_the_centred_layout_is_known_by_its_fractions_alone(tidy):
    assert places(tidy("coordinate_x,coordinate_y", "40.75,0", "15.75,0")) == ON_COURT[::2]


def test_a_centred_heave_is_aimed_at_the_hoop_that_its_distance_says(tidy):
    lines = [f"A makes 26-foot jumper,{sign}15.75,0" for sign in ("", "-")] * 3
    rows = tidy("text,coordinate_x,coordinate_y", *lines, "A misses 60-foot jumper,18.25,0")
    assert places(rows)[-1] == (25, 65.25)


def test_a_frame_that_does_not_fit_is_neither_used_nor_advised(tidy):
    header = "type_text,coordinate_x,coordinate_y"
    with pytest.raises(UserError, match=r"jump shots are at the rim.*fit espn-centred"):
        tidy(header, *CENTRED, frame="nba")
    with pytest.raises(UserError) as refusal:
        tidy("x,y", "-40,0", "-15,10", "-30,-20")
    assert "nba (" not in str(refusal.value)


def test_columns_named_x_and_y_may_hold_the_nbas_frame_if_the_file_shows_it(tidy):
    rows = tidy("x,y,shot_value,shot_type", "-230,20,3,Corner3", "0,10,2,AtRim", "120,230,3,Arc3")
    assert places(rows) == [(2, 7.25), (25, 6.25), (37, 28.25)]
    assert rows["error"].count() == 0


@pytest.mark.parametrize("has_text", [True, False])
@pytest.mark.parametrize(("line", "hoop"), [(court.NBA, 0), (court.NBA, 1), (court.WNBA, 4)])
def test_where_espn_put_the_hoop_is_measured(tidy, line, hoop, has_text):
    rows = league_shots(line)
    text = pl.format("A shoots {}-foot jumper", rows["distance"]) if has_text else None
    assert places(tidy(as_espn(rows, hoop).with_columns(text=text))) == places(rows)


def test_a_few_stated_distances_can_show_espns_hoop(tidy):
    lines = [f"A makes {feet}-foot jumper,25,{feet + 4}" for feet in (10, 15, 24)]
    assert tidy("text,x_position,y_position", *lines)["y"].to_list() == [15.25, 20.25, 29.25]


def test_the_distances_tell_the_frame_of_columns_with_any_names(tidy):
    rows = league_shots().select(a="x", b="y", distance="distance")
    assert places(tidy(rows, columns={"x": "a", "y": "b"})) == places(league_shots())


def test_a_file_of_jump_shots_from_the_rim_is_believed_if_it_says_so(tidy):
    rows = tidy("x_location,y_location,action_type,shot_distance", *["10,20,Jump Shot,2"] * 40)
    assert set(places(rows)) == {(26, 7.25)}


def test_basketball_references_pixels(tidy):
    rows = tidy("top,left,distance_ft,result", "50,240,0,True", "300px,40px,32,False")
    assert places(rows) == [(25, 5.25), (5, 30.25)]


def test_the_live_feed(tidy):
    rows = tidy(
        "clock,period,x,y,xLegacy,yLegacy,shotDistance,shotResult,actionType,subType,descriptor",
        "PT11M41.00S,1,32,50,0,250,25,Made,3pt,Jump Shot,",
        "PT10M02.00S,1,7,49,5,10,1,Missed,2pt,Layup,driving",
        "PT10M00.00S,1,,,,,,,rebound,defensive,",
        "PT10M00.00S,1,,,,,,Made,freethrow,1 of 2,",
    )
    assert rows.select("y", "seconds_left", "points", "shot_type").rows()[:2] == [
        (30.25, 701, 3, "Jump Shot"),
        (6.25, 602, 2, "driving Layup Shot"),
    ]
    assert rows["error"].to_list() == [None, None, NOT_A_SHOT, FREE_THROW]


def test_nba_apis_play_by_play(tidy):
    rows = tidy(
        "xLegacy,yLegacy,shotDistance,isFieldGoal,actionType,subType,shotValue,description",
        "-228,14,0,1,Missed Shot,Jump Shot,3,MISS A 3PT Jump Shot",
        "5,10,1,1,Made Shot,Driving Layup Shot,2,A 1' Driving Layup (2 PTS)",
        "0,0,0,0,Free Throw,Free Throw 1 of 2,0,A Free Throw 1 of 2 (3 PTS)",
        "0,0,0,0,Rebound,Unknown,0,B REBOUND (Off:0 Def:1)",
        "0,0,0,0,,,0,",
    )
    assert rows["error"].to_list() == [None, None, FREE_THROW, NOT_A_SHOT, NOT_A_SHOT]


@pytest.mark.parametrize(
    ("column", "shot", "other", "reason"),
    [
        ("text", "A makes jumper", "A misses free throw 1 of 2", FREE_THROW),
        ("type_text", "Jump Shot", "MadeFreeThrow", FREE_THROW),
        ("points_attempted", "2", "1", FREE_THROW),
        ("free_throw", "FALSE", "TRUE", FREE_THROW),
        ("shooting_play", "TRUE", "FALSE", NOT_A_SHOT),
        ("type_text", "Jump Shot", "Jump Ball", NOT_A_SHOT),
        ("text", "B blocks A's jumper", "A defensive rebound", NOT_A_SHOT),
    ],
)
def test_each_sign_of_a_play_that_is_no_shot(tidy, column, shot, other, reason):
    rows = tidy(f"{column},coordinate_x,coordinate_y", f"{shot},25,15", f"{other},25,14")
    assert rows["error"].to_list() == [None, reason]


def test_a_users_notes_do_not_make_a_shot_another_play(tidy):
    lines = ["25,19,from the free throw line,1", "2,7,after a timeout,0"]
    assert tidy("x,y,description,points", *lines)["error"].count() == 0


def test_espns_shots_without_a_place_cost_only_their_own_rows(tidy):
    lines = ["A made Layup.,25,1", "A missed Three Point Jumper.,25,0"]
    lines += ["A made Jumper.,-214748340,-214748365"] * 5
    errors = tidy("text,coordinate_x_raw,coordinate_y_raw", *lines)["error"]
    assert errors.str.extract("(near the rim|missing)").to_list()[:3] == [
        None,
        "near the rim",
        "missing",
    ]


def test_college_names_for_shots(tidy):
    lines = ["LayUpShot,25,2", "DunkShot,25,1", "TipShot,26,1", "JumpShot,25,15", "Jump Ball,25,10"]
    rows = tidy("type_text,coordinate_x,coordinate_y", *lines)
    assert rows["error"].to_list() == [None] * 4 + [NOT_A_SHOT]


@pytest.mark.parametrize("model", [None, "shot"])
@pytest.mark.parametrize("feet", [23, 21])
def test_a_miss_is_worth_what_a_make_from_there_was(model, feet):
    plays = pl.DataFrame({"coordinate_x": 25, "coordinate_y": feet, "score_value": [3, 0]})
    make, miss = score("shot", plays, ReadOptions(), print, model=model).table.iter_rows(named=True)
    assert make["points"] == miss["points"] == 3
    assert make["expected_points"] == miss["expected_points"]


@pytest.mark.parametrize("line", court.COURTS)
def test_the_point_values_of_makes_choose_the_line_and_the_model(tidy, said, line):
    rows = league_shots(line)
    read = tidy(as_espn(rows))
    assert read["points"].to_list() == rows["points"].to_list()
    assert (read["label"] == "true").to_list() == (rows["made"] == 1).to_list()
    assert league.court_of(read) == line
    scored = score("shot", as_espn(rows), ReadOptions(), said.append)
    assert list(scored.tally.models) == ["shot-wnba" if line == court.WNBA else "shot"]
    assert ("shot-wnba" in said[-1]) == (line == court.WNBA)


def test_one_short_three_or_a_long_period_does_not_make_a_wnba_file(tidy):
    threes = ["25,32,3,100"] * 200
    assert league.court_of(tidy("x,y,points,clock", *threes, "25,28,3,100")) == court.NBA
    assert league.court_of(tidy("x,y,points,clock", "25,28,3,100")) == court.WNBA
    assert league.court_of(tidy("x,y,points,clock", "25,28,3,700")) == court.NBA
    assert league.court_of(tidy("x,y", "25,28")) is None


def test_seasons(tidy):
    rows = tidy("x,y,season,game_id", "2,7,2025-26,1022500005", "2,7,2025-26,0022500005")
    assert rows["season"].to_list() == ["2025", "2025-26"]
    assert league.court_of(rows[:1]) == court.WNBA
    rows = tidy("x,y,game_id", "2,7,1022300001", "2,7,29900012", "2,7,401578574")
    assert rows["season"].to_list() == ["2023", "1999-00", None]


def test_the_clock_and_the_shot_type_are_read_as_the_api_means_them(tidy):
    fields = ("shot_type", "position", "period", "seconds_left", "error")
    nba = tidy("x,y,shot_type,quarter,mins_left,secs_left", "2,7,3PT Field Goal,OT2,1,35")
    assert nba.select(fields).row(0) == (None, None, 6, 95, None)
    typed = tidy("x,y,period,clock,position,action", "2,7,1st OT,1:35,NA,No Shot")
    assert typed.select(fields).row(0) == (None, None, 5, 95, None)
    assert tidy("x,y,t", "2,7,9", columns={"seconds": "t"})["seconds_left"].to_list() == [9]


def test_the_clock_of_a_game_in_halves_is_left_out(tidy, said):
    rows = tidy("x,y,period,clock", *(f"2,7,2,{second // 60}:05" for second in range(0, 1200, 12)))
    assert rows.select(pl.col("period", "seconds_left", "error").count()).row(0) == (0, 0, 0)
    assert "more than a quarter" in said[0]


def test_espns_shooters_are_named_by_the_text_even_when_blocked(tidy):
    rows = tidy(
        "text,athlete_id_1,coordinate_x,coordinate_y,team_id,home_team_id,home_team_abbrev,"
        "away_team_abbrev",
        "Ann Lee makes layup,2544,25,1,7,7,OWL,ELK",
        "Bo Day blocks Ann Lee's layup,2544,25,1,8,7,OWL,ELK",
    )
    assert rows.select("player", "player_id", "team").rows() == [
        ("Ann Lee", None, "OWL"),
        ("Ann Lee", None, "ELK"),
    ]


def test_an_impossible_tracking_value_costs_only_itself(tidy, said):
    rows = tidy("x,y,touch_time,shot_clock", "2,7,-3.5,", "2,7,1,12", "2,7,soon,12")
    assert rows.select("touch_time", "shot_clock", "error").rows()[:2] == [
        (None, None, None),
        (1, 12, None),
    ]
    assert rows["error"][2].startswith("touch_time must be a number")
    assert any("touch_time must be" in line for line in said)


def test_tracking_logs_alone_are_refused():
    logs = pl.DataFrame({"GAME_ID": [1], "SHOT_DIST": [7.7], "CLOSE_DEF_DIST": [1.3]})
    with pytest.raises(UserError, match="a distance alone is not enough"):
        score("shot", logs, ReadOptions(), print)


def test_a_new_field_needs_no_reader_code(tidy, monkeypatch):
    height = Field("height", "number", "", minimum=5, maximum=12, columns=["release_height"])
    monkeypatch.setattr(reader, "INPUTS", (*reader.INPUTS, height))
    monkeypatch.setitem(layouts.ALIASES, height.name, height.columns)
    rows = tidy("x,y,Release Height", "2,7,9", "2,7,40")
    assert rows["height"][0] == 9
    assert rows["error"].to_list() == [None, next(height.faults(np.array([40.0]))).message]


@pytest.mark.parametrize(
    "flags",
    [
        "layup,dunk,3pt,hook,jumper,fade_away,Guard,Forward,Center",  # As published: wrong.
        "Guard,Forward,Center,3pt,fade_away,hook,layup,jumper,dunk",  # As someone mended it.
    ],
)
def test_the_uci_flags_mean_what_the_data_says(tidy, flags):
    header = f"x_Coordinate,y_Coordinate,{flags}"
    rows = tidy(header, "25,6,1,0,0,0,0,0,0,0,1", "25,30,0,0,1,1,0,0,0,0,0")
    assert rows.select("position", "shot_type").rows() == [("guard", "dunk"), ("center", "jumper")]


def test_training_refuses_a_solver_that_it_lacks():
    with pytest.raises(UserError, match="Use one of: scikit-learn, newton"):
        hitormiss.train("shot", samples.shots(60), solver="x")
