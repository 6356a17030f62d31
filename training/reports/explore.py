"""`hitormiss explore`: from data files to a report on them."""

from collections.abc import Sequence
from pathlib import Path

import polars as pl
from threadpoolctl import threadpool_limits

from models import catalog
from models.errors import UserError
from models.shot.names import name_key, nearest
from training.atomic import refuse_to_overwrite
from training.progress import Say
from training.reading import dataset
from training.reading.header import listing
from training.reading.options import ReadOptions
from training.reports import page, review_data, shot_data

_NAMING_COLUMNS = {"player": ("player", "player_id"), "team": ("team",)}


def explore(
    task: dataset.Task,
    paths: Sequence[Path],
    out: Path,
    options: ReadOptions,
    say: Say,
    *,
    model: str | None = None,
    player: str | None = None,
    team: str | None = None,
) -> None:
    wanted = {
        field: name for field, name in (("player", player), ("team", team)) if name is not None
    }
    if wanted and task != "shot":
        raise UserError("--player and --team are for shots. Leave them out for reviews.")
    refuse_to_overwrite(out, list(paths))
    if out.suffix.lower() not in (".html", ".htm"):
        raise UserError(f"The report is a web page, but --out is {out}. End it with .html.")
    chosen = catalog.load(model or task, task)
    data = dataset.load(task, paths, options, say, labelled=False)

    rows, names = data.rows, []
    for field, name in wanted.items():
        matches, spelling = _matching(data.rows, field, name)
        rows = rows.filter(matches)
        names.append(spelling)
    if rows.is_empty():
        raise UserError(f"No shot is by both {listing(names)}. Leave out --player or --team.")

    say("Drawing the report")
    describe = shot_data.sections if task == "shot" else review_data.sections
    with threadpool_limits(1):  # The matrices are small, so more threads would only wait.
        sections = describe(chosen, rows, options.positive)
    sections.append(page.sources("The files as they were read.", data.sources, data.left_out))
    title = f"{task.capitalize()}s" + (f": {', '.join(names)}" if names else "")
    files = listing([source["file"] for source in data.sources], 3)
    page.write(out, title, f"From {files}.", sections)


def _matching(rows: pl.DataFrame, field: str, name: str) -> tuple[pl.Expr, str]:
    """The test for one player's or team's rows, and their name. Part of it will do, if unique."""
    columns = _NAMING_COLUMNS[field]
    spellings: dict[str, list[str]] = {}
    for spelling in pl.concat(rows[column] for column in columns).drop_nulls().unique().sort():
        spellings.setdefault(name_key(spelling), []).append(spelling)
    if not spellings:
        raise UserError(f"The files name no {field}. Give its column with --column {field}=NAME.")
    key = name_key(name)
    found = [key] if key in spellings else [known for known in spellings if key in known]
    if len(found) != 1 or not key:
        close = listing([spellings[known][0] for known in found or nearest(key, list(spellings))])
        raise UserError(f"No single {field} is called {name!r}. Nearest: {close}.")
    matches = pl.any_horizontal(pl.col(columns).is_in(spellings[found[0]]))
    return matches, rows.filter(matches).select(pl.coalesce(columns)).item(0, 0)
