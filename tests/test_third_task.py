"""A task registered from outside is trained, scored and served with no edit to the package."""

import joblib
import numpy as np
import polars as pl
import pytest
from fastapi.testclient import TestClient

from hitormiss import evaluate, register_task, score
from hitormiss.models import catalog
from hitormiss.service.app import create_app
from hitormiss.service.settings import Settings
from tests.toy_task import DelayModel

TRIPS = [{"stops": 20, "weather": "snow"}, {"stops": 1}]


@pytest.fixture
def folder(hitormiss, tmp_path):
    """Holds trips.csv, and the model that the command trained on it."""
    generator = np.random.default_rng(0)
    stops, is_snowing = generator.integers(20, size=400), generator.random(400) < 0.3
    is_late = stops + 8 * is_snowing + generator.normal(0, 3, 400) > 12
    pl.DataFrame(
        {
            "Stops": stops,
            "sky": np.where(is_snowing, "snow", "sun"),
            "label": np.where(is_late, "late", "punctual"),
        }
    ).write_csv(tmp_path / "trips.csv")
    register_task(DelayModel, "tests.toy_task:DelayWorkflow")
    try:
        ran = hitormiss("train", "delay", tmp_path / "trips.csv", "--out", tmp_path)
        assert ran.code == 0, ran.err
        yield tmp_path
    finally:
        del catalog.TASKS["delay"]


def test_it_is_scored_and_evaluated(folder):
    model = folder / "delay.joblib"
    scored = score("delay", pl.DataFrame([*TRIPS, {"stops": 99}]), model=model)
    assert scored["predicted_label"].to_list() == ["late", "punctual", None]
    assert scored["minutes"][0] == 10 * scored["p_late"][0]
    assert scored["error"][2] == "stops must be a whole number from 0 to 50"
    assert evaluate("delay", folder / "trips.csv", model=model).metrics["accuracy"] > 0.8


def test_it_is_served(folder):
    late = joblib.load(folder / "delay.joblib").predict_proba(TRIPS)[:, 0].tolist()
    client = TestClient(create_app(Settings(models=folder)))
    assert client.post("/predict/delay", json=TRIPS[0]).json()["probabilities"]["late"] == late[0]
    batch = client.post("/predict/delay/batch", json={"trips": TRIPS}).json()
    assert batch["probabilities"]["late"] == late
    assert client.post("/explain/delay", json=TRIPS[0]).json()["contributions"]["weather"] > 0
    tensor = {"name": "stops", "datatype": "INT64", "shape": [1], "data": [1]}
    reply = client.post("/v2/models/delay/infer", json={"inputs": [tensor]}).json()
    assert {one["name"]: one["data"] for one in reply["outputs"]}["minutes"] == [10 * late[1]]
    assert client.post("/predict/delay", json={"stops": 99}).status_code == 422
    assert "/predict/delay/batch" in client.get("/openapi.json").json()["paths"]
