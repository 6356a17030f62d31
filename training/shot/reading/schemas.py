"""The shot files that are read with no options."""

from collections.abc import Mapping, Sequence
from typing import NamedTuple


class Schema(NamedTuple):
    name: str
    x: str
    y: str
    frames: Sequence[str]  # The frames that these column names are known to hold.


SCHEMAS = (
    Schema("hitormiss", "x", "y", ["court"]),
    Schema("UCI", "x_coordinate", "y_coordinate", ["court"]),
    Schema("NBA", "loc_x", "loc_y", ["nba", "nba-shots", "nba-shots-2021"]),
    Schema("ESPN", "coordinate_x", "coordinate_y", ["espn"]),
)

ALIASES = {
    "x": [schema.x for schema in SCHEMAS],
    "y": [schema.y for schema in SCHEMAS],
    "shot_type": ["action_type", "type_text", "action", "combined_shot_type", "shot_type"],
    "position": ["position", "position_group", "pos"],
    "player": ["player_name", "player", "shooter"],
    "player_id": ["player_id"],
    "period": ["period", "quarter", "period_number", "qtr"],
    "minutes": ["minutes_remaining", "mins_left", "minutes_left"],
    "seconds": ["seconds_left", "seconds_remaining", "secs_left", "clock", "game_clock"],
    "label": [
        *("shot_made", "shot_made_flag", "shot_outcome", "scoring_play", "made", "make"),
        *("label", "outcome", "result", "shot_result", "event_type"),
    ],
    "distance": ["shot_distance", "distance"],
    "zone": ["basic_zone", "shot_zone_basic", "zone", "shot_zone_area", "zone_name"],
    "season": ["season", "season_1", "season_2"],
    "team": ["team_name", "team"],
    "game": ["game_id", "game"],
}

# The UCI file marks shot types and positions in 0/1 columns, under a header in the wrong order.
# Each reading maps a field's values, first match first, to the columns that flag them. Forward
# comes last, because players with two positions shoot from where guards or centers do.
FlagReading = Mapping[str, Sequence[tuple[str, str]]]
FLAG_READINGS: Mapping[str, FlagReading] = {
    "as published, with the header in the wrong order": {
        "position": [("guard", "layup"), ("center", "3pt"), ("forward", "dunk")],
        "shot_type": [
            *(("dunk", "center"), ("layup", "guard"), ("hook", "fadeaway")),
            *(("fadeaway", "jumper"), ("jumper", "forward"), ("jumper", "hook")),
        ],
    },
    "as named": {
        "position": [("guard", "guard"), ("center", "center"), ("forward", "forward")],
        "shot_type": [
            *(("dunk", "dunk"), ("layup", "layup"), ("hook", "hook")),
            *(("fadeaway", "fadeaway"), ("jumper", "jumper"), ("jumper", "3pt")),
        ],
    },
}
