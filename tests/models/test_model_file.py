import gzip
import json
import pickle
from pathlib import Path

import joblib
import numpy as np
import polars as pl
import pytest

from hitormiss.models import catalog, modelfile
from hitormiss.models.arrays import pack
from hitormiss.models.errors import UserError

FORMATS = Path(__file__).parents[1] / "fixtures" / "formats"


class Hostile:
    def __init__(self, target):
        self.target = target

    def __reduce__(self):
        return Path.touch, (self.target,)


@pytest.mark.parametrize("file", sorted(FORMATS.glob("*/s*.joblib")), ids=lambda file: file.stem)
def test_files_of_every_released_format_give_their_recorded_predictions(file):
    recorded = json.loads(file.with_suffix(".json").read_text())
    model = catalog.load(file, recorded["task"])
    predicted = model.predict_proba(pl.DataFrame(recorded["rows"], strict=False))
    first = model.classes_.index(model.labels[0])
    assert predicted[:, first].tolist() == pytest.approx(recorded["probability"], abs=1e-6)


@pytest.mark.parametrize("file", sorted(FORMATS.glob("*/index.joblib")))
def test_indexes_of_every_released_format_give_their_recorded_matches(file):
    recorded = json.loads(file.with_suffix(".json").read_text())
    index = catalog.build(file, file.read_bytes())
    matches = index.nearest(recorded["text"], 3)
    assert [index.review(match.row) for match in matches] == recorded["reviews"]
    assert [match.similarity for match in matches] == pytest.approx(recorded["similarity"])


def test_shipped_files_are_small_and_open_with_joblib():
    assert sum(path.stat().st_size for path in catalog.SHIPPED.values()) <= 15_000_000
    for path in catalog.SHIPPED.values():
        assert joblib.load(path)


def test_a_hostile_pickle_runs_no_code(tmp_path):
    target, file = tmp_path / "owned", tmp_path / "bad.joblib"
    file.write_bytes(gzip.compress(pickle.dumps({"format": 1, "task": Hostile(target)})))
    with pytest.raises(UserError, match=r"bad\.joblib.*Python objects"):
        catalog.load(file, "shot")
    assert not target.exists()
    joblib.load(file)  # The trap is real: an ordinary loader springs it.
    assert target.exists()


def _rewritten(data, **changes):
    return gzip.compress(pickle.dumps(modelfile.parse("", data).contents | changes))


def _with_values(data, values):
    weights = modelfile.parse("", data).contents["weights"]
    return _rewritten(data, weights=weights | {"values": pack(values(weights["values"]["shape"]))})


@pytest.mark.parametrize("task", ["shot", "review"])
@pytest.mark.parametrize(
    ("damage", "remedy"),
    [
        (lambda data: data[:-5], "Copy it again"),
        (lambda data: b"", "Copy it again"),
        (lambda data: b"x,y\n1,2\n", "Copy it again"),
        (lambda data: gzip.compress(pickle.dumps([1, 2])), "Copy it again"),
        (lambda data: _rewritten(data, weights={}), "Copy it again"),
        (lambda data: _with_values(data, lambda shape: np.zeros(3)), "Copy it again"),
        (lambda data: _with_values(data, lambda shape: np.full(shape, np.nan)), "Copy it again"),
        (lambda data: _rewritten(data, format=modelfile.FORMAT + 1), "Upgrade hitormiss"),
    ],
)
def test_a_bad_file_is_named_with_the_remedy(tmp_path, small_models, task, damage, remedy):
    file = tmp_path / "bad.joblib"
    file.write_bytes(damage((small_models / f"small-{task}.joblib").read_bytes()))
    with pytest.raises(UserError, match=rf"bad\.joblib.*{remedy}"):
        catalog.load(file, task)
