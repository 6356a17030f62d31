"""Picking one player's or team's shots by name."""

from collections.abc import Mapping

import polars as pl

from hitormiss.models.errors import UserError
from hitormiss.models.spelling import name_key, nearest
from hitormiss.training.reading.header import listing

_NAMING_COLUMNS = {"player": ("player", "player_id"), "team": ("team",)}


def select(shots: pl.DataFrame, wanted: Mapping[str, str]) -> tuple[pl.DataFrame, list[str]]:
    """The shots that match every name wanted, and those names in full."""
    rows, names = shots, []
    for field, name in wanted.items():
        matches, spelling = _matching(shots, field, name)
        rows = rows.filter(matches)
        names.append(spelling)
    if rows.is_empty():
        raise UserError(f"No shot is by both {listing(names)}. Leave out --player or --team.")
    return rows, names


def _matching(rows: pl.DataFrame, field: str, name: str) -> tuple[pl.Expr, str]:
    """The test for one player's or team's rows, and their name. Part of it will do, if unique."""
    columns = _NAMING_COLUMNS[field]
    spellings: dict[str, list[str]] = {}
    for spelling in pl.concat(rows[column] for column in columns).drop_nulls().unique().sort():
        spellings.setdefault(name_key(spelling), []).append(spelling)
    if not spellings:
        raise UserError(f"The files name no {field}. Give its column with --column {field}=NAME.")
    key = name_key(name)
    found = [key] if key in spellings else [known for known in spellings if key in known]
    if len(found) != 1 or not key:
        close = listing([spellings[known][0] for known in found or nearest(key, list(spellings))])
        raise UserError(f"No single {field} is called {name!r}. Nearest: {close}.")
    matches = pl.any_horizontal(pl.col(columns).is_in(spellings[found[0]]))
    return matches, rows.filter(matches).select(pl.coalesce(columns)).item(0, 0)
