"""From a shot file's own columns to the API's fields, in the court frame."""

from collections.abc import Iterable, Iterator

import numpy as np
import polars as pl

from hitormiss.models.arrays import Flags
from hitormiss.models.errors import UserError
from hitormiss.models.shot import court
from hitormiss.models.shot.fields import INPUTS, TRACKING
from hitormiss.training.progress import Say
from hitormiss.training.reading import cells
from hitormiss.training.reading.header import Fields, column_key, listing
from hitormiss.training.reading.options import ReadOptions
from hitormiss.training.reading.reader import Reader
from hitormiss.training.shot.reading import columns, evidence, league, plays, spellings, uci
from hitormiss.training.shot.reading.layouts import ALIASES
from hitormiss.training.shot.reading.placement import Placer

# Tidy rows hold these names, beside the model's fields, `points` and `error`.
_NAMES = (
    *("player_id", "athlete_id", "label", "season", "game"),
    *("team", "team_id", "opponent", "home", "away"),
)
# Scoring looks these up row by row, which is quickest by code.
_ENUMS = ("shot_type", "position", "player", "player_id", "label", "season")
_TEXT_SPELLINGS = {"shot_type": spellings.shot_type}
_NUMBER_SPELLINGS = {"period": spellings.period, "seconds_left": spellings.clock}
_NO_PLACE = "a distance alone is not enough: the model needs each shot's x and y"
_WRONG_DISTANCE = "the stated distance disagrees with x and y"
_WRONG_POINTS = "x and y put this three-pointer near the rim"

Check = tuple[str, pl.Series | Flags]  # A reason, and the rows that it rules out.


class ShotReader(Reader):
    """Tidies the batches of one file. Its first batch decides how the columns are read."""

    aliases = ALIASES
    required = ("x", "y")
    group_only = ("team", "team_id", "opponent", "home", "away", "home_id")

    def __init__(
        self, first: pl.DataFrame, name: str, fields: Fields, options: ReadOptions, say: Say
    ) -> None:
        if options.frame not in (None, *court.FRAMES):
            raise UserError(court.UNKNOWN_FRAME)
        self._name, self._say = name, say
        self.columns, layout = columns.choose(first, name, fields, say)
        self._placer = Placer(layout, options.frame, name, say) if layout else None
        self.incomplete = None if layout else self._without_coordinates(first)
        self._flag_columns = uci.flag_columns(first.columns) if layout else {}
        if self._flag_columns:
            x, y = (self._numbers(first, axis) for axis in "xy")
            self._flag_reading = uci.best_reading(first, x, y)
            say(f"{name}: reading the shot type and position flags {self._flag_reading}")
        self._set_aside: set[str] = set()

    def _without_coordinates(self, first: pl.DataFrame) -> str:
        """Why the file cannot be scored. Only tracking logs are of use all the same."""
        keys = set(map(column_key, first.columns))
        has_pair = any("x" in key and key.replace("x", "y") in keys for key in keys)
        if has_pair or "distance" not in self.columns:
            raise UserError(
                f"{self._name} has no known coordinate columns among "
                f"{listing(first.columns, 30)}. Name them with --x-column and --y-column."
            )
        reason = f"{self._name} has no coordinates, and {_NO_PLACE}."
        if not any(field.name in self.columns for field in TRACKING):
            raise UserError(f"{reason} Its columns are {listing(first.columns, 30)}.")
        return f"{reason} `train shot` can pair tracking logs with the same games' shot charts."

    def used_columns(self) -> list[str]:
        return list(dict.fromkeys([*self.columns.values(), *self._flag_columns.values()]))

    def tidy(self, batch: pl.DataFrame) -> pl.DataFrame:
        rows = self._stated(batch)
        non_shots = list(self._non_shots(batch, rows))
        is_shot = _first_reason(non_shots, len(rows)).is_null().to_numpy()
        rows = self._completed(batch, rows)
        if self._placer:
            rows = self._placer.place(rows, is_shot)
        error = _first_reason([*non_shots, *self._faults(rows)], len(rows))
        return rows.select(*(field.name for field in INPUTS), *_NAMES, "points", error=error)

    def _text(self, batch: pl.DataFrame, field: str, read: cells.Read | None = None) -> pl.Series:
        if field not in self.columns:
            return pl.Series(dtype=pl.String).clear(len(batch))
        tidied = cells.names if field in _ENUMS else cells.by_spelling
        return tidied(batch[self.columns[field]], read or _TEXT_SPELLINGS.get(field))

    def _numbers(self, batch: pl.DataFrame, field: str) -> pl.Series:
        if field not in self.columns:
            return pl.Series(dtype=pl.Float64).clear(len(batch))
        column = batch[self.columns[field]]
        if field == "points":
            return cells.spelled_numbers(column, spellings.points)
        if field in _NUMBER_SPELLINGS:
            return cells.numbers(column, _NUMBER_SPELLINGS[field])
        if field in ("x", "y") and column.dtype in (pl.String, pl.Enum):
            column = cells.text(column).str.strip_suffix("px")
        return cells.numbers(column)

    def _flag(self, batch: pl.DataFrame, field: str) -> pl.Series:
        return self._text(batch, field, spellings.flag) == "1"

    def _stated(self, batch: pl.DataFrame) -> pl.DataFrame:
        """What the file's columns and descriptions say, in its own coordinates."""
        numbers = ["distance", "points", *(field.name for field in INPUTS if field.is_numeric)]
        names = [*_NAMES, *(field.name for field in INPUTS if not field.is_numeric)]
        rows = pl.DataFrame(
            {
                **{field: self._numbers(batch, field) for field in numbers},
                **{field: self._text(batch, field) for field in names},
                "zone": batch[self.columns["zone"]] if "zone" in self.columns else None,
            }
        )
        if self._flag_columns:
            rows = rows.with_columns(*uci.flagged(batch, self._flag_reading))
        if "label" in self.columns and self.columns["label"] == self.columns.get("points"):
            rows = rows.with_columns(label=(pl.col("points") > 0).cast(pl.String))
        if "is_three" in self.columns:
            rows = rows.with_columns(
                pl.col("points").fill_null(2.0 + self._flag(batch, "is_three").cast(pl.Float64))
            )
        if "description" in self.columns:
            said = plays.described(cells.text(batch[self.columns["description"]]))
            rows = rows.with_columns(
                said["is_free_throw"],
                said["is_other_play"],
                pl.col("distance").fill_null(said["distance"]),
                pl.col("points").replace(0, None).fill_null(said["points"]),
            )
        return rows

    def _non_shots(self, batch: pl.DataFrame, rows: pl.DataFrame) -> Iterator[Check]:
        yield plays.FREE_THROW, rows["points"] == 1
        if "is_free_throw" in self.columns:
            yield plays.FREE_THROW, self._flag(batch, "is_free_throw")
        if "description" in self.columns:
            yield plays.FREE_THROW, rows["is_free_throw"]
            yield plays.NOT_A_SHOT, rows["is_other_play"] & rows["shot_type"].is_null()
        yield from plays.non_shots(rows["shot_type"])
        if rows["points"].has_nulls():  # The live feed's column: 2pt, 3pt, freethrow, rebound.
            yield from plays.non_shots(self._text(batch, "points"))
        if "is_shot" in self.columns:
            yield plays.NOT_A_SHOT, ~self._flag(batch, "is_shot")

    def _completed(self, batch: pl.DataFrame, rows: pl.DataFrame) -> pl.DataFrame:
        """`rows`, with what follows from their other columns, and without placeholders."""
        points, distance, seconds = pl.col("points"), pl.col("distance"), pl.col("seconds_left")
        changes: dict[str, pl.Expr | pl.Series] = {
            "points": pl.when(points.is_between(2, 3)).then(points),
            # The NBA's play-by-play gives 0 for a three whose distance it leaves unsaid.
            "distance": pl.when((distance != 0) | points.ne_missing(3)).then(distance),
            "season": _seasons(rows["season"], rows["game"]),
        }
        if "descriptor" in self.columns:
            descriptors = self._text(batch, "descriptor")
            changes["shot_type"] = plays.action_names(descriptors, cells.text(rows["shot_type"]))
        if "minutes" in self.columns:
            # Seconds of 60 or more already count the whole period.
            whole = 60 * pl.lit(self._numbers(batch, "minutes")) + seconds
            changes["seconds_left"] = pl.when(seconds >= 60).then(seconds).otherwise(whole)
        has = self.columns.keys()
        if has >= {"athlete_id", "description"} and "player" not in has:
            changes["player"] = plays.shooters(cells.text(batch[self.columns["description"]]))
        if has >= {"team_id", "home_id", "home"} and "team" not in has:
            is_home = pl.col("team_id") == self._text(batch, "home_id")
            changes["team"] = pl.when(is_home).then("home").when(~is_home).then("away")
        return rows.with_columns(*self._possible_tracking(rows), **changes)

    def _possible_tracking(self, rows: pl.DataFrame) -> Iterator[pl.Series]:
        """Real logs hold impossible values, such as negative touch times. Their shots are sound."""
        for field in TRACKING:
            if field.name not in self.columns:
                continue
            for fault in field.faults(rows[field.name].to_numpy()):
                if field.name not in self._set_aside:
                    self._say(f"{self._name}: {fault.message}; any other is taken as not given")
                self._set_aside.add(field.name)
                yield rows[field.name].set(pl.Series(fault.rows), None)

    def _faults(self, rows: pl.DataFrame) -> Iterator[Check]:
        x, y, stated, points = (rows[name].to_numpy() for name in ("x", "y", "distance", "points"))
        missing = "x or y is missing or is not a number" if self._placer else _NO_PLACE
        yield missing, np.isnan(x) | np.isnan(y)
        yield f"off the court: {court.COURT_RULE}", ~np.asarray(court.on_court(x, y))
        yield _WRONG_DISTANCE, evidence.contradicts_distance(x, y, stated)
        yield _WRONG_POINTS, evidence.contradicts_points(x, y, points)
        for field in INPUTS:
            column = rows[field.name]
            if field.required or not column.count():
                continue
            # To a Field, NaN means "not given". Here it is a cell that holds no number.
            values = column.fill_nan(np.inf).to_numpy() if field.is_numeric else cells.coded(column)
            for fault in field.faults(values):
                yield fault.message, fault.rows


def _seasons(stated: pl.Series, games: pl.Series) -> pl.Series:
    """The stated seasons, or else those in the game ids."""
    if stated.null_count():
        stated = cells.text(stated).fill_null(cells.by_spelling(games, spellings.season_of_game))
    # NBA.com calls the WNBA's summer of 2025 "2025-26".
    if games.str.starts_with("10").any():
        is_wnba = league.is_wnba_game(games)
        stated = cells.text(stated)
        return stated.str.replace(r"^(\d{4})-\d\d$", "$1").zip_with(is_wnba, stated)
    return stated


def _first_reason(checks: Iterable[Check], count: int) -> pl.Series:
    failed = [pl.when(pl.Series(rows)).then(pl.lit(why)) for why, rows in checks if rows.any()]
    if not failed:
        return pl.Series(dtype=pl.String).clear(count)
    return pl.select(pl.coalesce(failed)).to_series()
