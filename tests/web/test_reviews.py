import json
import re

import httpx
import pytest
from playwright.sync_api import expect

from tests.web.views import LANDSCAPE, PHONE, settled


def write(page, text):
    page.locator("#review").fill(text)
    expect(page.locator(".words")).to_have_text(text)


def test_typing_marks_each_word_and_changes_the_verdict(visit, shipped):
    page = visit(shipped, "/#reviews")
    box, label = page.get_by_role("textbox", name="Review"), page.locator("#review-verdict .label")
    expect(label).to_have_text("fresh")
    box.clear()
    expect(label).to_have_count(0)
    box.press_sequentially("tedious and dull")
    expect(page.locator(".words")).to_have_text("tedious and dull")
    expect(label).to_have_text("rotten")
    expect(page.locator(".words .negative").first).to_have_text("tedious")
    expect(page.locator("#top-words li")).to_have_count(20)
    expect(page.locator("#search-hint")).to_be_visible()

    write(page, "😀😀 İ think it is superb")
    expect(page.locator(".words .positive").last).to_have_text("superb")
    write(page, "素晴らしい 映画")
    expect(label).to_have_text("unknown")


@pytest.mark.parametrize("screen", [PHONE, LANDSCAPE], ids=["upright", "landscape"])
def test_a_long_review_has_its_own_scale_and_its_verdict_in_sight(visit, shipped, screen):
    page = visit(shipped, "/#reviews", **screen)
    write(
        page,
        "A masterpiece. " + "They walk to the station and then wait for a train. " * 80 + "9/10",
    )
    masterpiece = page.locator(".words .positive", has_text="masterpiece")
    assert float(masterpiece.evaluate("(word) => word.style.getPropertyValue('--size')")) > 0.5
    expect(page.locator(".words-key")).to_contain_text("Repeats were counted the first time")
    for place in ("#review", ".words-key"):
        page.locator(place).scroll_into_view_if_needed()
        expect(page.locator("#review-verdict strong")).to_be_in_viewport(ratio=1)


def test_markup_and_shell_syntax_stay_text_and_copy_is_current(visit, shipped, run_curl):
    page = visit(shipped, "/#reviews", permissions=["clipboard-read", "clipboard-write"])
    text = '<script>alert(1)</script> <img src=x> isn\'t "$HOME" $(echo a) `echo b` \\ fun!\nEnd'
    settled(page)
    held = []
    page.route("**/explain/words*", lambda route: held.append(route), times=1)
    with page.expect_request("**/explain/words*"):
        page.locator("#review").fill(text)
    copy = page.locator("#review-curl button")
    copy.press("Enter")
    expect(copy).to_have_text("Copied")
    assert "alert(1)" in page.evaluate("navigator.clipboard.readText()")

    held[0].continue_()
    expect(page.locator(".words")).to_have_text(text)
    expect(copy).to_be_focused()
    expect(page.locator("main script, main img")).to_have_count(0)
    words = json.loads(run_curl(page.locator("#review-curl")))["words"]
    assert page.locator(".words .word").all_text_contents() == [word["word"] for word in words]


def test_a_refusal_is_shown_until_the_text_is_mended(visit, shipped):
    page = visit(shipped, "/#reviews", provoked="422|413")
    page.locator("#review").fill("long " * 20_001)
    expect(page.locator("#review-note")).to_contain_text("characters")
    expect(page.locator("#review-answer")).to_have_attribute("data-state", "failed")
    write(page, "short")
    expect(page.locator(".problem:visible")).to_have_count(0)


def test_a_film_gets_its_share_its_interval_and_a_verdict_a_review(visit, shipped):
    page = visit(shipped, "/#film")
    texts = ["A superb, moving film.", "Tedious and dull.", "素晴らしい 映画", "Witty and warm."]
    page.locator("#film").fill("\n\n".join(texts))
    expect(page.locator("#film-reviews p")).to_have_text(texts)
    expect(page.locator("#film-reviews .called")).to_contain_text(
        ["fresh", "rotten", "unknown", "fresh"]
    )
    film = httpx.post(f"{shipped}/predict/film", json={"texts": texts}, timeout=30).json()
    settled(page)
    shown = re.findall(r"(\d+)%", page.locator("#film-verdict .headline").inner_text())
    exact = [100 * share for share in (film["share"]["fresh"], film["low"], film["high"])]
    assert list(map(int, shown)) == pytest.approx(exact, abs=0.5)


def test_the_key_is_asked_for_until_it_is_right_and_never_shown(visit, customised, run_curl):
    page = visit(customised, "/#reviews", provoked="401")
    page.get_by_label("API key").fill("wrong ключ")
    expect(page.locator("#key-refused")).to_be_hidden()
    page.keyboard.press("Enter")
    expect(page.locator("#key-refused")).to_be_visible()
    page.get_by_label("API key").fill("s3cret")
    page.keyboard.press("Enter")
    assert json.loads(run_curl(page.locator("#review-curl"), API_KEY="s3cret"))["label"] == "fresh"
    assert "s3cret" not in page.content()


@pytest.fixture
def unlocked(visit, customised):
    page = visit(customised, "/#reviews", provoked="401|ERR_FAILED")
    page.get_by_label("API key").fill("s3cret")
    page.keyboard.press("Enter")
    return page


def test_similar_reviews_are_decoded_and_short_and_go_when_search_fails(unlocked):
    write(unlocked, "shrill western")
    nearest = unlocked.locator("#similar li").first
    expect(nearest).to_contain_text("shrill")
    expect(nearest).to_contain_text("<img src=x> François")
    expect(nearest).not_to_contain_text("null")
    assert len(nearest.inner_text()) < 300
    expect(unlocked.locator("#search-hint")).to_be_hidden()

    unlocked.route("**/search/**", lambda route: route.abort())
    write(unlocked, "witty comedy")
    expect(unlocked.locator("#search-problem")).to_be_visible()
    expect(nearest).to_have_count(0)


def test_a_card_that_fails_to_load_leaves_no_other_in_its_place(unlocked):
    unlocked.get_by_role("link", name="Models").click()
    unlocked.locator("#card-model").select_option("index")
    expect(unlocked.locator("#card")).to_contain_text("index@")
    expect(unlocked.locator(".calibration")).to_have_count(0)

    unlocked.route("**/models/review", lambda route: route.abort())
    unlocked.locator("#card-model").select_option("review")
    expect(unlocked.locator("#card-problem")).to_be_visible()
    expect(unlocked.locator("#card")).to_be_empty()


def test_a_model_keeps_its_own_labels_on_the_right_sides(unlocked):
    unlocked.locator("#review-model").select_option("numbered")
    write(unlocked, "A superb, witty comedy.")
    expect(unlocked.locator("#review-verdict .label.positive")).to_have_text("1")
    expect(unlocked.locator("#top-words h2")).to_have_text(
        ["Strongest 1 words", "Strongest 0 words"]
    )
