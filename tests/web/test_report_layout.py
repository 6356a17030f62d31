import pytest

from hitormiss.training.reports import page as report

A4_PIXELS = 688  # Within the page's margins.
OVERFLOWS = """() => [...document.querySelectorAll("html, article, td, th")]
    .filter((part) => part.scrollWidth > part.clientWidth + 1).map((part) => part.tagName)"""


@pytest.mark.parametrize(("media", "width"), [("screen", 360), ("print", A4_PIXELS)])
def test_tables_fit_a_phone_and_a4(browser, tmp_path, media, width):
    header = ["", "Shots", "Made", "Expected", "Points a shot", "Expected points", "Difference"]
    row = ["Above the break 3", "218,701", "47.5%", "47.1%", "1.093", "1.088"]
    tables = [
        report.Table("Wide", header, [[*row, report.Bar("+0.005", 0.5)]], wide=True),
        report.Table("Narrow", header[:3], [["a_long_name_" * 8, "1,812", "60.6%"]]),
    ]
    report.write(tmp_path / "a.html", "Title", "", [report.Section("Tables", "", tables)])
    page = browser.new_page(viewport={"width": width, "height": 720})
    page.emulate_media(media=media)
    page.goto((tmp_path / "a.html").as_uri())
    assert page.evaluate(OVERFLOWS) == []
    page.close()
