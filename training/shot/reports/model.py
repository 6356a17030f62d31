"""A shot model's own sections: the court map, what moves a prediction, and the solvers."""

from typing import Any

import numpy as np
import polars as pl

from hitormiss.models.shot import court
from hitormiss.models.shot.model import ShotModel
from hitormiss.models.shot.names import FAMILIES, family_of
from hitormiss.training.alternatives import stratified_sample
from hitormiss.training.reports.page import Plot, Section, Table
from hitormiss.training.reports.plotting import (
    BLUE,
    COLOURS,
    DASHES,
    DIVERGING,
    INK,
    ORANGE,
    SEQUENTIAL,
    chart,
    finished,
)
from hitormiss.training.result import Trained
from hitormiss.training.shot import fit
from hitormiss.training.shot.reports import effects, half_court

_GRID_FEET = 0.25
_FARTHEST_FEET = 35
_MIN_FAMILY_SHOTS = 20
_SOLVER_SHOTS, _FIRST_STEPS = 20_000, 25


def sections(model: ShotModel, trained: Trained) -> list[Section]:
    return [
        Section(
            "The court",
            "The saved model's answers when it is given only the location.",
            court_maps(model),
        ),
        effects.section(model, trained, _by_distance(model, trained.train)),
        _solvers(trained.train, model.court, trained.card["settings"]),
    ]


def court_maps(model: ShotModel) -> list[Plot]:
    x, y = np.meshgrid(
        *(np.arange(_GRID_FEET / 2, end, _GRID_FEET) for end in (court.WIDTH, half_court.HALF))
    )
    answers = model.answer({"x": x.ravel(), "y": y.ravel()}, ["expected_points"])
    make = answers["probabilities"]["make"].reshape(x.shape)
    points = answers["expected_points"].reshape(x.shape)
    extent = (0, court.WIDTH, half_court.HALF, 0)

    chances = half_court.draw(model.court)
    image = chances.imshow(make, DIVERGING, vmin=0, vmax=1, extent=extent)
    half_court.colour_key(chances, image, "Chance of a make", "{x:.0%}")
    if make.min() < 0.5 < make.max():
        chances.contour(x, y, make, [0.5], colors=INK, linewidths=1.5, linestyles="dashed")
        caption = "The dashed line is the make/miss boundary, where the chance is 50%."
    else:
        caption = "The chance never crosses 50%, so there is no make/miss boundary."

    worth = half_court.draw(model.court)
    image = worth.imshow(points, SEQUENTIAL, extent=extent)
    half_court.colour_key(worth, image, "Expected points", "{x:.2f}")
    return [finished(chances, caption), finished(worth, "The chance times the shot's value.")]


def _by_distance(model: ShotModel, rows: pl.DataFrame) -> Plot:
    axes = chart("Feet from the hoop, straight on", "Chance of a make")
    family = rows["shot_type"].map_elements(family_of, pl.String)
    distance = court.geometry(rows["x"].to_numpy(), rows["y"].to_numpy()).distance
    curves: list[tuple[str | None, float, float, str, str]] = [
        (None, 0.0, float(_FARTHEST_FEET), INK, "-")
    ]
    for number, name in enumerate(FAMILIES):
        own = distance[family.eq_missing(name).to_numpy()]
        if len(own) >= _MIN_FAMILY_SHOTS:
            # Only where such shots are taken: elsewhere the curve would show the prior.
            reach = min(model.featurizer.coverage.reach[name], _FARTHEST_FEET)
            near, far = np.minimum(np.percentile(own, [1, 99]), reach)
            curves.append((name, near, far, COLOURS[number], DASHES[number % len(DASHES)]))
    for shot_type, near, far, colour, dashes in curves:
        feet = np.linspace(near, far, 150)
        shots = {"x": np.full(len(feet), court.HOOP_X), "y": court.HOOP_Y + feet}
        make = model.answer(shots | {"shot_type": [shot_type] * len(feet)})["probabilities"]["make"]
        axes.plot(feet, make, dashes, color=colour, label=shot_type or "type not given")
    axes.set_ylim(0, 1)
    axes.yaxis.set_major_formatter("{x:.0%}")
    axes.legend(frameon=False, ncols=2)
    return finished(axes, "Each family is drawn over the distances that it is taken from.")


def _solvers(rows: pl.DataFrame, rules: court.Court, settings: dict[str, Any]) -> Section:
    sample = rows[stratified_sample(rows["outcome"].to_numpy(), _SOLVER_SHOTS)]
    posed, strength = fit.Fitter(sample, rules).problem, settings.get("C", 1)
    runs = {
        "Gradient descent with momentum": posed.descend(strength, "gradient-descent"),
        "Newton's method": posed.descend(strength, "newton"),
    }
    losses = {name: np.array(run.losses) / posed.row_weights.sum() for name, run in runs.items()}
    best = min(loss[-1] for loss in losses.values())
    plain, excess = chart("Iteration", "Loss"), chart("Iteration", "Loss above the lowest found")
    for (name, loss), colour, marker in zip(losses.items(), (ORANGE, BLUE), ".s", strict=True):
        style: dict[str, Any] = {"color": colour, "marker": marker, "markersize": 4, "label": name}
        plain.plot(loss[: _FIRST_STEPS + 1], **style)
        excess.semilogy(np.where(loss > best, loss - best, np.nan), **style)
    for axes in (plain, excess):
        axes.legend(frameon=False)
        axes.locator_params("x", integer=True)
    results = [[name, f"{len(loss) - 1:,}", f"{loss[-1]:.6f}"] for name, loss in losses.items()]
    fitted_by = f"The saved model was fitted by {settings['solver']}. " if settings else ""
    return Section(
        "Solvers",
        f"{fitted_by}Here both NumPy solvers fit the model from nothing to {len(sample):,} of the "
        f"{len(rows):,} training shots. The loss is the "
        "cross-entropy with its penalty, per shot. A Newton iteration costs many gradient steps.",
        [
            finished(plain, "The first iterations, from weights of zero."),
            finished(excess, "The whole run, on a logarithmic scale."),
            Table("Where each stopped", ["Solver", "Iterations", "Loss"], results, wide=True),
        ],
    )
