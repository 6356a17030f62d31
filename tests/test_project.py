"""The README, the packaging, the deployment files and the direction of imports."""

import ast
import json
import re
import subprocess
import tomllib
from pathlib import Path

import kubernetes_validate
import pytest
import yaml

from tests.servers import serving

ROOT = Path(__file__).parents[1]
PROJECT = tomllib.loads((ROOT / "pyproject.toml").read_text())
EXAMPLE = re.compile(r"^\$ (curl (?:.*\\\n)*.*)\n([^$`]+)", re.MULTILINE)
FORBIDDEN = {
    "models": {"cli", "service", "training", "sklearn", "scipy", "polars", "fastapi"},
    "service": {"cli", "training", "sklearn", "scipy", "polars"},
    "training": {"cli", "service", "fastapi"},
}


def rounded(reply):
    """The docs show three decimals."""
    return json.loads(reply, parse_float=lambda number: round(float(number), 3))


def test_the_curl_examples_in_the_readme_and_docs_give_the_replies_shown():
    pages = [ROOT / "README.md", *ROOT.glob("docs/*.md")]
    examples = [example for page in pages for example in EXAMPLE.findall(page.read_text())]
    assert len(examples) >= 5
    with serving() as server:
        for command, shown in examples:
            local = command.replace("localhost:8000", server.url)
            reply = subprocess.run(local, shell=True, capture_output=True, check=True).stdout
            assert rounded(reply) == rounded(shown), command


def test_the_readmes_commands_run(hitormiss, small_models, tmp_path, monkeypatch):
    commands = re.findall(r"^hitormiss ((?!serve)[^#\n]+)", (ROOT / "README.md").read_text(), re.M)
    assert len(commands) >= 4
    monkeypatch.chdir(tmp_path)
    for name in ("shots.csv", "reviews.csv"):
        Path(name).write_bytes((small_models / name).read_bytes())
    for command in commands:
        assert hitormiss(*command.split()).code == 0, command


@pytest.mark.parametrize("package", FORBIDDEN)
def test_imports_run_one_way(package):
    imported = set()
    for path in (ROOT / package).rglob("*.py"):
        for node in ast.walk(ast.parse(path.read_text())):
            if isinstance(node, ast.Import):
                imported |= {alias.name.split(".")[0] for alias in node.names}
            elif isinstance(node, ast.ImportFrom):
                imported.add(node.module.split(".")[0])
    assert "numpy" in imported
    assert imported & FORBIDDEN[package] == set()


def test_the_image_installs_a_pinned_subset_of_the_dependencies():
    serve = PROJECT["dependency-groups"]["serve"]
    assert set(serve) < set(PROJECT["project"]["dependencies"])
    pins = (ROOT / "constraints.txt").read_text().lower().replace("_", "-")
    assert [name for name in serve if f"\n{re.match(r'[a-z-]+', name)[0]}==" not in pins] == []


def test_the_image_listens_where_a_published_port_reaches_and_not_as_root():
    final_stage = (ROOT / "Dockerfile").read_text().rpartition("\nFROM ")[2]
    assert re.search(r"^ENV .*HITORMISS_HOST=0\.0\.0\.0", final_stage, re.MULTILINE)
    assert re.search(r"^USER [1-9]", final_stage, re.MULTILINE)
    assert final_stage.endswith('CMD ["hitormiss", "serve"]\n')
    assert "-p 127.0.0.1:8000:8000" in (ROOT / "README.md").read_text()


@pytest.mark.parametrize("name", ["deployment", "service", "autoscaler"])
def test_the_manifests_fit_the_kubernetes_schemas(name):
    manifest = yaml.safe_load((ROOT / "deploy" / f"{name}.yaml").read_text())
    kubernetes_validate.validate(manifest, "1.33", strict=True)
    manifest["spec"]["misspelt"] = True
    with pytest.raises(kubernetes_validate.ValidationError):
        kubernetes_validate.validate(manifest, "1.33", strict=True)
