import os
import shutil
import signal
import subprocess
from unittest.mock import Mock

import httpx
import orjson
import pytest
from fastapi.testclient import TestClient

from hitormiss.models import catalog, modelfile
from hitormiss.models.errors import UserError
from hitormiss.service.app import create_app
from hitormiss.service.settings import Settings
from hitormiss.service.store import ModelStore
from tests.servers import COMMAND, serving, wait_for


def version(path):
    return modelfile.checksum(path.read_bytes())


def test_swap_refusal_rollback_and_removal(tmp_path, small_models):
    small, served = small_models / "small-review.joblib", tmp_path / "review.joblib"
    store = ModelStore(tmp_path)

    def after_refresh():
        store.refresh()
        return store.models["review"].checksum, list(store.problems)

    shutil.copy(small, served)
    shutil.copy(small, tmp_path / "extra.joblib")
    assert after_refresh() == (version(small), [])
    assert "extra" in store.models

    for bad in (b"damaged", (small_models / "small-shot.joblib").read_bytes()):
        served.write_bytes(bad)
        assert after_refresh() == after_refresh() == (version(small), ["review.joblib"])
        assert str(tmp_path) not in store.problems["review.joblib"]

    shutil.copy(small, served)
    assert after_refresh() == (version(small), [])

    served.unlink()
    (tmp_path / "extra.joblib").unlink()
    assert after_refresh() == (version(catalog.SHIPPED["review"]), [])
    assert "extra" not in store.models


def test_files_that_cannot_be_models_are_listed_and_the_rest_still_load(tmp_path, small_models):
    store = ModelStore(tmp_path)
    os.mkfifo(tmp_path / "a-pipe.joblib")
    with (tmp_path / "huge.joblib").open("wb") as sparse:
        sparse.truncate(5 * 2**30)
    (tmp_path / "loop.joblib").symlink_to(tmp_path / "loop.joblib")
    (tmp_path / os.fsdecode(b"caf\xe9.joblib")).touch()
    shutil.copy(small_models / "small-shot.joblib", tmp_path)
    for _ in range(2):
        store.refresh()
        assert [name[:3] for name in store.problems] == ["a-p", "caf", "hug", "loo"]
    assert "small-shot" in store.models
    assert orjson.dumps(store.problems)


@pytest.mark.parametrize(("owner", "step"), [(catalog, "read"), (ModelStore, "refresh")])
def test_the_watcher_reports_any_failure_and_goes_on(
    tmp_path, small_models, monkeypatch, caplog, owner, step
):
    with TestClient(create_app(Settings(models=tmp_path, reload_seconds=0.01))) as client:
        with monkeypatch.context() as patch:
            patch.setattr(owner, step, Mock(side_effect=MemoryError))
            (tmp_path / "first.joblib").touch()
            wait_for(lambda: [record for record in caplog.records if record.levelname == "ERROR"])
        shutil.copy(small_models / "small-shot.joblib", tmp_path)
        assert wait_for(lambda: client.get("/models/small-shot").is_success)
        assert list(client.get("/models").json()["problems"]) == ["first.joblib"]


def test_a_folder_that_vanishes_changes_nothing(tmp_path, small_models):
    folder = shutil.copytree(small_models, tmp_path / "models")
    store = ModelStore(folder)
    shutil.rmtree(folder)
    store.refresh()
    assert ("small-shot" in store.models, len(store.problems)) == (True, 1)


def test_a_missing_shipped_file_or_folder_stops_start_up(tmp_path, monkeypatch):
    with pytest.raises(UserError, match="nowhere"):
        ModelStore(tmp_path / "nowhere")
    monkeypatch.setitem(catalog.SHIPPED, "shot", tmp_path / "shot.joblib")
    with pytest.raises(UserError, match=r"shot\.joblib"):
        ModelStore(None)


@pytest.mark.parametrize("workers", [1, 2])
def test_a_damaged_file_stops_start_up_by_name(tmp_path, workers):
    (tmp_path / "mine.joblib").write_bytes(b"damaged")
    command = [COMMAND, "serve", "--port=0", f"--workers={workers}", f"--models={tmp_path}"]
    ran = subprocess.run(command, capture_output=True, text=True, timeout=60)
    assert ran.returncode == 1
    assert "mine.joblib is damaged" in ran.stderr
    assert "Traceback" not in ran.stderr


def test_every_worker_swaps_and_a_replacement_serves_the_last_good_model(tmp_path, small_models):
    small, served = small_models / "small-shot.joblib", tmp_path / "shot.joblib"
    expected = f"shot@{version(small)}"
    with serving(f"--models={tmp_path}", "--reload-seconds=0.05", workers=2) as server:
        shutil.copy(small, served)
        wait_for(
            lambda: [line["model"] for line in server.events("model loaded")].count(expected) == 2
        )
        served.write_bytes(b"damaged")
        wait_for(lambda: httpx.get(f"{server.url}/models").json()["problems"])

        for worker in server.worker_ids():
            os.kill(worker, signal.SIGKILL)
        wait_for(lambda: len(server.events("Application startup complete")) == 4)
        assert (
            httpx.post(f"{server.url}/predict/shot", json={"x": 1, "y": 1}).json()["model"]
            == expected
        )
        assert list(httpx.get(f"{server.url}/models").json()["problems"]) == ["shot.joblib"]


def test_a_model_is_served_only_once_its_spare_copy_is_kept(tmp_path, small_models, monkeypatch):
    (folder := tmp_path / "models").mkdir()
    store, seen = ModelStore(folder, tmp_path / "spare"), []
    shutil.copy(small_models / "small-shot.joblib", folder)
    monkeypatch.setattr(os, "fsync", lambda _: seen.append("small-shot" in store.models))
    store.refresh()
    assert (set(seen), "small-shot" in store.models) == ({False}, True)
