"""Deciding which of a file's columns holds each field, by their names and their first values."""

from collections.abc import Mapping, Sequence

import polars as pl

from hitormiss.models.errors import UserError
from hitormiss.models.shot import names
from hitormiss.models.shot.fields import PERIOD_SECONDS
from hitormiss.training.progress import Say
from hitormiss.training.reading import cells
from hitormiss.training.reading.header import Fields, column_key, listing
from hitormiss.training.shot.reading import spellings
from hitormiss.training.shot.reading.layouts import ALIASES, LAYOUTS, UNKNOWN_LAYOUT, Layout

# What "shot type" columns hold in the NBA's shot charts and in pbpstats' files.
_POINTS_OR_ZONE = r"(?i)^([23]([ -]?(pt|point)|$)|(at ?rim|arc ?3|corner ?3|\w* ?mid.?range)$)"
_SECONDS_OF_THE_MINUTE = ("secondsremaining", "secsleft")
_HALF_SECONDS = 20 * 60
_CLOCKS_TO_JUDGE, _STRAY_CLOCKS = 20, 0.1
_ROWS_TO_JUDGE = 2000


def choose(
    first: pl.DataFrame, file_name: str, fields: Fields, say: Say
) -> tuple[dict[str, str], Layout | None]:
    """Each field's column, and the layout of the coordinates if the file has any."""
    first = cells.even_sample(first, _ROWS_TO_JUDGE)
    found = {field: fields.candidates(field, first.columns, file_name) for field in ALIASES}
    found["seconds_left"] = found.pop("seconds") or found["seconds_left"]
    layout = _keep_one_layout(found, first, file_name)
    if "points" not in fields.chosen:
        found["points"] = [name for name in found["points"] if _holds_points(first[name])]
    found["shot_type"] = _shot_types(first, found["shot_type"])
    if not found["label"]:
        found["label"] = [name for name in found["points"][:1] if _is_zero_for_misses(first[name])]
    if not (found["home"] and found["away"]):
        found["home"] = found["away"] = []
    columns = {field: candidates[0] for field, candidates in found.items() if candidates}
    if doubt := _doubt_about_the_clock(first, columns):
        reason, left_out = doubt
        say(f"{file_name}: {columns['seconds_left']!r} {reason}; left out")
        columns = {field: name for field, name in columns.items() if field not in left_out}
    return columns, layout


def _keep_one_layout(
    found: dict[str, list[str]], first: pl.DataFrame, file_name: str
) -> Layout | None:
    """Narrows the candidates for x and y to one pair."""
    if not found["x"] or not found["y"]:
        found["x"] = found["y"] = []
        return None

    def named(axis: str, alias: str) -> list[str]:
        own = [name for name in found[axis] if column_key(name) == column_key(alias)]
        return own or (found[axis] if axis == "y" and len(found["y"]) == 1 else [])

    pairs = [(layout, named("x", layout.x), named("y", layout.y)) for layout in LAYOUTS]
    pairs = [(layout, xs, ys) for layout, xs, ys in pairs if xs and ys]
    filled = [pair for pair in pairs if cells.numbers(first[pair[1][0]]).count()]
    layout, xs, ys = (filled or pairs or [(UNKNOWN_LAYOUT, found["x"], found["y"])])[0]
    if len(xs) > 1 or len(ys) > 1:
        raise UserError(
            f"{file_name} has several x or y columns: {listing([*xs, *ys])}. "
            "Pick with --x-column and --y-column."
        )
    found["x"], found["y"] = xs, ys
    return layout


def _holds_points(column: pl.Series) -> bool:
    values = cells.numbers(cells.by_spelling(column, spellings.points)).drop_nulls()
    if column_key(column.name) in ("points", "pts") and not (values >= 2).any():
        return False  # Ones and zeros mark makes and misses.
    return len(values) > 0 and bool((values <= 3).all())


def _is_zero_for_misses(points: pl.Series) -> bool:
    return column_key(points.name) == "scorevalue" and bool((cells.numbers(points) == 0).any())


def _shot_types(first: pl.DataFrame, candidates: Sequence[str]) -> list[str]:
    """The candidates that name kinds of shot. Others hold kinds of play, points or zones."""
    known = {name: cells.by_spelling(first[name], names.family_of).count() for name in candidates}
    if most := max(known.values(), default=0):
        return [name for name in candidates if known[name] > most / 2]
    # Misspelt types are kept, so that their rows say what is wrong.
    return [
        name
        for name in candidates
        if column_key(name) != "type"
        and not cells.by_spelling(first[name]).str.contains(_POINTS_OR_ZONE).any()
    ]


def _doubt_about_the_clock(
    first: pl.DataFrame, columns: Mapping[str, str]
) -> tuple[str, Sequence[str]] | None:
    """Why the clock is not that of a quarter, and the fields that go with it."""
    if "seconds_left" not in columns:
        return None
    name = columns["seconds_left"]
    seconds = cells.numbers(first[name], spellings.clock).drop_nulls().drop_nans()
    if "minutes" in columns:
        return None
    if column_key(name) in _SECONDS_OF_THE_MINUTE and not (seconds >= 60).any():
        return "is under 60 and has no minutes", ["seconds_left"]
    in_halves = seconds.is_between(PERIOD_SECONDS, _HALF_SECONDS, closed="right").sum()
    if in_halves >= max(_CLOCKS_TO_JUDGE, _STRAY_CLOCKS * len(seconds)):
        return "counts down more than a quarter", ["seconds_left", "period"]
    return None
