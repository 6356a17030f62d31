"""The parts of a shot model's card that show what each field is worth on held-out rows."""

from itertools import product
from typing import Any

import polars as pl

from hitormiss.models.logistic import sigmoid
from hitormiss.models.shot import fields
from hitormiss.models.shot.layout import Values
from hitormiss.models.shot.model import ShotModel
from hitormiss.training import result
from hitormiss.training.shot import design
from hitormiss.training.shot.rows import encoded, with_tracking, without_tracking


def by_fields(model: ShotModel, test: pl.DataFrame) -> list[dict[str, Any]]:
    """Metrics for every subset of the fields that the rows have, tracking aside."""
    values = without_tracking(encoded(model.featurizer, test))
    # For each field, the ways to give it, by their names on the card. None leaves it out.
    ways: dict[str, dict[str | None, Any]] = {
        field.name: {None: None, field.name: values[field.name]}
        for field in fields.OPTIONAL
        if field.name in values
    }
    if "shot_type" in ways:
        families = design.by_family(model.featurizer.roster, values)["shot_type"]
        if (families != values["shot_type"]).any():
            ways["shot_type"] = {None: None, "shot_type (family)": families} | ways["shot_type"]
    table = []
    for names in product(*ways.values()):
        given = {field: ways[field][name] for field, name in zip(ways, names, strict=True) if name}
        given |= {measure: values[measure] for measure in ("distance", "angle")}
        table.append({"fields": list(filter(None, names))} | _metrics(model, given, test))
    return table


def of_tracking(model: ShotModel, test: pl.DataFrame) -> dict[str, Any]:
    """Metrics with and without the tracking fields, on the rows that have any."""
    tracked = with_tracking(test)
    if tracked["outcome"].n_unique() < 2:
        return {}
    values = encoded(model.featurizer, tracked)
    return {
        "test_rows": len(tracked),
        "with": _metrics(model, values, tracked),
        "without": _metrics(model, without_tracking(values), tracked),
    }


def _metrics(model: ShotModel, values: Values, rows: pl.DataFrame) -> dict[str, float]:
    return result.rounded(sigmoid(model.curves.log_odds(values)), rows["outcome"].to_numpy())
