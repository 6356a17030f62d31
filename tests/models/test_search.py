import copy
import pickle

import numpy as np
import polars as pl
import pytest

from benchmarks.search import BruteForce, agrees
from hitormiss.models import catalog
from hitormiss.models.arrays import pack, pack_sorted, unpack, unpack_sorted
from hitormiss.models.errors import UserError
from hitormiss.models.search import SearchIndex
from hitormiss.training import index
from hitormiss.training.reading.dataset import Dataset
from hitormiss.training.review.matrix import MOST_WORDS


def index_file(texts):
    rows = pl.DataFrame({"text": texts})
    nothing = pl.lit(None, pl.String)
    return index.build(Dataset(rows.with_columns(label=nothing, film=nothing), [], {}))


def made_up(count, seed):
    """Texts of a few very common words and many rare ones, with repeats, as in a language."""
    generator = np.random.default_rng(seed)
    lengths = generator.integers(1, 30, count)
    texts = (" ".join(f"w{n % 3000}" for n in generator.zipf(1.25, size)) for size in lengths)
    return list(dict.fromkeys(texts))


@pytest.fixture(scope="module")
def texts():
    return made_up(8000, seed=0)


@pytest.fixture(scope="module")
def file(texts):
    return index_file(texts)


@pytest.mark.parametrize("top", [1, 10, 100])
def test_agrees_with_scikit_learn(file, texts, top):
    own, brute = SearchIndex(file), BruteForce(texts)
    for query in [*made_up(60, seed=1), "w1", "w1 w2 w2 w3", "w2999 unheard", " ".join(texts[:99])]:
        assert agrees(own.nearest(query, top), brute.cosines(query), top), query


def test_the_agreement_check_notices_a_wrong_answer(file, texts):
    matches = SearchIndex(file).nearest(texts[0], 11)
    cosines = BruteForce(texts).cosines(texts[0])
    assert agrees(matches[:10], cosines)
    for wrong in (matches[1:], matches[:9], matches[9::-1]):
        assert not agrees(wrong, cosines)


def test_ties_go_to_the_earliest_review():
    own = SearchIndex(index_file([f"dull film{'!' * count}" for count in range(300)]))
    assert [match.row for match in own.nearest("dull", 3)] == [0, 1, 2]


def test_words_past_a_models_vocabulary_are_found():
    texts = [f"a{number} b{number}" for number in range(MOST_WORDS // 2 + 1)]
    own = SearchIndex(index_file([*texts, "zither"]))
    assert own.nearest("Zither!", 10) == [(len(texts), pytest.approx(1))]


def test_a_name_that_looks_stretched_is_found():
    own = SearchIndex(index_file(["A good film.", "Zooorp is a good film."]))
    assert [match.row for match in own.nearest("zooorp", 2)] == [1]
    assert len(own.nearest("goooood", 2)) == 2


def changed(change):
    return lambda packed: pack(change(unpack(packed)))


@pytest.mark.parametrize(
    ("part", "name", "damage"),
    [
        ("reviews", "texts", lambda texts: texts[:-1]),
        ("reviews", "texts", len),
        ("reviews", "films", lambda films: films | {"codes": pack(unpack(films["codes"]) + 1)}),
        ("reviews", "labels", lambda labels: labels | {"codes": pack(np.zeros(3))}),
        ("entries", "starts", changed(lambda gaps: gaps[1:])),
        ("entries", "rows", lambda rows: pack_sorted(unpack_sorted(rows) + 1)),
        ("entries", "rows", lambda rows: pack_sorted(unpack_sorted(rows)[::-1])),
        ("entries", "weights", changed(lambda weights: weights[1:])),
        ("entries", "weights", changed(np.negative)),
        ("entries", "weights", changed(lambda weights: weights * np.nan)),
        ("features", "settings", lambda settings: settings | {"scheme": "counts"}),
    ],
)
def test_an_inconsistent_index_is_refused(part, name, damage, tmp_path):
    contents = copy.deepcopy(index_file(made_up(50, seed=0)).contents)
    path = tmp_path / "index.joblib"
    path.write_bytes(pickle.dumps(contents))
    assert isinstance(catalog.build(path, path.read_bytes()), SearchIndex)

    contents[part][name] = damage(contents[part][name])
    path.write_bytes(pickle.dumps(contents))
    with pytest.raises(UserError, match="damaged"):
        catalog.build(path, path.read_bytes())
