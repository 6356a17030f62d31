import csv
import json
import os
import resource
import signal
import stat
import subprocess
import sys
import threading

import polars as pl
import pytest
from distributed import LocalCluster
from polars.testing import assert_frame_equal

from hitormiss.models.review import film
from hitormiss.training.review.workflow import ReviewWorkflow
from hitormiss.training.scoring import cluster
from hitormiss.training.scoring.job import score_file
from tests import samples
from tests.servers import wait_for

COMMAND = [sys.executable, "-c", "from hitormiss.cli.main import main; main()"]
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


def test_our_columns_are_named_once_for_all_files(hitormiss, tmp_path):
    (tmp_path / "a.csv").write_text("id,text\n1,A superb film.\n")
    (tmp_path / "b.csv").write_text("id,text,coverage\n2,A dull mess.,national\n")
    hitormiss("score", "review", tmp_path, "--out", tmp_path / "out.csv")
    coverages = [(row["coverage"], row["coverage_2"]) for row in rows_of(tmp_path / "out.csv")]
    assert coverages == [("", "1.0"), ("national", "1.0")]


def test_files_that_are_read_alike_are_described_once(hitormiss, tmp_path):
    for name in "abc":
        (tmp_path / f"{name}.csv").write_text("x,y\n2,7\n")
    ran = hitormiss("score", "shot", tmp_path, "--out", tmp_path / "out.csv")
    assert [line[:8] for line in ran.err.splitlines()] == ["a.csv: x", "a.csv: f"]


def test_it_never_overwrites_an_input_or_leaves_half_an_output(hitormiss, tmp_path):
    files = {"in.csv": "text\ngood\n", "bad.csv": "a,b\n1,2\n", "out.csv": "earlier"}
    for name, text in files.items():
        (tmp_path / name).write_text(text)
    (tmp_path / "link.csv").symlink_to(tmp_path / "in.csv")
    for inputs, out in (
        (["in.csv"], "link.csv"),
        (["."], "in.csv"),
        (["in.csv"], "nope/../in.csv"),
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


def test_letterboxds_export_is_grouped_by_name(scored):
    text = "Date,Name,Year,Rating,Review\n2024-01-02,Up,2009,4.5,Superb.\n"
    [row], _ = scored("review", text, "--group-by", "film")
    assert (row["film"], row["reviews"]) == ("Up", "1")


def test_groups_by_several_columns_and_without_the_small_ones(scored):
    text = "text,film,site\ngood,Up,a\nbad,Up,a\nfine,Up,b\n"
    [row], ran = scored("review", text, "--group-by=film", "--group-by=site", "--min-count=2")
    assert (row["film"], row["site"], row["reviews"]) == ("Up", "a", "2")
    assert "Left out 1 group " in ran.out


def test_a_field_that_no_file_has_cannot_be_grouped_by(hitormiss, tmp_path):
    (path := tmp_path / "in.csv").write_text("text\ngood\n")
    ran = hitormiss("score", "review", path, "--group-by", "film", "--out", tmp_path / "out.csv")
    assert "No row has a value for 'film'" in ran.err


def test_each_file_gets_its_own_default_model_and_warning(hitormiss, tmp_path, monkeypatch):
    hooks = {
        "default_model": lambda _, rows, say: "review-nb" if len(rows) == 1 else "review",
        "misfit_sums": lambda _, rows, positive: {"rows": len(rows)},
        "misfit_warning": lambda _, model, sums: f"{model.name} saw {sums['rows']}",
    }
    for name, hook in hooks.items():
        monkeypatch.setattr(ReviewWorkflow, name, hook)
    for name, count in (("a", 1), ("b", 2), ("c", 3)):
        (tmp_path / f"{name}.csv").write_text("text\n" + "good\n" * count)
    out = hitormiss("score", "review", tmp_path, "--out", tmp_path / "out.csv").out
    for line in ("1 of 6 rows with review-nb@", "5 of 6 rows with review@", "review saw 5"):
        assert line in out


def test_any_names_and_any_number_of_columns_are_written(scored):
    names = ["^a.*$", "*", "", *(f"c{number}" for number in range(1200)), "text"]
    [row], _ = scored("review", f"{','.join(names)}\n{','.join(names)}\n")
    assert [row[name] for name in names] == names


@pytest.mark.parametrize("command", ["score", "train", "index", "explore"])
def test_an_option_given_twice_is_refused(hitormiss, command):
    ran = hitormiss(command, "review", "in.csv", "--out", "a.csv", "--out=b.csv")
    assert (ran.code, "--out is given 2 times" in ran.err) == (2, True)


def test_the_file_on_standard_input_is_never_replaced(tmp_path):
    (path := tmp_path / "in.csv").write_text("text,id\ngood,1\n")
    with path.open() as stdin:
        arguments = [*COMMAND, "score", "review", "-", "--group-by", "id", "--out", path]
        ran = subprocess.run(arguments, stdin=stdin, capture_output=True, text=True)
    assert "one of the input files" in ran.stderr
    assert path.read_text() == "text,id\ngood,1\n"


@pytest.mark.parametrize("suffix", READERS)
def test_a_failed_write_names_the_systems_reason(hitormiss, tmp_path, suffix):
    samples.reviews().write_csv(path := tmp_path / "in.csv")
    limits = resource.getrlimit(resource.RLIMIT_FSIZE)
    resource.setrlimit(resource.RLIMIT_FSIZE, (1000, limits[1]))  # Writes fail as on a full disk.
    try:
        ran = hitormiss("score", "review", path, "--out", tmp_path / f"out.{suffix}")
    finally:
        resource.setrlimit(resource.RLIMIT_FSIZE, limits)
    assert ("File too large" in ran.err, ".jsonl" in ran.err) == (True, False)
    assert list(tmp_path.iterdir()) == [path]


@pytest.mark.parametrize("number", [signal.SIGTERM, signal.SIGHUP])
def test_a_signal_leaves_no_temporary_files(tmp_path, number):
    with subprocess.Popen(
        [*COMMAND, "score", "review", "-", "--out", tmp_path / "out.csv"],
        stdin=subprocess.PIPE,
        env=os.environ | {"TMPDIR": str(tmp_path)},
        preexec_fn=lambda: signal.signal(number, signal.SIG_DFL),  # Even under nohup.
    ) as process:
        wait_for(lambda: list(tmp_path.glob("hitormiss-*/data")), 60)
        process.send_signal(number)
        assert process.wait(60) == 128 + number
    assert list(tmp_path.iterdir()) == []


def test_scoring_loads_no_library_that_it_does_not_need(tmp_path):
    (path := tmp_path / "in.csv").write_text("text\nun café\n", "utf-8")
    arguments = ["-X", "importtime", *COMMAND[1:], "score", "review", path, "--out", f"{path}.csv"]
    ran = subprocess.run([sys.executable, *arguments], capture_output=True, text=True, check=True)
    loaded = {line.rpartition("|")[2].strip() for line in ran.stderr.splitlines()}
    assert "polars" in loaded
    slow = {"chardet", "fastexcel", "matplotlib", "pandas", "pooch", "scipy", "sklearn"}
    assert not loaded & slow


def test_workers_can_write_wherever_the_output_folder_lets_them(hitormiss, tmp_path, monkeypatch):
    modes = []

    def score_files(address, job, sources):
        modes.append(stat.S_IMODE(job.store.folder.stat().st_mode))
        return [score_file(source, job) for source in sources]

    monkeypatch.setattr(cluster, "score_files", score_files)
    (path := tmp_path / "in.csv").write_text("text\ngood\n")
    tmp_path.chmod(0o775)
    options = ("--out", tmp_path / "out.csv", "--scheduler", "here", "--model", "review-nb")
    assert "with review-nb@" in hitormiss("score", "review", path, *options).out
    assert modes == [0o775]


def test_a_cluster_gives_the_same_file_though_a_worker_is_killed(hitormiss, tmp_path):
    (tmp_path / "in").mkdir()
    for number in range(24):
        samples.reviews(2000, seed=number).write_csv(tmp_path / "in" / f"{number}.csv")
    score = ("score", "review", tmp_path / "in", "--out")
    hitormiss(*score, tmp_path / "alone.csv")

    options = {"host": "127.0.0.1", "dashboard_address": "127.0.0.1:0", "threads_per_worker": 1}
    with LocalCluster(n_workers=2, **options) as dask:
        left_at_kill = []

        def kill_one_midway():
            def states():
                return [task.state for task in list(dask.scheduler.tasks.values())]

            wait_for(lambda: "memory" in states(), 60)
            left_at_kill.append(len(states()) - states().count("memory"))
            os.kill(dask.workers[0].pid, signal.SIGKILL)

        killer = threading.Thread(target=kill_one_midway)
        killer.start()
        ran = hitormiss(*score, tmp_path / "cluster.csv", "--scheduler", dask.scheduler_address)
        killer.join()

    assert ran.code == 0, ran.err
    assert left_at_kill[0] > 0
    assert (tmp_path / "cluster.csv").read_bytes() == (tmp_path / "alone.csv").read_bytes()
