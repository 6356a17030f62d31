import subprocess
import sys

import polars as pl
import pytest

from hitormiss.models import catalog
from hitormiss.training import evaluation, overlap
from hitormiss.training.progress import silent
from hitormiss.training.reading.options import ReadOptions
from tests import samples

NEW_ROWS = {
    "shot": samples.shots(200, seed=5),
    "review": samples.reviews(200, seed=5).with_columns(pl.col("text") + " Indeed."),
}


@pytest.fixture
def evaluate(hitormiss, small_models, tmp_path):
    def evaluated(task, rows, *options):
        rows.write_parquet(tmp_path / "rows.parquet")
        model = small_models / f"small-{task}.joblib"
        ran = hitormiss("evaluate", task, tmp_path / "rows.parquet", "--model", model, *options)
        assert ran.code == 0, ran.err
        return ran.out

    return evaluated


@pytest.mark.parametrize(("task", "make"), [("shot", samples.shots), ("review", samples.reviews)])
def test_training_rows_are_known_in_any_format(evaluate, task, make):
    assert "in-sample" in evaluate(task, make()[50:55].reverse())
    report = evaluate(task, NEW_ROWS[task])
    assert "in-sample" not in report
    assert "could not be checked" not in report
    for part in (
        "Accuracy",
        "Log loss",
        "Brier",
        "AUC",
        "Calibration",
        "Confusion",
        "95% interval",
    ):
        assert part in report


def test_stock_phrases_alone_are_no_sign_of_training_rows(review_model):
    stock = ["Save your money.", "Pretty good.", "Awesome.", "Annoying.", "Forget about it."]
    known = pl.DataFrame({"text": stock, "label": "rotten"})
    assert overlap.find(review_model, known).share == 1
    rows = pl.concat([known, NEW_ROWS["review"].select("text", "label").head(20)])
    assert overlap.find(review_model, rows).share == 0


def test_shots_that_cannot_be_told_apart_are_said_to_be_unchecked(evaluate):
    assert "could not be checked" in evaluate("shot", samples.shots().select("x", "y", "made"))


def test_one_row_can_be_measured(evaluate):
    assert "n/a" in evaluate("review", NEW_ROWS["review"].head(1))


@pytest.mark.parametrize("task", ["shot", "review"])
def test_models_stand_side_by_side(evaluate, small_models, task):
    small, shipped = catalog.load(small_models / f"small-{task}.joblib"), catalog.load(task)
    report = evaluate(task, NEW_ROWS[task], "--model", task)
    assert f"{shipped.id} minus {small.id}" in report
    assert "paired bootstrap" in report


def test_differences_are_paired(review_model, tmp_path):
    NEW_ROWS["review"].write_csv(tmp_path / "rows.csv")
    models = [review_model, "review-nb", "review"]
    found = evaluation.evaluate(
        "review", [tmp_path / "rows.csv"], ReadOptions(), silent, model=models
    )
    other, same = found.differences
    loss = other.metrics["log_loss"]
    assert loss == pytest.approx(found[1].metrics["log_loss"] - found[0].metrics["log_loss"])
    assert other.intervals["log_loss"][0] < loss < other.intervals["log_loss"][1]
    assert set(same.intervals.values()) == {(0, 0)}
    assert same.verdict("auc") == "no clear difference"


def test_a_verdict_knows_which_way_is_better():
    above = {"auc": (0.1, 0.2), "log_loss": (0.1, 0.2)}
    difference = evaluation.Difference("b", "a", {}, above)
    assert (difference.verdict("auc"), difference.verdict("log_loss")) == ("better", "worse")


@pytest.mark.parametrize("task", ["shot", "review"])
def test_evaluating_loads_no_fitting_library(tmp_path, task):
    NEW_ROWS[task].write_csv(tmp_path / "rows.csv")
    script = "from hitormiss.cli.main import main; main()"
    command = [sys.executable, "-X", "importtime", "-c", script, "evaluate", task, "rows.csv"]
    ran = subprocess.run(command, cwd=tmp_path, capture_output=True, text=True, check=True)
    imported = {line.rpartition("|")[2].strip() for line in ran.stderr.splitlines()}
    assert "polars" in imported
    assert not imported & {"sklearn", "scipy", "pooch", "matplotlib", "pandas"}
