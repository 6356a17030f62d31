"""The quick readers may refuse any body, but must never read one otherwise than pydantic does."""

import json
import re

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from pydantic import TypeAdapter

from hitormiss.models.shot import names
from hitormiss.service import quick, tensors
from hitormiss.service.columns import SHOT_COLUMNS, as_shots, of_shots
from hitormiss.service.errors import ApiError
from hitormiss.service.schemas import ShotBatch
from hitormiss.service.vocabulary import POSITIONS, SHOT_TYPES, Vocabulary

BATCH, INFERENCE = TypeAdapter(ShotBatch), TypeAdapter(tensors.InferenceRequest)
VALID = {
    "x": st.floats(-5, 55) | st.integers(0, 50),
    "y": st.floats(-5, 99),
    "shot_type": st.sampled_from([None, "dunk", "Driving Layup Shot", "J\u00damper"]),
    "position": st.sampled_from([None, "PG-SG", "c"]),
    "player": st.none() | st.text(min_size=1, max_size=100) | st.integers(0, 10**15),
    "period": st.sampled_from([None, 1, 4.0, 20]),
    "seconds_left": st.none() | st.floats(0, 720) | st.integers(0, 720),
}
ODD = [None, True, "", "3", "dunk", "c", "x" * 101, "\ud800", -1, 0, 2.5, 21, 720.5, 10**15 + 1]
ODD += [10**400, float("nan"), float("inf"), [1], {}]
SHOT = {"x": 1, "y": 2, "shot_type": "dunk", "position": "c", "player": 7, "period": 1}


@pytest.fixture(autouse=True, scope="module")
def _nothing_approved_yet():
    SHOT_TYPES.approved = POSITIONS.approved = frozenset()


def as_objects(shots):
    return json.dumps({"shots": shots})


def as_tensors(shots):
    inputs = [
        {"data": [shot.get(field) for shot in shots], "name": field}
        | {"shape": [len(shots)], "datatype": "BYTES"}
        for field in VALID
    ]
    return json.dumps({"inputs": inputs, "id": "7"})


def of_tensors(request):
    return as_shots(tensors.columns(request["inputs"], SHOT_COLUMNS))


FORMS = pytest.mark.parametrize(
    ("write", "read_usually", "read_quickly"),
    [
        (
            as_objects,
            lambda body: as_shots(of_shots(BATCH.validate_json(body)["shots"])),
            lambda body: quick.shot_batch(body).body,
        ),
        (
            as_tensors,
            lambda body: of_tensors(INFERENCE.validate_json(body)),
            lambda body: of_tensors(quick.inference_request(body).body),
        ),
    ],
    ids=["objects", "tensors"],
)


@FORMS
@given(shots=st.lists(st.fixed_dictionaries(VALID), max_size=4))
def test_a_body_that_pydantic_has_passed_is_read_alike(write, read_usually, read_quickly, shots):
    body = write(shots).encode()
    np.testing.assert_equal(read_usually(body), read_quickly(body))


@FORMS
@pytest.mark.parametrize("field", VALID)
def test_odd_values_are_refused_or_read_alike(write, read_usually, read_quickly, field):
    for value in ODD:
        body = write([SHOT, SHOT | {field: value}]).encode()
        try:
            expected = read_usually(body)
        except (ValueError, ApiError):
            with pytest.raises((ValueError, ApiError)):
                read_quickly(body)
        else:
            np.testing.assert_equal(read_quickly(body), expected)


def test_the_long_names_of_the_coordinates_are_read_alike():
    body = re.sub('"([xy])"', r'"\1_Coordinate"', as_objects([SHOT, SHOT | {"x": 3}])).encode()
    expected = as_shots(of_shots(BATCH.validate_json(body)["shots"]))
    np.testing.assert_equal(quick.shot_batch(body), (expected, 2))


def test_a_vocabulary_stays_small_and_approves_no_mistake():
    vocabulary = Vocabulary(names.family_of, names.unknown_shot_type)
    for number in range(1000):
        vocabulary.check(f"dunk {number}")
    with pytest.raises(ValueError, match="Unknown shot type"):
        vocabulary.check("punt")
    assert len(vocabulary.approved) <= 256
    assert "dunk 999" in vocabulary.approved
    assert "punt" not in vocabulary.approved
