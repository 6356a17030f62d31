import re

import polars as pl
import pytest
from matplotlib.colors import to_hex

from hitormiss.models.shot import court
from hitormiss.training.reports.plotting import ORANGE
from hitormiss.training.shot.reports import half_court, hot_spots
from tests import samples


@pytest.fixture
def explore(hitormiss, tmp_path):
    """Gives the report's HTML, or else the refusal."""

    def run(task, rows, *options):
        rows.write_csv(tmp_path / "in.csv")
        out = tmp_path / "out.html"
        ran = hitormiss("explore", task, tmp_path / "in.csv", "--out", out, *options)
        assert out.exists() == (ran.code == 0)
        return ran.err if ran.code else out.read_text()

    return run


def tiles(html):
    return dict(re.findall(r"<dt>(.*?)</dt><dd>(.*?)</dd>", html))


def test_shots_get_a_self_contained_report(explore):
    rows = samples.shots(320)
    html = explore("shot", rows)
    assert tiles(html).items() >= {"Shots": "320", "Made": f"{rows['made'].mean():.1%}"}.items()
    assert re.findall(r'src="(.{5})', html) == ["data:"] * 6
    assert "http" not in re.sub(r'src="[^"]*"|http-equiv', "", html)


def test_a_player_and_team_are_found_by_part_of_their_names(explore):
    rows = samples.shots(60).with_columns(
        pl.col("player").replace("Player 0", "Zo\u00eb <i>$\\x$"),
        team=pl.Series(["North Owls", "South Elks"] * 30),
    )
    html = explore("shot", rows, "--player", "ZOE", "--team", "owls")
    own = rows.filter(pl.col("player").str.starts_with("Zo"), team="North Owls")
    assert tiles(html)["Shots"] == str(len(own))
    assert "<h1>Shots: Zo\u00eb &lt;i&gt;$\\x$, North Owls</h1>" in html


BROTHERS = pl.DataFrame(
    [
        (1, "Al Reed", "Owls", "2022-23"),
        (1, "Al Reed Jr.", "Owls", "2023-24"),
        (1, "Al Reed Jr.", "Yaks", "2023-24"),
        (2, "Bo Reed", "Elks", "2023-24"),
        (3, "Cy Freed", "Elks", "2023-24"),
    ],
    ["player_id", "player", "team", "season"],
    orient="row",
).with_columns(x=2, y=7)


@pytest.mark.parametrize(
    ("options", "title", "shots"),
    [
        (["--player", "Al Reed"], "Al Reed Jr.", 3),
        (["--player", "2"], "Bo Reed", 1),
        (["--player", "reed", "--team", "owls"], "Al Reed Jr., Owls", 2),
        (["--player", "reed", "--team", "elks"], "Bo Reed, Elks", 1),
        (["--player", "al reed", "--season", "2024"], "Al Reed Jr., 2023-24", 2),
        (["--season", "2022-23"], "2022-23", 1),
    ],
)
def test_shots_are_picked_by_season_then_team_then_player(explore, options, title, shots):
    html = explore("shot", BROTHERS, *options)
    assert f"<h1>Shots: {title}</h1>" in html
    assert tiles(html)["Shots"] == str(shots)


def test_a_season_that_the_files_lack_is_refused(explore):
    assert "have '2022-23', '2023-24'" in explore("shot", BROTHERS, "--season", "1999")


@pytest.mark.parametrize(
    ("count", "suffix", "start"), [(400, "png", b"\x89PNG"), (9, "svg", b"<?xml")]
)
def test_the_shot_chart_is_written_as_an_image(hitormiss, tmp_path, count, suffix, start):
    samples.shots(count).with_columns(player=pl.lit("\u59da $\\x$")).write_csv(tmp_path / "in.csv")
    out = tmp_path / f"chart.{suffix}"
    assert hitormiss("explore", "shot", tmp_path / "in.csv", "--out", out).code == 0
    assert out.read_bytes().startswith(start)


@pytest.mark.parametrize("league", court.COURTS)
def test_the_court_has_the_leagues_line(league):
    arc = half_court.draw(league).lines[2].get_xydata()
    assert arc[:, 1].max() == pytest.approx(court.HOOP_Y + league.arc_radius, abs=0.01)
    assert arc[:, 0].min() == pytest.approx(court.HOOP_X - league.corner_distance)


def test_misses_are_drawn_among_the_makes_and_not_under_them():
    axes = half_court.draw()
    shots = pl.DataFrame({"x": 25.0, "y": 6.0, "outcome": [False] * 100 + [True] * 300})
    half_court.outcome_marks(axes, shots, size=4)
    [marks] = axes.collections
    on_top = [to_hex(colour) for colour in marks.get_edgecolor()[-100:]]
    assert 15 <= on_top.count(ORANGE) <= 35


def test_a_report_says_when_the_model_is_off(explore, monkeypatch):
    monkeypatch.setattr(hot_spots, "_MOST_SPOTS", 2)
    rows = samples.shots(2500).with_columns(made=pl.int_range(2500) % 8 == 0)
    html = explore("shot", rows)
    assert "hitormiss train shot" in html
    assert re.search(r"<td>Spot 1: ", html)


@pytest.mark.parametrize(
    ("columns", "expected"),
    [
        ({"x": [2.0], "y": [7.0]}, "<td>left corner 3"),
        ({"x": [25.0], "y": [80.0], "made": [0]}, "beyond half court (1)"),
        ({"x": [25.0] * 300, "y": [6.0] * 300, "made": [1] * 300}, "the same outcome"),
        ({"x": [2.0, 25], "y": [7.0, 6], "made": [1, None]}, "1 shots without an outcome"),
    ],
)
def test_bare_shot_files_get_a_report(explore, columns, expected):
    html = explore("shot", pl.DataFrame(columns))
    assert expected in html
    assert not re.search(r"\bnan\b", re.sub(r'src="[^"]*"', "", html))


@pytest.mark.parametrize(
    ("task", "options", "expected"),
    [
        ("shot", ["--player", "Playr 3"], "Nearest: 'Player 3'"),
        ("shot", ["--player", "Player"], "No single player"),
        ("shot", ["--team", "Owls"], "name no team"),
        ("shot", ["--model", "review"], "Give a shot model"),
        ("review", ["--player", "Player 3"], "is not for reviews"),
        ("review", ["--positive", "great"], "must be one of two labels"),
    ],
)
def test_refusals_say_why(explore, task, options, expected):
    rows = samples.shots(30) if task == "shot" else samples.reviews(30)
    assert expected in explore(task, rows, *options)


def test_only_an_html_file_that_is_no_input_is_written(hitormiss, tmp_path):
    given = tmp_path / "in.html"
    given.write_text("x,y\n2,7\n")
    assert "one of the input files" in hitormiss("explore", "shot", given, "--out", given).err
    assert (
        "End it with .html" in hitormiss("explore", "shot", given, "--out", tmp_path / "a.csv").err
    )
    assert [path.read_text() for path in tmp_path.iterdir()] == ["x,y\n2,7\n"]


def test_reviews_are_counted_and_escaped(explore):
    rows = samples.reviews().with_columns(pl.col("text", "critic", "film") + " <script>")
    html = explore("review", rows)
    share = f"{(rows['label'] == 'fresh').mean():.1%}"
    assert tiles(html) == {"Reviews": "400", "Critics": "12", "Films": "25", "Share fresh": share}
    assert "<blockquote>" in html
    assert "<script" not in html


@pytest.mark.parametrize(
    ("labels", "options", "expected"),
    [
        (None, [], "have no labels, so every share is an estimate"),
        (["1", "3", "5"], [], "not two classes"),
        (["fresh"] * 3, [], "Share fresh</dt><dd>100.0%"),
        (["spam", "ham", None], [], "Share ham</dt><dd>50.0%"),
        (["spam", "ham", "ham"], ["--positive", "spam"], "Share spam</dt><dd>33.3%"),
    ],
)
def test_tiny_review_files_with_any_labels_get_a_report(explore, labels, options, expected):
    rows = samples.reviews(3).select("text", *([pl.Series("label", labels)] if labels else []))
    html = explore("review", rows, *options)
    assert expected in html
    assert "too few" in html


@pytest.mark.parametrize("pattern", ["it is {}", "word{}x", "{}!"])
def test_texts_that_share_no_words_have_no_topics(explore, pattern):
    rows = pl.DataFrame({"text": [pattern.format(number) for number in range(60)]})
    assert "share too few words" in explore("review", rows)
