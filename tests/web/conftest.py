import os
import re
import shutil
import subprocess

import polars as pl
import pytest
from playwright.sync_api import expect, sync_playwright

from hitormiss.training import index, run
from hitormiss.training.progress import silent
from hitormiss.training.reading.options import ReadOptions
from tests import samples
from tests.servers import serving

expect.set_options(timeout=30_000)


# Not for the whole run: Playwright holds an event loop, which would break later asyncio tests.
@pytest.fixture(scope="module")
def browser():
    chromium = shutil.which("chromium") or shutil.which("chromium-browser")
    if not chromium:
        (pytest.fail if "CI" in os.environ else pytest.skip)("chromium is not on PATH")
    with sync_playwright() as playwright:
        browser = playwright.chromium.launch(
            executable_path=chromium,
            args=["--disable-gpu", "--disable-quic", "--disable-background-networking"],
        )
        yield browser
        browser.close()


@pytest.fixture(scope="session")
def shipped():
    """The address of a service with the shipped models alone."""
    with serving() as server:
        yield server.url


@pytest.fixture(scope="session")
def customised(tmp_path_factory):
    """A service with the key `s3cret`, an index of markup, and a model labelled 1 and 0."""
    folder = tmp_path_factory.mktemp("web")
    numbered, markup = folder / "numbered.csv", folder / "markup.csv"
    reviews = samples.reviews()
    reviews.with_columns(label=(pl.col("label") == "fresh").cast(int)).write_csv(numbered)
    reviews.select(
        text="<img src=x> Fran&#231;ois: " + pl.col("text") + " and so on" * 200
    ).write_csv(markup)
    run.train("review", [numbered], ReadOptions(), silent, out=folder, name="numbered")
    index.write([markup], folder, ReadOptions(), silent)
    with serving("--models", folder, env={"HITORMISS_API_KEYS": "s3cret"}) as server:
        yield server.url


@pytest.fixture
def visit(browser):
    """Opens a page. An error in its console, or a request to another origin, fails the test."""
    faults, pages = [], []

    def open_page(origin, path="/", *, provoked=None, prepare=None, **options):
        """`provoked` matches the failed requests that the test causes, which Chromium logs."""

        def check_message(message):
            is_provoked = provoked and re.match(f"Failed to load.*({provoked})", message.text)
            if message.type == "error" and not is_provoked:
                faults.append(message.text)

        def check_request(request):
            if not request.url.startswith((f"{origin}/", "data:", "blob:")):
                faults.append(request.url)

        page = browser.new_page(**options)
        pages.append(page)
        page.on("console", check_message)
        page.on("request", check_request)
        page.on("pageerror", lambda error: faults.append(error.message))
        if prepare:
            prepare(page)
        page.goto(origin + path)
        return page

    yield open_page
    for page in pages:
        page.unroute_all(behavior="ignoreErrors")
        page.close()
    assert faults == []


@pytest.fixture
def run_curl():
    """Runs a page's curl command in a shell, and returns what it printed."""
    if not shutil.which("curl"):
        pytest.skip("curl is not on PATH")

    def run_command(panel, **variables):
        command = panel.locator("pre").text_content()
        environment = {"PATH": os.environ["PATH"], **variables}
        return subprocess.check_output(["sh", "-c", command], env=environment)

    return run_command
