import re

import polars as pl
import pytest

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
