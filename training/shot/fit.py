"""Fitting the shot model's weights to given rows, from nothing or on top of a parent's."""

import warnings
from collections.abc import Iterable
from dataclasses import dataclass
from typing import Literal, NamedTuple

import numpy as np
import polars as pl
from scipy import sparse
from scipy.sparse.linalg import aslinearoperator
from sklearn.exceptions import ConvergenceWarning

from hitormiss.models.arrays import Flags, Floats, pack
from hitormiss.models.shot.court import Court
from hitormiss.models.shot.curves import Curves
from hitormiss.models.shot.layout import Layout, Values
from hitormiss.models.shot.model import ShotModel
from hitormiss.training import result, solvers
from hitormiss.training.logistic import logistic_regression
from hitormiss.training.shot import centring, design, inherit, players, prior, tails
from hitormiss.training.shot.rows import encoded, with_tracking, without_tracking

Solver = Literal["scikit-learn", "newton", "gradient-descent"]

_TOLERANCE = 1e-6
# A shot counts this much less for each season that has passed since.
_SEASON_DECAY = 0.8


@dataclass(frozen=True)
class Problem:
    """A weighted logistic regression, in which one ridge penalty gives each effect its prior."""

    features: sparse.csr_array  # Rows by the served weights that they touch.
    effects: sparse.csr_array  # Those weights by the effects that reach them.
    to_weights: sparse.csr_array  # All served weights by the same effects.
    outcome: Flags
    row_weights: Floats
    offset: Floats | None  # The log-odds that the effects add to. Without it there is an intercept.

    @classmethod
    def of(
        cls,
        layout: Layout,
        copies: Iterable[Values],
        rows: pl.DataFrame,
        to_weights: sparse.csr_array,
        offset: Floats | None,
    ) -> "Problem":
        features = sparse.vstack([design.matrix(layout, copy) for copy in copies], format="csr")
        is_touched = np.bincount(features.indices, minlength=layout.size) > 0
        touched = np.flatnonzero(is_touched & (np.diff(to_weights.indptr) > 0))
        to_weights = to_weights[:, np.unique(to_weights[touched].indices)]
        years = rows["year"].to_numpy()
        return cls(
            features[:, touched],
            to_weights[touched],
            to_weights,
            np.tile(rows["outcome"].to_numpy(), len(design.COPY_SHARES)),
            np.outer(design.COPY_SHARES, _SEASON_DECAY ** (years.max() - years)).ravel(),
            offset,
        )

    def solve(self, strength: float, solver: Solver) -> tuple[Floats, float]:
        """The served weights and the intercept. A `strength` (C) of 1 takes the priors as given."""
        if solver == "scikit-learn" and self.offset is None:  # It has no way to take an offset.
            estimator = logistic_regression(strength, solver="newton-cg", tol=_TOLERANCE)
            estimator.fit(self.features @ self.effects, self.outcome, self.row_weights)
            return self.to_weights @ estimator.coef_[0], float(estimator.intercept_[0])
        solution, _, converged = self.descend(strength, solver)
        if not converged:
            warnings.warn(f"{solver} stopped short of the optimum.", ConvergenceWarning, 2)
        return self.to_weights @ solution[:-1], float(solution[-1])

    def descend(self, strength: float, solver: Solver) -> solvers.Solution:
        """By one of our own solvers. The last weight is the intercept."""
        ones = np.full((len(self.outcome), 1), float(self.offset is None))
        features = sparse.hstack([self.features, sparse.csr_array(ones)], format="csr")
        effects = sparse.block_diag([self.effects, sparse.eye_array(1)], format="csr")
        penalty = np.append(np.full(self.effects.shape[1], 1 / strength), 0)
        if solver == "gradient-descent" and self.offset is None:
            return solvers.gradient_descent(
                features @ effects,
                self.outcome,
                row_weights=self.row_weights,
                penalty=penalty,
                tolerance=_TOLERANCE,
            )
        # The two factors have a fifth as many entries as their product, so they are kept apart.
        return solvers.newton(
            aslinearoperator(features) @ aslinearoperator(effects),
            self.outcome,
            row_weights=self.row_weights,
            penalty=penalty,
            offset=0.0 if self.offset is None else self.offset,
            tolerance=_TOLERANCE,
        )


class OtherEra(NamedTuple):
    """Tracked shots from another time, which teach nothing but tracking."""

    rows: pl.DataFrame
    model: ShotModel  # Their own, which accounts for all else about them.


class Fitter:
    """Makes models of any strength from rows that have an `outcome` and a `year`.

    Tracking is fitted second, on what the other fields leave unexplained, so a model answers the
    same without it as if it had never been learned.
    """

    def __init__(
        self,
        rows: pl.DataFrame,
        court: Court,
        parent: ShotModel | None = None,
        era: OtherEra | None = None,
    ) -> None:
        rows = players.with_positions(rows)
        self._tracked, self._era = with_tracking(rows), era
        tracked = pl.concat([self._tracked, era.rows], how="diagonal") if era else self._tracked
        inherited = parent.featurizer if parent else None
        self._featurizer = featurizer = design.featurizer_for(rows, tracked, court, inherited)
        layout, roster = featurizer.layout, featurizer.roster

        values = without_tracking(encoded(featurizer, rows))
        years = rows["year"].to_numpy()
        codes = values.get("player", np.zeros(len(rows), np.int64))
        habits = players.habits(codes, values["distance"], years, layout.sizes["player"])
        by_newcomers = players.by_newcomers(codes, years) if "player" in values else None
        copies = list(design.copies(roster, values, by_newcomers))
        self._views = prior.views_of(
            featurizer, habits, len(inherited.roster.players) if inherited else 0
        )
        self._start = Curves(layout, np.zeros(layout.size), 0.0)
        if parent:
            weights = inherit.weights_from(parent, featurizer)
            self._start = Curves(layout, weights, parent.curves.intercept)
        self.problem = Problem.of(
            layout,
            copies,
            rows,
            prior.to_weights(layout, prior.EFFECTS, self._views),
            _log_odds(self._start, copies) if parent else None,
        )

    def model(self, strength: float, solver: Solver = "newton") -> ShotModel:
        weights, intercept = self.problem.solve(strength, solver)
        layout, start = self._featurizer.layout, self._start
        curves = Curves(layout, start.weights + weights, start.intercept + intercept)
        weights = curves.weights + self._tracking(curves)
        base_rate = np.average(self.problem.outcome, weights=self.problem.row_weights)
        stored = {
            "values": pack(tails.falling(self._featurizer, weights).astype(np.float32)),
            "intercept": curves.intercept,
            "base_rate": float(base_rate),
        }
        features = self._featurizer.to_contents()
        return ShotModel(result.draft("shot", features=features, weights=stored))

    def _tracking(self, curves: Curves) -> Floats:
        """The weights that the tracking effects add to `curves`."""
        layout, roster = self._featurizer.layout, self._featurizer.roster
        weights = np.zeros(layout.size)
        # Another era comes first, and the rows' own tracking then corrects what it taught.
        for rows, own in (*filter(None, [self._era]), (self._tracked, None)):
            if rows.is_empty():
                continue
            so_far = Curves(layout, curves.weights + weights, curves.intercept)
            # Scorers name an action once they have seen the outcome, in ways that change over the
            # years. So these effects are fitted by family, and only centred by action.
            values = encoded(self._featurizer, rows)
            copies = list(design.copies(roster, design.by_family(roster, values)))
            offset = _log_odds(so_far, copies)
            if own:
                # Their own model takes the place of all but the tracking effects.
                own_roster, own_values = own.featurizer.roster, encoded(own.featurizer, rows)
                as_own = design.copies(own_roster, design.by_family(own_roster, own_values))
                offset -= _log_odds(so_far, map(without_tracking, copies))
                offset += _log_odds(own.curves, map(without_tracking, as_own))
            to_weights = prior.to_weights(layout, prior.TRACKING_EFFECTS, self._views)
            weights += Problem.of(layout, copies, rows, to_weights, offset).solve(1, "newton")[0]
            weights += centring.by_action(roster, layout, curves.weights + weights, values)
        return weights


def _log_odds(curves: Curves, copies: Iterable[Values]) -> Floats:
    return np.concatenate([curves.log_odds(copy) for copy in copies])
