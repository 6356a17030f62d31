import os
import sys
from pathlib import Path
from typing import NamedTuple

import pytest
from fastapi.testclient import TestClient
from hypothesis import settings

from hitormiss import train
from hitormiss.cli.main import main
from hitormiss.models import catalog
from hitormiss.service.app import create_app
from hitormiss.service.settings import Settings
from tests import samples

settings.register_profile("seeded", derandomize=True, deadline=None, database=None)
settings.load_profile("seeded")


@pytest.fixture(scope="session")
def data():
    """The folder of real data. Tests that ask for it are skipped without one."""
    if "HITORMISS_DATA" not in os.environ:
        pytest.skip("HITORMISS_DATA is not set")
    return Path(os.environ["HITORMISS_DATA"]).resolve()


@pytest.fixture(scope="session")
def client():
    """The service with the shipped models and default settings."""
    with TestClient(create_app(Settings())) as client:
        yield client


@pytest.fixture(scope="session")
def shot_model():
    return catalog.load("shot", "shot")


@pytest.fixture(scope="session")
def review_model():
    return catalog.load("review", "review")


@pytest.fixture(scope="session")
def small_models(tmp_path_factory):
    """A folder with small-shot.joblib and small-review.joblib, beside the files they learned."""
    folder = tmp_path_factory.mktemp("small")
    for task, rows in (("shot", samples.shots()), ("review", samples.reviews())):
        rows.write_csv(folder / f"{task}s.csv")
        train(task, folder / f"{task}s.csv", out=folder, name=f"small-{task}", start="none")
    return folder


class Ran(NamedTuple):
    code: int
    out: str
    err: str


@pytest.fixture
def hitormiss(monkeypatch, capsys):
    """Runs the command in this process. An exception that would be a traceback fails the test."""

    def run_command(*arguments):
        monkeypatch.setattr(sys, "argv", ["hitormiss", *map(str, arguments)])
        with pytest.raises(SystemExit) as stop:
            main()
        return Ran(stop.value.code or 0, *capsys.readouterr())

    return run_command
