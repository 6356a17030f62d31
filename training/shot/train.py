"""Training the shot model: hold out, choose the shrinkage and the start, measure, refit on all."""

from collections.abc import Mapping, Sequence
from dataclasses import asdict, dataclass
from typing import Any, NamedTuple

import numpy as np
import polars as pl

from hitormiss.models.arrays import Floats
from hitormiss.models.catalog import ModelChoice
from hitormiss.models.modelfile import ModelFile
from hitormiss.models.shot.court import NBA, Court
from hitormiss.models.shot.model import ShotModel
from hitormiss.training import candidates, overlap, result, splits
from hitormiss.training.candidates import ADAPTED, FROM_NOTHING, PARENT
from hitormiss.training.metrics import log_losses
from hitormiss.training.progress import Say
from hitormiss.training.reading import labels
from hitormiss.training.reading.dataset import Dataset
from hitormiss.training.shot import fit, line, measures
from hitormiss.training.shot.reading.league import court_of
from hitormiss.training.shot.rows import as_columns, with_tracking
from hitormiss.training.workflow import workflow_for

_LABELS = labels.Labels(*ShotModel.labels)
_FOLDS = 4
_STRENGTHS = {FROM_NOTHING: (0.03, 0.2, 1.0), ADAPTED: (0.01, 0.05, 0.25, 1.0)}
# With this many rows, one fold and the likelier strengths are enough to choose from.
_MANY_ROWS = 50_000
_STRENGTHS_FOR_MANY = {FROM_NOTHING: (0.35, 0.7, 1.4), ADAPTED: (0.03, 0.2, 1.0)}
_TIE_ERRORS = 0.5  # Log losses within this many standard errors of each other count as a tie.
# A tracked season more than this many years before the latest teaches nothing but tracking.
_ERA_YEARS = 5
_DESCRIPTION = (
    "Logistic regression on splines of court geometry and the clock, with shrunk effects of "
    "shot type, position and player."
)


class _Tuned(NamedTuple):
    strength: float
    validation: Floats  # The validation rows' probabilities, at that strength.
    search: list[dict[str, float]]


@dataclass(frozen=True)
class _Recipe:
    """What all the fits of one training share."""

    court: Court
    parent: ShotModel | None
    solver: fit.Solver

    def fitter(self, kind: str, rows: pl.DataFrame, era: fit.OtherEra | None = None) -> fit.Fitter:
        if kind == ADAPTED:
            return fit.Fitter(rows.filter("is_new"), self.court, self.parent, era)
        return fit.Fitter(rows, self.court, None, era)

    def model(
        self, kind: str, rows: pl.DataFrame, strength: float, era: fit.OtherEra | None = None
    ) -> ShotModel:
        if kind == PARENT and self.parent:
            features = self.parent.contents["features"] | {"court": asdict(self.court)}
            return ShotModel(ModelFile("draft", "", self.parent.contents | {"features": features}))
        return self.fitter(kind, rows, era).model(strength, self.solver)


def train(
    data: Dataset,
    positive: str | None,
    say: Say,
    solver: fit.Solver = "scikit-learn",
    start: ModelChoice | None = None,
) -> result.Trained:
    rows = data.rows.with_columns(outcome=labels.is_positive(data.rows["label"], _LABELS, positive))
    # A row without a season counts as one of the latest.
    years = splits.season_years(rows["season"])
    rows, earlier = _by_era(rows.with_columns(year=years.fill_null(years.max() or 0)))
    outcome = rows["outcome"].to_numpy()
    splits.require_enough(outcome, _LABELS)
    recipe = _recipe(rows, start, solver, say)
    parent = recipe.parent
    if parent:
        rows = candidates.mark_new(parent, rows, say)
    by_season = splits.hold_out_latest_season(rows["season"], outcome)
    (train_rows, test_rows), split = by_season or splits.hold_out_a_fifth(rows["game"], outcome)
    train_part, test = rows[train_rows], rows[test_rows]

    validation, tuned = _search(recipe, train_part, say)
    say(f"Fitting on {len(train_part):,} shots, to measure on {len(test):,}")
    models = {kind: recipe.model(kind, train_part, tuned[kind].strength) for kind in tuned}
    scored = {
        kind: candidates.Candidate(
            tuned[kind].validation, _chances(models[kind], test), tuned=int(kind != PARENT)
        )
        for kind in tuned
    }
    choice = candidates.Choice(
        FROM_NOTHING, test.with_columns(probability=scored[FROM_NOTHING].test), {}
    )
    if parent:
        choice = candidates.choose(parent, scored, validation, test)
    kind, test, strength = choice.name, choice.test, tuned[choice.name].strength

    era, tracking = None, measures.of_tracking(models[kind], test)
    if len(earlier) and kind != PARENT:
        era, tracking = _other_era(earlier, recipe.court, say)
    card = result.card("shot", _LABELS, data, train_part, test, tracking_only=len(earlier))
    card |= choice.card | {
        "kind": "logistic",
        "description": _DESCRIPTION,
        "split": split if kind == PARENT else f"{split}; then refitted on all rows",
        "court": asdict(recipe.court),
        "settings": {} if kind == PARENT else {"C": strength, "solver": _solver(kind, solver)},
        "search": tuned[kind].search,
        "metrics_by_fields": measures.by_fields(models[kind], test),
    }
    taught = rows.clear() if kind == PARENT else era.rows if era else with_tracking(rows)
    card |= _tracking_card(taught, tracking, None if kind == FROM_NOTHING else parent)

    if kind == PARENT and parent:
        fingerprints = overlap.inherited(parent)
    else:
        say(f"Refitting on all {len(rows):,} shots")
        fingerprints = overlap.fingerprints("shot", rows, parent if kind == ADAPTED else None)
    contents = recipe.model(kind, rows, strength, era).contents
    contents = contents | {"card": card, "fingerprints": fingerprints}
    validation = validation.with_columns(probability=tuned[kind].validation)
    return result.Trained(contents, train_part, test, validation)


def _by_era(rows: pl.DataFrame) -> tuple[pl.DataFrame, pl.DataFrame]:
    """The rows to learn everything from, and those of tracked seasons from long before them.

    Shots were logged differently then, and would bend today's curves.
    """
    is_old = pl.col("year") < pl.max("year") - _ERA_YEARS
    is_earlier = is_old & pl.col("year").is_in(with_tracking(rows)["year"].unique().implode())
    return rows.filter(~is_earlier), rows.filter(is_earlier)


def _recipe(rows: pl.DataFrame, start: ModelChoice | None, solver: fit.Solver, say: Say) -> _Recipe:
    default = workflow_for("shot").default_model(rows, say) if start is None else ""
    parent = candidates.resolve(start, "shot", default)
    assert parent is None or isinstance(parent, ShotModel)
    court = line.fitted_court(rows, court_of(rows) or (parent.court if parent else NBA))
    say(
        f"Court: {court.name}, with the arc at {court.arc_radius:g} feet, the corners at "
        f"{court.corner_distance:g}, and periods of {court.period_seconds / 60:g} minutes"
    )
    return _Recipe(court, parent, solver)


def _search(
    recipe: _Recipe, rows: pl.DataFrame, say: Say
) -> tuple[pl.DataFrame, dict[str, _Tuned]]:
    """The validation rows, and each candidate at the strength that does best on them."""
    folds, how = _folds(rows)
    strengths = _STRENGTHS_FOR_MANY if len(rows) >= _MANY_ROWS else _STRENGTHS
    validation = rows[np.concatenate([check_rows for _, check_rows in folds])]
    say(f"Choosing the shrinkage on {len(validation):,} shots, {how}")
    tuned, kinds = {}, [FROM_NOTHING]
    if recipe.parent:
        tuned[PARENT] = _Tuned(0, _chances(recipe.parent, validation), [])
        if all(candidates.can_adapt(rows[fit_rows]) for fit_rows, _ in folds):
            kinds.insert(0, ADAPTED)
    for kind in kinds:
        chances: dict[float, list[Floats]] = {strength: [] for strength in strengths[kind]}
        for fit_rows, check_rows in folds:
            fitter = recipe.fitter(kind, rows[fit_rows])
            for strength, parts in chances.items():
                # Every solver finds the same optimum, and Newton's method is the quickest.
                parts.append(_chances(fitter.model(strength, "newton"), rows[check_rows]))
        tuned[kind] = _best(chances, validation, only_new=kind == ADAPTED)
    return validation, tuned


def _folds(rows: pl.DataFrame) -> tuple[list[splits.Fold], str]:
    outcome = rows["outcome"].to_numpy()
    folds, how = splits.folds(rows["game"], outcome, _FOLDS)
    if len(rows) < _MANY_ROWS:
        return folds, f"in folds {how}"
    # Players and scorers change between seasons, which calls for more shrinkage than games show.
    by_season = splits.hold_out_latest_season(rows["season"], outcome)
    if by_season and len(by_season[0][1]) >= _MANY_ROWS // _FOLDS:
        return [by_season[0]], "those of the latest training season"
    return folds[:1], f"in one fold {how}"


def _best(
    chances: Mapping[float, Sequence[Floats]], validation: pl.DataFrame, *, only_new: bool
) -> _Tuned:
    """By log loss, which rewards calibration too."""
    outcome = validation["outcome"].to_numpy()
    judges = (
        validation["is_new"].to_numpy() if only_new and validation["is_new"].any() else slice(None)
    )
    joined = {strength: np.concatenate(parts) for strength, parts in chances.items()}
    losses = {strength: log_losses(joined[strength], outcome)[judges] for strength in joined}
    lowest = min(losses.values(), key=np.mean)
    # Of strengths that the rows cannot tell apart, the one that shrinks most is the safest.
    excess = {strength: loss - lowest for strength, loss in losses.items()}
    best = min(
        strength
        for strength, more in excess.items()
        if more.mean() <= _TIE_ERRORS * more.std() / len(more) ** 0.5
    )
    search = [{"C": key, "log_loss": round(float(loss.mean()), 6)} for key, loss in losses.items()]
    return _Tuned(best, joined[best], search)


def _other_era(
    rows: pl.DataFrame, court: Court, say: Say
) -> tuple[fit.OtherEra | None, dict[str, Any]]:
    """The tracked shots with a model of their own, and what tracking gains on held-out games."""
    say(f"Fitting the {len(rows):,} shots of earlier tracked seasons, for their tracking alone")
    outcome = rows["outcome"].to_numpy()
    splits.require_enough(outcome, _LABELS)
    (fit_rows, check_rows), _ = splits.hold_out_a_fifth(rows["game"], outcome)
    own = fit.Fitter(rows[fit_rows], court).model(1, "newton")
    return fit.OtherEra(with_tracking(rows), own), measures.of_tracking(own, rows[check_rows])


def _tracking_card(
    rows: pl.DataFrame, measured: dict[str, Any], parent: ShotModel | None
) -> dict[str, Any]:
    """Where the tracking effects come from, if the model has any."""
    inherited = parent.card.get("tracking", {}) if parent else {}
    if rows.is_empty() and not inherited:
        return {}
    seasons = sorted({*inherited.get("seasons", ()), *rows["season"].drop_nulls().unique()})
    source = f" Its tracking effects come from {', '.join(seasons)}." if seasons else ""
    counted = {"seasons": seasons, "rows": len(rows) + inherited.get("rows", 0)}
    return {"description": _DESCRIPTION + source, "tracking": counted | measured}


def _solver(kind: str, asked: fit.Solver) -> fit.Solver:
    """Of the solvers, only Newton's method can build on a parent's log-odds."""
    return "newton" if kind == ADAPTED else asked


def _chances(model: ShotModel, rows: pl.DataFrame) -> Floats:
    chances: Floats = model.answer(as_columns(model, rows))["probabilities"]["make"]
    return chances
