import polars as pl

from hitormiss.models.fields import Columns
from hitormiss.models.shot.features import Shots
from hitormiss.models.shot.model import ShotModel
from hitormiss.models.shot.roster import Roster
from hitormiss.training.reading.cells import NO_TEXT

# Without the player and the clock, different shots would look alike; such rows get no key.
SHOT_KEY = pl.concat_str(
    pl.col("player").str.to_lowercase(),
    (pl.col("x", "y") * 20).round().cast(pl.Int64),
    pl.col("period", "seconds_left").cast(pl.Int64),
    separator=" ",
)


def as_shots(rows: pl.DataFrame, roster: Roster) -> Shots:
    """Tidy rows as the model takes them. A player goes by id where the model knows that id."""
    known_ids = [player["id"] for player in roster.players if player["id"]]
    player = pl.coalesce(
        pl.when(pl.col("player_id").is_in(known_ids)).then("player_id"), "player", "player_id"
    )
    return Shots(
        x=rows["x"].to_numpy(),
        y=rows["y"].to_numpy(),
        shot_type=rows["shot_type"].to_list(),
        position=rows["position"].to_list(),
        player=rows.select(player).to_series().to_list(),
        period=rows["period"].to_numpy(),
        seconds_left=rows["seconds_left"].to_numpy(),
    )


def as_columns(model: ShotModel, rows: pl.DataFrame) -> Columns:
    """Tidy rows as the model takes them, with their own point values if they have any."""
    columns = as_shots(rows, model.featurizer.roster)._asdict()
    if "points" in rows.columns and rows["points"].count():
        columns["points"] = rows["points"].cast(pl.Float64).to_numpy()
    return columns


def without_players(rows: pl.DataFrame) -> pl.DataFrame:
    """The same shots as an average player would take them, against which skill shows."""
    return rows.with_columns(player=NO_TEXT, player_id=NO_TEXT)
