"""Starting from a model: which one, which rows can judge it fairly, and which candidate to keep.

The candidates are the parent as it is, the parent adapted to the rows, and a model from nothing.
"""

from collections.abc import Mapping
from typing import Any, NamedTuple

import numpy as np
import polars as pl

from hitormiss.models import catalog
from hitormiss.models.arrays import Flags, Floats
from hitormiss.models.predictor import Predictor
from hitormiss.training import overlap, result
from hitormiss.training.metrics import log_losses
from hitormiss.training.progress import Say

NO_PARENT = "none"
PARENT, ADAPTED, FROM_NOTHING = overlap.PARENT, "adapted", "from nothing"
_MIN_NEW_ROWS_A_LABEL = 5


class Candidate(NamedTuple):
    """The positive label's probabilities, each from a fit that did not see that row."""

    validation: Floats
    test: Floats
    # How many numbers were fitted or chosen on the validation rows themselves. Each flatters their
    # summed log loss by about 1, which is added back, as in Akaike's information criterion.
    tuned: float = 0


class Choice(NamedTuple):
    name: str
    test: pl.DataFrame  # The test rows that were measured, with the winner's `probability`.
    card: dict[str, Any]  # `parent` and `candidates`.


def resolve(start: catalog.ModelChoice | None, task: str, default: str) -> Predictor | None:
    """The model that `--from` names, or else `default`. Either may be NO_PARENT."""
    start = default if start is None else start
    return None if start == NO_PARENT else catalog.load(start, task)


def mark_new(parent: Predictor, rows: pl.DataFrame, say: Say) -> pl.DataFrame:
    """Add `is_new`. The parent is too sure of its own training rows, so only new ones judge it."""
    found = overlap.find(parent, rows)
    say(f"Starting from {parent.id}")
    if found.share:
        say(
            f"It trained on about {found.share:.0%} of these rows. "
            "They would flatter it, so only the others adapt and measure it."
        )
    return rows.with_columns(is_new=~found.seen)


def can_adapt(rows: pl.DataFrame) -> bool:
    """Whether these marked rows hold enough that the parent has not seen."""
    outcome = rows.filter("is_new")["outcome"]
    return bool(min(outcome.sum(), (~outcome).sum()) >= _MIN_NEW_ROWS_A_LABEL)


def choose(
    parent: Predictor,
    candidates: Mapping[str, Candidate],
    validation: pl.DataFrame,
    test: pl.DataFrame,
) -> Choice:
    """The candidate with the lowest validation log loss. The test rows choose nothing.

    Both tables need `outcome` and `is_new`. Where nearly no row is new, all rows are used, and the
    card says that the parent's figures are in-sample.
    """
    is_fair = can_adapt(validation) and test["is_new"].any()

    def judges(rows: pl.DataFrame) -> Flags:
        return rows["is_new"].to_numpy() if is_fair else np.ones(len(rows), dtype=bool)

    validating, testing = judges(validation), judges(test)
    outcome, test_outcome = validation["outcome"].to_numpy(), test["outcome"].to_numpy()[testing]
    losses = {
        name: float(log_losses(candidate.validation, outcome)[validating].mean())
        + candidate.tuned / len(validation)
        for name, candidate in candidates.items()
    }
    best = min(losses, key=losses.__getitem__)
    card = {
        "parent": {"id": parent.id, "credit": _credit(parent), "in_sample": not is_fair},
        "candidates": [
            {
                "name": name,
                "kept": name == best,
                "validation_log_loss": round(losses[name], 5),
                "metrics": result.rounded(candidate.test[testing], test_outcome),
            }
            for name, candidate in candidates.items()
        ],
    }
    return Choice(best, test.with_columns(probability=candidates[best].test).filter(testing), card)


def _credit(model: Predictor) -> str:
    """Whose data the model learned from, its own parent's included."""
    credits = [model.card["data"]["credit"], model.card.get("parent", {}).get("credit")]
    return " ".join(dict.fromkeys(filter(None, credits)))
