"""The packaging, the deployment files and the direction of imports."""

import ast
import re
import tomllib
import zipfile
from contextlib import chdir
from pathlib import Path

import kubernetes_validate
import pytest
import yaml
from hatchling.build import build_wheel

ROOT = Path(__file__).parents[1]
PROJECT = tomllib.loads((ROOT / "pyproject.toml").read_text())
FITTING = {"sklearn", "scipy", "polars", "pandas", "matplotlib"}
# For each folder: the parts of hitormiss that it may import, and the libraries that it may not.
IMPORTS = {
    "models": ({"models"}, FITTING | {"fastapi", "starlette"}),
    "service": ({"models", "service"}, FITTING),
    "training": ({"models", "training"}, {"fastapi", "starlette"}),
}


def wrong_imports(folder, source):
    parts, libraries = IMPORTS[folder]
    for node in ast.walk(ast.parse(source)):
        if isinstance(node, ast.Import | ast.ImportFrom):
            start = f"{'.' * node.level}{node.module or ''}." if hasattr(node, "level") else ""
            for name in (start + alias.name for alias in node.names):
                top, part, *_ = *name.split("."), None
                # A relative import, or a folder's bare name, would load a module a second time.
                if top in {*libraries, *IMPORTS, ""} or (top == "hitormiss" and part not in parts):
                    yield name


@pytest.mark.parametrize("folder", IMPORTS)
def test_imports_run_one_way(folder):
    sources = [path.read_text() for path in (ROOT / folder).rglob("*.py")]
    assert len(sources) > 10
    assert [name for source in sources for name in wrong_imports(folder, source)] == []


@pytest.mark.parametrize(
    ("folder", "planted"),
    [
        ("models", "from hitormiss.training.metrics import Measures"),
        ("models", "def late():\n    import hitormiss.service.app"),
        ("models", "from hitormiss import load"),
        ("service", "from hitormiss import training"),
        ("service", "from ..training import run"),
        ("service", "import polars as pl"),
        ("training", "from hitormiss.cli.printing import say"),
        ("training", "from models import catalog"),
    ],
)
def test_a_wrong_import_is_noticed(folder, planted):
    assert list(wrong_imports(folder, planted))


def test_the_wheel_holds_one_package_with_every_file(tmp_path):
    with chdir(ROOT), zipfile.ZipFile(tmp_path / build_wheel(str(tmp_path))) as wheel:
        packed = {name for name in wheel.namelist() if ".dist-info/" not in name}
    assert {name.split("/")[0] for name in packed} == {"hitormiss"}
    assert {"hitormiss/py.typed", "hitormiss/cli/main.py"} < packed
    for folder in IMPORTS:
        files = (path for path in (ROOT / folder).rglob("*.*") if path.suffix != ".pyc")
        assert {f"hitormiss/{path.relative_to(ROOT).as_posix()}" for path in files} < packed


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
