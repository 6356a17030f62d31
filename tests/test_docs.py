"""The commands, Python examples, replies and figures that the README and the docs show."""

import json
import re
import subprocess
from pathlib import Path

import pytest

from tests import samples
from tests.servers import serving

ROOT = Path(__file__).parents[1]
PAGES = [ROOT / "README.md", *sorted(ROOT.glob("docs/*.md"))]
CURL = re.compile(r"^\$ (curl (?:.*\\\n)*.*)\n([^$`]+)", re.MULTILINE)
PYTHON = re.compile(r"^```python\n(.*?)^```", re.MULTILINE | re.DOTALL)


def rounded(reply):
    """The docs show three decimals."""
    return json.loads(reply, parse_float=lambda number: round(float(number), 3))


@pytest.fixture(scope="module")
def server():
    with serving() as server:
        yield server


@pytest.fixture
def folder(tmp_path, monkeypatch):
    """The working folder, with the user's own files that the examples name."""
    monkeypatch.chdir(tmp_path)
    samples.shots().write_csv("shots.csv")
    samples.reviews(200).write_csv("reviews.csv")
    return tmp_path


def test_the_curl_examples_give_the_replies_shown(server):
    examples = [example for page in PAGES for example in CURL.findall(page.read_text())]
    assert len(examples) >= 5
    for command, shown in examples:
        local = command.replace("localhost:8000", server.url)
        reply = subprocess.run(local, shell=True, capture_output=True, check=True).stdout
        assert rounded(reply) == rounded(shown), command


@pytest.mark.parametrize("page", ["README.md", "docs/python.md"])
def test_the_python_examples_run_and_give_the_values_shown(page, server, folder):
    code = "".join(PYTHON.findall((ROOT / page).read_text()))
    code = code.replace("http://127.0.0.1:8000", server.url)
    # A line such as `f(x)  # -> 3` becomes a check.
    code, checks = re.subn(
        r"^( *)(\S.*?)  # -> (.*)$", r"\1assert shown(\2) == \3", code, flags=re.M
    )
    assert checks

    def shown(value):
        return rounded(json.dumps(value, default=lambda array: array.tolist()))

    names = {"shown": shown}
    exec(code, names)
    for name, test in names.items():
        if name.startswith("test_"):
            test()
