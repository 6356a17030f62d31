"""Putting a file's shots on the court, in the frame that its own evidence supports."""

from collections.abc import Iterator, Sequence

import numpy as np
import polars as pl

from hitormiss.models.arrays import Flags, Floats, Ints
from hitormiss.models.errors import UserError
from hitormiss.models.shot import court
from hitormiss.models.shot.court import FRAMES, Frame
from hitormiss.training.progress import Say
from hitormiss.training.shot.reading import evidence, league
from hitormiss.training.shot.reading.evidence import Evidence, Objection
from hitormiss.training.shot.reading.layouts import Layout

_ESPN_FRAMES = ("espn", "espn-centred")
_NO_COORDINATE = 1e8  # ESPN writes about -214,748,340 for a play that has no place.
_ODD_SHOTS = 4  # In the API's own frame, so few are taken to be meant as written.
_ROWS_TO_SETTLE = 500  # A season that starts with fewer is judged again on its next batch.


class Placer:
    """Converts one file's batches. Each season is judged apart, since joined files mix frames."""

    def __init__(self, layout: Layout, forced: str | None, file_name: str, say: Say) -> None:
        self._layout, self._forced, self._file_name, self._say = layout, forced, file_name, say
        self._settled: dict[str | None, Frame] = {}
        self._wrong_points: dict[str | None, Ints] = {}  # So far, under each of league.LINES.
        self._name: str | None = None  # Of the latest frame.
        self._offset = 0

    def place(self, rows: pl.DataFrame, is_shot: Flags) -> pl.DataFrame:
        """`rows` with x and y in the court frame, and the point values that the file implies."""
        x, y, points = (rows[name].to_numpy(writable=True) for name in ("x", "y", "points"))
        x[abs(x) > _NO_COORDINATE] = y[abs(y) > _NO_COORDINATE] = np.nan
        for season, own in _by_season(rows["season"], is_shot & ~np.isnan(x + y)):
            frame = self._settled.get(season) or self._frame(season, rows, own)
            part = slice(None) if own.all() else own  # A slice copies nothing.
            x[part], y[part] = _to_court(frame, x[part], y[part], rows["distance"].to_numpy()[part])
            points[part] = self._completed(season, x[part], y[part], points[part])
        return rows.with_columns(x=x, y=y, points=pl.Series(points, nan_to_null=True))

    def _frame(self, season: str | None, rows: pl.DataFrame, own: Flags) -> Frame:
        rows = rows.select("x", "y", "distance", "points", "zone", "shot_type").filter(own)
        shots = evidence.gather(rows)
        frames, offsets = dict(FRAMES), {}
        # Under other column names, moving the hoop would only make `espn` look like `court`.
        for name in _ESPN_FRAMES if self._layout.usual == ["espn"] else ():
            measured = evidence.hoop_offset(FRAMES[name], shots)
            offsets[name] = self._offset if measured is None else measured
            frames[name] = FRAMES[name]._replace(y_origin=FRAMES[name].y_origin - offsets[name])
        name = self._choose(frames, shots)
        offset = offsets.get(name, 0)
        if (name, offset) != (self._name, self._offset):
            hoop = f", with the hoop {offset} ft farther out" if offset else ""
            self._say(f"{self._file_name}: frame {_described([name])}{hoop}")
        self._name, self._offset = name, offset
        if len(rows) >= _ROWS_TO_SETTLE:
            self._settled[season] = frames[name]
        return frames[name]

    def _choose(self, frames: dict[str, Frame], shots: Evidence) -> str:
        objections = {name: evidence.objection(frame, shots) for name, frame in frames.items()}
        is_centred = evidence.is_centred(shots)
        if is_centred and not objections["espn"]:
            objections["espn"] = Objection("x is measured from centre court", is_firm=False)
        if (odd := objections["court"]) and not odd.is_firm and odd.rows <= _ODD_SHOTS:
            objections["court"] = None
        usual = [self._forced] if self._forced else self._layout.usual
        fitting = [name for name in usual if not objections[name]]
        if self._name in fitting:
            return self._name
        if len(fitting) > 1:
            raise UserError(
                f"The coordinates in {self._file_name} could be in {_described(fitting)}. "
                "Say which with --frame, or add a shot_distance column."
            )
        if fitting:
            return fitting[0]

        others = [
            name
            for name, frame in frames.items()
            if not objections[name] and not evidence.is_squeezed(frame, shots)
        ]
        if is_centred and not objections["espn-centred"]:
            others = ["espn-centred"]
        rare = [name for name in others if name in self._layout.rare]
        if not self._forced and len(rare) == 1 and (is_centred or evidence.says_where(shots)):
            return rare[0]
        against = {name: found for name in usual if (found := objections[name])}
        doubted = [name for name, found in against.items() if not found.is_firm]
        # A few odd shot types or point values count only if another frame makes sense of them.
        known = {*self._layout.usual, *self._layout.rare}
        if len(doubted) == 1 and not known.intersection(others):
            return doubted[0]
        reasons = "; ".join(f"as {name}, {found.reason}" for name, found in against.items())
        remedy = f"They would fit {_described(others)}: say so with --frame." if others else ""
        raise UserError(
            f"The coordinates in {self._file_name} do not fit their frame: {reasons}. "
            + (remedy or "Check the x, y and distance columns.")
        )

    def _completed(self, season: str | None, x: Floats, y: Floats, points: Floats) -> Floats:
        """`points`, with the unstated ones counted by the line that the stated ones follow.

        ESPN states them only for makes. Counting its misses by another line would give a make
        and a miss from one spot different expected points.
        """
        is_unstated = np.isnan(points)
        if not is_unstated.any():
            return points
        wrong = league.disagreements(x, y, points) + self._wrong_points.get(season, 0)
        self._wrong_points[season] = wrong
        if line := league.best_line(wrong):
            return np.where(is_unstated, line.geometry(x, y).points, points)
        return points


def _by_season(seasons: pl.Series, wanted: Flags) -> Iterator[tuple[str | None, Flags]]:
    for season in seasons.unique(maintain_order=True):
        if (own := wanted & seasons.eq_missing(season).to_numpy()).any():
            yield season, own


def _to_court(frame: Frame, x: Floats, y: Floats, stated: Floats) -> tuple[Floats, Floats]:
    x, y = frame.to_court(x, y)
    if not frame.has_both_ends:
        return x, y
    # The frame takes each shot to be at the nearer hoop. A heave's distance can show otherwise.
    turned_x, turned_y = court.WIDTH - x, 2 * frame.y_origin - y
    is_turned = evidence.contradicts_distance(x, y, stated)
    is_turned &= ~evidence.contradicts_distance(turned_x, turned_y, stated)
    return np.where(is_turned, turned_x, x), np.where(is_turned, turned_y, y)


def _described(names: Sequence[str]) -> str:
    return " or ".join(f"{name} ({FRAMES[name].description})" for name in names)
