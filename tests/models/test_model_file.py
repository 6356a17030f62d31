import gzip
import json
import os
import pickle
from contextlib import suppress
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


class Restoring:
    """Calls the one function that a model file may name."""

    def __init__(self, *arguments):
        self.arguments = arguments

    def __reduce__(self):
        return catalog.restore, self.arguments


@pytest.mark.parametrize(
    "file", sorted(FORMATS.glob("*/s*.joblib")), ids=lambda file: f"{file.parent.name}-{file.stem}"
)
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


def test_the_current_format_has_fixtures():
    assert len(list((FORMATS / str(modelfile.FORMAT)).glob("*.joblib"))) >= 4


def test_shipped_files_are_small_and_predict_from_joblib():
    assert sum(path.stat().st_size for path in catalog.SHIPPED.values()) <= 15_000_000
    for name, path in catalog.SHIPPED.items():
        model = joblib.load(path)
        item = [{field.name: field.example for field in model.inputs}]
        assert model.predict_proba(item).tolist() == catalog.load(name).predict_proba(item).tolist()


def test_a_format_1_model_is_saved_whole_in_the_current_format(tmp_path):
    old = catalog.load(FORMATS / "1" / "small-review.joblib")
    old.save(tmp_path / "new.joblib")
    new = joblib.load(tmp_path / "new.joblib")
    assert (new.contents, new.card) == (old.contents, old.card)


@pytest.mark.parametrize(
    "trap",
    [
        lambda hostile: {"format": 1, "task": hostile},
        lambda hostile: Restoring(hostile),
        lambda hostile: Restoring({"format": 2, "task": "shot", "card": hostile}),
        lambda hostile: Restoring({}, {}, hostile),
    ],
)
def test_a_hostile_pickle_runs_no_code(tmp_path, trap):
    target, file = tmp_path / "owned", tmp_path / "bad.joblib"
    file.write_bytes(gzip.compress(pickle.dumps(trap(Hostile(target)))))
    with pytest.raises(UserError, match=r"bad\.joblib.*Python objects"):
        catalog.load(file, "shot")
    assert not target.exists()
    with suppress(UserError, TypeError):
        joblib.load(file)  # The trap is real: an ordinary loader springs it.
    assert target.exists()


RESTORE = b"chitormiss.models.catalog\nrestore\n"


@pytest.mark.parametrize(
    "pickled",
    [
        pickle.dumps(Restoring()),
        pickle.dumps(Restoring("os.system", "true")),
        pickle.dumps(Restoring({"format": 2, "task": "hitormiss.training.run:train"})),
        pickle.dumps(Restoring({"format": 2, "task": "shot", "card": catalog.restore})),
        RESTORE + b".",
        RESTORE + b"}V__doc__\nVowned\nsb.",  # Sets attributes on the allowed function.
        RESTORE + b"N}V__doc__\nVowned\ns\x86b.",
        b"\x80\x04chitormiss.models.catalog\nrestore.__globals__\n.",
        b"chitormiss.models.catalog\nread\n.",
    ],
)
def test_odd_uses_of_the_allowed_function_are_refused_and_change_nothing(tmp_path, pickled):
    (tmp_path / "bad.joblib").write_bytes(pickled)
    with pytest.raises(UserError, match="not a hitormiss model"):
        catalog.load(tmp_path / "bad.joblib")
    assert (vars(catalog.restore), catalog.restore.__doc__ == "owned") == ({}, False)


def test_a_file_is_on_disk_before_it_takes_the_old_ones_place(tmp_path, monkeypatch, shot_model):
    path, synced = tmp_path / "shot.joblib", []
    monkeypatch.setattr(os, "fsync", lambda _: synced.append(path.exists()))
    shot_model.save(path)
    assert synced == [False, True]  # First the draft, and then the folder that names it.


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
