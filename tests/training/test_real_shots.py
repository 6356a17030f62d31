"""The real shot files, and the answers that docs/shot-quality.md gives from them."""

import re
from pathlib import Path

import polars as pl
import pytest

import hitormiss
from hitormiss.training.progress import silent
from hitormiss.training.reading.options import ReadOptions
from hitormiss.training.scoring import score as scoring

SEASON = "NBA_2025_Shots.csv.zip"
# Each file's column of point values, the model that it should get, and how many rows are shots.
FILES = {
    "NBA_2015_Shots.csv.zip": ("SHOT_TYPE", "shot", 205_550),
    "NBA_2021_Shots.csv.zip": ("SHOT_TYPE", "shot", 190_983),
    "NBA_2023_Shots.csv.zip": ("SHOT_TYPE", "shot", 217_220),
    "NBA_2024_Shots.csv.zip": ("SHOT_TYPE", "shot", 218_701),
    SEASON: ("SHOT_TYPE", "shot", 219_527),
    "NBA_all_features.csv.zip": (None, "shot", 562_538),
    "curry_pixel_chart_2023.csv": ("shot_type", "shot", 1_434),
    "dataset_kobe_dev.parquet": ("shot_type", "shot", 24_271),
    "lebron_shots.csv": ("score_value", "shot", 1_070),
    "live_0022000001.json": ("actionType", "shot", 191),
    "shot_chart_data.csv": ("SHOT_TYPE", "shot", 4_584),
    "stats_home_shots_0021900001.json": ("SHOT_TYPE", "shot", 103),
    "wnba": ("SHOT_TYPE", "shot-wnba", 104_103),
    "wnba-shots-2023.parquet": ("score_value", "shot-wnba", 35_753),
}
OLD_SEASONS = ("NBA_2015_Shots.csv.zip", "NBA_all_features.csv.zip", "dataset_kobe_dev.parquet")


@pytest.mark.parametrize("name", FILES)
def test_each_file_scores_with_no_options(data, name):
    column, model, shots = FILES[name]
    scored = scoring.score("shot", data / "shots" / name, ReadOptions(), silent)
    assert list(scored.tally.models) == [model]
    assert 0.999 * shots <= scored.tally.models[model] <= shots
    assert any("train shot" in warning for warning in scored.warnings) == (name in OLD_SEASONS)
    rows = scored.table.drop_nulls("p_make")
    if "description" in rows.columns:
        assert not rows["description"].str.contains("(?i)free throw").any()
    if column:
        own = rows[column].cast(pl.String).str.extract("^([23])").cast(pl.Int64)
        assert (rows["points"] == own).mean() >= 0.995


def test_espns_wnba_shots_are_where_nba_com_has_them(data):
    """Point values agree whatever the frame, since the file's own win. Zones do not."""

    def zone_shares(shots):
        counts = hitormiss.score("shot", shots)["zone"].drop_nulls().value_counts(normalize=True)
        return dict(counts.rows())

    espn = zone_shares(data / "shots" / "wnba-shots-2023.parquet")
    official = zone_shares(sorted((data / "shots" / "wnba").glob("2023_*")))
    assert espn == pytest.approx(official, abs=0.03)


def test_basketball_references_left_is_nba_coms(data):
    pixels = hitormiss.score("shot", data / "shots" / "curry_pixel_chart_2023.csv").select(
        GAME_DATE=pl.col("date").str.to_date("%b %d, %Y").dt.strftime("%m-%d-%Y"),
        QUARTER=pl.col("qtr").str.head(1),
        MINS_LEFT=pl.col("time_remaining").str.extract(r"(\d+):"),
        zone="zone",
    )
    official = hitormiss.score("shot", data / "shots" / "NBA_2023_Shots.csv.zip")
    corners = official.filter(
        pl.col("BASIC_ZONE").str.contains("Corner"), PLAYER_NAME="Stephen Curry"
    ).join(pixels.filter(pl.col("zone").str.contains("corner")), on=pixels.columns[:3])
    assert len(corners) > 50
    assert (corners["zone"] == corners["zone_right"]).mean() > 0.95


def test_tables_have_a_row_for_each_player_and_each_side_of_a_game(data):
    seasons = [data / "shots" / f"NBA_{year}_Shots.csv.zip" for year in (2023, 2024, 2025)]
    assert len(hitormiss.score("shot", seasons, group_by=["player"])) == 766
    sides = hitormiss.score("shot", seasons[-1], group_by=["game", "team"])
    assert len(sides) == 2460
    total = hitormiss.score("shot", seasons[-1])["league_expected_points"].sum()
    assert sides["league_expected_points"].sum() == pytest.approx(total, abs=0.05)


def test_the_docs_answers_are_what_their_code_prints(data, monkeypatch, capsys):
    page = (Path(__file__).parents[2] / "docs" / "shot-quality.md").read_text()
    monkeypatch.chdir(data / "shots")
    names = {}
    for section in page.split("\n## "):
        [code] = re.findall(r"```python\n(.*?)```", section, re.DOTALL)
        with pl.Config(fmt_str_lengths=40, tbl_width_chars=200):
            exec(code, names)
        printed = capsys.readouterr().out
        for claim in re.findall(r"\*\*(.+?)\*\*", section):
            assert claim in printed
    assert names["best"]["player"][0] == "Nikola Joki\u0107"
    before, after = names["his"].rows(named=True)
    assert before["above_expected_high"] < min(0, after["above_expected_low"])
    assert after["above_expected_per_shot"] > 0
