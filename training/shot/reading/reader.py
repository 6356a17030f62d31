"""From a shot file's own columns to the API's fields, in the court frame."""

import re

import numpy as np
import polars as pl

from hitormiss.models.errors import UserError
from hitormiss.models.shot import court, names
from hitormiss.models.shot.fields import LAST_PERIOD, PERIOD_SECONDS
from hitormiss.training.progress import Say
from hitormiss.training.reading import cells
from hitormiss.training.reading.header import Fields, column_key, listing
from hitormiss.training.reading.options import ReadOptions
from hitormiss.training.shot.reading import frames
from hitormiss.training.shot.reading.schemas import ALIASES, FLAG_READINGS, SCHEMAS, FlagReading

_POINTS = r"(?i)^\s*[23](\.0)?\s*(pt|point|$)"  # What SHOT_TYPE holds in the NBA's files.
_RIM_REACH = 16


class ShotReader:
    """Tidies the batches of one file. Its first batch decides how the columns are read."""

    aliases = ALIASES
    required = ("x", "y")

    def __init__(
        self, first: pl.DataFrame, name: str, fields: Fields, options: ReadOptions, say: Say
    ) -> None:
        self._name, self._say = name, say
        if options.frame not in (None, *court.FRAMES):
            raise UserError(court.UNKNOWN_FRAME)
        found = {field: fields.candidates(field, first.columns, name) for field in ALIASES}
        if not found["x"] or not found["y"]:
            raise UserError(
                f"{name} has no known coordinate columns among {listing(first.columns, 30)}. "
                "Name them with --x-column and --y-column."
            )
        if len(found["x"]) > 1:
            raise UserError(
                f"{name} has several x columns: {listing(found['x'])}. "
                "Pick with --x-column and --y-column."
            )
        self.columns = {field: columns[0] for field, columns in found.items() if columns}
        self._set_aside_lookalikes(first)

        x = column_key(self.columns["x"])
        known = [schema.frames for schema in SCHEMAS if column_key(schema.x) == x]
        self._candidates = [options.frame] if options.frame else [*known, list(court.FRAMES)][0]
        self._frames: dict[str | None, str] = {}
        self._flags = self._flag_reading(first)

    def _set_aside_lookalikes(self, first: pl.DataFrame) -> None:
        """Drop columns whose names promise more than they hold."""
        if column := self.columns.get("shot_type"):
            is_points = cells.by_spelling(first[column]).drop_nulls().str.contains(_POINTS)
            if len(is_points) and is_points.all():
                self._say(f"{self._name}: {column!r} holds points, not a shot type; left out")
                del self.columns["shot_type"]
        column = self.columns.get("seconds", "")
        is_partial = column_key(column) in ("secondsremaining", "secsleft")
        if not is_partial or "minutes" in self.columns:
            return
        if not (cells.numbers(first[column], _clock).drop_nans() >= 60).any():
            self._say(f"{self._name}: {column!r} is under 60 and has no minutes; left out")
            del self.columns["seconds"]

    def _flag_reading(self, first: pl.DataFrame) -> FlagReading:
        """For UCI's 0/1 columns, the reading under which dunks and layups are at the rim."""
        present = {column_key(column) for column in first.columns}
        needed = {flag for pairs in FLAG_READINGS["as named"].values() for _, flag in pairs}
        if not needed <= present:
            return {}
        x, y = (cells.numbers(first[self.columns[axis]]).to_numpy() for axis in "xy")
        is_far = pl.Series(court.geometry(x, y).distance > _RIM_REACH)

        def faults(reading: str) -> int:
            shot_type = _flagged(first, FLAG_READINGS[reading], "shot_type")
            far_rim_shots = (shot_type.is_in(["dunk", "layup"]) & is_far).sum()
            return shot_type.null_count() + int(far_rim_shots)

        best = min(FLAG_READINGS, key=faults)
        self._say(f"{self._name}: reading the shot type and position flags {best}")
        return FLAG_READINGS[best]

    def tidy(self, batch: pl.DataFrame) -> pl.DataFrame:
        absent = pl.repeat(None, len(batch), dtype=pl.String, eager=True)
        raw = {
            field: batch.get_column(self.columns.get(field, "\0"), default=absent)
            for field in ALIASES
        }
        raw |= {field: _flagged(batch, self._flags, field) for field in self._flags}
        named = ("shot_type", "position", "player", "player_id", "label", "season", "game", "team")
        shots = pl.DataFrame(
            {
                **{field: cells.by_spelling(raw[field]) for field in named},
                **{field: cells.numbers(raw[field]) for field in ("x", "y", "distance", "minutes")},
                "period": cells.numbers(raw["period"], _period),
                "seconds": cells.numbers(raw["seconds"], _clock),
                "zone": cells.text(raw["zone"]),
            }
        )
        # Minutes are added to seconds that run 0 to 59, not to those that count the whole period.
        minutes = pl.col("minutes") if "minutes" in self.columns else pl.lit(0)
        seconds = pl.col("seconds")
        shots = self._to_court(shots).with_columns(
            seconds_left=pl.when(seconds >= 60).then(seconds).otherwise(60 * minutes + seconds)
        )
        return shots.select(*named, "x", "y", "period", "seconds_left", error=_errors(shots))

    def _to_court(self, shots: pl.DataFrame) -> pl.DataFrame:
        """Each season gets its own frame, since joined files mix them."""
        x, y = np.empty((2, len(shots)))
        for season in shots["season"].unique(maintain_order=True):
            rows = shots["season"].eq_missing(season).to_numpy()
            own = shots if rows.all() else shots.filter(rows)
            if season not in self._frames:
                earlier = next(reversed(self._frames.values()), None)
                frame = frames.choose(own, self._candidates, self._name, earlier)
                self._frames[season] = frame
                if frame != earlier:
                    self._say(f"{self._name}: frame {frame} ({court.FRAMES[frame].description})")
            to_court = court.FRAMES[self._frames[season]].to_court
            x[rows], y[rows] = to_court(own["x"].to_numpy(), own["y"].to_numpy())
        return shots.with_columns(x=x, y=y)


def _period(spelling: str) -> str:
    if overtime := re.fullmatch(r"(?i)(\d?) ?ot ?(\d?)", spelling):
        return str(4 + int(overtime[1] or overtime[2] or 1))
    quarter = re.fullmatch(r"(?i)q? ?(\d+)(?:,0+|st|nd|rd|th|q)?(?: quarter| qtr)?", spelling)
    return quarter[1] if quarter else spelling


def _clock(spelling: str) -> str:
    spelling = spelling.replace(",", ".")
    clock = re.fullmatch(r"(\d{1,2}):(\d\d(?:\.\d+)?)", spelling)
    return str(60 * int(clock[1]) + float(clock[2])) if clock else spelling


def _flagged(batch: pl.DataFrame, reading: FlagReading, field: str) -> pl.Series:
    columns = {column_key(column.name): column for column in batch}
    choices = [
        pl.when(pl.lit(cells.numbers(columns[flag])) == 1).then(pl.lit(value))
        for value, flag in reading[field]
    ]
    return pl.select(pl.coalesce(choices)).to_series()


def _errors(shots: pl.DataFrame) -> pl.Expr:
    """Why each row cannot be scored. These are the API's rules."""
    x, y, stated = (shots[field].to_numpy() for field in ("x", "y", "distance"))
    period, seconds_left = pl.col("period"), pl.col("seconds_left")
    shot_types = shots["shot_type"].drop_nulls().unique()
    positions = shots["position"].drop_nulls().unique()
    strange_types = [name for name in shot_types if not names.family_of(name)]
    strange_positions = [name for name in positions if not names.position_of(name)]
    checks = {
        "x or y is missing or is not a number": pl.lit(np.isnan(x) | np.isnan(y)),
        f"off the court: {court.COURT_RULE}": ~pl.lit(np.asarray(court.on_court(x, y))),
        "the distance column disagrees with x and y": pl.lit(
            frames.contradicts_distance(x, y, stated)
        ),
        f"unknown shot type: use {', '.join(names.FAMILIES)} or an NBA action name": pl.col(
            "shot_type"
        ).is_in(strange_types),
        "unknown position: use guard, forward or center": pl.col("position").is_in(
            strange_positions
        ),
        f"the period must be a whole number from 1 to {LAST_PERIOD}": ~period.is_in(
            [float(number) for number in range(1, LAST_PERIOD + 1)]
        ),
        f"the clock must be from 0 to {PERIOD_SECONDS} seconds": ~seconds_left.is_between(
            0, PERIOD_SECONDS
        ),
    }
    return pl.coalesce(pl.when(fails).then(pl.lit(reason)) for reason, fails in checks.items())
