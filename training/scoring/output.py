"""Results are kept a batch at a time, as parts. Their columns are settled when all are known."""

import shutil
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from dataclasses import dataclass
from pathlib import Path
from typing import Literal, NamedTuple
from uuid import uuid4

import polars as pl

from hitormiss.models.errors import UserError
from hitormiss.training.reading import cells
from hitormiss.training.reading.header import JSON_LINE, RESERVED, as_written, unused_name
from hitormiss.training.scoring.spreadsheets import without_formulas

Format = Literal["csv", "parquet", "jsonl"]
FORMATS: dict[str, Format] = {
    ".csv": "csv",
    ".parquet": "parquet",
    ".jsonl": "jsonl",
    ".ndjson": "jsonl",
}
_OURS = f"{RESERVED}added "  # Marks our columns until the names that are free are known.
_COPY_BYTES = 2**20


def format_of(out: Path) -> Format:
    if out.suffix.lower() not in FORMATS:
        raise UserError(f"Cannot write {out.name}. End its name in {', '.join(FORMATS)}.")
    return FORMATS[out.suffix.lower()]


class Part(NamedTuple):
    content: Path | pl.DataFrame
    rows: int
    own: Sequence[str] = ()  # The input's columns.
    added: Sequence[str] = ()  # Ours, by the names that they would like.

    def scan(self) -> pl.LazyFrame:
        if isinstance(self.content, Path):
            return pl.scan_ipc(self.content, glob=False, hive_partitioning=False)
        return self.content.lazy()


@dataclass(frozen=True)
class PartStore:
    """Where parts wait: in a folder, to become a file of that format; or else in memory."""

    folder: Path | None = None
    format: Format | None = None
    keeps_enums: bool = False  # For a DataFrame, whose result is built quicker from codes.

    def rows(self, own: pl.DataFrame, added: pl.DataFrame, json_lines: pl.Series | None) -> Part:
        names = (own.columns, added.columns)
        added = added.rename(lambda name: _OURS + name)
        if not self.keeps_enums:
            added = cells.without_enums(added)
        if self.format == "csv":
            path = self._new_path()
            with explained():
                without_formulas(own.hstack(added)).write_csv(path, include_header=False)
            return Part(path, len(own), *names)
        if self.format == "jsonl":
            own = (_json_lines(own) if json_lines is None else json_lines).to_frame(JSON_LINE)
        return Part(self.table(own.hstack(added)).content, len(own), *names)

    def table(self, rows: pl.DataFrame) -> Part:
        if self.folder is None:
            return Part(rows, len(rows))
        with explained():
            rows.write_ipc(path := self._new_path(), compression="lz4")
        return Part(path, len(rows))

    def _new_path(self) -> Path:
        # A name of its own, since a cluster may run a file twice after losing a worker.
        return Path(self.folder or "") / uuid4().hex


class OutputColumns(NamedTuple):
    """The output's columns: every input's in the order met, and then ours."""

    own: list[str]
    added: dict[str, str]  # Our name for a column -> one that no input uses.

    @property
    def written(self) -> list[str]:
        return [*map(as_written, self.own), *self.added.values()]


def settle(parts: Sequence[Part], also_taken: Sequence[str] = ()) -> OutputColumns:
    own = list(dict.fromkeys(name for part in parts for name in part.own))
    added = {name: unused_name(name, [*own, *also_taken]) for name in parts[0].added}
    return OutputColumns(own, added)


def added_only(parts: Sequence[Part], columns: OutputColumns) -> pl.DataFrame:
    ours = [pl.col(_OURS + name).alias(free) for name, free in columns.added.items()]
    return pl.concat([part.scan().select(ours) for part in parts]).collect()


def joined(parts: Sequence[Part], columns: OutputColumns) -> pl.LazyFrame:
    """All parts as one table. A column that a part lacks is left empty there."""
    tables = [part.scan() for part in parts]
    schemas = [table.collect_schema() for table in tables]
    for name in columns.own:
        holders = [at for at, schema in enumerate(schemas) if name in schema]
        if not _share_a_type(name, [tables[at] for at in holders], [schemas[at] for at in holders]):
            for at in holders:
                as_text = pl.col(name).map_batches(cells.text, pl.String, is_elementwise=True)
                tables[at] = tables[at].with_columns(as_text)
    order = [*columns.own, *(_OURS + name for name in columns.added)]
    table = pl.concat(tables, how="diagonal_relaxed").select(order)
    return table.rename(dict(zip(order, columns.written, strict=True)))


def _share_a_type(name: str, tables: list[pl.LazyFrame], schemas: list[pl.Schema]) -> bool:
    """Whether one type holds all of a column's values unchanged."""
    types = {schema[name] for schema in schemas} - {pl.Null()}
    if len(types) <= 1 or all(kind.is_signed_integer() for kind in types):
        return True
    if not all(kind.is_integer() or kind == pl.Float64 for kind in types):
        return False
    is_large = (pl.col(name).cast(pl.Float64).abs() >= cells.LARGEST_EXACT_FLOAT).any()
    return not any(table.select(is_large).collect().item() for table in tables)


def write_rows(
    parts: Sequence[Part], columns: OutputColumns, out: Path, file_format: Format
) -> None:
    with explained():
        if file_format == "csv":
            _join_csv(parts, columns, out)
        elif file_format == "jsonl":
            _join_json_lines(parts, columns, out)
        else:
            joined(parts, columns).sink_parquet(out)


def write_table(table: pl.DataFrame, out: Path, file_format: Format) -> None:
    with explained():
        if file_format == "csv":
            out.write_bytes(_csv_header(table.columns))
            with out.open("ab") as file:
                without_formulas(table).write_csv(file, include_header=False)
        elif file_format == "jsonl":
            table.write_ndjson(out)
        else:
            table.write_parquet(out)


def _csv_header(names: Sequence[str]) -> bytes:
    row = pl.DataFrame([names], orient="row")
    return without_formulas(row).write_csv(include_header=False).encode()


def _join_csv(parts: Sequence[Part], columns: OutputColumns, out: Path) -> None:
    ours = [_OURS + name for name in columns.added]
    empty = pl.DataFrame(schema=dict.fromkeys([*columns.own, *ours], pl.String))
    with out.open("wb") as file:
        file.write(_csv_header(columns.written))
        for part in parts:
            path = Path(str(part.content))
            with path.open("rb") as written:
                if part.own == columns.own:
                    shutil.copyfileobj(written, file, _COPY_BYTES)
                else:
                    schema = dict.fromkeys([*part.own, *ours], pl.String)
                    rows = pl.read_csv(written, has_header=False, schema=schema)
                    widened = pl.concat([empty, rows], how="diagonal")
                    file.write(widened.write_csv(include_header=False).encode())
            path.unlink()


def _json_lines(rows: pl.DataFrame) -> pl.Series:
    # JSON has no bytes.
    rows = pl.DataFrame([cells.text(own) if own.dtype == pl.Binary else own for own in rows])
    rows.columns = list(map(as_written, rows.columns))
    return pl.Series(rows.write_ndjson().split("\n")[:-1], dtype=pl.String)


def _join_json_lines(parts: Sequence[Part], columns: OutputColumns, out: Path) -> None:
    """Each line's object as it came, with our fields at its end."""
    own = pl.col(JSON_LINE).str.strip_suffix("}").str.strip_chars_end()
    ours = pl.struct(pl.col(_OURS + name).alias(free) for name, free in columns.added.items())
    comma = pl.when(own == "{").then(pl.lit("")).otherwise(pl.lit(","))
    line = own + comma + ours.struct.json_encode().str.strip_prefix("{")
    with out.open("wb") as file:
        for part in parts:
            lines = part.scan().select(line).collect()
            lines.write_csv(file, include_header=False, quote_style="never")


@contextmanager
def explained() -> Iterator[None]:
    """Polars reports a full disk in several ways, none with the file's name."""
    try:
        yield
    except (pl.exceptions.PolarsError, OSError) as error:
        cause = str(error).partition("\n")[0][:200]
        raise UserError(f"Cannot write the output: {cause}") from error
