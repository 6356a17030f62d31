"""Files that could lose a row or a value without a word."""

import gzip
import io
import json
import tarfile
import zipfile

import polars as pl
import pytest

from hitormiss.models.errors import UserError
from hitormiss.training import predictions
from hitormiss.training.reading import archives, dataset, delimited, json_rows
from hitormiss.training.reading.options import ReadOptions
from hitormiss.training.scoring.output import PartStore
from hitormiss.training.scoring.score import score


@pytest.fixture
def said():
    return []


@pytest.fixture
def read(tmp_path, said):
    """Writes files into a folder, and scores the only one, or else the folder."""

    def scored(files, task="review", **options):
        for name, content in files.items():
            (path := tmp_path / name).parent.mkdir(parents=True, exist_ok=True)
            path.write_bytes(content if isinstance(content, bytes) else content.encode())
        data = path if len(files) == 1 else tmp_path
        return score(task, data, ReadOptions.from_keywords(**options), said.append).table

    return scored


def tarred(files):
    with tarfile.open(fileobj=(buffer := io.BytesIO()), mode="w:gz") as archive:
        for name, text in files.items():
            entry = tarfile.TarInfo(name)
            entry.size = len(text.encode())
            archive.addfile(entry, io.BytesIO(text.encode()))
    return buffer.getvalue()


def zipped(members):
    with zipfile.ZipFile(buffer := io.BytesIO(), "w", zipfile.ZIP_DEFLATED) as archive:
        for name, text in members:
            archive.writestr(name, text)
    return buffer.getvalue()


@pytest.mark.parametrize("name", ["lines.txt", "lines.csv"])
def test_a_review_that_says_review_is_not_a_header(read, name):
    lines = ["Great film", "Awful mess", "Review", "Boring"]
    assert read({name: "\n".join(lines)}).to_series().to_list() == lines


def test_a_title_and_empty_rows_are_counted(read, said):
    assert len(read({"a.csv": "My reviews\nMay 2024\n\ntext,n\ngood,1\n,\nbad,2\n"})) == 2
    assert "a.csv: skipped 2 lines above the header: 'My reviews', 'May 2024'" in said
    assert "a.csv: skipped 1 empty row" in said


@pytest.mark.parametrize("options", [{}, {"text_column": "column_1"}])
def test_a_table_without_a_header_keeps_its_first_row(tmp_path, options):
    (path := tmp_path / "a.csv").write_text("Superb.,1\nA dull mess.,0\nWitty and warm.,1\n")
    rows = dataset.load("review", path, ReadOptions.from_keywords(**options), print).rows
    assert rows["label"].to_list() == ["1", "0", "1"]
    assert rows["text"][0] == "Superb."


def test_a_label_in_the_first_row_is_not_a_columns_name(read):
    assert len(read({"a.csv": "fresh,It is a fine film\nrotten,It is a dull film\n"})) == 2


def test_unknown_names_are_still_a_header_and_an_option_decides(read):
    files = {"a.csv": "What did you think of it?,n\nIt was a fine film,1\nIt was a dull film,2\n"}
    assert len(read(files)) == 2
    assert len(read(files, layout="no-header")) == 3
    assert len(read(files, layout="lines")) == 3


@pytest.mark.parametrize(("separator", "between"), [("\t", 0), ("\t", 1), (",", 1), (",", 998)])
def test_stray_quotes_swallow_no_rows(read, separator, between):
    texts = ['"Dull and long', *["A superb film"] * between, 'Best even at 12"', "Awful"]
    lines = [f"{text}{separator}{at % 2}\n" for at, text in enumerate(texts)]
    rows = read({"a.csv": f"text{separator}label\n" + "".join(lines)})
    assert rows["text"].to_list() == texts


def test_a_quote_that_may_join_two_rows_is_reported_with_its_line(read):
    files = {"a.csv": 'text,label\nFine,1\n"Dull,0\nBest at 12",1\n'}
    assert "lines 3 and 4" in read(files)["error"][1]
    assert read(files, quotes="csv")["text"].to_list() == ["Fine", "Dull,0\nBest at 12"]
    assert read(files, quotes="text")["text"].to_list() == ["Fine", '"Dull', 'Best at 12"']


def test_stray_quotes_around_rows_of_which_a_few_are_broken(read):
    lines = ['"Dull,0', *["Fine,1"] * 20, "Warm, and wise,1", "Unrated,", 'Best at 12",1']
    rows = read({"a.csv": "\n".join(["text,label", *lines])})
    assert (len(rows), rows["error"].count()) == (24, 1)


@pytest.mark.parametrize(
    "text", ["Slow, but good\nWarm, and wise\nSee it", "Slow and long,\nbut warm,\nand wise."]
)
def test_prose_of_several_lines_is_not_taken_for_rows(read, text):
    for label in ("1", "fresh", "cats", "Certified Fresh"):
        assert read({"a.csv": f'text,label\n"{text}",{label}\n'})["text"].to_list() == [text]


def test_reading_goes_on_rightly_after_an_irregular_block(read, monkeypatch):
    monkeypatch.setattr(delimited, "BLOCK_BYTES", 40)
    texts = [f'café "{n}" here' if n % 7 == 0 else f"plain {n}" for n in range(40)]
    rows = read({"a.csv": "text,n\r\n" + "".join(f"{text},1\r\n" for text in texts)})
    assert rows["text"].to_list() == texts


def test_a_json_field_that_first_appears_late_is_used(read, monkeypatch):
    monkeypatch.setattr(json_rows, "BLOCK_BYTES", 200)
    plain, dunk = '{"x": 25, "y": 6}\n', '{"x": 25, "y": 6, "shot_type": "dunk"}\n'
    alone = [read({"a.jsonl": line}, "shot")["p_make"][0] for line in (plain, dunk)]
    together = read({"a.jsonl": plain * 20 + dunk + plain * 20}, "shot")["p_make"]
    assert (together[40], together[20]) == tuple(alone)
    assert alone[0] != alone[1]


@pytest.mark.parametrize(
    ("values", "expected"),
    [
        ([9007199254740993, 1.5], ["9007199254740993", "1.5"]),
        ([True, 2], ["true", "2"]),
        ([{"a": 1}, "b"], ['{"a": 1}', "b"]),
        ([10**30, 1], [str(10**30), "1"]),
        ([2, 1.5], [2, 1.5]),
        (["\ud83d", "b"], ["\\ud83d", "b"]),
    ],
)
def test_json_values_are_unchanged_in_one_file_or_several(read, values, expected):
    rows = [{"text": "good", "id": value} for value in values]
    several = {f"{at}.json": json.dumps([row]) for at, row in enumerate(rows)}
    assert read(several)["id"].to_list() == expected
    assert read({"one.json": json.dumps(rows)})["id"].to_list() == expected


def test_the_list_inside_a_json_reply_gives_the_rows(read):
    live = {"meta": {}, "game": {"gameId": "01", "actions": [{"x": 2, "y": 7}, {"x": 3, "y": 8}]}}
    assert read({"a.json": json.dumps(live)}, "shot")["gameId"].to_list() == ["01", "01"]
    reply = {"page": 1, "results": [{"content": "good"}, {"content": "bad"}]}
    assert read({"a.json": json.dumps(reply)})["content"].to_list() == ["good", "bad"]


@pytest.mark.filterwarnings("ignore:Duplicate name")
def test_each_member_of_a_zip_is_read_once(read):
    members = [("a.csv", "text\nfirst"), ("a.csv", "text\nsecond"), ("./b.csv", "text\nthird")]
    assert read({"a.zip": zipped(members)})["text"].to_list() == ["first", "second", "third"]


def test_an_encoding_other_than_utf_8_is_named(read, said):
    read({"a.csv": "text\nun café à la crème\n".encode() + b"it\x92s\n"})
    assert any("read as cp1252" in message for message in said)


def test_empty_and_other_files_are_skipped_by_name(read, said):
    files = {"a.csv": "x,y\n25,6\n", "b.csv": "x,y\n", "c.csv": "", "notes.pdf": "%PDF"}
    assert len(read(files, "shot")) == 1
    for name in ("b.csv", "c.csv", "notes.pdf"):
        assert any(name in message and "skipped" in message for message in said)


REVIEW_FILES = {
    "set/README": "About",
    "set/ratings.txt": "0.5\n0.1\n",
    "set/train/urls_pos.txt": "http://x/title/tt01/usercomments\nhttp://x/title/tt02/usercomments",
    "set/train/neg/0_1.txt": "Dull.\nAnd long.\n",
    "set/train/pos/1_9.txt": "Superb.",
    "set/train/unsup/0_0.txt": "Fine.",
}


@pytest.mark.parametrize("is_packed", [False, True])
def test_a_folder_of_one_review_a_file(read, said, is_packed):
    rows = read({"set.tar.gz": tarred(REVIEW_FILES)} if is_packed else REVIEW_FILES)
    assert rows.select("text", "label", "film").rows() == [
        ("Dull.\nAnd long.", "neg", None),
        ("Superb.", "pos", "tt02"),
        ("Fine.", None, None),
    ]
    assert rows["source"][1].endswith("set/train/pos/1_9.txt")
    assert "'ratings.txt'" in said[0]
    assert "one text a file" in said[1]


def test_a_few_files_of_lines_stay_lines_unless_an_option_says_otherwise(read):
    files = {"a.txt": "Superb.\nWitty.\n", "b.txt": "Dull.\nLong.\n"}
    assert len(read(files)) == 4
    assert len(read(files, layout="files")) == 2
    many = files | {f"{number}.txt": "Slow.\nBut good.\n" for number in range(20)}
    assert len(read(many)) == 22
    assert len(read(many, layout="lines")) == 44


def test_a_folder_of_reviews_is_one_source_without_its_whole_path(tmp_path):
    for name in ("pos/a.txt", "neg/b.txt"):
        (path := tmp_path / "set" / "train" / name).parent.mkdir(parents=True)
        path.write_text("Fine.")
    [source] = dataset.load("review", tmp_path / "set" / "train", ReadOptions(), print).sources
    assert (source["file"], source["rows"]) == ("set/train", 2)


def test_many_files_named_one_by_one_are_one_review_each(tmp_path):
    (tmp_path / "neg").mkdir()
    paths = [tmp_path / "neg" / f"{number}.txt" for number in range(12)]
    for path in paths:
        path.write_text("Slow.\nAnd dull.\n")
    assert (
        dataset.load("review", paths, ReadOptions(), print).rows["label"].to_list() == ["neg"] * 12
    )


def test_a_line_longer_than_a_block_is_one_row(read, monkeypatch):
    monkeypatch.setattr(delimited, "BLOCK_BYTES", 40)
    texts = ["good", "long " * 40, "bad"]
    assert read({"a.csv": "\n".join(["text", *texts])})["text"].to_list() == texts


def test_utf_8_is_known_though_its_sample_ends_inside_a_letter(read):
    for text in ("é" * 2**17, "a" + "é" * 2**17):
        assert read({"a.json": f'[{{"text": "{text}"}}]'})["text"][0] == text


def test_a_header_may_leave_the_index_unnamed(read):
    rows = read({"a.csv": ",opinion\n0,It was a fine film\n1,It was a dull film\n"})
    assert (rows.columns[:2], len(rows)) == (["", "opinion"], 2)


def test_a_members_name_is_never_a_path(read, tmp_path):
    names = [str(tmp_path / "absolute.csv"), f"{'../' * 20}{tmp_path}/relative.csv"]
    assert len(read({"a.tar.gz": tarred(dict.fromkeys(names, "text\ngood\n"))})) == 2
    assert [path.name for path in tmp_path.iterdir()] == ["a.tar.gz"]


@pytest.mark.parametrize("pack", [gzip.compress, lambda data: zipped([("a.csv", data)])])
def test_an_archive_that_grows_past_the_limit_is_refused(read, monkeypatch, pack):
    monkeypatch.setattr(archives, "ALWAYS_ALLOWED_BYTES", 10_000)
    with pytest.raises(UserError, match="unpacks to over"):
        read({"a.bin": pack(b"text\n" + b"good\n" * 100_000)})


def test_a_row_lost_by_a_fault_of_ours_stops_the_run(read, monkeypatch):
    rows = PartStore.rows
    monkeypatch.setattr(
        PartStore, "rows", lambda s, own, added, _: rows(s, own[1:], added[1:], None)
    )
    with pytest.raises(RuntimeError, match="2 rows were read"):
        read({"a.csv": "text\ngood\nbad\n"})


def test_rows_that_the_model_refuses_get_its_message(shot_model, tmp_path, monkeypatch):
    (path := tmp_path / "a.csv").write_text("x,y,made\n2,7,1\n3,,0\n4,7,1\n5,7,0\n")
    data = dataset.load("shot", path, ReadOptions(), print)
    check = shot_model.check

    def stricter(columns):
        return check({**columns, "y": columns["y"] + 100 * (columns["x"] == 4)})

    monkeypatch.setattr(shot_model, "check", stricter)
    rows = score("shot", path, ReadOptions(), print, model=shot_model).table
    assert rows["p_make"].is_null().to_list() == [False, True, True, False]
    assert rows["error"][2] == predictions.refusals(shot_model, data.rows)[1]
    checked = dataset.checked(data, shot_model, print)
    assert (checked.rows["x"].to_list(), sum(checked.left_out.values())) == ([2, 5], 2)
    assert checked.unusable.select(pl.col("x")).to_series().to_list() == [3, 4]
