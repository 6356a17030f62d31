"""Who is who in tidy rows: players and teams go by their ids, and are shown by name."""

import polars as pl

from hitormiss.models.shot.names import player_key
from hitormiss.models.spelling import name_key
from hitormiss.training.reading import cells

# The tidy columns that `identified` reads.
COLUMNS = (
    *("player", "player_id", "athlete_id", "team", "team_id"),
    *("opponent", "home", "away", "game", "season"),
)
NAME_KEYS = {"player": player_key, "team": name_key}  # Each gives one key for a name's spellings.


def identified(rows: pl.DataFrame) -> pl.DataFrame:
    """`rows` with `player_key`, `team_key` and `opponent_key`, and one name for each key."""
    player_id = pl.coalesce("player_id", "ESPN " + pl.col("athlete_id"))
    rows = _with_key(rows, "player", player_id)
    return _with_opponents(_with_key(rows, "team", pl.col("team_id")))


def _with_key(rows: pl.DataFrame, field: str, given_id: pl.Expr) -> pl.DataFrame:
    key = f"{field}_key"
    spelling = cells.by_spelling(rows[field], NAME_KEYS[field])
    rows = rows.with_columns(given_id.alias(key), spelling=spelling.replace("", None))
    # A row without an id takes the one that its name has elsewhere, unless two share that name.
    ids = rows.group_by("spelling").agg(found=pl.col(key).drop_nulls().unique())
    ids = ids.filter(pl.col("found").list.len() == 1, pl.col("spelling").is_not_null())
    by_name = _looked_up("spelling", ids["spelling"], ids["found"].list.first())
    rows = rows.with_columns(pl.coalesce(key, by_name, "name " + pl.col("spelling"), field))
    names = (
        rows.drop_nulls(field)
        .group_by(key, field)
        .agg(pl.col("season").max(), pl.len())
        .sort("season", "len", field, descending=True, nulls_last=True)
        .unique(key, keep="first")
    )
    latest_name = _looked_up(key, names[key], names[field])
    return rows.with_columns(pl.coalesce(latest_name, key).alias(field)).drop("spelling")


def _with_opponents(rows: pl.DataFrame) -> pl.DataFrame:
    """The stated opponent; or the game's other team; or the other of `home` and `away`."""
    sides = ["season", "game", "team_key", "team", "home", "away", "opponent"]
    games = rows.select(sides).unique()
    team, game = pl.col("team_key"), pl.col("game")
    low, high = team.min().over("season", game), team.max().over("season", game)
    has_two = game.is_not_null() & (team.drop_nulls().n_unique().over("season", game) == 2)
    other_team = pl.when(has_two & team.is_not_null()).then(
        pl.when(team == low).then(high).otherwise(low)
    )

    codes = _team_codes(games)
    code, home, away = pl.col("code"), pl.col("home"), pl.col("away")
    other_code = pl.when(code == home).then(away).when(code == away).then(home)
    games = games.join(codes, on=["season", "team_key"], how="left", nulls_equal=True)
    # An opponent whose own shots are in the data goes by the same key and name in every game.
    owners = codes.select("code", "team_key").unique().unique("code", keep="none")
    games = games.with_columns(code=pl.coalesce("opponent", other_code)).with_columns(
        opponent_key=pl.coalesce(
            other_team, _looked_up("code", owners["code"], owners["team_key"]), code
        )
    )
    names = games.drop_nulls("team_key").unique("team_key")
    name = pl.coalesce(_looked_up("opponent_key", names["team_key"], names["team"]), "opponent_key")
    games = games.select(*sides, "opponent_key", shown=name)
    rows = rows.join(games, on=sides, how="left", nulls_equal=True, maintain_order="left")
    return rows.with_columns(opponent="shown").drop("shown")


def _team_codes(games: pl.DataFrame) -> pl.DataFrame:
    """What `home` and `away` call each team in a season: the code in most of its games."""
    team = ["season", "team_key"]
    counts = (
        games.unpivot(["home", "away"], index=[*team, "team"], value_name="code")
        .drop_nulls(["team_key", "code"])
        .group_by(*team, "team", "code")
        .len()
        .filter(pl.col("len") == pl.col("len").max().over(team))
    )
    # With a single opponent both codes are as common, and only the team's name can tell.
    fits = [_abbreviates(code, name) for code, name in counts.select("code", "team").rows()]
    counts = counts.filter((pl.len().over(team) == 1) | pl.Series(fits, dtype=pl.Boolean))
    return counts.unique(team, keep="none").select(*team, "code")


def _abbreviates(code: str, name: str) -> bool:
    """Whether the code starts the name and its letters follow in order, as in BKN and Brooklyn."""
    code, name = name_key(code), name_key(name)
    rest = iter(name)
    return code[:1] == name[:1] and all(letter in rest for letter in code)


def _looked_up(column: str, keys: pl.Series, values: pl.Series) -> pl.Expr:
    return pl.col(column).replace_strict(keys, values, default=None, return_dtype=pl.String)
