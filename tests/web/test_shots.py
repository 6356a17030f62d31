import json

from playwright.sync_api import expect

PHONE = {"viewport": {"width": 340, "height": 700}, "has_touch": True, "color_scheme": "dark"}
HEAT_AT = """([x, y]) => {
    const away = (box) => Math.hypot(box.x + box.width / 2 - x, box.y + box.height / 2 - y);
    const cells = [...document.querySelectorAll(".heat polygon")];
    const cell = cells.find((cell) => away(cell.getBBox()) < 0.75);
    return Number(cell.style.getPropertyValue("--heat"));
}"""


def at(page, x, y):
    """The pixel of the court that is x feet from the screen's left and y from its top."""
    expect(page.locator("#shot-verdict")).to_contain_text("%")
    pixels_a_foot = page.locator("#court").bounding_box()["width"] / 50
    return {"x": x * pixels_a_foot, "y": y * pixels_a_foot}


def test_clicks_and_keys_place_the_shot_where_the_court_shows_it(visit, shipped):
    page = visit(shipped)
    court, verdict = page.locator("#court"), page.locator("#shot-verdict")
    for x, y, zone in [
        (48.5, 7, "Right corner 3"),
        (25, 6, "Restricted area"),
        (25, 29.5, "Above the break 3"),
        (25, 28.5, "Mid range"),
        (2.5, 7, "Left corner 3"),
    ]:
        court.click(position=at(page, x, y))
        expect(verdict).to_contain_text(zone)
        is_inside_the_drawn_line = page.locator(".three-point").evaluate(
            "(line, [x, y]) => line.isPointInFill(new DOMPoint(x, y))", [x, y]
        )
        assert is_inside_the_drawn_line != zone.endswith("3")

    page.keyboard.press("ArrowRight")
    expect(verdict).to_contain_text("Mid range")
    page.keyboard.press("Shift+ArrowLeft")
    expect(page.locator("#shot-curl")).to_contain_text('{"x":0,')


def test_the_heat_map_shows_the_chosen_measure(visit, shipped):
    page = visit(shipped)
    expect(page.locator("#legend-ticks")).to_contain_text("%")
    rim, long_two, corner = (
        page.evaluate(HEAT_AT, spot) for spot in ([25, 5.4], [5, 6.5], [2, 6.5])
    )
    assert rim > max(long_two, corner) + 0.2

    page.get_by_label("Expected points").check()
    expect(page.locator("#legend-ticks")).not_to_contain_text("%")
    assert page.evaluate(HEAT_AT, [2, 6.5]) > page.evaluate(HEAT_AT, [5, 6.5]) + 0.2


def test_fields_reach_the_prediction_and_its_curl(visit, shipped, run_curl):
    page = visit(shipped)
    page.get_by_label("Shot type").select_option("jumper")
    page.get_by_label("Position").select_option("guard")
    player = page.locator("#players option").first.get_attribute("value")
    page.get_by_label("Player").fill(player)
    expect(page.locator("#contributions th[scope=row]")).to_have_text(
        ["Average shot", "Location", "Shot type", "Position", "Player"]
    )
    make = json.loads(run_curl(page.locator("#shot-curl")))["probabilities"]["make"]
    expect(page.locator("#shot-verdict strong")).to_have_text(f"{make:.0%}")
    expect(page.locator("#contributions td").last).to_have_text(f"{make:.1%}")

    page.get_by_label("Player").fill("<script>alert(1)</script>")
    expect(page.locator("#shot-notes li")).to_have_count(1)


def test_a_phone_can_tap_the_court_and_never_scrolls_sideways(visit, shipped):
    page = visit(shipped, **PHONE)
    page.locator("#court").tap(position=at(page, 1.5, 7))
    expect(page.locator("#shot-verdict")).to_contain_text("Left corner 3")
    for view in ("Shots", "Reviews", "Models"):
        page.get_by_role("link", name=view).tap()
        expect(page.locator(f"#{view.lower()}-view pre")).to_be_visible()
        assert page.evaluate("document.documentElement.scrollWidth") == PHONE["viewport"]["width"]
