"""What a report is made of, and writing it. The template escapes every string."""

import html
import re
from collections.abc import Sequence
from importlib.metadata import version
from pathlib import Path
from typing import Any, NamedTuple

import polars as pl
from jinja2 import Environment, PackageLoader, StrictUndefined

from hitormiss.models.atomic import replacing
from hitormiss.training.splits import SEED

_LONGEST_QUOTE = 400
# What scraping leaves in a text. An entity needs its semicolon, or "R&regs" would be one.
_SCRAPED = re.compile(r"(?P<entity>&#?\w{1,10};)|<br ?/?>")


class Bar(NamedTuple):
    """A table cell with a bar that grows either way from its middle."""

    text: str
    length: float  # From -1 to 1.


class Table(NamedTuple):
    title: str
    header: Sequence[str]
    rows: Sequence[Sequence[str | Bar]]
    wide: bool = False


class Plot(NamedTuple):
    caption: str
    address: str  # A data: URL.


class Tiles(NamedTuple):
    figures: dict[str, str]


class Quotes(NamedTuple):
    title: str
    remark: str
    quotes: Sequence[tuple[str, str]]  # Each text, and a line about it.


Block = Table | Plot | Tiles | Quotes


class Section(NamedTuple):
    title: str
    text: str
    blocks: Sequence[Block] = ()


def percent(share: float | None) -> str:
    return "n/a" if share is None else f"{share:.1%}"


def chance(probability: float) -> str:
    """A likely outcome's probability, which rounding must not turn into a certainty."""
    return percent(probability).replace("100.0%", ">99.9%")


def signed(number: float, digits: int = 3) -> str:
    """What rounds to zero gets no sign."""
    return f"{number:+.{digits}f}" if round(number, digits) else f"{0:.{digits}f}"


def quote(text: str, *about: str | None) -> tuple[str, str]:
    text = _SCRAPED.sub(lambda found: html.unescape(found["entity"] or " "), text)
    shown = text if len(text) <= _LONGEST_QUOTE else text[:_LONGEST_QUOTE] + "\u2026"
    return shown, " \u00b7 ".join(filter(None, about))


def sampled(rows: pl.DataFrame, most: int, noun: str) -> tuple[pl.DataFrame, str]:
    """At most `most` rows, and the words that tell the reader so."""
    if len(rows) <= most:
        return rows, f"all {len(rows):,} {noun}"
    return rows.sample(most, seed=SEED), f"a random {most:,} of the {len(rows):,} {noun}"


def sources(
    text: str,
    files: list[dict[str, Any]],
    left_out: dict[str, int],
    used: dict[str, int] | None = None,
) -> Section:
    """`used` divides up the rows that were not left out."""
    read = [[file["file"], f"{file['rows']:,}", file["sha256"][:12]] for file in files]
    total = sum(file["rows"] for file in files)
    if len(files) > 1:
        read.append(["In all", f"{total:,}", ""])
    tables = [Table("Files", ["File", "Rows", "SHA-256"], read)]
    parts = {f"Left out: {reason}": count for reason, count in left_out.items()}
    parts |= used or {"Used": total - sum(left_out.values())}
    # Two files can describe one row, as a tracking log and its season's shots do.
    if joined := total - sum(parts.values()):
        parts["Joined to a row of another file"] = joined
    if len(parts) > 1:
        counts = [[name, f"{count:,}"] for name, count in (parts | {"In all": total}).items()]
        tables.append(Table("Where the rows went", ["", "Rows"], counts))
    return Section("Data", text, tables)


def write(path: Path, title: str, summary: str, sections: Sequence[Section]) -> None:
    templates = Environment(
        loader=PackageLoader("hitormiss.training.reports", "."),
        autoescape=True,
        undefined=StrictUndefined,
        trim_blocks=True,
        lstrip_blocks=True,
    )
    templates.filters["kind"] = lambda part: type(part).__name__
    document = templates.get_template("page.html").render(
        title=title, summary=summary, sections=sections, version=version("hitormiss")
    )
    with replacing(path) as draft:
        # A file's name may hold bytes that are not text.
        draft.write_text(document, encoding="utf-8", errors="replace")
