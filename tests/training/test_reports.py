import re
from collections import Counter
from fractions import Fraction

import joblib
import numpy as np
import polars as pl
import pytest
from matplotlib.patches import Ellipse

from hitormiss.models import catalog
from hitormiss.models.review import film
from hitormiss.models.shot import court
from hitormiss.training import alternatives
from hitormiss.training.reports import page
from hitormiss.training.review.reports import model as review_sections
from hitormiss.training.review.reports import rates as review_rates
from hitormiss.training.review.reports import topics
from hitormiss.training.shot.reports import half_court, mixture
from hitormiss.training.shot.reports import rates as shot_rates
from tests import samples


def test_every_part_of_a_page_is_escaped(tmp_path):
    odd = '"><script>{{ 7 * 7 }}'
    blocks = [
        page.Table(odd, [odd], [[odd, page.Bar(odd, -0.5)]]),
        page.Plot(odd, odd),
        page.Tiles({odd: odd}),
        page.Quotes(odd, odd, [(odd, odd)]),
    ]
    page.write(tmp_path / "a.html", odd, odd + "\udcff", [page.Section(odd, odd, blocks)])
    html = (tmp_path / "a.html").read_text()
    assert "<script" not in html
    assert html.count("&#34;&gt;&lt;script&gt;{{ 7 * 7 }}") == 19


def test_the_drawn_three_point_line_is_the_models_and_left_is_left():
    axes = half_court.draw()
    x, y = np.array(axes.lines[2].get_data())
    assert (court.geometry(x, y).points == 3).all()
    assert (court.geometry(25 + (x - 25) * 0.99, 5.25 + (y - 5.25) * 0.99).points == 2).all()
    left, right = axes.transData.transform([(2, 7), (48, 7)])
    assert left[0] < right[0]


def test_bic_finds_the_planted_clusters():
    centres = np.array([[3, 5], [25, 30], [47, 5]])
    points = np.random.default_rng(0).normal(centres.repeat(100, axis=0))
    fitted, scores = mixture.choose_by_bic(points, 5)
    assert len(scores) == 5
    assert fitted.means_[fitted.means_[:, 0].argsort()] == pytest.approx(centres, abs=0.4)


def test_an_ellipse_holds_its_share_of_a_tilted_gaussian():
    covariance = np.array([[9.0, -5], [-5, 4]])
    points = np.random.default_rng(0).multivariate_normal([0, 0], covariance, 5000)
    length, width, angle = mixture.ellipse(covariance, 0.5)
    inside = Ellipse((0, 0), length, width, angle=angle).contains_points(points, radius=0)
    assert inside.mean() == pytest.approx(0.5, abs=0.03)


@pytest.mark.parametrize("has_films", [False, True])
def test_topics_keep_unrelated_vocabularies_apart(has_films):
    generator, themes = np.random.default_rng(0), (samples.PRAISE, samples.GENRES)
    texts = ["the " + " ".join(generator.choice(themes[row % 2], 8)) for row in range(200)]
    films = pl.Series([str(row % 100) if has_films else None for row in range(200)], dtype=str)
    found = topics.find(texts, films)
    assert sum(len(topic.members) for topic in found) == 200
    for topic in found:
        (theme,) = set(topic.members % 2)
        assert topic.words[0] in themes[theme]
        assert set(topic.typical) <= set(topic.members)


def test_mistakes_of_each_kind_come_most_confident_first():
    test = pl.DataFrame(
        {
            "text": list("abcdef"),
            "film": [None] * 6,
            "outcome": [True, True, True, False, False, False],
            "probability": [0.4, 0.1, 0.99, 0.6, 0.8, 0.01],
        }
    )
    missed, imagined = review_sections.mistakes(("fresh", "rotten"), test).blocks
    assert missed.quotes == [("b", "90.0% rotten"), ("a", "60.0% rotten")]
    assert imagined.quotes == [("e", "80.0% fresh"), ("d", "60.0% fresh")]


def explored(hitormiss, tmp_path, rows):
    rows.write_csv(tmp_path / "in.csv")
    ran = hitormiss("explore", "review", tmp_path / "in.csv", "--out", tmp_path / "out.html")
    assert ran.code == 0, ran.err
    return " ".join(re.sub("<[^>]*>", " ", (tmp_path / "out.html").read_text()).split())


def test_histogram_bars_are_the_exact_counts(monkeypatch):
    films = [(fresh, reviews) for reviews in range(20, 61) for fresh in range(reviews + 1)]
    rows = pl.DataFrame(
        [(f"{k} of {n}", float(review < k)) for k, n in films for review in range(n)],
        schema=["film", "verdict"],
        orient="row",
    )
    monkeypatch.setattr(review_rates, "finished", lambda axes, caption: axes)
    axes = review_rates.section(rows["film"], review_rates.by_group(rows, "film"), "fresh").blocks[
        0
    ]
    exact = Counter(min(int(20 * Fraction(*film)), 19) for film in films)
    assert {round(20 * bar.get_x()): bar.get_height() for bar in axes.patches} == exact


def test_ratings_without_a_quote_count_and_the_totals_agree(hitormiss, tmp_path):
    quoted = samples.reviews().select("text", "label", critic=pl.lit("Ann")).unique("text")
    more = [("", "rotten", "Bo")] * 3 + [("Superb.", "fresh", "Bo")] * 2
    more += [("Zyzzyva.", None, "Cy"), ("", None, "Di")]
    rows = pl.concat([quoted, pl.DataFrame(more, schema=quoted.schema, orient="row")])
    text = explored(hitormiss, tmp_path, rows)
    assert f"Reviews {len(quoted) + 6:,} Critics 3" in text
    assert "Bo 5 40.0%" in text
    assert "2 of 3 critics" in text

    found = re.search(r"all (\d+) distinct quotes \((\d+) repeats.*?the other (\d+) have", text)
    distinct, repeats, unplaced = map(int, found.groups())
    assert distinct + repeats == len(quoted) + 3
    assert sum(map(int, re.findall(r"(\d+) reviews, ", text))) + unplaced == distinct


def test_an_unlabelled_films_share_is_its_score(hitormiss, tmp_path, review_model):
    texts = ["Rather dull.", "It drags.", "A mess.", "Fine, I suppose.", "Not very funny."]
    text = explored(hitormiss, tmp_path, pl.DataFrame({"text": texts, "film": "Flop"}))
    assert f"Flop 5 {film.score(review_model, texts).share['fresh']:.1%}" in text


def test_quotes_lose_scraped_markup_and_zero_has_no_sign():
    assert page.quote("Fran&#231;ois<br />R&regs &c")[0] == "François R&regs &c"
    assert [page.signed(n) for n in (-0.0004, -0.0006, 0.2)] == ["0.000", "-0.001", "+0.200"]


def test_actual_and_expected_rates_cover_the_same_shots():
    shots = pl.DataFrame(
        {"group": "a", "outcome": [True, False, None], "league_make": [0.5, 0.3, 0.9], "points": 3}
    ).with_columns(league_expected_points=3 * pl.col("league_make"))
    (row,) = shot_rates.rates(shots, ["a"]).drop("group").rows()
    assert row == pytest.approx((3, 2, 0.5, 0.4, 1.5, 1.2))


def test_a_sample_keeps_a_rare_label():
    outcome = np.arange(10_000) == 7
    rows = alternatives.stratified_sample(outcome, 100)
    assert (len(set(rows)), outcome[rows].sum()) == (101, 1)


def test_train_reports_on_shots_and_compares(hitormiss, small_models, tmp_path):
    ran = hitormiss(
        "train", "shot", small_models / "shots.csv", "--out", tmp_path, "--report", "--compare"
    )
    html = (tmp_path / "shot.html").read_text()
    assert html.count("<img") == 6
    assert "make/miss boundary, where" in html
    assert html.index("Player 0") < min(html.index(f"Player {other}") for other in range(1, 6))
    for name in ("Least squares", "Gaussian classifier", "Linear SVM", "Random forest"):
        assert name in ran.out
        assert f"<td>{name}" in html


def test_train_reports_on_reviews_with_any_labels(hitormiss, tmp_path):
    rows = samples.reviews().with_columns(
        pl.col("label").replace({"fresh": "<b>$\\oops$", "rotten": "\u96e8"}),
        text=pl.col("text") + " <script>",
    )
    rows.write_csv(tmp_path / "in.csv")
    hitormiss(
        *("train", "review", tmp_path / "in.csv", "--out", tmp_path),
        *("--kind", "naive-bayes", "--report"),
    )
    html = (tmp_path / "review-nb.html").read_text()
    for expected in (
        "Most &lt;b&gt;$\\oops$",
        "&lt;script&gt;",
        "<td>superb",
        "<th>min_df 2",
        "\u2605",
    ):
        assert expected in html
    assert "<b>" not in html
    assert "Alternatives" not in html


def test_a_report_on_an_adapted_model_lists_the_candidates(hitormiss, small_models, tmp_path):
    reviews = small_models / "reviews.csv"
    hitormiss("train", "review", reviews, "--out", tmp_path, "--from", "review", "--report")
    html = (tmp_path / "review.html").read_text()
    assert "The starting model" in html
    assert html.count("(kept)") == 1
    parts = html.partition("Where the rows went")[2]
    *counts, total = (int(n.replace(",", "")) for n in re.findall(r"<td>([\d,]+)</td>", parts))
    assert sum(counts) == total == len(samples.reviews())
    assert "Joined" not in parts


def test_compare_works_without_a_report(hitormiss, small_models, tmp_path):
    ran = hitormiss(
        *("train", "review", small_models / "reviews.csv", "--out", tmp_path),
        *("--kind", "naive-bayes", "--compare"),
    )
    table = {row[0]: row[1:] for row in (re.split(r"  +", line) for line in ran.out.splitlines())}
    for name in ("Least squares, with a ridge", "TF-IDF logistic regression", "Linear SVM"):
        assert float(table[name][0]) > float(table["Base rate"][0]) + 0.15
    assert not list(tmp_path.glob("*.html"))


@pytest.mark.parametrize("solver", ["newton", "gradient-descent"])
def test_each_solver_trains_the_same_model(hitormiss, small_models, tmp_path, solver):
    hitormiss("train", "shot", small_models / "shots.csv", "--out", tmp_path, "--solver", solver)
    card = catalog.load(tmp_path / "shot.joblib", "shot").card
    usual = catalog.load(small_models / "small-shot.joblib", "shot").card
    assert card["settings"] == usual["settings"] | {"solver": solver}
    assert card["metrics"]["log_loss"] == pytest.approx(usual["metrics"]["log_loss"], abs=1e-4)
    # The last digits show that another solver did the work.
    files = (tmp_path / "shot.joblib", small_models / "small-shot.joblib")
    assert len({joblib.load(file).contents["weights"]["intercept"] for file in files}) == 2


def test_train_refuses_a_solver_for_reviews_and_a_report_over_its_input(hitormiss, tmp_path):
    given = tmp_path / "review.html"
    given.write_text(samples.reviews().write_csv())
    command = ("train", "review", given, "--out", tmp_path)
    assert "--solver is not for reviews" in hitormiss(*command, "--solver", "newton").err
    assert "one of the input files" in hitormiss(*command, "--report").err
