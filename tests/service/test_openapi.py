import os
import shutil
import subprocess
from pathlib import Path

import pytest
from fastapi.testclient import TestClient

from hitormiss.service.app import create_app
from hitormiss.service.settings import Settings
from tests.servers import COMMAND, serving

# Cases for each route. Raise it for a long run.
EXAMPLES = os.environ.get("HITORMISS_FUZZ_EXAMPLES", "15")
CHECKS = (
    "not_a_server_error,status_code_conformance,content_type_conformance,"
    "response_schema_conformance"
)


@pytest.fixture(scope="module")
def with_index(tmp_path_factory, small_models):
    folder = tmp_path_factory.mktemp("index")
    subprocess.run([COMMAND, "index", small_models / "reviews.csv", "--out", folder], check=True)
    return folder


def test_every_route_runs_from_its_own_example_even_after_a_swap(
    with_index, small_models, tmp_path
):
    folder = shutil.copytree(with_index, tmp_path / "models")
    client = TestClient(create_app(Settings(models=folder)))
    client.get("/openapi.json")
    shutil.copy(small_models / "small-shot.joblib", folder / "shot.joblib")
    client.app.store.refresh()
    document = client.get("/openapi.json").json()
    assert len(document["paths"]) > 20
    for path, operations in document["paths"].items():
        for method, operation in operations.items():
            in_path = [one for one in operation["parameters"] if one["in"] == "path"]
            names = {one["name"]: one["examples"].popitem()[1]["value"] for one in in_path}
            body = None
            if method == "post":
                name = operation["requestBody"]["content"]["application/json"]["schema"]["$ref"]
                (body,) = document["components"]["schemas"][Path(name).name]["examples"]
            assert client.request(method, path.format(**names), json=body).status_code == 200, path


def test_schemathesis_finds_no_fault(tmp_path, with_index):
    # Small limits make the cases at each limit quick to generate.
    limits = ("--max-batch-items=50", "--max-text-characters=2000")
    with serving(f"--models={with_index}", *limits) as server:
        schemathesis = shutil.which("schemathesis", path=Path(COMMAND).parent)
        options = [f"--checks={CHECKS}", f"--max-examples={EXAMPLES}", "--seed=1"]
        options += ["--phases=examples,coverage,fuzzing", "--generation-database=none"]
        ran = subprocess.run(
            [schemathesis, "run", f"{server.url}/openapi.json", *options], cwd=tmp_path
        )
        assert ran.returncode == 0
        assert server.events("request failed") == []
