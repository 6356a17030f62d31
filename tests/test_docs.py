"""The commands, Python examples, replies and figures that the README and the docs show."""

import json
import re
import shlex
import shutil
import subprocess
import zipfile
from pathlib import Path

import polars as pl
import pytest
from distributed import LocalCluster

from hitormiss import load
from hitormiss.models.catalog import SHIPPED
from hitormiss.training.sources import PublicData
from tests import samples
from tests.servers import serving

ROOT = Path(__file__).parents[1]
PAGES = [ROOT / "README.md", *sorted(ROOT.glob("docs/*.md"))]
CURL = re.compile(r"^\$ (curl (?:.*\\\n)*.*)\n([^$`]+)", re.MULTILINE)
SHELL = re.compile(r"^```sh\n(.*?)^```", re.MULTILINE | re.DOTALL)
COMMANDS = [
    shlex.split(line, comments=True)[1:]
    for page in PAGES
    for block in SHELL.findall(page.read_text())
    for line in block.replace("\\\n", " ").splitlines()
    if line.startswith("hitormiss ")
]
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
    names = {"Player 0": "Stephen Curry", "Player 1": "Seth Curry"}
    team = pl.when(pl.col("player").is_in(["Player 0", "Player 2"])).then(pl.lit("Warriors"))
    shots = samples.shots().with_columns(
        pl.col("player").replace(names), team=team.fill_null("Nets")
    )
    shots.write_csv("shots.csv")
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


def write_own_files(small_models):
    """The other made-up files that commands name."""
    reviews = samples.reviews(200, seed=1)
    reviews.write_csv("more-reviews.csv")
    reviews.write_excel("reviews.xlsx")
    stars = pl.when(pl.col("label") == "fresh").then(4.5).otherwise(1)
    reviews.select(Name="film", Year=2020, Rating=stars, Review="text").write_csv("letterboxd.csv")
    for name, label in (("good.txt", "fresh"), ("bad.txt", "rotten")):
        Path(name).write_text("\n".join(reviews.filter(label=label)["text"]))
    with zipfile.ZipFile("season.csv.zip", "w") as archive:
        archive.write("shots.csv")
    for name in ("mine", "my-models", "seasons"):
        Path(name).mkdir()
    shutil.copy("shots.csv", "seasons")
    shutil.copy(small_models / "small-review.joblib", "mine/review.joblib")


@pytest.mark.parametrize("command", COMMANDS, ids=" ".join)
def test_each_command_shown_runs(command, hitormiss, folder, small_models, monkeypatch, request):
    write_own_files(small_models)
    for name in filter(re.compile(r"NBA_.*|critics\.csv").fullmatch, command):
        Path(name).symlink_to(next(request.getfixturevalue("data").glob(f"*/{name}")))
    # With no files, `train` would download the public data. Small files stand in for it.
    monkeypatch.setattr(PublicData, "download", lambda *_: [Path(f"{command[1]}s.csv")])
    if "--scheduler" in command:
        cluster = LocalCluster(
            1, host="127.0.0.1", protocol="tcp://", processes=False, dashboard_address=None
        )
        request.addfinalizer(cluster.close)
        command = [cluster.scheduler_address if "://" in word else word for word in command]
    if command[0] == "serve":
        with serving(*command[1:]) as server:
            assert server.events("model loaded")
    else:
        ran = hitormiss(*command)
        assert ran.code == 0, ran.err


def test_the_readmes_figures_are_the_cards():
    table = re.findall(r"^\| `([\w-]+)` \|[^|]*\|([^|]*)\|", PAGES[0].read_text(), re.MULTILINE)
    assert {name for name, _ in table} == set(SHIPPED)
    for name, shown in table:
        metrics = load(name).card["metrics"]
        figures = (f"log loss {metrics['log_loss']:.4f}", f"accuracy {metrics['accuracy']:.1%}")
        assert shown.strip().startswith(figures), name


@pytest.mark.parametrize("page", [*PAGES, ROOT / "CHANGELOG.md"], ids=lambda page: page.name)
def test_links_between_pages_lead_somewhere(page):
    for target, anchor in re.findall(r"\]\((?!http)([^)#]*)#?([^)]*)\)", page.read_text()):
        linked = page.parent / target if target else page
        assert linked.exists(), target
        if anchor:
            titles = re.findall(r"^#+ (.*)", linked.read_text(), re.MULTILINE)
            assert anchor in [
                re.sub(r"[^\w -]", "", title.lower()).replace(" ", "-") for title in titles
            ]
