"""Scoring and loading pandas and Polars DataFrames."""

import tempfile

import numpy as np
import pandas as pd
import polars as pl
import pytest
from polars.testing import assert_frame_equal

from hitormiss.models.errors import UserError
from hitormiss.training.progress import silent
from hitormiss.training.reading import batches, dataset
from hitormiss.training.reading.options import ReadOptions
from hitormiss.training.scoring.score import score
from tests import samples


def scored(task, data, **options):
    return score(task, data, ReadOptions(), silent, **options).table


@pytest.mark.parametrize("dtype", [object, "str", "string", "category"])
def test_a_pandas_frame_keeps_its_index_and_dtypes(review_model, dtype):
    frame = pd.DataFrame(
        {
            "Review": pd.Series(["superb", None, "dull"], dtype=dtype),
            7: [1, "a", {"b": 2}],
            ("a", "b"): pd.array([1, None, 3]),
            "error": pd.to_datetime(["2024-01-01", None, "2024-01-02"], utc=True),
            "film": pd.Categorical([1, None, 2]),
        }
    ).set_axis(["k", "k", "a"])
    before = frame.copy()
    rows = scored("review", frame)
    pd.testing.assert_frame_equal(frame, before)
    pd.testing.assert_frame_equal(rows.iloc[:, :5], before)
    superb, dull = review_model.predict_proba(["superb", "dull"])[:, 0]
    np.testing.assert_array_equal(rows["p_fresh"], [superb, np.nan, dull])
    assert rows["predicted_label"].isna().tolist() == [False, True, False]
    assert rows["error_2"].isna().tolist() == [True, False, True]


def test_frames_and_files_give_the_same_answers(tmp_path, monkeypatch):
    monkeypatch.setattr(batches, "FRAME_BATCH_ROWS", 16)
    shots = samples.shots(50).with_columns(pl.col("period").replace(2, None))
    shots.write_parquet(path := tmp_path / "shots.parquet")
    # Nothing is written on the way.
    monkeypatch.setattr(tempfile, "tempdir", str(tmp_path / "missing"))
    from_file = scored("shot", str(path))
    assert from_file["error"].null_count() == 50
    assert_frame_equal(scored("shot", shots), from_file)
    for frame in (plain := pd.DataFrame(shots.to_dict(as_series=False)), plain.convert_dtypes()):
        assert scored("shot", frame)["p_make"].tolist() == from_file["p_make"].to_list()
        loaded, expected = (dataset.load("shot", d, ReadOptions(), silent) for d in (frame, [path]))
        assert_frame_equal(loaded.rows, expected.rows)


@pytest.mark.parametrize("dtype", [object, "str", "string", "category"])
def test_repeated_texts_are_read_as_in_a_file(tmp_path, monkeypatch, dtype):
    monkeypatch.setattr(batches, "FRAME_BATCH_ROWS", 64)
    spellings = {
        "x": ["25", "20,5", "3px", "far"],
        "y": ["9", "14", "20", "7", None],
        "shot_type": ["Layup", " jumper ", "NA", None, "Free Throw", "lob", "hook"],
        "player": ["Stephen  Curry", None, "Nobody"],
        "player_id": ["2544.0", None, "1", *[None] * 8],
    }
    # The last batch lacks some of the values, so its codes differ from the first's.
    columns = {name: (values * 66)[:66] for name, values in spellings.items()}
    pl.DataFrame(columns).write_csv(path := tmp_path / "shots.csv")
    from_file, rows = scored("shot", path), scored("shot", pd.DataFrame(columns, dtype=dtype))
    assert from_file["error"].n_unique() == 4
    np.testing.assert_array_equal(rows["p_make"], from_file["p_make"])
    for name in ("predicted_label", "zone", "error"):
        assert rows[name].fillna("").tolist() == from_file[name].fill_null("").to_list()


def test_groups_come_as_the_kind_of_frame_given():
    rows = {"text": ["good", "bad", "fine"], "site": ["a", "a", "b"], "film": "Up"}
    for kind in (pd.DataFrame, pl.DataFrame):
        table = scored("review", kind(rows), group_by=["film", "site"], min_count=2)
        assert isinstance(table, kind)
        assert [list(table[name]) for name in ("film", "site", "reviews")] == [["Up"], ["a"], [2]]


def test_a_frame_is_written_with_all_its_columns(tmp_path):
    frame = pd.DataFrame({"text": ["good"], "mine": [3], "day": pd.to_datetime(["2024-01-02"])})
    scored("review", frame, out=tmp_path / "out.parquet")
    text, mine, day, label, *_ = pl.read_parquet(tmp_path / "out.parquet").row(0)
    assert (text, mine, day, label) == ("good", 3, frame["day"][0], "fresh")


@pytest.mark.parametrize("data", [3, [], [{"text": "good"}], {"text": ["good"]}, b"a.csv"])
def test_other_kinds_of_data_are_refused(data):
    with pytest.raises(UserError, match="a path, a list of paths"):
        scored("review", data)
