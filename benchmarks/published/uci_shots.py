"""The UCI course's shots: the first 80% of the file to fit, and the rest to test."""

from collections.abc import Iterator
from pathlib import Path

import numpy as np
import polars as pl
from sklearn.mixture import GaussianMixture

from benchmarks.common import print_table
from benchmarks.published.shared import Row, batches, error, report
from hitormiss.models.arrays import Flags, Floats
from hitormiss.models.logistic import logit, sigmoid
from hitormiss.models.shot import court
from hitormiss.training import alternatives, solvers
from hitormiss.training.splits import SEED

_OUTCOME = "shot_outcome"
_PLACE = ["x_Coordinate", "y_Coordinate"]


def show(data: Path) -> None:
    read = batches("shot", data / "shots/NBA_all_features.csv.zip")
    shots = pl.concat(batch.original for batch in read).cast(pl.Float64)
    cut = int(0.8 * len(shots))
    report("The UCI course's shots", _rows(shots[:cut], shots[cut:]))
    flags = shots.drop(*_PLACE, _OUTCOME).columns
    print_table(["Header says", "Mean distance, ft", "Made"], (_flag(shots, one) for one in flags))


def _rows(train: pl.DataFrame, test: pl.DataFrame) -> Iterator[Row]:
    made, test_made = (rows[_OUTCOME].to_numpy() == 1 for rows in (train, test))
    always = np.full(len(test), logit(float(made.mean())))
    yield "Error, always predicting a miss", "45.91%", error(always, test_made)

    columns = train.drop(_OUTCOME).columns
    for title, published, used in (
        ("x and y", "41.87%", _PLACE),
        ("11 columns", "38.96%", columns),
    ):
        # scikit-learn's default penalty, which the course uses.
        weights = solvers.newton(_with_ones(train[used]), made, penalty=1.0).weights
        measured = error(_with_ones(test[used]) @ weights, test_made)
        yield f"Error, logistic regression on {title}", published, measured
    yield (
        "Its weight for the column named `Center`",
        "3.07",
        f"{weights[columns.index('Center')]:.2f}",
    )

    def chance(*flags: str) -> str:
        shot = dict.fromkeys(columns, 0.0) | dict.fromkeys(flags, 1.0)
        shot |= dict(zip(_PLACE, (25, 30.25), strict=True))
        return f"{sigmoid(_with_ones(pl.DataFrame(shot)) @ weights)[0]:.0%}"

    yield (
        "Its chance for a center's 25-foot jumper",
        "",
        f"{chance('Center', 'jumper')} by the header; {chance('3pt', 'hook')} by the true names",
    )

    places, test_places = train[_PLACE].to_numpy(), test[_PLACE].to_numpy()
    quadratic = alternatives.gaussian_classifier().fit(places, made).decision_function(test_places)
    mixtures = (
        f"{count} a class {error(_mixture_log_odds(places, made, test_places, count), test_made)}"
        for count in (2, 8)
    )
    yield (
        'Error, a "Gaussian-based" classifier on x and y',
        "39.02%",
        f"one Gaussian a class {error(quadratic, test_made)}; {'; '.join(mixtures)}",
    )


def _with_ones(rows: pl.DataFrame) -> Floats:
    return np.column_stack([rows.to_numpy(), np.ones(len(rows))])


def _mixture_log_odds(places: Floats, made: Flags, test_places: Floats, count: int) -> Floats:
    makes, misses = (
        GaussianMixture(count, random_state=SEED).fit(places[rows]).score_samples(test_places)
        for rows in (made, ~made)
    )
    return np.asarray(makes - misses + logit(float(made.mean())))


def _flag(shots: pl.DataFrame, flag: str) -> Row:
    x, y, made = shots.filter(pl.col(flag) == 1)[*_PLACE, _OUTCOME].to_numpy().T
    return flag, f"{court.geometry(x, y).distance.mean():.1f}", f"{made.mean():.1%}"
