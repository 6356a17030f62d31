"""The pages that describe the service: its models' cards, and its API."""

from playwright.sync_api import expect


def test_a_card_shows_its_metrics_and_a_point_for_each_bin(visit, shipped, review_model):
    page = visit(shipped, "/#models")
    page.locator("#card-model").select_option("review")
    expect(page.locator("#card")).to_contain_text(review_model.id)
    card = review_model.card
    expect(page.locator("#card")).to_contain_text(f"{card['metrics']['accuracy']:.1%}")
    expect(page.locator(".calibration circle")).to_have_count(len(card["calibration"]))


def test_swagger_ui_makes_a_prediction(visit, shipped):
    page = visit(shipped, "/docs")
    page.locator("[id$=-predict_review] .opblock-summary-control").click()
    page.get_by_role("button", name="Try it out").click()
    page.get_by_role("button", name="Execute").click()
    expect(page.locator(".live-responses-table")).to_contain_text('"probabilities"')
