"""The forms in which the same items can be sent over HTTP, and reading any server's reply."""

import json
from collections.abc import Callable, Mapping
from http.client import HTTPResponse
from typing import Any, NamedTuple

import numpy as np

from benchmarks.serving.inputs import as_json

_JSON = {"Content-Type": "application/json"}
_JSON_LENGTH = "Inference-Header-Content-Length"
_DATATYPES = {str: "BYTES", int: "INT64", float: "FP64"}


class Request(NamedTuple):
    path: str
    body: bytes
    headers: Mapping[str, str] = _JSON

    def on_the_wire(self) -> bytes:
        headers = {"Host": "127.0.0.1", "Content-Length": len(self.body), **self.headers}
        lines = "".join(f"{name}: {value}\r\n" for name, value in headers.items())
        return f"POST {self.path} HTTP/1.1\r\n{lines}\r\n".encode() + self.body


def tensors(task: str, items: list[Any]) -> dict[str, Any]:
    """An Open Inference Protocol request."""
    columns = {"text": items} if task == "review" else {f: [s[f] for s in items] for f in items[0]}
    inputs = [
        {"name": name, "shape": [len(data)], "datatype": _DATATYPES[type(data[0])], "data": data}
        for name, data in columns.items()
    ]
    return {"inputs": inputs, "outputs": [{"name": "probabilities"}]}


def _json_tensors(task: str, items: list[Any]) -> Request:
    return Request(f"/v2/models/{task}/infer", json.dumps(tensors(task, items)).encode())


def _binary_tensors(task: str, items: list[Any]) -> Request:
    request, blocks = tensors(task, items), []
    for tensor in request["inputs"]:
        blocks.append(np.array(tensor.pop("data")).tobytes())
        tensor["parameters"] = {"binary_data_size": len(blocks[-1])}
    request["outputs"][0]["parameters"] = {"binary_data": True}
    head = json.dumps(request).encode()
    headers = {"Content-Type": "application/octet-stream", _JSON_LENGTH: str(len(head))}
    return Request(f"/v2/models/{task}/infer", b"".join([head, *blocks]), headers)


FORMS: dict[str, Callable[[str, list[Any]], Request]] = {
    "json": lambda task, items: Request(*as_json(task, items)),
    "explain": lambda task, items: Request("/explain/words", as_json(task, items)[1]),
    "tensors": _json_tensors,
    "binary": _binary_tensors,
}


def chances(reply: HTTPResponse) -> list[float]:
    """The first label's probabilities."""
    body = reply.read()
    if length := reply.getheader(_JSON_LENGTH):
        return np.frombuffer(body[int(length) :])[::2].tolist()
    parsed = json.loads(body)
    if "outputs" in parsed:
        return parsed["outputs"][0]["data"][::2]
    found = next(iter(parsed["probabilities"].values()))
    return found if isinstance(found, list) else [found]
