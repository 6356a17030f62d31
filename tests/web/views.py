"""How the tests drive the two main views, and what they expect an answer to be."""

from collections.abc import Callable
from typing import NamedTuple

import httpx
from playwright.sync_api import expect

PHONE = {"viewport": {"width": 390, "height": 720}, "has_touch": True, "color_scheme": "dark"}
LANDSCAPE = {"viewport": {"width": 750, "height": 342}, "has_touch": True}


class View(NamedTuple):
    task: str
    box: str  # An input to type in.
    texts: tuple[str, str]  # Two things to type, with clearly different answers.
    body: Callable[[str], dict]  # The request for one of them.
    path: str

    def type(self, page, which):
        page.locator(self.box).fill(self.texts[which])

    def answer(self, page):
        return page.locator(f"#{self.task}-answer")

    def expect_state(self, page, state):
        expect(self.answer(page)).to_have_attribute("data-state", state)

    def expect_answer(self, page, url, which, key="", model=None):
        """The page shows, as current, what the service itself says for that input."""
        reply = httpx.post(
            f"{url}/predict/{self.task}",
            params={"model": model or self.task},
            json=self.body(self.texts[which]),
            headers={"X-API-Key": key},
            timeout=30,
        ).json()
        probability = next(iter(reply["probabilities"].values()))

        page.wait_for_function(
            """([selector, probability]) => {
                const share = document.querySelector(selector)?.style.getPropertyValue("--share");
                return Math.abs(share - probability) < 1e-5;
            }""",
            arg=[f"#{self.task}-answer[data-state=current] .meter", probability],
        )


SHOTS = View(
    "shot",
    "[name=seconds_left]",
    ("300", "1"),
    lambda seconds: {"x": 25, "y": 30, "seconds_left": int(seconds)},
    "/#shots?x=25&y=30",
)
REVIEWS = View(
    "review",
    "#review",
    ("A witty, moving film.", "Rather dull and tedious."),
    lambda text: {"text": text},
    "/#reviews",
)
VIEWS = (SHOTS, REVIEWS)


def settled(page):
    """Waits until everything in sight belongs to the inputs."""
    expect(page.locator(".view:visible .verdict strong").first).to_be_visible()
    expect(page.locator(".view:visible [data-state]:not([data-state=current])")).to_have_count(0)


def map_of(page):
    settled(page)
    return page.locator("#heat").inner_html()
