"""When the service fails, hangs, restarts or changes, no old answer passes for a new one."""

import json
import re
import shutil

import httpx
import pytest
from playwright.sync_api import expect

from hitormiss.models import catalog
from hitormiss.training import index
from hitormiss.training.progress import silent
from hitormiss.training.reading.options import ReadOptions
from tests.servers import serving, wait_for
from tests.web.views import REVIEWS, SHOTS, VIEWS, map_of, settled

both_views = pytest.mark.parametrize("view", VIEWS, ids=lambda view: view.task)
ANSWERS = re.compile("/(explain|predict)/")
NO_SERVICE = "ERR_CONNECTION|ERR_EMPTY_RESPONSE|ERR_SOCKET|503"


def with_clock(page):
    page.clock.install()


def with_stopped_clock(page):
    page.clock.install(time=0)
    page.clock.pause_at(3600)


def open_answered(visit, url, view, prepare=with_clock, **options):
    page = visit(url, view.path, prepare=prepare, **options)
    view.type(page, 0)
    view.expect_answer(page, url, 0)
    settled(page)
    return page


@both_views
def test_a_failed_request_marks_the_answer_and_is_tried_again(visit, shipped, view):
    page = open_answered(visit, shipped, view, provoked="502")
    page.route(ANSWERS, lambda route: route.fulfill(status=502, body="<h1>Bad gateway</h1>"))
    view.type(page, 1)
    expect(view.answer(page)).to_contain_text("The service answered 502")
    expect(view.answer(page).locator(".verdict")).to_have_css("opacity", "0.35")
    assert "Out of date" in view.answer(page).evaluate(
        "(answer) => getComputedStyle(answer, '::after').content"
    )
    expect(page.locator("#heat" if view is SHOTS else "#words")).to_have_css("opacity", "0.35")

    page.unroute(ANSWERS)
    page.clock.fast_forward(2000)
    view.expect_answer(page, shipped, 1)
    expect(page.locator(".problem:visible")).to_have_count(0)


@both_views
def test_a_hung_request_shows_times_out_and_gives_way_to_a_newer_one(visit, shipped, view):
    page = open_answered(visit, shipped, view, prepare=with_stopped_clock)
    ending = json.dumps(view.body(view.texts[1]), separators=(",", ":"))[-16:]
    page.route(ANSWERS, lambda route: ending in route.request.post_data or route.continue_())
    view.type(page, 1)
    view.expect_state(page, "busy")
    expect(view.answer(page).locator(".verdict")).to_have_css("opacity", "0.35")
    page.clock.fast_forward(10_000)
    expect(view.answer(page)).to_contain_text("taking too long")
    with page.expect_request("**/explain/**"):
        page.clock.fast_forward(2000)

    # The retry hangs too, and only the newer input can end it.
    with page.expect_event("requestfailed", lambda request: "/explain/" in request.url):
        view.type(page, 0)
        page.clock.fast_forward(250)
    view.expect_answer(page, shipped, 0)


def test_both_views_recover_from_a_restart(visit):
    with serving() as server:
        url = server.url
        shots, reviews = (open_answered(visit, url, view, provoked=NO_SERVICE) for view in VIEWS)
        first_map = map_of(shots)

    SHOTS.type(shots, 1)
    SHOTS.expect_state(shots, "failed")
    expect(shots.locator("#map-note")).to_contain_text("out of date")
    reviews.locator("#review-model").select_option("review-nb")
    REVIEWS.expect_state(reviews, "failed")
    expect(reviews.locator("#review-verdict, #words, #top-words")).to_have_text(["", "", ""])
    # A view that is first opened now.
    reviews.get_by_role("link", name="Models").click()
    expect(reviews.locator("#card-problem")).to_contain_text("did not answer")

    with serving(port=httpx.URL(url).port):
        SHOTS.expect_answer(shots, url, 1)
        assert map_of(shots) != first_map
        expect(reviews.locator("#card")).to_contain_text("shot@")
        reviews.go_back()
        REVIEWS.expect_answer(reviews, url, 0, model="review-nb")
        for page in (shots, reviews):
            expect(page.locator(".problem:visible")).to_have_count(0)


def test_both_views_follow_a_swapped_model_file_and_a_new_index(visit, small_models, tmp_path):
    with serving("--models", tmp_path) as server:
        shots, reviews = (open_answered(visit, server.url, view) for view in VIEWS)
        first_map = map_of(shots)
        index.write([small_models / "reviews.csv"], tmp_path, ReadOptions(), silent)
        for task in ("shot", "review"):
            shutil.copy(small_models / f"small-{task}.joblib", tmp_path / "copy")
            (tmp_path / "copy").rename(tmp_path / f"{task}.joblib")

        for view, page in zip(VIEWS, (shots, reviews), strict=True):
            swapped = catalog.load(tmp_path / f"{view.task}.joblib", view.task)
            wait_for(lambda: swapped.id in httpx.get(f"{server.url}/models").text)  # noqa: B023
            page.clock.fast_forward(5000)
            view.expect_answer(page, server.url, 0)
            expect(page.locator(view.box)).to_be_focused()
        assert map_of(shots) != first_map
        strongest = swapped.top_words(1)["fresh"][0]["word"]
        expect(reviews.locator("#top-words li").first).to_contain_text(strongest)
        expect(reviews.locator("#similar li").first).to_contain_text("similarity")


def enter_key(page, key):
    page.get_by_label("API key").fill(key)
    page.keyboard.press("Enter")


def test_a_changed_key_is_asked_for_without_taking_the_keyboard(visit):
    with serving(env={"HITORMISS_API_KEYS": "old"}) as server:
        url = server.url
        pages = [visit(url, view.path, provoked=f"401|{NO_SERVICE}") for view in VIEWS]
        for page in pages:
            expect(page.get_by_label("API key")).to_be_focused()
            enter_key(page, "old")
            settled(page)

    with serving(port=httpx.URL(url).port, env={"HITORMISS_API_KEYS": "new"}):
        for view, page in zip(VIEWS, pages, strict=True):
            view.type(page, 0)
            expect(page.locator("#key-refused")).to_be_visible()
            expect(page.locator(view.box)).to_be_focused()
            view.expect_state(page, "failed")
            enter_key(page, "new")
            view.expect_answer(page, url, 0, key="new")
            expect(page.locator("#key-form")).to_be_hidden()


def test_a_late_refusal_of_the_old_key_is_ignored(visit, customised):
    page = visit(customised, "/#reviews", provoked="401", prepare=with_stopped_clock)
    enter_key(page, "wrong")
    expect(page.locator("#key-refused")).to_be_visible()
    held = []
    page.route("**/models", lambda route: held.append(route))
    with page.expect_request("**/models"):
        page.clock.fast_forward(2000)
    enter_key(page, "s3cret")

    with page.expect_request(lambda request: "s3cret" in request.headers.get("authorization", "")):
        held[0].fulfill(status=401)
    assert page.locator("#key-form").is_hidden()


@both_views
def test_a_reload_or_a_visit_to_the_reference_keeps_everything(visit, customised, view):
    page = visit(customised, view.path, provoked="401")
    enter_key(page, "s3cret")
    model = "review-nb" if view is REVIEWS else "shot"
    page.locator(f"#{view.task}-model").select_option(model)
    view.type(page, 1)
    expect(page).to_have_url(re.compile("model=review-nb" if view is REVIEWS else "seconds_left"))
    page.reload()
    view.expect_answer(page, customised, 1, key="s3cret", model=model)

    page.get_by_role("link", name="API").click()
    page.get_by_role("link", name="Back to the hitormiss page").click()
    view.expect_answer(page, customised, 1, key="s3cret", model=model)
    expect(page.locator(view.box)).to_have_value(view.texts[1])
    assert not re.search("s3cret|tedious", page.url)
