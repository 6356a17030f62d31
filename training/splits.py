"""Holding rows out, so that no season, game or film stands on both sides."""

from collections.abc import Sequence

import numpy as np
import polars as pl
from sklearn.model_selection import GroupKFold, StratifiedKFold

from hitormiss.models.arrays import Flags, Ints
from hitormiss.models.errors import UserError
from hitormiss.training.metrics import group_numbers

SEED = 0
MIN_ROWS_A_LABEL = 10
_MIN_GROUPS = 10

Fold = tuple[Ints, Ints]  # The rows to fit on, and the rows to check on.


def require_enough(outcome: Flags, labels: Sequence[str]) -> None:
    counts = (int(outcome.sum()), int((~outcome).sum()))
    if min(counts) < MIN_ROWS_A_LABEL:
        raise UserError(
            f"Training needs at least {MIN_ROWS_A_LABEL} distinct rows of each label, and has "
            f"{counts[0]:,} {labels[0]!r} and {counts[1]:,} {labels[1]!r}. Add more rows."
        )


def _is_sound(fold: Fold, outcome: Flags) -> bool:
    fit, check = (outcome[rows] for rows in fold)
    has_both = check.any() and not check.all()
    return bool(has_both and min(fit.sum(), (~fit).sum()) >= MIN_ROWS_A_LABEL // 2)


def folds(groups: pl.Series, outcome: Flags, count: int) -> tuple[list[Fold], str]:
    """Folds by group where the groups allow it, or else stratified ones; and which they are."""
    if groups.drop_nulls().n_unique() >= _MIN_GROUPS:
        splitter = GroupKFold(count, shuffle=True, random_state=SEED)
        by_group = list(splitter.split(outcome, groups=group_numbers(groups)))
        if all(_is_sound(fold, outcome) for fold in by_group):
            return by_group, f"by {groups.name}"
    splitter = StratifiedKFold(count, shuffle=True, random_state=SEED)
    return list(splitter.split(outcome, outcome)), "stratified by label"


def hold_out_a_fifth(groups: pl.Series, outcome: Flags) -> tuple[Fold, str]:
    parts, how = folds(groups, outcome, 5)
    return parts[0], f"a fifth of the rows held out, {how}"


def season_years(seasons: pl.Series) -> pl.Series:
    """The year in which each season ends: 2024 for both "2023-24" and "2024"."""
    year = seasons.str.extract(r"(\d{4})").cast(pl.Int64)
    return year + seasons.str.contains(r"^\d{4}\s*[-/\u2013]\s*\d{2,4}$").cast(pl.Int64)


def hold_out_latest_season(seasons: pl.Series, outcome: Flags) -> tuple[Fold, str] | None:
    years = season_years(seasons)
    is_latest = (years == years.max()).fill_null(False).to_numpy() if years.count() else None
    if is_latest is None or years.drop_nulls().n_unique() < 2:
        return None
    fold = (np.flatnonzero(~is_latest), np.flatnonzero(is_latest))
    if not _is_sound(fold, outcome):
        return None
    return fold, f"the latest season held out, which ends in {years.max()!s}"
