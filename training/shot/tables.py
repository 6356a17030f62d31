"""Shooting by group: actual points beside those of an average shooter on the same shots."""

from collections.abc import Sequence

import polars as pl

from hitormiss.models.intervals import Z_95
from hitormiss.models.predictor import Predictor
from hitormiss.training.reading import labels
from hitormiss.training.shot import identities

GROUP_FIELDS = ("player", "team", "opponent", "season", "game")
_IDENTIFIED = ("player", "team", "opponent")

# The standard deviation of NBA players' skill, in points a shot. It stands in for a table's own
# spread when there are too few groups to measure that, with the weight of this many groups.
_USUAL_SPREAD, _USUAL_SPREAD_WEIGHT = 0.08, 2


def outcomes(model: Predictor, rows: pl.DataFrame, positive: str | None) -> pl.Series:
    """Whether each shot was made. Rows with an error may have labels of other kinds of play."""
    stated = rows["label"]
    if "error" in rows.columns and rows["error"].count():
        stated = stated.set(rows["error"].is_not_null(), None)
    if not stated.count():
        return stated.cast(pl.Null).cast(pl.Boolean)
    return labels.is_positive(stated, labels.Labels(*model.labels), positive)


def kept(model: Predictor, rows: pl.DataFrame, positive: str | None) -> pl.DataFrame:
    return rows.select(
        *identities.COLUMNS,
        "points",
        "league_expected_points",
        is_usable=pl.col("error").is_null(),
        made=outcomes(model, rows, positive),
    )


def table(rows: pl.LazyFrame, keys: Sequence[str]) -> pl.DataFrame:
    has_outcomes = rows.select(pl.col("made").count()).collect().item() > 0
    # Actual and expected points must cover the same shots.
    counts = pl.col("is_usable") & (pl.col("made").is_not_null() | (not has_outcomes))
    points, expected = pl.col("points"), pl.col("league_expected_points")
    sums = {
        "attempts": counts,
        "left_out": ~counts,
        "actual_points": pl.when(counts).then(points * pl.col("made")),
        "league_expected_points": pl.when(counts).then(expected),
        "variance": pl.when(counts).then(expected * (points - expected)),
    }
    # Summing first leaves a row for each player and game, however many shots there are.
    named = [key for key in keys if key in _IDENTIFIED]
    parts = dict.fromkeys([*keys, *(identities.COLUMNS if named else ())])
    totals = rows.group_by(*parts).agg(**{name: part.sum() for name, part in sums.items()})
    groups = totals.collect(engine="streaming")
    if named:
        groups = identities.identified(groups)
    ids = [pl.col(f"{key}_id").max() for key in named if key != "opponent"]
    groups = groups.group_by(*keys, *(f"{key}_key" for key in named)).agg(pl.col(*sums).sum(), *ids)
    # Sorted so that the sums below, and the order of namesakes, are the same on every run.
    groups = groups.sort(*keys, *(f"{key}_key" for key in named))
    id_columns = [
        name for name in ("player_id", "team_id") if name in groups and groups[name].count()
    ]
    return groups.select(*keys, *_figures(has_outcomes), "left_out", *id_columns)


def _figures(has_outcomes: bool) -> list[pl.Expr]:
    attempts, expected = pl.col("attempts"), pl.col("league_expected_points")
    shots = pl.when(attempts > 0).then(attempts)
    actual = pl.when(has_outcomes).then("actual_points")
    above = (actual - expected) / shots
    luck = pl.col("variance") / shots**2  # The variance of `above` for an average shooter.
    return [
        attempts,
        actual.alias("actual_points"),
        expected,
        (expected / shots).alias("league_expected_per_shot"),
        above.alias("above_expected_per_shot"),
        (above - Z_95 * luck.sqrt()).alias("above_expected_low"),
        (above + Z_95 * luck.sqrt()).alias("above_expected_high"),
        _shrunk(above, luck).alias("skill_per_shot"),
    ]


def _shrunk(above: pl.Expr, luck: pl.Expr) -> pl.Expr:
    """Empirical Bayes: each group keeps the share of its result that is not likely to be luck.

    The variance of skill is how much more the groups differ from average than luck would make them.
    """
    usual = _USUAL_SPREAD**2
    weight = (usual / (usual + luck)) ** 2  # Near 1 for a group of many shots.
    excess = (weight * (above**2 - luck)).sum() + _USUAL_SPREAD_WEIGHT * usual
    skill = (excess / (weight.sum() + _USUAL_SPREAD_WEIGHT)).clip(0)
    return above * skill / (skill + luck)
