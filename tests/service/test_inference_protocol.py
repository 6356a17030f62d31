import httpx
import numpy as np
import pytest
import tritonclient.http as triton
from tritonclient.utils import InferenceServerException, np_to_triton_dtype

from tests.servers import serving


@pytest.fixture(scope="module")
def kserve():
    with (
        serving() as server,
        triton.InferenceServerClient(server.url.removeprefix("http://")) as client,
    ):
        yield client


def tensors(**columns):
    return [
        triton.InferInput(
            name, list(array.shape), np_to_triton_dtype(array.dtype)
        ).set_data_from_numpy(array, binary_data=False)
        for name, array in columns.items()
    ]


def tensor(name, data, shape=None):
    return {"name": name, "datatype": "FP64", "shape": shape or [len(data)], "data": data}


def test_a_triton_client_reads_health_and_metadata(kserve):
    assert kserve.is_server_live()
    assert kserve.is_server_ready()
    assert kserve.get_server_metadata()["name"] == "hitormiss"
    metadata = kserve.get_model_metadata("review")
    assert metadata["inputs"] == [{"name": "text", "datatype": "BYTES", "shape": [-1]}]
    assert kserve.get_model_metadata("review", metadata["versions"][0]) == metadata
    assert kserve.is_model_ready("review", metadata["versions"][0])
    assert not kserve.is_model_ready("review", "0")
    assert not kserve.is_model_ready("missing")


def test_a_triton_client_gets_the_json_routes_answers(kserve, client):
    inputs = tensors(
        x=np.array([[2], [25]], dtype=np.float32),
        y=np.array([7.0, 6.0]),
        shot_type=np.array(["", "Slam Dunk Shot"], dtype=object),
        period=np.array([1, 4]),
    )
    shots = [
        {"x": 2, "y": 7, "period": 1},
        {"x": 25, "y": 6, "shot_type": "Slam Dunk Shot", "period": 4},
    ]
    expected = client.post("/predict/shot/batch", json={"shots": shots}).json()
    result = kserve.infer("shot", inputs, request_id="42")
    assert result.as_numpy("probabilities").T.tolist() == list(expected["probabilities"].values())
    assert result.as_numpy("zone").astype(str).tolist() == expected["zone"]
    assert result.as_numpy("notes").astype(str).tolist() == ["", *expected["notes"][1]]
    assert result.get_response()["id"] == "42"

    only_label = [triton.InferRequestedOutput("label", binary_data=False)]
    texts = tensors(text=np.array(["Superb.", "Dull."], dtype=object))
    result = kserve.infer("review", texts, outputs=only_label)
    assert result.as_numpy("label").tolist() == ["fresh", "rotten"]
    assert len(result.get_response()["outputs"]) == 1


def test_a_triton_client_hears_why_it_was_refused(kserve):
    with pytest.raises(InferenceServerException, match="Add a tensor named y"):
        kserve.infer("shot", tensors(x=np.array([1.0])))


@pytest.mark.parametrize(
    ("extra", "cause"),
    [
        ({"inputs": [tensor("x", [1, 2]), tensor("y", [1])]}, "differ in length"),
        ({"inputs": [tensor("x", [1, 2, 3, 4], [2, 2])]}, "[N] or [N, 1]"),
        ({"inputs": [tensor("x", [1]), tensor("x", [1])]}, "given twice"),
        ({"inputs": [tensor("x", [1, True])]}, "inputs.x.data.1"),
        ({"inputs": [tensor("x", [1, -220]), tensor("y", [1, 1])]}, "inputs.x.data.1"),
        ({"inputs": [tensor("x", [1] * 10_001)]}, "at most 10,000"),
        ({"outputs": [{"name": "labels"}]}, "nearest first: label"),
        ({"parameters": {"frame": "metric"}}, "court, nba"),
    ],
)
def test_bad_tensors(client, extra, cause):
    body = {"inputs": [tensor("x", [1]), tensor("y", [1])]} | extra
    reply = client.post("/v2/models/shot/infer", json=body)
    assert (reply.status_code, cause in reply.json()["error"]) == (httpx.codes.BAD_REQUEST, True)


def test_nested_data_and_a_frame(client):
    inputs = [tensor("x", [[-220]], [1, 1]), tensor("y", [10])]
    reply = client.post(
        "/v2/models/shot/infer", json={"inputs": inputs, "parameters": {"frame": "nba"}}
    )
    assert {out["name"]: out["data"] for out in reply.json()["outputs"]}["zone"] == [
        "left_corner_3"
    ]
