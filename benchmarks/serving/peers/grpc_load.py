"""`check|load PORT REQUESTS CONNECTIONS`: what wrk does for HTTP, for MLServer's gRPC.

Requests are serialised beforehand and replies are not parsed, so the client is not the limit.
"""

import json
import sys
import time
from collections import deque
from itertools import cycle
from pathlib import Path

import grpc
from mlserver.grpc.dataplane_pb2 import ModelInferRequest, ModelInferResponse

_CONTENTS = {"FP64": "fp64_contents", "INT64": "int64_contents"}


def serialised(request: dict) -> bytes:
    for tensor in request["inputs"]:
        tensor["contents"] = {_CONTENTS[tensor["datatype"]]: tensor.pop("data")}
    return ModelInferRequest(model_name="shot", **request).SerializeToString()


def main(mode: str, port: str, file: str, connections: str) -> None:
    requests = list(map(serialised, json.loads(Path(file).read_text())))
    channel = grpc.insecure_channel(f"127.0.0.1:{port}", [("grpc.enable_http_proxy", 0)])
    infer = channel.unary_unary("/inference.GRPCInferenceService/ModelInfer")
    replies = [ModelInferResponse.FromString(infer(request)) for request in requests]
    if mode == "check":
        found = [p for reply in replies for p in reply.outputs[0].contents.fp64_contents[::2]]
        print(json.dumps({"chances": found}))
        return
    coming, done, began = cycle(requests), 0, time.perf_counter()
    waiting = deque(infer.future(next(coming)) for _ in range(int(connections)))
    while (seconds := time.perf_counter() - began) < 1:
        waiting.popleft().result()
        waiting.append(infer.future(next(coming)))
        done += 1
    print(json.dumps({"rate": done / seconds}))


main(*sys.argv[1:])
