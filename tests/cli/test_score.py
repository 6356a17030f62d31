import csv
import json
import os
import signal
import threading

import polars as pl
import pytest
from distributed import LocalCluster
from polars.testing import assert_frame_equal

from hitormiss.models.review import film
from tests import samples
from tests.servers import wait_for

READERS = {"csv": pl.read_csv, "parquet": pl.read_parquet, "jsonl": pl.read_ndjson}


def rows_of(path):
    with path.open(newline="") as file:
        return list(csv.DictReader(file))


@pytest.fixture
def scored(hitormiss, tmp_path):
    def score(task, text, *options):
        (tmp_path / "in.csv").write_text(text)
        ran = hitormiss("score", task, tmp_path / "in.csv", "--out", tmp_path / "out.csv", *options)
        assert ran.code == 0, ran.err
        return rows_of(tmp_path / "out.csv"), ran

    return score


@pytest.mark.parametrize("suffix", READERS)
def test_scores_match_the_api_in_every_format(hitormiss, client, tmp_path, suffix):
    shots, reviews, out = samples.shots(50), samples.reviews(50), tmp_path / f"out.{suffix}"
    for task, rows, body, label in (
        ("shot", shots, {"shots": shots.drop("made", "game_id").to_dicts()}, "make"),
        ("review", reviews, {"texts": reviews["text"].to_list()}, "fresh"),
    ):
        rows.write_csv(tmp_path / "in.csv")
        assert hitormiss("score", task, tmp_path / "in.csv", "--out", out).code == 0
        expected = client.post(f"/predict/{task}/batch", json=body).json()
        written = READERS[suffix](out)
        assert written.columns[: rows.width] == rows.columns
        assert written["predicted_label"].to_list() == expected["label"]
        assert written[f"p_{label}"].to_list() == expected["probabilities"][label]


def test_values_come_back_unchanged_except_formulas(scored):
    kept = ["007", "-3.50", "+1e5", "-2,5", " padded ", "NA", "", "a\nb", "-"]
    formulas = ["=1+1", "@SUM(A1)", "-2+3", "+cmd|x", "\t=1"]
    rows, _ = scored("review", pl.DataFrame({"text": "good", "=note": kept + formulas}).write_csv())
    assert [row["'=note"] for row in rows] == kept + [f"'{formula}" for formula in formulas]


def test_parquet_keeps_its_types_and_its_formulas(hitormiss, tmp_path):
    rows = pl.DataFrame({"text": ["=good", None], "tags": [["a"], []], "day": [1, 2]})
    rows = rows.with_columns(pl.col("day").cast(pl.Date))
    rows.write_parquet(tmp_path / "in.parquet")
    for out in ("out.parquet", "out.csv"):
        assert (
            hitormiss("score", "review", tmp_path / "in.parquet", "--out", tmp_path / out).code == 0
        )
    assert_frame_equal(pl.read_parquet(tmp_path / "out.parquet").select(rows.columns), rows)
    assert rows_of(tmp_path / "out.csv")[0]["tags"] == '["a"]'


def test_json_lines_come_back_as_they_were_written(hitormiss, tmp_path):
    lines = ['{"text": "good", "id": "007", "v": 1}', '{"id":8,"v":1.5,"text":"bad","z":{}}', "{ }"]
    (tmp_path / "in.jsonl").write_text("\n".join([*lines, "", "not json"]))
    score = ("score", "review", tmp_path / "in.jsonl", "--out")
    hitormiss(*score, tmp_path / "out.jsonl")
    written = (tmp_path / "out.jsonl").read_text().splitlines()
    assert all(new.startswith(old[:-1].strip()) for old, new in zip(lines, written, strict=False))
    assert [json.loads(line)["predicted_label"] for line in written] == [
        "fresh",
        "rotten",
        None,
        None,
    ]
    assert hitormiss(*score, tmp_path / "out.parquet").code == 0
    table = pl.read_parquet(tmp_path / "out.parquet").select("id", "v", "z")
    assert table[:2].rows() == [("007", 1, None), ("8", 1.5, "{}")]


def test_quotes_inside_an_unquoted_text_are_kept(scored):
    rows, _ = scored("review", 'text,n\n"Jaws" is "good",1\n')
    assert rows[0]["text"] == '"Jaws" is "good"'


def test_a_bad_row_stays_with_its_reason_and_is_counted(scored):
    lines = ["2,7,,1", "abc,7,,1", "2,7,tomahawk,1", "2,7,,0", "2,700,,1", "2,7,jumper,", "3,7,,1"]
    rows, ran = scored("shot", "\n".join(["x,y,shot_type,period", *lines]))
    reasons = ["", "number", "shot type", "period", "off the court", "", ""]
    assert all(reason in row["error"] for reason, row in zip(reasons, rows, strict=True))
    assert [bool(row["p_make"]) for row in rows] == [not reason for reason in reasons]
    assert "Scored 3 of 7 rows" in ran.out


def test_a_file_of_nothing_but_bad_rows_comes_back(scored):
    for task, text in (("shot", "x,y\na,b\n"), ("review", "text,n\n,1\n")):
        [row], _ = scored(task, text)
        assert (row["predicted_label"], bool(row["error"])) == ("", True)


def test_the_files_own_columns_are_never_replaced(scored):
    [row], _ = scored("review", "text,error,p_fresh\nsuperb,mine,0.1\n")
    assert (row["error"], row["p_fresh"], float(row["p_fresh_2"]) > 0.9) == ("mine", "0.1", True)


@pytest.mark.parametrize("suffix", READERS)
def test_files_with_different_columns_are_joined_in_order(hitormiss, tmp_path, suffix):
    (tmp_path / "a.csv").write_text("text,a\nsuperb,x\n")
    (tmp_path / "b.jsonl").write_text('{"b": "y", "text": "dull"}\n')
    out = tmp_path / f"out.{suffix}"
    hitormiss("score", "review", tmp_path / "a.csv", tmp_path / "b.jsonl", "--out", out)
    joined = READERS[suffix](out).select("text", "a", "b", "predicted_label")
    assert joined.rows() == [("superb", "x", None, "fresh"), ("dull", None, "y", "rotten")]


def test_it_never_overwrites_an_input_or_leaves_half_an_output(hitormiss, tmp_path):
    files = {"in.csv": "text\ngood\n", "bad.csv": "a,b\n1,2\n", "out.csv": "earlier"}
    for name, text in files.items():
        (tmp_path / name).write_text(text)
    (tmp_path / "link.csv").symlink_to(tmp_path / "in.csv")
    for inputs, out in (
        (["in.csv"], "link.csv"),
        (["."], "in.csv"),
        (["in.csv", "bad.csv"], "out.csv"),
    ):
        paths = [tmp_path / name for name in inputs]
        assert hitormiss("score", "review", *paths, "--out", tmp_path / out).code == 1
    after = {path.name: path.read_text() for path in tmp_path.iterdir()}
    assert after == files | {"link.csv": files["in.csv"]}


def test_a_films_share_leaves_out_and_counts_stubs_and_unknown_texts(scored, review_model):
    texts = ["superb", "dull", "Quote not available.", "qzx vvk"]
    text = pl.DataFrame({"review": texts, "movie_title": "Up"}).write_csv()
    [row], _ = scored("review", text, "--group-by", "film")
    assert (row["film"], row["reviews"], row["stubs"], row["unknown"]) == ("Up", "2", "1", "1")
    share = film.score(review_model, texts[:2]).share["fresh"]
    assert float(row["fresh_share"]) == pytest.approx(share, abs=1e-4)


def test_a_cluster_gives_the_same_file_though_a_worker_is_killed(hitormiss, tmp_path):
    (tmp_path / "in").mkdir()
    for number in range(24):
        samples.reviews(4000, seed=number).write_csv(tmp_path / "in" / f"{number}.csv")
    score = ("score", "review", tmp_path / "in", "--out")
    hitormiss(*score, tmp_path / "alone.csv")

    options = {"host": "127.0.0.1", "dashboard_address": "127.0.0.1:0", "threads_per_worker": 1}
    with LocalCluster(n_workers=2, **options) as cluster:
        left_at_kill = []

        def kill_one_midway():
            def states():
                return [task.state for task in list(cluster.scheduler.tasks.values())]

            wait_for(lambda: "memory" in states(), 60)
            left_at_kill.append(len(states()) - states().count("memory"))
            os.kill(cluster.workers[0].pid, signal.SIGKILL)

        killer = threading.Thread(target=kill_one_midway)
        killer.start()
        ran = hitormiss(*score, tmp_path / "cluster.csv", "--scheduler", cluster.scheduler_address)
        killer.join()

    assert ran.code == 0, ran.err
    assert left_at_kill[0] > 0
    assert (tmp_path / "cluster.csv").read_bytes() == (tmp_path / "alone.csv").read_bytes()
