"""The column names of the shot files that are read with no options."""

from collections.abc import Sequence
from typing import NamedTuple

from hitormiss.models.shot.court import FRAMES
from hitormiss.models.shot.fields import INPUTS


class Layout(NamedTuple):
    """A pair of coordinate columns, and the court frames that such columns are known to hold."""

    x: str
    y: str
    usual: Sequence[str]
    rare: Sequence[str] = ()  # Used only when the file's own evidence points to one.


# Where a file has several pairs, the first here is read. The live feed's own x and y are
# percentages, and hoopR's centred columns lose which end a long shot was aimed at.
LAYOUTS = (
    Layout("x_legacy", "y_legacy", ["nba"]),  # The NBA's play-by-play.
    Layout("loc_x", "loc_y", ["nba", "nba-shots", "nba-shots-2021"]),
    Layout("x_location", "y_location", ["nba"]),
    Layout("coordinate_x_raw", "coordinate_y_raw", ["espn"]),  # hoopR and wehoop.
    Layout("coordinate_x", "coordinate_y", ["espn"], ["espn-centred"]),
    Layout("x_position", "y_position", ["espn"], ["espn-centred"]),
    Layout("x_coordinate", "y_coordinate", ["court"]),  # The UCI course.
    Layout("x", "y", ["court"], ["nba", "espn", "espn-centred"]),
    Layout("shot_x", "shot_y", ["court", "espn-centred"], ["nba", "espn"]),  # ncaahoopR.
    Layout("left", "top", ["pixels"]),  # Basketball-Reference.
)
UNKNOWN_LAYOUT = Layout("", "", list(FRAMES))

_FIELD_COLUMNS = {field.name: list(field.columns) for field in INPUTS}
ALIASES = _FIELD_COLUMNS | {
    "x": [layout.x for layout in LAYOUTS],
    "y": [layout.y for layout in LAYOUTS],
    "shot_type": [*_FIELD_COLUMNS["shot_type"], "sub_type", "type"],
    "descriptor": ["descriptor"],  # The live feed's "driving", before its "Layup".
    "player": [
        *("player_name_i", *_FIELD_COLUMNS["player"]),
        *("athlete_name", "athlete_display_name", "athlete_name_1"),
    ],
    "player_id": ["player_id", "person_id", "player1_id"],
    "athlete_id": ["athlete_id_1", "athlete_id"],  # ESPN's ids, which mean nothing to a model.
    "seconds_left": [*_FIELD_COLUMNS["seconds_left"], "clock_display_value", "time_remaining"],
    "seconds": [],  # Another name for seconds_left, in --column.
    "minutes": ["minutes_remaining", "mins_left", "minutes_left"],
    "label": [
        *("shot_made", "shot_made_flag", "shot_outcome", "scoring_play", "made", "make", "is_made"),
        *("label", "outcome", "result", "shot_result", "event_type"),
    ],
    "points": [
        *("shot_value", "points_attempted", "pts_type", "shot_type", "action_type"),
        *("score_value", "points", "pts"),
    ],
    "is_three": ["three_pt", "is_three"],
    "is_shot": ["is_field_goal", "shooting_play", "shot_attempted_flag"],
    "is_free_throw": ["free_throw", "is_free_throw"],
    "description": ["text", "description", "shot_text"],
    "distance": ["shot_distance", "distance", "distance_ft", "shot_dist"],
    "zone": ["basic_zone", "shot_zone_basic", "zone", "shot_zone_area", "zone_name"],
    "season": ["season", "season_2", "season_1"],
    "game": ["game_id", "game", "match_id", "gid"],
    "team": ["team_name", "team", "team_tricode", "team_abbreviation", "shot_team"],
    "team_id": ["team_id"],
    "opponent": ["opponent", "opponent_name", "opp"],
    "home": ["home_team_abbrev", "home_team", "htm", "home_team_name", "home"],
    "away": ["away_team_abbrev", "away_team", "vtm", "away_team_name", "away"],
    "home_id": ["home_team_id"],
}
