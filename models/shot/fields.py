"""A shot's fields and outputs."""

from hitormiss.models.fields import Field, Output
from hitormiss.models.shot import court, names

PERIOD_SECONDS, LAST_PERIOD = 720, 20

# What player tracking measures. Few files have it, so its effects are fitted apart.
TRACKING = (
    Field(
        "defender_distance",
        "number",
        "Feet from the shooter to the nearest defender.",
        title="Nearest defender",
        unit="feet",
        minimum=0,
        maximum=court.LENGTH,
        columns=["defender_distance", "close_def_dist", "closest_defender_distance", "def_dist"],
        example=4.5,
    ),
    Field(
        "shot_clock",
        "number",
        "Seconds left on the shot clock.",
        title="Shot clock",
        unit="seconds",
        minimum=0,
        maximum=24,
        columns=["shot_clock"],
        example=12,
    ),
    Field(
        "dribbles",
        "integer",
        "By the shooter, just before the shot.",
        title="Dribbles",
        minimum=0,
        maximum=100,
        columns=["dribbles"],
        example=0,
    ),
    Field(
        "touch_time",
        "number",
        "Seconds for which the shooter held the ball.",
        title="Touch time",
        unit="seconds",
        minimum=0,
        maximum=30,
        columns=["touch_time"],
        example=1,
    ),
)

INPUTS = (
    Field(
        "x",
        "number",
        "Feet across the court, 0 to 50; the hoop is at 25.",
        unit="feet",
        required=True,
        aliases=["x_Coordinate"],
        example=2,
    ),
    Field(
        "y",
        "number",
        "Feet from the baseline, 0 to 94; the hoop is at 5.25.",
        unit="feet",
        required=True,
        aliases=["y_Coordinate"],
        example=7,
    ),
    Field(
        "shot_type",
        "name",
        f"{', '.join(names.FAMILIES)}, or an NBA action name.",
        title="Shot type",
        columns=["action_type", "type_text", "action", "combined_shot_type", "shot_type"],
        choices=names.FAMILIES,
        accepts=names.family_of,
        rule=f"Unknown shot type. Use {', '.join(names.FAMILIES)}, or an NBA action name such as "
        "Driving Layup Shot",
        example="jumper",
    ),
    Field(
        "position",
        "name",
        "guard, forward, center, or G, PG, SF, C...",
        title="Position",
        columns=["position", "position_group", "pos"],
        choices=names.POSITIONS,
        accepts=names.position_of,
        rule=names.UNKNOWN_POSITION,
        example="guard",
    ),
    Field(
        "player",
        "name",
        "A name or an NBA id.",
        title="Player",
        columns=["player_name", "player", "shooter"],
        takes_ids=True,
        example="Stephen Curry",
    ),
    Field(
        "period",
        "integer",
        "1 to 4; 5 and up are overtimes.",
        title="Period",
        minimum=1,
        maximum=LAST_PERIOD,
        columns=["period", "quarter", "period_number", "qtr"],
        example=4,
    ),
    Field(
        "seconds_left",
        "number",
        "Within the period.",
        title="Game clock",
        unit="seconds",
        minimum=0,
        maximum=PERIOD_SECONDS,
        columns=["seconds_left", "seconds_remaining", "secs_left", "clock", "game_clock"],
        example=95,
    ),
    *TRACKING,
)
OPTIONAL = tuple(field for field in INPUTS if not field.required)

FRAME = Field(
    "frame",
    "name",
    " ".join(f"`{name}`: {frame.description}." for name, frame in court.FRAMES.items()),
    choices=tuple(court.FRAMES),
    accepts=court.FRAMES.__contains__,
    rule=court.UNKNOWN_FRAME,
)

OUTPUTS = (
    Output("points", "integer", "What the shot is worth."),
    Output("expected_points", "number", "The points times the chance of a make."),
    Output(
        "league_expected_points",
        "number",
        "The expected points of an average shooter on the same shot.",
        in_replies=False,
    ),
    Output("distance", "number", "Feet from the hoop.", in_tables=False),
    Output("zone", "name", "The part of the court.", choices=court.ZONES),
    Output("notes", "notes", "What was set aside, and why.", in_tables=False),
)
