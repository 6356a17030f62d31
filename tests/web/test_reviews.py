import json

import pytest
from playwright.sync_api import expect


def write(page, text):
    page.get_by_role("textbox", name="Review").fill(text)
    expect(page.locator("#words")).to_have_text(text)


def test_typing_marks_each_word_and_changes_the_verdict(visit, shipped):
    page = visit(shipped, "/#reviews")
    box, label = page.get_by_role("textbox", name="Review"), page.locator("#review-verdict .label")
    expect(label).to_have_text("fresh")
    box.clear()
    expect(label).to_have_count(0)
    box.press_sequentially("tedious and dull")
    expect(page.locator("#words")).to_have_text("tedious and dull")
    expect(label).to_have_text("rotten")
    expect(page.locator("#words .negative").first).to_have_text("tedious")
    expect(page.locator("#top-words li")).to_have_count(20)
    expect(page.locator("#search-hint")).to_be_visible()

    write(page, "😀😀 İ think it is superb")
    expect(page.locator("#words .positive").last).to_have_text("superb")
    write(page, "素晴らしい 映画")
    expect(label).to_have_text("unknown")


def test_markup_and_shell_syntax_stay_text(visit, shipped, run_curl):
    page = visit(shipped, "/#reviews")
    text = '<script>alert(1)</script> <img src=x> isn\'t "$HOME" $(echo a) `echo b` \\ fun!\nEnd'
    write(page, text)
    expect(page.locator("main script, main img")).to_have_count(0)
    words = json.loads(run_curl(page.locator("#review-curl")))["words"]
    assert [text[word["start"] : word["end"]] for word in words] == [w["word"] for w in words]
    assert page.locator("#words .word").all_text_contents() == [word["word"] for word in words]


def test_a_refusal_is_shown_until_the_text_is_mended(visit, shipped):
    page = visit(shipped, "/#reviews", refusal=422)
    page.get_by_role("textbox", name="Review").fill("long " * 20_001)
    expect(page.locator("#review-problem")).to_contain_text("characters")
    expect(page.locator("#review-verdict .label")).to_have_count(0)
    write(page, "short")
    expect(page.locator("#review-problem")).to_be_hidden()


@pytest.fixture
def unlocked(visit, customised):
    page = visit(customised, "/#reviews", refusal=401)
    page.get_by_label("API key").fill("s3cret")
    page.keyboard.press("Enter")
    return page


def test_the_key_is_asked_for_until_it_is_right_and_never_shown(visit, customised, run_curl):
    page = visit(customised, "/#reviews", refusal=401)
    page.get_by_label("API key").fill("wrong ключ")
    expect(page.locator("#key-refused")).to_be_hidden()
    page.keyboard.press("Enter")
    expect(page.locator("#key-refused")).to_be_visible()
    page.get_by_label("API key").fill("s3cret")
    page.keyboard.press("Enter")
    assert json.loads(run_curl(page.locator("#review-curl"), API_KEY="s3cret"))["label"] == "fresh"
    assert "s3cret" not in page.content()


def test_an_index_adds_similar_reviews_and_a_card_without_a_plot(unlocked):
    write(unlocked, "shrill western")
    nearest = unlocked.locator("#similar li").first
    expect(nearest).to_contain_text("shrill")
    expect(nearest).to_contain_text("<img src=x>")
    expect(nearest).not_to_contain_text("null")
    expect(unlocked.locator("#search-hint")).to_be_hidden()

    unlocked.get_by_role("link", name="Models").click()
    unlocked.locator("#card-model").select_option("index")
    expect(unlocked.locator("#card")).to_contain_text("index@")
    expect(unlocked.locator(".calibration")).to_have_count(0)


def test_a_model_keeps_its_own_labels_on_the_right_sides(unlocked):
    unlocked.locator("#review-model").select_option("numbered")
    write(unlocked, "A superb, witty comedy.")
    expect(unlocked.locator("#review-verdict .label.positive")).to_have_text("1")
    expect(unlocked.locator("#top-words h2")).to_have_text(
        ["Strongest 1 words", "Strongest 0 words"]
    )
