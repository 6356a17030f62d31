import os
import shutil
import subprocess
from pathlib import Path

from tests.servers import COMMAND, serving

# Cases for each route. Raise it for a long run.
EXAMPLES = os.environ.get("HITORMISS_FUZZ_EXAMPLES", "15")
CHECKS = (
    "not_a_server_error,status_code_conformance,content_type_conformance,"
    "response_schema_conformance"
)


def test_every_documented_example_works(client):
    document = client.get("/openapi.json").json()
    tried = 0
    for path, operations in document["paths"].items():
        if "post" in operations and "{version}" not in path and "search" not in path:
            schema = operations["post"]["requestBody"]["content"]["application/json"]["schema"]
            for example in document["components"]["schemas"][Path(schema["$ref"]).name]["examples"]:
                assert client.post(path.format(name="shot"), json=example).status_code == 200
                tried += 1
    assert tried == 8


def test_schemathesis_finds_no_fault(tmp_path, small_models):
    subprocess.run([COMMAND, "index", small_models / "reviews.csv", "--out", tmp_path], check=True)
    with serving(f"--models={tmp_path}") as server:
        schemathesis = shutil.which("schemathesis", path=Path(COMMAND).parent)
        options = [f"--checks={CHECKS}", f"--max-examples={EXAMPLES}", "--seed=1"]
        options += ["--phases=examples,coverage,fuzzing", "--generation-database=none"]
        ran = subprocess.run(
            [schemathesis, "run", f"{server.url}/openapi.json", *options], cwd=tmp_path
        )
        assert ran.returncode == 0
        assert server.events("request failed") == []
