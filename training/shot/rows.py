import polars as pl

from models.shot.features import Shots
from models.shot.roster import Roster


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
