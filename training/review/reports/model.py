"""A review model's own sections: the search, the strongest words and the worst mistakes."""

from typing import Any

import polars as pl

from hitormiss.models.review.model import ReviewModel
from hitormiss.training.reports import page
from hitormiss.training.reports.page import Quotes, Section, Table
from hitormiss.training.result import Trained

_WORDS, _MISTAKES = 15, 6
_SETTINGS = {
    "min_df": "min_df is the fewest texts that a word or phrase must be in",
    "alpha": "alpha smooths the counts",
    "C": "a larger C lets the weights grow more",
}


def sections(model: ReviewModel, trained: Trained) -> list[Section]:
    # A model that started from another had no settings to search.
    search = [_search(trained.card["search"])] if "search" in trained.card else []
    return [*search, _words(model), mistakes(model.labels, trained.test)]


def _search(tried: list[dict[str, Any]]) -> Section:
    """A grid with a column for each min_df, and a row for each choice of the other settings."""
    best = min(trial["log_loss"] for trial in tried)
    min_dfs = sorted({trial["min_df"] for trial in tried})
    meanings = "; ".join(meaning for name, meaning in _SETTINGS.items() if name in tried[0])
    grid: dict[str, dict[int, str]] = {}
    for trial in tried:
        others = (f"{name} {trial[name]:g}" for name in trial if name not in ("min_df", "log_loss"))
        mark = "\u2605 " if trial["log_loss"] == best else ""
        grid.setdefault(", ".join(others), {})[trial["min_df"]] = f"{mark}{trial['log_loss']:.5f}"
    rows = [[name, *(cells.get(df, "") for df in min_dfs)] for name, cells in grid.items()]
    return Section(
        "Cross-validation",
        "Each setting's log loss after calibration, on folds of the training rows (of a sample, "
        f"for a large set). The star marks the lowest, which was chosen. Here {meanings}.",
        [Table("Log loss", ["", *(f"min_df {df}" for df in min_dfs)], rows, wide=True)],
    )


def _words(model: ReviewModel) -> Section:
    tables = []
    for label, words in model.top_words(_WORDS).items():
        rows = [
            [word["word"], f"{word['count']:,}", page.chance(word["probability"])] for word in words
        ]
        tables.append(Table(f"Most {label}", ["Word", "Uses", f"Chance of {label}"], rows))
    return Section("Strongest words", "Common words, each scored as a text of its own.", tables)


def mistakes(labels: tuple[str, str], test: pl.DataFrame) -> Section:
    lists = []
    for is_positive, (actual, called) in ((True, labels), (False, labels[::-1])):
        is_wrong = (pl.col("probability") >= 0.5) != is_positive
        confidence = 1 - pl.col("probability") if is_positive else pl.col("probability")
        own = test.filter(pl.col("outcome") == is_positive)
        wrong = own.filter(is_wrong).select("text", "film", confidence=confidence)
        worst = wrong.sort("confidence", "text", descending=True).head(_MISTAKES)
        quotes = [
            page.quote(text, f"{page.chance(sure)} {called}", film)
            for text, film, sure in worst.rows()
        ]
        remark = f"{len(wrong):,} of {len(own):,} held-out {actual} texts."
        lists.append(Quotes(f"Labelled {actual}, but called {called}", remark, quotes))
    return Section(
        "Most confident mistakes",
        "These come from the model as it was before any refit on all rows, so the saved model may "
        "get them right. Some may be mistakes in the labels.",
        lists,
    )
