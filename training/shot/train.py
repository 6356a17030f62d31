"""Training the shot model: hold out, choose the shrinkage, measure, refit on everything."""

from itertools import product
from typing import Any

import numpy as np
import polars as pl

from hitormiss.models.arrays import Floats
from hitormiss.models.logistic import sigmoid
from hitormiss.models.shot.features import OPTIONAL_FIELDS, Encoded
from hitormiss.models.shot.model import ShotModel
from hitormiss.training import overlap, result, splits
from hitormiss.training.metrics import log_losses
from hitormiss.training.predictions import predict
from hitormiss.training.progress import Say
from hitormiss.training.reading import labels
from hitormiss.training.reading.dataset import Dataset
from hitormiss.training.shot import design, fit
from hitormiss.training.shot.rows import as_shots

_STRENGTHS = (0.03, 0.1, 0.3, 1.0, 2.0)
# With this many rows, one fold and the likelier strengths are enough to choose from.
_MANY_ROWS, _STRENGTHS_FOR_MANY = 50_000, (0.5, 1.0, 2.0)
_LABELS = labels.Labels(*ShotModel.labels)


def train(
    data: Dataset, positive: str | None, say: Say, solver: fit.Solver = "scikit-learn"
) -> result.Trained:
    rows = data.rows.with_columns(outcome=labels.is_positive(data.rows["label"], _LABELS, positive))
    outcome = rows["outcome"].to_numpy()
    splits.require_enough(outcome, _LABELS)
    by_season = splits.hold_out_latest_season(rows["season"], outcome)
    (train_rows, test_rows), split = by_season or splits.hold_out_a_fifth(rows["game"], outcome)
    train_part, test = rows[train_rows], rows[test_rows]

    search = _search(train_part, solver, say)
    strength = min(search, key=lambda tried: tried["log_loss"])["C"]
    say(f"Fitting on {len(train_part):,} shots, to measure on {len(test):,}")
    posed = fit.problem(train_part)
    model = ShotModel(fit.to_file(posed, fit.solve(posed, strength, solver)))
    test = test.with_columns(predict(model, test)["probability"])

    card = result.card("shot", _LABELS, data, train_part, test) | {
        "kind": "logistic",
        "description": "Logistic regression on splines of court geometry and the clock, with "
        "shrunk effects of shot type, position and player.",
        "split": f"{split}; then refitted on all rows",
        "rows": {"train": len(train_part), "test": len(test), "refit": len(rows)},
        "settings": {"C": strength, "solver": solver},
        "search": search,
        "metrics_by_fields": _metrics_by_fields(model, test),
    }
    say(f"Refitting on all {len(rows):,} shots")
    posed = fit.problem(rows)
    contents = fit.to_file(posed, fit.solve(posed, strength, solver)).contents
    contents |= {"card": card, "fingerprints": overlap.fingerprints("shot", rows)}
    return result.Trained(contents, train_part, test)


def _search(rows: pl.DataFrame, solver: fit.Solver, say: Say) -> list[dict[str, float]]:
    """Each strength's cross-validated log loss, which rewards calibration too."""
    outcome = rows["outcome"].to_numpy()
    folds, how = splits.folds(rows["game"], outcome, 4)
    is_many = len(rows) >= _MANY_ROWS
    losses: dict[float, list[Floats]] = {}
    for number, (fit_rows, check_rows) in enumerate(folds[:1] if is_many else folds, 1):
        say(f"Choosing the shrinkage: fold {number}, {how}")
        posed = fit.problem(rows[fit_rows])
        for strength in _STRENGTHS_FOR_MANY if is_many else _STRENGTHS:
            model = ShotModel(fit.to_file(posed, fit.solve(posed, strength, solver)))
            probability = predict(model, rows[check_rows])["probability"].to_numpy()
            loss = log_losses(probability, outcome[check_rows])
            losses.setdefault(strength, []).append(loss)
    return [
        {"C": strength, "log_loss": round(float(np.concatenate(parts).mean()), 6)}
        for strength, parts in losses.items()
    ]


def _metrics_by_fields(model: ShotModel, test: pl.DataFrame) -> list[dict[str, Any]]:
    """Held-out metrics for every subset of the fields that the rows have."""
    shots, _ = model.featurizer.encode(as_shots(test, model.featurizer.roster))
    families = np.vstack([design.as_families(model.featurizer, shots), shots.fields[1:]])
    choices = [(False, True) if (row > 0).any() else (False,) for row in shots.fields]
    table = []
    for kept in product(*choices):
        fields = [field for field, keep in zip(OPTIONAL_FIELDS, kept, strict=True) if keep]
        variants = [(fields, shots)]
        if kept[0] and (families != shots.fields).any():
            variants.insert(
                0, (["shot_type (family)", *fields[1:]], Encoded(shots.place, families))
            )
        for names, variant in variants:
            probability = sigmoid(model.log_odds(variant.keeping(np.array(kept)[:, None])))
            table.append(
                {"fields": names} | result.rounded(probability, test["outcome"].to_numpy())
            )
    return table
