"""Tables with odd cells and differing columns come back whole, in every format."""

import csv
import gzip
import io
import json
import tarfile
import zipfile

import polars as pl
import xlsxwriter
from hypothesis import HealthCheck, given, settings
from hypothesis import strategies as st

from hitormiss.training.progress import silent
from hitormiss.training.reading.options import ReadOptions
from hitormiss.training.scoring.score import score

NAMES = ["id", "error", "error_2", "p_fresh", "coverage", "*", "^a.*$", "a,b", 'say "x"', "né"]
ODD = ["007", "1e5", "NA", "null", "TRUE", " padded ", "9007199254740993", "a\r\nb", '"', '""']
PIECES = [*"a1 \"'\\é\U0001f600\u2028", ", "]
# No cell starts like a formula, which CSV output marks. None has lines that each look like a row,
# which would be taken for stray quotes.
CELLS = st.sampled_from(ODD) | st.one_of(
    st.lists(st.sampled_from([*PIECES, *more]), max_size=9).map(lambda text: "x" + "".join(text))
    for more in (",;|\t", "\n")
)


def delimited(separator, encoding="utf-8"):
    def write(names, rows):
        csv.writer(text := io.StringIO(), delimiter=separator).writerows([names, *rows])
        return text.getvalue().encode(encoding)

    return write


def objects(names, rows):
    return [dict(zip(names, row, strict=True)) for row in rows]


def parquet(names, rows):
    table = pl.DataFrame(
        rows, orient="row", schema=[(str(at), pl.String) for at in range(len(names))]
    )
    table.columns = names
    table.write_parquet(buffer := io.BytesIO())
    return buffer.getvalue()


def workbook(names, rows):
    with xlsxwriter.Workbook(buffer := io.BytesIO(), {"in_memory": True}) as book:
        sheet = book.add_worksheet()
        for at, row in enumerate([names, *rows]):
            sheet.write_row(at, 0, row)
    return buffer.getvalue()


def zipped(names, rows):
    with zipfile.ZipFile(buffer := io.BytesIO(), "w") as archive:
        archive.writestr("inner/data.csv", delimited(",")(names, rows))
    return buffer.getvalue()


def tarred(names, rows):
    data, entry = parquet(names, rows), tarfile.TarInfo("data.parquet")
    entry.size = len(data)
    with tarfile.open(fileobj=(buffer := io.BytesIO()), mode="w:gz") as archive:
        archive.addfile(entry, io.BytesIO(data))
    return buffer.getvalue()


WRITERS = {
    "csv": delimited(","),
    "tsv": delimited("\t"),
    "european.csv": delimited(";", "utf-8-sig"),
    "txt": delimited("\t", "utf-16"),
    "csv.gz": lambda *table: gzip.compress(delimited("|")(*table)),
    "json": lambda *table: json.dumps(objects(*table), indent=1).encode(),
    "jsonl": lambda *table: "\n".join(map(json.dumps, objects(*table))).encode(),
    "parquet": parquet,
    "xlsx": workbook,
    "zip": zipped,
    "tar.gz": tarred,
}


@st.composite
def files(draw):
    others = draw(st.lists(st.sampled_from(NAMES), unique=True, max_size=4))
    names = draw(st.permutations(["text", *others]))
    row = st.tuples(*(CELLS if name == "text" else st.none() | CELLS for name in names))
    return draw(st.sampled_from(list(WRITERS))), names, draw(st.lists(row, min_size=1, max_size=5))


def read_back(path):
    if path.suffix == ".parquet":
        return pl.read_parquet(path, glob=False).to_dicts()
    with path.open(newline="", encoding="utf-8") as file:
        return list(csv.DictReader(file) if path.suffix == ".csv" else map(json.loads, file))


@settings(max_examples=150, suppress_health_check=[HealthCheck.too_slow])
@given(
    st.lists(files(), min_size=1, max_size=3), st.sampled_from(["csv", "parquet", "jsonl", None])
)
def test_each_row_and_value_comes_back(tmp_path_factory, review_model, tables, suffix):
    folder = tmp_path_factory.mktemp("tables")
    paths = [folder / f"{at}.{table[0]}" for at, table in enumerate(tables)]
    for path, (kind, names, rows) in zip(paths, tables, strict=True):
        path.write_bytes(WRITERS[kind](names, rows))
    out = suffix and folder / f"out.{suffix}"
    scored = score("review", paths, ReadOptions(), silent, out=out, model=review_model)

    written = read_back(out) if out else scored.table.to_dicts()
    expected = [row for _, names, rows in tables for row in objects(names, rows)]
    own = {name for row in expected for name in row}
    assert not own & set(scored.added_columns)
    for row, original in zip(written, expected, strict=True):
        assert row.keys() <= {*own, *scored.added_columns}
        assert {name: row.get(name) or None for name in own} == dict.fromkeys(own) | original
    probabilities = review_model.predict_proba([row["text"] for row in expected])[:, 0]
    assert [float(row[scored.added_columns[1]]) for row in written] == list(probabilities)
