"""Picking one season's, team's or player's shots, by part of a name."""

import re
from collections.abc import Callable, Mapping, Sequence

import polars as pl

from hitormiss.models.errors import UserError
from hitormiss.models.spelling import name_key, nearest
from hitormiss.training.reading.header import listing
from hitormiss.training.shot.identities import NAME_KEYS, identified


def select(shots: pl.DataFrame, wanted: Mapping[str, str]) -> tuple[pl.DataFrame, dict[str, str]]:
    """The shots that match all that is wanted, and the full name of each thing wanted.

    The season narrows the teams, and both narrow the players, so one team's "curry" is enough.
    """
    rows = identified(shots).with_columns(
        player_spelling=shots["player"], team_spelling=shots["team"]
    )
    found: dict[str, str] = {}
    if "season" in wanted:
        found["season"] = _season(rows["season"], str(wanted["season"]))
        rows = rows.filter(season=found["season"])
    everyone = rows
    for field in ("team", "player"):
        if field in wanted:
            key = _key(rows, everyone, field, str(wanted[field]), found)
            rows = rows.filter(pl.col(f"{field}_key") == key)
            found[field] = rows[field][0]
    return rows, dict(reversed(found.items()))


def _season(stated: pl.Series, wanted: str) -> str:
    seasons = stated.drop_nulls().unique().sort().to_list()
    if not seasons:
        raise UserError("The files name no season. Give its column with --column season=NAME.")
    matches = [season for season in seasons if season == wanted] or [
        season for season in seasons if _last_year(season) == _last_year(wanted)
    ]
    if len(matches) != 1:
        raise UserError(f"No single season is {wanted!r}. The files have {listing(seasons, 30)}.")
    return str(matches[0])


def _last_year(season: str) -> str:
    """2024-25, 2024/2025 and 2025 are one season."""
    years = re.fullmatch(r"(\d{4})\D(?:\d\d){1,2}", season.strip())
    return str(int(years[1]) + 1) if years else season.strip()


def _key(
    rows: pl.DataFrame, everyone: pl.DataFrame, field: str, wanted: str, within: Mapping[str, str]
) -> str:
    """The one player or team in `rows` with `wanted` as an id, or in any spelling of their name."""
    key, spelling = f"{field}_key", f"{field}_spelling"
    names = dict(rows.select(key, field).drop_nulls().unique().sort(field, key).rows())
    if not names:
        raise UserError(f"The files name no {field}. Give its column with --column {field}=NAME.")
    if wanted in names:
        return wanted
    spelled = everyone.filter(pl.col(key).is_in(list(names))).select(key, spelling).drop_nulls()
    spellings = spelled.unique().sort(spelling, key).rows()
    matches = _matching(spellings, field, wanted)
    if len(matches) == 1:
        return matches.pop()

    owners = {name_key(name): who for who, name in spellings}
    close = [who for who in names if who in matches] or list(
        dict.fromkeys(owners[name] for name in nearest(name_key(wanted), list(owners)))
    )
    are_namesakes = len({names[who] for who in close}) < len(close)
    shown = [f"{names[who]} (id {who})" if are_namesakes else names[who] for who in close]
    place = f" in the shots of {listing(within.values())}" if within else ""
    raise UserError(f"No single {field} is called {wanted!r}{place}. Nearest: {listing(shown)}.")


def _matching(spellings: Sequence[tuple[str, str]], field: str, wanted: str) -> set[str]:
    """The keys of the names that `wanted` matches in the strictest way that any does."""
    part, loose_key = name_key(wanted), NAME_KEYS[field]
    tests: list[Callable[[str], bool]] = [
        lambda name: part == name_key(name),
        lambda name: loose_key(wanted) == loose_key(name),
        lambda name: part in map(name_key, re.split(r"[\s-]", name)),
        lambda name: part in name_key(name),
    ]
    found = ({who for who, name in spellings if part and test(name)} for test in tests)
    return next(filter(None, found), set())
