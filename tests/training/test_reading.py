import gzip
import io
import json
import sys
import zipfile

import polars as pl
import pytest
from hypothesis import given
from hypothesis import strategies as st
from polars.testing import assert_frame_equal

from hitormiss.models.errors import UserError
from hitormiss.training.progress import silent
from hitormiss.training.reading import dataset, delimited, labels
from hitormiss.training.reading.files import STDIN
from hitormiss.training.reading.options import ReadOptions
from hitormiss.training.reading.records import Dialect
from tests import samples

REVIEWS = samples.reviews(40).with_columns(pl.col("text") + ' Caf\u00e9\u2019s "best";\nreally')
SHOTS = samples.shots(60)


def read(task, path, say=silent, **options):
    return dataset.load(task, [path], ReadOptions(**options), say, labelled=False)


def read_text(tmp_path, task, text, name="data.csv", **options):
    (tmp_path / name).write_bytes(text.encode())
    return read(task, tmp_path / name, **options)


def zipped(rows):
    with zipfile.ZipFile(buffer := io.BytesIO(), "w") as archive:
        archive.writestr("__MACOSX/._data.csv", b"\0\5")
        archive.writestr("data.csv", rows.write_csv())
    return buffer.getvalue()


def written(method, **options):
    def write(rows):
        getattr(rows, method)(buffer := io.BytesIO(), **options)
        return buffer.getvalue()

    return write


FORMS = {
    "tabs.tsv": written("write_csv", separator="\t"),
    "european.csv": written("write_csv", separator=";", decimal_comma=True),
    "windows.csv": lambda rows: rows.write_csv(line_terminator="\r\n").encode("cp1252"),
    "marked.csv": lambda rows: rows.write_csv().encode("utf-8-sig"),
    "unicode.txt": lambda rows: rows.write_csv(separator="\t").encode("utf-16"),
    "old-mac.csv": written("write_csv", line_terminator="\r"),
    "titled.csv": lambda rows: f"My data, 2024\n\n{rows.write_csv()}\n,,,\n".encode(),
    "shouting.csv": lambda rows: rows.rename(lambda name: f" {name.upper()}").write_csv().encode(),
    "data.csv.gz": lambda rows: gzip.compress(rows.write_csv().encode()),
    "data.zip": zipped,
    "data.parquet": written("write_parquet"),
    "data.jsonl": written("write_ndjson"),
    "list.jsonl": written("write_json"),
    "data.json": written("write_json"),
    "nba.json": lambda rows: json.dumps(
        {"resultSets": [{"headers": rows.columns, "rowSet": rows.rows()}]}, indent=1
    ).encode(),
    "data.xlsx": written("write_excel", position="B3"),
}


@pytest.mark.parametrize("name", FORMS)
@pytest.mark.parametrize(("task", "rows"), [("review", REVIEWS), ("shot", SHOTS)])
def test_every_form_reads_as_the_clean_file_does(tmp_path, monkeypatch, task, rows, name):
    clean = read_text(tmp_path, task, rows.write_csv(), "clean.csv").rows
    assert len(clean) == len(rows)
    (tmp_path / "folder").mkdir()
    (tmp_path / "folder" / name).write_bytes(FORMS[name](rows))
    assert_frame_equal(read(task, tmp_path / "folder").rows, clean)
    monkeypatch.setattr(sys, "stdin", io.TextIOWrapper(io.BytesIO(FORMS[name](rows))))
    assert_frame_equal(read(task, STDIN).rows, clean)


@given(texts=st.lists(st.text('a,"\n\r ;', min_size=1, max_size=8).map("x{}".format), min_size=1))
def test_blocks_never_split_a_record(texts):
    text = pl.DataFrame({"text": texts, "n": "1"}).write_csv()
    stream = io.BytesIO(text.partition("\n")[2].encode())
    with pytest.MonkeyPatch.context() as patch:
        patch.setattr(delimited, "BLOCK_BYTES", 30)
        batches = delimited.read(stream, Dialect(","), ["text", "n"], 2)
        assert [text for batch in batches for text in batch["text"]] == texts


def test_one_bad_row_costs_no_other(tmp_path):
    lines = ['1,a 5" hero', '0,"Jaws" it is not', "1,warm, and wise", '0,"never closed', '1,"fine"']
    data = read_text(tmp_path, "review", "\n".join(["label,text", *lines, '0,"cut of']))
    assert data.rows["text"].to_list() == ['a 5" hero', '"Jaws" it is not', '"never closed', "fine"]
    assert [reason[:20] for reason in data.left_out] == [
        "the file is cut off ",
        "the row has 3 values",
    ]


def test_an_accent_far_into_a_file_still_decides_its_encoding(tmp_path):
    (tmp_path / "late.csv").write_bytes(b"text,n\n" + b"plain,1\n" * 50_000 + b"caf\xe9,1\n")
    assert read("review", tmp_path / "late.csv").rows["text"][-1] == "caf\u00e9"


def test_plain_text_is_one_review_a_line(tmp_path):
    lines = ["Good plot, film, and cast", '"Dull", they said; "review"', "fine"]
    data = read_text(tmp_path, "review", "\r\n\r\n".join(lines), "mine.txt", file_labels=("fresh",))
    assert data.rows.select("text", "label").rows() == [(line, "fresh") for line in lines]


def test_stubs_blanks_and_none_labels_are_counted_out(tmp_path):
    text = "quote,fresh\nGood.,fresh\nQuote not available.,fresh\n ,rotten\nFine.,none\n"
    (tmp_path / "data.csv").write_text(text)
    data = dataset.load("review", [tmp_path / "data.csv"], ReadOptions(), silent)
    assert (data.rows["text"].to_list(), list(data.left_out.values())) == (["Good."], [1, 1, 1])


@pytest.mark.parametrize(
    ("task", "name", "content", "cause"),
    [
        ("review", "a.csv", b"", "no rows"),
        ("review", "a.csv", b"text,label\n", "no rows"),
        ("review", "a.csv", b"text,review\na,b\n", "--text-column"),
        ("review", "a.csv", b"text,text\na,b\n", "two columns named"),
        ("review", "a.csv.gz", gzip.compress(b"text\na\n")[:-6], "Cannot unpack"),
        ("review", "a.zip", b"PK\x03\x04 cut", "Cannot unpack"),
        ("review", "a.parquet", b"PAR1 cut", "Cannot read"),
        ("review", "a.json", b'{"text": ', "Cannot read"),
        (
            "review",
            "a.png",
            b"\x89PNG\r\n\x1a\n\0\0\0\rIHDR" + bytes(range(256)),
            "not text|decode",
        ),
        ("shot", "a.csv", b"lat,lon\n1,2\n", "--x-column"),
    ],
)
def test_refusals_name_the_cause(tmp_path, task, name, content, cause):
    (tmp_path / name).write_bytes(content)
    with pytest.raises(UserError, match=cause):
        read(task, tmp_path / name)


@pytest.mark.parametrize(
    ("written", "names"),
    [
        (["Fresh", "rotten", "FRESH. "], ("fresh", "rotten")),
        (["1.000e+00", "0", "1"], ("1", "0")),
        (["TRUE", "false", "True"], ("true", "false")),
        (["made", "Missed", "Made"], ("made", "missed")),
        (["Cats", "dogs", "Cats"], ("Cats", "dogs")),
    ],
)
def test_labels_as_people_write_them(written, names):
    found = labels.discover(pl.Series(written), None)
    assert found == names
    assert labels.is_positive(pl.Series(written), found, None).to_list() == [True, False, True]
    flipped = labels.discover(pl.Series(written), written[1])
    assert flipped == names[::-1]
    assert labels.is_positive(pl.Series(written), flipped, None).to_list() == [False, True, False]
