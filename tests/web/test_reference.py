"""The pages that describe the service: its models' cards, and its API."""

import httpx
import pytest
from playwright.sync_api import expect


def test_a_card_shows_its_metrics_and_a_point_for_each_bin(visit, shipped, review_model):
    page = visit(shipped, "/#models?model=review")
    expect(page.locator("#card")).to_contain_text(review_model.id)
    card = review_model.card
    expect(page.locator("#card")).to_contain_text(f"{card['metrics']['accuracy']:.1%}")
    expect(page.locator(".calibration circle")).to_have_count(len(card["calibration"]))


@pytest.mark.parametrize("name", ["shot", "review"])
def test_a_cards_rows_add_up_to_its_files(visit, shipped, name):
    page = visit(shipped, f"/#models?model={name}")
    expect(page.locator("#row-counts")).to_be_visible()
    cells = page.locator("#row-counts td").all_inner_texts()
    *parts, total = (int(cell.replace(",", "")) for cell in cells)
    sources = httpx.get(f"{shipped}/models/{name}").json()["data"]["sources"]
    assert sum(parts) == total == sum(source["rows"] for source in sources)
    # Only the shot model has tracking logs.
    expect(page.get_by_text("Joined to a row")).to_have_count(int(name == "shot"))
    assert "_" not in "".join(page.locator("#card :is(dt, th):visible").all_inner_texts())


def test_a_card_of_another_task_shows_what_it_has(visit, shipped):
    card = {"model": "shot@0", "description": "Spam or ham.", "settings": {"top_k": 3}}

    def with_bare_card(page):
        page.route("**/models/shot", lambda route: route.fulfill(json=card))

    page = visit(shipped, "/#models", prepare=with_bare_card)
    expect(page.locator("#card dt")).to_have_text(["Model", "Top k"])


def test_every_route_of_the_reference_runs_from_its_own_example(visit, customised):
    page = visit(customised, "/docs", extra_http_headers={"X-API-Key": "s3cret"})
    paths = httpx.get(f"{customised}/openapi.json").json()["paths"]
    routes = page.locator(".opblock")
    expect(routes).to_have_count(sum(map(len, paths.values())))
    for route in routes.all():
        title = route.locator(".opblock-summary-control")
        title.dispatch_event("click")
        for button in (".try-out__btn", ".execute"):
            route.locator(button).dispatch_event("click")
        status = route.locator(".live-responses-table tbody .response-col_status")
        expect(status, title.inner_text()).to_have_text("200")
        title.dispatch_event("click")
