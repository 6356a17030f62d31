import polars as pl
import pytest

from hitormiss.models.errors import UserError
from hitormiss.training.progress import silent
from hitormiss.training.reading import dataset
from hitormiss.training.reading.options import ReadOptions


def load(data, task="review", **options):
    return dataset.load(task, data, ReadOptions.from_keywords(**options), silent)


def labels(ratings, **options):
    rows = load(pl.DataFrame({"text": "Fine.", "Rating": ratings}), **options).rows
    return "".join(label[0] for label in rows["label"])


@pytest.mark.parametrize(
    "ratings",
    [
        [4, 5, 3, 2, 1],
        [4.0, 4.5, 3.5, 2.0, -2.1],
        ["4/5", "4,5 / 5", "3/5", "2 out of 5", "1.0 out of 5 stars"],
        ["★★★★", "★★★★½", "★★★½", "★★☆☆☆", "½"],
        ["4 stars", "4½", "3 Stars", "2", "1 star"],
    ],
)
def test_ratings_as_people_write_them(ratings):
    assert labels(ratings, positive_from=4, negative_to=2) == "ffrr"
    assert labels(ratings, positive_from=4) == "ffrrr"
    assert labels(ratings, negative_to=2) == "fffrr"


def test_rows_between_or_without_a_rating_are_counted():
    rows = pl.DataFrame({"text": "Fine.", "stars": ["5", "3", "3", None, "B+"]})
    assert load(rows, positive_from=4, negative_to=2).left_out == {
        "no rating": 1,
        "the rating is between 2 and 4": 2,
        "the rating is not a number": 1,
    }


def test_several_scales_need_a_limit_with_a_scale():
    ratings = ["4/5", "4/10", "70%", "3.5/5"]
    assert labels(ratings, positive_from="7/10") == "frff"
    with pytest.raises(UserError, match="with its scale"):
        labels(ratings, positive_from=4)


def test_the_label_column_may_hold_the_ratings():
    rows = pl.DataFrame({"text": "Fine.", "rating": [1, 5], "mine": [9, 2]})
    labelled = load(rows, positive_from=4, label_column="mine").rows
    assert labelled["label"].to_list() == ["fresh", "rotten"]


@pytest.mark.parametrize("ids", [("1", "2", "3"), ("1_1", "1_2", "2_1")])
def test_a_headerless_file_of_ids_ratings_and_texts(tmp_path, ids):
    rest = ["-0.9\tit broke in a week", '2.7\t"love" it so very much', "0.1\tit is a phone, yes"]
    (path := tmp_path / "a.txt").write_text("\r\n".join(map("{}\t{}".format, ids, rest)))
    assert load(path, positive_from=0.5, negative_to=-0.5).rows.select("label", "text").rows() == [
        ("rotten", "it broke in a week"),
        ("fresh", '"love" it so very much'),
    ]
    with pytest.raises(UserError, match="--positive-from"):
        load(path)


@pytest.mark.parametrize(
    ("options", "cause"),
    [
        ({"positive_from": "good"}, "takes a rating"),
        ({"positive_from": 2, "negative_to": 2}, "must be below"),
        ({"positive_from": 2, "label": "fresh"}, "Leave out"),
        ({"positive_from": 2, "task": "shot"}, "not for shots"),
        ({"positive_form": 2}, "Unknown option 'positive_form'"),
        ({"text_column": "a", "column": {"text": "b"}}, "named twice"),
        ({"layout": "rows"}, "one of header"),
    ],
)
def test_wrong_options_are_refused(options, cause):
    with pytest.raises(UserError, match=cause):
        load(pl.DataFrame({"text": ["Fine."], "rating": [3]}), **options)
