"""`train --report`: the parts that all tasks share."""

from pathlib import Path
from typing import Any

from hitormiss.models.predictor import Predictor
from hitormiss.training.alternatives import Comparison
from hitormiss.training.reports import page
from hitormiss.training.reports.page import Plot, Section, Table
from hitormiss.training.reports.plotting import BLUE, GREY, chart, finished, new_figure
from hitormiss.training.result import Trained
from hitormiss.training.workflow import workflow_for

_MEANINGS = {
    "accuracy": "Accuracy (higher is better)",
    "auc": "AUC (higher is better)",
    "log_loss": "Log loss (lower is better)",
    "brier": "Brier score (lower is better)",
    "calibration_error": "Calibration error (lower is better)",
}
_CANDIDATES = {
    "parent": "The starting model",
    "adapted": "Adapted to these rows",
    "from nothing": "Trained on these rows alone",
}
_PARTS = {
    "repeats_dropped": "Left out: repeats",
    "seen_by_parent": "Not tested on: the starting model had seen them",
    "tracking_only": "An older season, for the tracking fields alone",
    "train": "Training",
    "validation": "Validation",
    "test": "Held out for the test",
}


def write(path: Path, model: Predictor, trained: Trained, compared: Comparison | None) -> None:
    card = trained.card
    sections = [_quality(card), _calibration(card)]
    if "candidates" in card:
        sections.append(_candidates(card))
    if compared:
        header, *rows = compared.table
        table = Table("On the same held-out rows", header, rows, wide=True)
        sections.append(Section("Alternatives", compared.note, [table]))
    sections += workflow_for(model.task).model_sections(model, trained)
    data = card["data"]
    used = {title: card["rows"][part] for part, title in _PARTS.items() if card["rows"].get(part)}
    sections.append(page.sources(data["credit"], data["sources"], data["left_out"], used))
    page.write(path, f"Training report: {model.id}", card["description"], sections)


def _quality(card: dict[str, Any]) -> Section:
    labels = card["labels"]
    metrics = [
        [title, *(f"{card[whose][name]:.4f}" for whose in ("metrics", "base_rate_metrics"))]
        for name, title in _MEANINGS.items()
        if name in card["metrics"]
    ]
    confusion = [
        [f"Actually {label}", *(f"{count:,} ({count / max(sum(row), 1):.0%})" for count in row)]
        for label, row in zip(labels, card["confusion"], strict=True)
    ]
    return Section(
        "Held-out results",
        f"Fitted to {card['rows']['train']:,} rows and measured on {card['rows']['test']:,} others "
        f"({card['split']}). The base rate always answers {card['base_rate']:.1%} {labels[0]}.",
        [
            Table("Metrics", ["", "Model", "Base rate"], metrics),
            Table("Confusion matrix", ["", *(f"Predicted {name}" for name in labels)], confusion),
        ],
    )


def _candidates(card: dict[str, Any]) -> Section:
    rows = [
        [
            _CANDIDATES[candidate["name"]] + (" (kept)" if candidate["kept"] else ""),
            f"{candidate['validation_log_loss']:.4f}",
            *(f"{candidate['metrics'][name]:.4f}" for name in ("log_loss", "accuracy")),
        ]
        for candidate in card["candidates"]
    ]
    header = ["", "Validation log loss", "Held-out log loss", "Held-out accuracy"]
    text = f"Training started from {card['parent']['id']}. The validation rows chose what to keep."
    if card["parent"]["in_sample"]:
        text += " That model had trained on nearly all these rows, so its figures flatter it."
    return Section("Candidates", text, [Table("What was tried", header, rows, wide=True)])


def _calibration(card: dict[str, Any]) -> Section:
    bins = card["calibration"]
    rows = [
        [
            f"{part['from']:.2f} to {part['to']:.2f}",
            f"{part['count']:,}",
            *(page.percent(part[rate]) for rate in ("predicted", "observed")),
        ]
        for part in bins
    ]
    return Section(
        "Calibration",
        f"Held-out rows by their probability of {card['labels'][0]}, in steps of "
        f"{bins[0]['to'] - bins[0]['from']:.2f}. Steps with no rows are not listed. "
        "Honest probabilities lie on the diagonal.",
        [calibration_plot(bins), Table("Bins", ["Bin", "Rows", "Predicted", "Observed"], rows)],
    )


def calibration_plot(bins: list[dict[str, Any]]) -> Plot:
    column = {name: [part[name] for part in bins] for name in bins[0]}
    above, below = new_figure(height=6.6).subplots(2, sharex=True, height_ratios=[4, 1])
    chart("", "Observed rate", above).set(xlim=(0, 1), ylim=(-0.02, 1.02))
    above.plot([0, 1], [0, 1], "--", color=GREY, linewidth=1)
    above.vlines(column["predicted"], column["low"], column["high"], color=BLUE)
    above.plot(column["predicted"], column["observed"], "o", color=BLUE, markersize=4)
    width = bins[0]["to"] - bins[0]["from"]
    chart("Predicted probability", "Rows", below).bar(
        column["from"], column["count"], width, align="edge", color=GREY, edgecolor="white"
    )
    return finished(above, "Observed rates with 95% Wilson intervals, over each bin's row count.")
