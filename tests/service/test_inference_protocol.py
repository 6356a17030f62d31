import json

import httpx
import numpy as np
import pytest
import tritonclient.http as triton
from pydantic import TypeAdapter
from tritonclient.utils import InferenceServerException, np_to_triton_dtype

from tests.servers import serving


@pytest.fixture(scope="module")
def server():
    with (
        serving() as server,
        triton.InferenceServerClient(server.url.removeprefix("http://")) as client,
    ):
        yield client


def tensors(binary=True, **columns):
    return [
        triton.InferInput(
            name, list(array.shape), np_to_triton_dtype(array.dtype)
        ).set_data_from_numpy(array, binary_data=binary)
        for name, array in columns.items()
    ]


def tensor(name, data, shape=None):
    return {"name": name, "datatype": "FP64", "shape": shape or [len(data)], "data": data}


def test_a_triton_client_reads_health_and_metadata(server):
    assert server.is_server_live()
    assert server.is_server_ready()
    assert server.get_server_metadata()["extensions"] == ["binary_tensor_data"]
    metadata = server.get_model_metadata("review")
    assert metadata["inputs"] == [{"name": "text", "datatype": "BYTES", "shape": [-1]}]
    assert server.get_model_metadata("review", metadata["versions"][0]) == metadata
    assert server.is_model_ready("review", metadata["versions"][0])
    assert not server.is_model_ready("review", "0")
    assert not server.is_model_ready("missing")


@pytest.mark.parametrize("binary", [True, False])
def test_a_triton_client_gets_the_json_routes_answers(server, client, binary):
    inputs = tensors(
        binary,
        player=np.array([201939, 203999]),
        x=np.array([[2], [25]], dtype=np.float32),
        y=np.array([7.0, 6.0]),
        shot_type=np.array(["", "Slam Dunk Shot"], dtype=object),
        period=np.array([1, 4]),
    )
    shots = [
        {"x": 2, "y": 7, "period": 1, "player": 201939},
        {"x": 25, "y": 6, "shot_type": "Slam Dunk Shot", "period": 4, "player": 203999},
    ]
    expected = client.post("/predict/shot/batch", json={"shots": shots}).json()
    result = server.infer("shot", inputs, request_id="42")
    assert result.as_numpy("probabilities").T.tolist() == list(expected["probabilities"].values())
    assert result.as_numpy("zone").astype(str).tolist() == expected["zone"]
    assert result.as_numpy("notes").astype(str).tolist() == list(map(" ".join, expected["notes"]))
    assert result.as_numpy("points").tolist() == [3, 2]
    assert result.get_response()["id"] == "42"

    outputs = [
        triton.InferRequestedOutput("coverage"),
        triton.InferRequestedOutput("label", binary_data=False),
        triton.InferRequestedOutput("probabilities"),
    ]
    texts = ["A superb, witty film \u2014 bravo.", "Dull."]
    expected = client.post("/predict/review/batch", json={"texts": texts}).json()
    result = server.infer("review", tensors(binary, text=np.array(texts, object)), outputs=outputs)
    assert result.as_numpy("label").tolist() == ["fresh", "rotten"]
    assert result.as_numpy("coverage").tolist() == expected["coverage"]
    assert result.as_numpy("probabilities")[:, 0].tolist() == expected["probabilities"]["fresh"]
    assert ["data" in one for one in result.get_response()["outputs"]] == [False, True, False]


@pytest.mark.parametrize("dtype", ["uint8", "int16", "uint32", "int64", "float16", "float64"])
def test_binary_and_json_tensors_of_any_number_type_mix(server, dtype):
    inputs = tensors(x=np.array([25, 25], dtype)) + tensors(False, y=np.array([6.25, 15.25]))
    assert server.infer("shot", inputs).as_numpy("distance").tolist() == [1, 10]


@pytest.mark.parametrize(
    ("columns", "cause"),
    [
        ({"x": [np.nan]}, "inputs.x.data.0"),
        ({"x": [True]}, "datatype"),
        ({"x": ["1"]}, "valid number"),
        ({"period": [3.9999999999]}, "whole number"),
        ({"seconds_left": [np.inf]}, "seconds_left must be"),
        ({"player": [b"\xff"]}, "UTF-8"),
        ({"player": ["a" * 101]}, "100 characters"),
        ({"shot_type": [1]}, "valid string"),
    ],
)
def test_a_triton_client_hears_why_it_was_refused(server, columns, cause):
    arrays = {
        name: np.array(values, object if isinstance(values[0], str | bytes) else None)
        for name, values in ({"x": [1], "y": [1]} | columns).items()
    }
    with pytest.raises(InferenceServerException, match=cause):
        server.infer("shot", tensors(**arrays))


def test_a_missing_tensor_and_class_count_are_refused_by_name(server):
    with pytest.raises(InferenceServerException, match="Add a tensor named y"):
        server.infer("shot", tensors(x=np.ones(1)))
    classes = [triton.InferRequestedOutput("probabilities", class_count=1)]
    with pytest.raises(InferenceServerException, match="class_count"):
        server.infer("shot", tensors(x=np.ones(1), y=np.ones(1)), outputs=classes)


@pytest.mark.parametrize(
    ("size", "data", "json_size", "status"),
    [
        (8, b"\4\0\0\0good", None, 200),
        (8, b"\4\0\0\0good!", None, 400),
        (8, b"\5\0\0\0good", None, 400),
        (8, b"\3\0\0\0good", None, 400),
        (9, b"\5\0\0\0good", None, 400),
        (2, b"\4\0", None, 400),
        *((size, b"\4\0\0\0good", None, 400) for size in (-1, "8", 8.5, 10**18)),
        *((8, b"\4\0\0\0good", stated, 400) for stated in ("0", "-1", "x", "9" * 5000)),
    ],
    ids=lambda value: repr(value)[:12],
)
def test_binary_data_must_fit_its_stated_sizes(client, size, data, json_size, status):
    text = {"name": "text", "shape": [1], "datatype": "BYTES"}
    head = json.dumps({"inputs": [text | {"parameters": {"binary_data_size": size}}]}).encode()
    headers = {"Inference-Header-Content-Length": json_size or str(len(head))}
    reply = client.post("/v2/models/review/infer", content=head + data, headers=headers)
    assert (reply.status_code, "binary_data_size" in reply.text) == (status, status == 400)


def test_nan_in_a_json_tensor_is_named(client):
    body = json.dumps({"inputs": [tensor("x", [np.nan]), tensor("y", [1])]})
    assert "NaN" in client.post("/v2/models/shot/infer", content=body).json()["error"]


def test_a_lone_text_tensor_needs_no_particular_name(client):
    text = {"name": "input-0", "shape": [2, 1], "datatype": "BYTES", "data": ["Superb.", "Dull."]}
    body = {"parameters": {"content_type": "str"}, "inputs": [text]}
    reply = client.post("/v2/models/review/infer", json=body).json()
    assert reply["outputs"][0]["data"] == ["fresh", "rotten"]


def test_the_metadata_is_also_where_the_specification_spells_it(client):
    assert client.get("/v2/").json() == client.get("/v2").json()


def test_valid_tensors_are_read_without_pydantic(client, monkeypatch):
    monkeypatch.setattr(TypeAdapter, "validate_json", None)
    body = {"inputs": [tensor("x", [[1]], [1, 1]), tensor("y", [1]), tensor("position", ["Pg"])]}
    assert client.post("/v2/models/shot/infer", json=body).status_code == 200


@pytest.mark.parametrize(
    ("extra", "cause"),
    [
        ({"inputs": [tensor("x", [1, 2]), tensor("y", [1])]}, "differ in length"),
        ({"inputs": [tensor("x", [1, 2, 3, 4], [2, 2])]}, "[N] or [N, 1]"),
        ({"inputs": [tensor("x", [1]), tensor("x", [1])]}, "given twice"),
        ({"inputs": [tensor("x", [1, True])]}, "inputs.x.data.1"),
        ({"inputs": [tensor("x", [1, -220]), tensor("y", [1, 1])]}, "inputs.x.data.1"),
        ({"inputs": [tensor("x", [1] * 10_001)]}, "at most 10,000"),
        ({"inputs": [tensor("x", [1]) | {"datatype": "FP99"}]}, "inputs.0.datatype"),
        ({"inputs": [tensor("period", [3.9999999999])]}, "multiple of 1"),
        ({"outputs": [{"name": "labels"}]}, "nearest first: label"),
        ({"parameters": {"frame": "metric"}}, "court, nba"),
    ],
)
def test_bad_tensors(client, extra, cause):
    body = {"inputs": [tensor("x", [1]), tensor("y", [1])]} | extra
    reply = client.post("/v2/models/shot/infer", json=body)
    assert (reply.status_code, cause in reply.json()["error"]) == (httpx.codes.BAD_REQUEST, True)


@pytest.mark.parametrize(
    ("query", "parameters", "answer"),
    [
        ("", {"frame": "nba"}, "left_corner_3"),
        ("?frame=nba", None, "left_corner_3"),
        ("?frame=nba", {"frame": "espn"}, "differs from the URL"),
        ("?Frame=nba", None, "Nearest valid names: frame"),
    ],
)
def test_nested_data_and_a_frame(client, query, parameters, answer):
    body = {"inputs": [tensor("x", [[-220]], [1, 1]), tensor("y", [10])], "parameters": parameters}
    assert answer in client.post(f"/v2/models/shot/infer{query}", json=body).text
