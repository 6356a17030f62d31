"""Who the players in some rows are, how they shoot, and which of them are new to the league."""

import numpy as np
import polars as pl

from hitormiss.models.arrays import Flags, Floats, Ints
from hitormiss.models.shot.names import player_key
from hitormiss.models.shot.roster import Player, Roster
from hitormiss.models.spelling import name_key
from hitormiss.training.splits import SEED

_RANGE_EDGES = [7, 22]  # In feet: between the rim, mid-range and threes.
# A share of shots is taken as if the player had this many more, spread as the league's are.
_PRIOR_SHOTS = 10
# Luck earns a player more shots too, so their number gets a tighter prior than their spread.
_VOLUME_SCALE = 0.4
_FEW_GAPS = 0.2  # A share of rows.
_LEAST_USED_SHARE = 0.1  # Of all shots. Newcomers take about as many in a season.


def listed(rows: pl.DataFrame, known: Roster | None) -> list[Player]:
    """The `known` players, then the others by their shots, each under the latest spelling."""
    spellings = (
        rows.group_by("player", "player_id")
        .agg(pl.len(), pl.max("year"))
        .sort(
            pl.col("player_id").is_null(),
            "year",
            "len",
            "player",
            "player_id",
            descending=[False, True, True, False, False],
            nulls_last=True,
        )
    )
    by_key: dict[str, Player] = {}
    shots: dict[str, int] = {}
    key_of_name: dict[str, str] = {}
    for name, number, count, _ in spellings.rows():
        if known and _is_known(known, name, number):
            continue
        # Rows with ids come first, so that a row without one can join its namesake.
        name_only = player_key(name or "")
        if key := player_key(number) if number else key_of_name.get(name_only, name_only):
            player = by_key.setdefault(key, {"name": name, "id": number, "aliases": []})
            shots[key] = shots.get(key, 0) + count
            if name:
                key_of_name.setdefault(name_only, key)
                player["name"] = player["name"] or name
                if name_key(name) not in map(name_key, (player["name"], *player["aliases"])):
                    player["aliases"].append(name)
    added = [by_key[key] for key in sorted(by_key, key=lambda key: -shots[key])]
    return [*(known.players if known else ()), *added]


def _is_known(roster: Roster, name: str | None, number: str | None) -> bool:
    if number:
        return bool(roster.find(number) or (name and roster.find_despite_id(name)))
    return bool(name and roster.find(name))


def with_positions(rows: pl.DataFrame) -> pl.DataFrame:
    """Gaps filled from the same player's latest row that has a position.

    Some seasons' files have none, and a position would otherwise also stand for the other seasons.
    """
    player, position = pl.coalesce("player_id", "player"), pl.col("position")
    latest = position.sort_by("year", maintain_order=True).drop_nulls().last().over(player)
    rows = rows.with_columns(position.fill_null(pl.when(player.is_not_null()).then(latest)))
    if rows["position"].null_count() > _FEW_GAPS * len(rows):
        return rows
    # The few left are that season's newcomers, and "not given" would learn their low rates. They
    # are dealt known positions at random, which favours none.
    known = rows["position"].drop_nulls()
    dealt = known.gather(np.arange(len(rows)) % len(known)).shuffle(seed=SEED)
    return rows.with_columns(position.fill_null(dealt))


def habits(codes: Ints, distance: Floats, years: Ints, code_count: int) -> Floats:
    """By player code: the logs of shots a season, and of the share taken from each range.

    Each is 0 for the shooter of an average shot, and for a code that has no shots here.
    """
    counts = np.zeros((code_count, len(_RANGE_EDGES) + 1))
    np.add.at(counts, (codes, np.searchsorted(_RANGE_EDGES, distance, "right")), 1)
    counts[0] = 0
    shots = counts.sum(axis=1)
    if not shots.any():
        return np.zeros((code_count, 1))
    usual = (counts.sum(axis=0) + 1) / (shots.sum() + counts.shape[1])
    shares = (counts + _PRIOR_SHOTS * usual) / (shots[:, None] + _PRIOR_SHOTS)
    careers = pl.DataFrame({"code": codes, "year": years}).unique()
    seasons = np.bincount(careers["code"].to_numpy(), minlength=code_count).clip(1)
    logs = np.log(np.column_stack([_PRIOR_SHOTS + shots / seasons, shares]))
    logs[:, 0] *= _VOLUME_SCALE
    centred: Floats = (logs - np.average(logs, axis=0, weights=shots)) * (shots > 0)[:, None]
    return centred


def by_newcomers(codes: Ints, years: Ints) -> Flags:
    """The shots of players whom a model of earlier seasons would hardly know.

    Those are players in their first season, and those who shoot least. One year's rookies alone
    are too few to judge the next year's by, and a single season does not show who is new.
    """
    first_year = np.full(codes.max() + 1, years.max())
    np.minimum.at(first_year, codes, years)
    is_debut = (years == first_year.take(codes)) & (years > years.min())
    shots = np.bincount(codes)
    shots[0] = 0
    order = shots.argsort(kind="stable")
    least_used = order[shots[order].cumsum() <= _LEAST_USED_SHARE * shots.sum()]
    flags: Flags = (codes > 0) & (is_debut | np.isin(codes, least_used))
    return flags
