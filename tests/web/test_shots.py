import json
import re

import numpy as np
import pytest
from playwright.sync_api import expect

from hitormiss.models import catalog
from tests.web.views import LANDSCAPE, PHONE, settled

# The place on the colour scale, from 0 to 1, of the cell seen at a spot; or null if it is grey.
HEAT_AT = """([x, y]) => {
    const court = document.getElementById("court");
    const pixel = new DOMPoint(x, y).matrixTransform(court.getScreenCTM());
    const layers = document.elementsFromPoint(pixel.x, pixel.y);
    const cell = layers.find((layer) => layer.matches("#heat path"));
    if (!cell) return "gap";
    return cell.matches(".beyond") ? null : Number(cell.style.getPropertyValue("--heat"));
}"""
TALL = {"viewport": {"width": 1200, "height": 900}}


def pixel(page, x, y):
    """Where on the screen the court's spot is."""
    box = page.locator("#court").bounding_box()
    return box["x"] + x * box["width"] / 50, box["y"] + y * box["width"] / 50


def middle(marker):
    box = marker.locator(".halo").bounding_box()
    return box["x"] + box["width"] / 2, box["y"] + box["height"] / 2


def heat_at(page, *spots):
    settled(page)
    return page.evaluate(f"(spots) => spots.map({HEAT_AT})", spots)


def chance(page):
    settled(page)
    return int(page.locator("#shot-verdict strong").inner_text().strip("%"))


def test_clicks_and_keys_place_the_shot_and_back_undoes_it(visit, shipped):
    page = visit(shipped, **TALL)
    verdict, hint = page.locator("#shot-verdict"), page.get_by_text("Arrow keys move the shot")
    settled(page)
    expect(hint).to_be_hidden()
    for x, y, zone in [
        (48.5, 7, "Right corner 3"),
        (25, 29.5, "Above the break 3"),
        (25, 6, "Restricted area"),
        (2.5, 7, "Left corner 3"),
    ]:
        page.mouse.click(*pixel(page, x, y))
        expect(verdict).to_contain_text(zone)
        expect(page).to_have_url(re.compile(rf"x={x}&y={y}$"))

    expect(hint).to_be_visible()
    page.keyboard.press("ArrowRight")
    expect(verdict).to_contain_text("Mid range")
    expect(page).to_have_url(re.compile("x=3.5"))
    page.go_back()
    expect(verdict).to_contain_text("Left corner 3")


@pytest.mark.parametrize("model", ["shot", "shot-wnba"])
def test_expected_points_change_at_the_models_own_line(visit, shipped, model):
    page = visit(shipped, f"/#shots?model={model}&measure=points", **TALL)
    radius = catalog.load(model, "shot").describe()["court"]["arc_radius"]
    angles = np.radians(np.arange(-60, 60, 2))
    inside, outside = (
        heat_at(page, *np.c_[25 + feet * np.sin(angles), 5.25 + feet * np.cos(angles)].tolist())
        for feet in (radius - 0.25, radius + 0.25)
    )
    inside, outside = ([heat for heat in side if heat != "gap"] for side in (inside, outside))
    assert min(len(inside), len(outside)) > 30
    assert max(inside) < min(outside)


def test_the_map_is_grey_beyond_a_shot_types_reach(visit, shipped):
    page = visit(shipped, "/#shots?shot_type=dunk", **TALL)
    rim, far = heat_at(page, [25, 6.5], [25, 26])
    assert (rim, far) == (1, None)
    expect(page.locator("#map-note")).to_contain_text("no dunk")


def test_every_field_reaches_the_prediction_and_its_curl(visit, shipped, shot_model, run_curl):
    page = visit(shipped, provoked="422")
    fields = [field for field in shot_model.describe()["fields"] if not field["required"]]
    for field in fields:
        box = page.get_by_label(field["title"], exact=True)
        (box.select_option if field["choices"] else box.fill)(str(field["example"]))
    page.get_by_label("Game clock").fill("1:35")
    settled(page)
    titles = page.locator("#contributions th[scope=row]").all_inner_texts()
    assert set(titles) == {"Average shot", "Location", *(field["title"] for field in fields)}
    expect(page.locator("#shot-curl")).to_contain_text('"seconds_left":95')
    make = json.loads(run_curl(page.locator("#shot-curl")))["probabilities"]["make"]
    expect(page.locator("#shot-verdict strong")).to_have_text(f"{make:.0%}")
    expect(page.locator("#contributions td").last).to_have_text(f"{make:.1%}")

    for wrong in ("0", "late"):
        page.get_by_label("Period").fill(wrong)
        expect(page.locator("#field-period-problem")).to_be_visible()
        expect(page.locator("#shot-answer")).to_have_attribute("data-state", "failed")


def test_players_are_suggested_and_the_box_stays_put(visit, shipped):
    page = visit(shipped, **TALL)
    box, options = page.get_by_role("combobox", name="Player"), page.locator("[role=option]")
    settled(page)
    page.wait_for_load_state("networkidle")
    place = box.bounding_box()
    for typed, name in [("Giannis", "Antetokounmpo"), ("shai", "Gilgeous"), ("jokić", "Nikola")]:
        box.fill(typed)
        expect(options.first).to_contain_text(name)
    box.fill("Stephen C")
    expect(page.locator("#shot-verdict")).to_contain_text("Stephen Curry")
    expect(page.locator("#shot-note")).not_to_contain_text("Unknown")
    box.fill("curry")
    page.get_by_role("option", name="Seth Curry").click()
    expect(box).to_have_value("Seth Curry")

    box.fill("Lebrun James")
    suggested = page.locator("#shot-note").get_by_role("button", name="LeBron James")
    expect(suggested).to_be_visible()
    assert box.bounding_box() == place
    suggested.click()
    expect(box).to_have_value("LeBron James")


def test_two_players_share_one_map(visit, shipped):
    page = visit(shipped, "/#shots?player=Stephen+Curry", **TALL)
    alone = chance(page)
    page.get_by_role("combobox", name="Compare with").fill("Giannis")
    expect(page.locator(".duel .aside")).to_have_text(["Stephen Curry", "Giannis Antetokounmpo"])
    expect(page.locator(".duel strong").first).to_have_text(f"{alone}%")
    rim, three = heat_at(page, [25, 6.5], [25, 30.3])
    assert rim < 0.5 < three
    expect(page.locator("#legend-ticks span").last).to_contain_text("Curry")


def test_the_defender_closes_in_by_mouse_and_keyboard(visit, shipped):
    page = visit(shipped, "/#shots?x=25&y=30&defender_distance=8", **TALL)
    box, defender = page.get_by_label("Nearest defender"), page.locator("#defender")
    open_chance, (open_heat,) = chance(page), heat_at(page, [45, 26])
    page.mouse.move(*middle(defender))
    page.mouse.down()
    page.mouse.move(*pixel(page, 27, 30), steps=4)
    expect(box).to_have_value("2")
    assert chance(page) < open_chance - 5
    assert heat_at(page, [45, 26])[0] < open_heat
    page.mouse.up()
    assert middle(defender) == pytest.approx(pixel(page, 27, 30), abs=2)

    page.keyboard.press("ArrowLeft")
    expect(defender).to_have_attribute("aria-valuetext", "1.5 ft, very tight")
    page.keyboard.press("Delete")
    expect(box).to_have_value("")
    expect(page.locator("#shot-curl")).to_contain_text('{"x":25,"y":30}')


def test_a_finger_drags_the_defender_without_scrolling(visit, shipped):
    page = visit(shipped, "/#shots?x=25&y=14&defender_distance=8", **PHONE)
    settled(page)
    start, end = middle(page.locator("#defender")), pixel(page, 25, 11)
    touch = page.context.new_cdp_session(page)
    for kind, spots in (("Start", [start]), ("Move", [end]), ("End", [])):
        points = [{"x": x, "y": y} for x, y in spots]
        touch.send("Input.dispatchTouchEvent", {"type": f"touch{kind}", "touchPoints": points})
    expect(page).to_have_url(re.compile(r"x=25&y=14&defender_distance=3$"))


@pytest.mark.parametrize("screen", [PHONE, LANDSCAPE], ids=["upright", "landscape"])
def test_a_phone_keeps_the_answer_in_sight_and_never_scrolls_sideways(visit, shipped, screen):
    page = visit(shipped, "/#shots?shot_type=dunk", **screen)
    settled(page)
    page.touchscreen.tap(*pixel(page, 1.5, 7))
    expect(page.locator("#shot-verdict")).to_contain_text("Left corner 3")
    page.get_by_label("Touch time").focus()
    for part in ("#shot-verdict strong", "#shot-note p", "[name=touch_time]"):
        expect(page.locator(part)).to_be_in_viewport(ratio=0.99)
    for view in ("Reviews", "Film", "Models", "Shots"):
        page.get_by_role("link", name=view).tap()
        expect(page.locator(f"#{view.lower()}-view :is(strong, td)").first).to_be_visible()
        assert page.evaluate("document.documentElement.scrollWidth") == screen["viewport"]["width"]
