"""Writing results a batch at a time, as parts that are then joined in order."""

import shutil
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from pathlib import Path

import polars as pl

from hitormiss.models.errors import UserError
from hitormiss.training.reading import cells

FORMATS = {".csv": "csv", ".parquet": "parquet", ".jsonl": "jsonl", ".ndjson": "jsonl"}
_TEXTUAL = (pl.Categorical, pl.Enum, pl.Binary, pl.Duration)
_FORMULA_START = r"^[=+\-@\t\r]"
# A signed number, as any locale writes it, or a sign alone.
_NOT_A_FORMULA = r"^[+-](?:[$\u20ac\u00a3]?[.,]?\d[\d.,\s]*(?:[eE][+-]?\d+)?%?|(?i:inf))?$"


def format_of(out: Path) -> str:
    if out.suffix.lower() not in FORMATS:
        raise UserError(f"Cannot write {out.name}. End its name in {', '.join(FORMATS)}.")
    return FORMATS[out.suffix.lower()]


def write_part(rows: pl.DataFrame, path: Path, file_format: str) -> None:
    with _explained():
        if file_format == "csv":
            _for_spreadsheets(rows).write_csv(path)
        elif file_format == "jsonl":
            rows.write_ndjson(path)
        else:
            rows.write_parquet(path, compression="lz4", statistics=False)


def extend_json_lines(lines: pl.Series, added: pl.DataFrame, path: Path) -> None:
    """Write each line's object as it came, with the fields of `added` at its end."""
    own = lines.str.strip_suffix("}").str.strip_chars_end()
    opened = (own + ",").zip_with(own != "{", own)
    fields = added.to_struct().struct.json_encode().str.strip_prefix("{")
    (opened + fields).to_frame().write_csv(path, include_header=False, quote_style="never")


def _for_spreadsheets(rows: pl.DataFrame) -> pl.DataFrame:
    flat = pl.DataFrame(
        cells.text(column) if column.dtype.is_nested() or column.dtype in _TEXTUAL else column
        for column in rows
    )
    has_signs = flat.select(pl.col(pl.String).str.contains(_FORMULA_START).any())
    flat = flat.with_columns(_escaped(flat[signs.name]) for signs in has_signs if signs.item())
    flat.columns = _escaped(pl.Series(flat.columns)).to_list()
    return flat


def _escaped(column: pl.Series) -> pl.Series:
    """A leading apostrophe makes a spreadsheet show text that it would otherwise run."""
    is_formula = column.str.contains(_FORMULA_START) & ~column.str.contains(_NOT_A_FORMULA)
    return (
        column.zip_with(~is_formula.fill_null(False), "'" + column) if is_formula.any() else column
    )


def join_parts(parts: Sequence[Path], added: int, out: Path, file_format: str) -> None:
    """Join parts whose last `added` columns are the same. A column that one lacks is left empty."""
    if file_format == "jsonl":
        with out.open("wb") as joined:
            for part in parts:
                joined.write(part.read_bytes())
        return
    if file_format == "parquet":
        tables = [pl.scan_parquet(part, glob=False) for part in parts]
    else:
        tables = [pl.scan_csv(part, infer_schema=False, glob=False) for part in parts]
    headers = [table.collect_schema().names() for table in tables]
    columns = [*dict.fromkeys(name for header in headers for name in header[:-added])]
    columns += headers[0][-added:]
    if file_format == "parquet":
        with _explained():
            pl.concat(tables, how="diagonal_relaxed").select(columns).sink_parquet(out)
        return
    header = pl.DataFrame(schema=dict.fromkeys(columns, pl.String))
    with out.open("wb") as joined:
        header_size = joined.write(header.write_csv().encode())
        for part, table, names in zip(parts, tables, headers, strict=True):
            if names != columns:
                widened = pl.concat([header, table.collect()], how="diagonal")
                joined.write(widened.write_csv(include_header=False).encode())
                continue
            with part.open("rb") as rows:
                rows.seek(header_size)
                shutil.copyfileobj(rows, joined, 2**20)
            part.unlink()


@contextmanager
def _explained() -> Iterator[None]:
    try:
        yield
    except pl.exceptions.PolarsError as error:
        raise UserError(f"This format cannot hold a column ({error}). Write .jsonl.") from error
