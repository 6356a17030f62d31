"""The shipped models and the readers, on the real files."""

import gzip
import hashlib

import polars as pl
import pytest

from hitormiss.models import catalog
from hitormiss.training.predictions import predict
from hitormiss.training.progress import silent
from hitormiss.training.reading import dataset
from hitormiss.training.reading.options import ReadOptions
from hitormiss.training.sources import PUBLIC_DATA

SHOT_FILES = [
    *(f"NBA_{name}.csv.zip" for name in ("2021_Shots", "2023_Shots", "2024_Shots", "all_features")),
    *("dataset_kobe_dev.parquet", "lebron_shots.csv", "shot_chart_data.csv"),
    "stats_home_shots_0021900001.json",
]


def load(task, path, **options):
    return dataset.load(task, [path], ReadOptions(), silent, **options)


def test_the_pinned_checksums_are_those_of_the_files(data):
    for name, checksum in PUBLIC_DATA["shot"].files.items():
        assert hashlib.sha256((data / "shots" / name).read_bytes()).hexdigest() == checksum
    for name, checksum in PUBLIC_DATA["review"].files.items():
        packed = (data / "reviews" / "corpus" / f"{name}.gz").read_bytes()
        assert hashlib.sha256(gzip.decompress(packed)).hexdigest() == checksum


@pytest.mark.parametrize("name", SHOT_FILES)
def test_each_shot_file_scores_as_the_api_does(hitormiss, client, data, tmp_path, name):
    hitormiss("score", "shot", data / "shots" / name, "--out", tmp_path / "out.parquet")
    scored = pl.read_parquet(tmp_path / "out.parquet")
    assert scored["p_make"].count() >= 0.99 * len(scored)
    for zone in scored.select(pl.col("^(?i)(basic_zone|shot_zone_basic)$")):
        corners = scored.filter(zone == "Left Corner 3")["zone"]
        assert (corners == "left_corner_3").sum() >= 0.97 * len(corners)
        assert "right_corner_3" not in corners

    rows = load("shot", data / "shots" / name, labelled=False).rows[:2000]
    rows = rows.with_columns(player=pl.coalesce("player_id", "player"))
    shots = rows.select("x", "y", "shot_type", "position", "player", "period", "seconds_left")
    reply = client.post("/predict/shot/batch", json={"shots": shots.to_dicts()}).json()
    assert scored["p_make"].drop_nulls()[:2000].to_list() == reply["probabilities"]["make"]


@pytest.mark.parametrize(
    ("name", "usable"),
    [
        ("reviews/critics.csv", 15_561),
        ("reviews/rt-polarity.pos", 5331),
        ("reviews/rt-polarity.neg", 5331),
        ("reviews/rt.reviews.tsv.gz", 48_806),
        ("reviews/rotten_tomatoes_reviews_sample.csv", 9995),
        ("reviews/rotten_tomatoes_critic_reviews.csv", 4871),
        ("other/20news_train.csv", 1059),
    ],
)
def test_each_text_file_reads_with_no_options(data, name, usable):
    assert len(load("review", data / name, labelled=False).rows) == usable


@pytest.mark.parametrize(
    ("task", "name", "is_in_sample"),
    [
        ("review", "reviews/critics.csv", True),
        ("shot", "shots/shot_chart_data.csv", True),
        ("shot", "shots/lebron_shots.csv", True),
        ("shot", "shots/dataset_kobe_dev.parquet", False),
    ],
)
def test_overlap_with_the_training_data_is_labelled(hitormiss, data, task, name, is_in_sample):
    ran = hitormiss("evaluate", task, data / name)
    assert (ran.code, "in-sample" in ran.out) == (0, is_in_sample)


def test_a_newsgroup_model_errs_on_at_most_17_percent(hitormiss, data, tmp_path):
    hitormiss("train", "review", data / "other" / "20news_train.csv", "--out", tmp_path)
    posts = load("review", data / "other" / "20news_test.csv").rows
    predicted = predict(catalog.load(tmp_path / "review.joblib", "review"), posts)
    assert (predicted["predicted_label"] != posts["label"]).mean() <= 0.17
