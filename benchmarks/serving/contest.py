"""Measuring the servers, pinned to one core, with the load coming from the other."""

import json
import os
import subprocess
import sys
import time
from collections.abc import Callable
from contextlib import ExitStack
from functools import partial
from pathlib import Path
from statistics import median
from typing import Any, NamedTuple

from sklearn.metrics import roc_auc_score

from benchmarks import processes
from benchmarks.processes import HITORMISS, WORK
from benchmarks.serving.forms import FORMS, Request, chances, tensors
from benchmarks.serving.inputs import TRAINING, Inputs

SERVER_CORE, CLIENT_CORE = sorted(os.sched_getaffinity(0))[:2]
_PEERS = Path(__file__).parent / "peers"
_ROUNDS, _STARTS, _CHECKED_ITEMS = 9, 5, 3000
_LEAST_AUC = {"review": 0.75, "shot": 0.6}
_UVICORN = ["uvicorn", "--host=127.0.0.1", "--no-access-log", "--no-proxy-headers"]
_UVICORN += ["--no-server-header", "--lifespan=off"]

Figures = dict[str, float]  # Any of "rate", "median" and "p99".


class Work(NamedTuple):
    inputs: str
    items: int
    connections: int
    forms: tuple[str, ...] = ("json", "tensors")  # A server is sent the first that it takes.


class Server(NamedTuple):
    name: str
    environment: str | None  # A peer's requirements file.
    app: str
    forms: tuple[str, ...]


OURS = Server("hitormiss", None, "", ("json", "tensors", "binary", "explain"))
SCIKIT_LEARN = Server("FastAPI + scikit-learn", "scikit-learn", "fastapi_app:app", ("json",))
PEERS = [
    SCIKIT_LEARN,
    Server("FastAPI + ONNX Runtime", "onnx", "fastapi_app:app", ("json",)),
    Server("MLServer", "mlserver", "mlserver_app", ("tensors", "grpc")),
]
NO_MODEL = Server("uvicorn, no model", "scikit-learn", "bare_app:app", OURS.forms)


def _launcher(server: Server) -> Callable[[int], Any]:
    """What starts the server on a port. A peer's models are fitted first."""
    pinned = ["taskset", "-c", SERVER_CORE]
    if server.environment is None:
        return lambda port: processes.running([*pinned, HITORMISS, "serve", "--port", port])
    python, folder = processes.environment(server.environment), WORK / server.environment
    env = {"PYTHONPATH": str(_PEERS), "PEER": server.environment}
    env |= {"ORT_DISABLE_TELEMETRY": "1", "OMP_NUM_THREADS": "1", "OPENBLAS_NUM_THREADS": "1"}
    subprocess.run([python, "-m", "fit", TRAINING], cwd=folder, env=os.environ | env, check=True)
    module = [*_UVICORN, server.app, "--port"] if ":" in server.app else [server.app]
    return lambda port: processes.running([*pinned, python, "-m", *module, port], env, folder)


def measure(works: list[Work], inputs: dict[str, Inputs]) -> dict[Server, dict[Any, Any]]:
    """For each server: the figures for each work that it can do, its "start" and its "memory".

    The servers take turns, a second at a time, so that a slow spell of the machine falls on all.
    """
    launchers = {server: _launcher(server) for server in (OURS, *PEERS, NO_MODEL)}
    ports: dict[Server, int] = {}
    results: dict[Server, dict[Any, Any]] = {server: {} for server in launchers}
    starts: dict[Server, list[float]] = {server: [] for server in launchers}
    with ExitStack() as running:
        for _ in range(_STARTS):
            running.close()
            for server, launch in launchers.items():
                port, began = processes.free_port(), time.perf_counter()
                process = running.enter_context(launch(port))
                path, body, _ = FORMS[server.forms[0]]("review", ["A fine film."])
                processes.wait_until_answered(port, path, body)
                starts[server].append(time.perf_counter() - began)
                ports[server] = port
                results[server]["memory"] = processes.mebibytes(process)
        for work in works:
            print(f"Measuring {work}", file=sys.stderr)
            for server, figures in _race(ports, work, inputs[work.inputs]).items():
                results[server][work] = figures
    return {server: results[server] | {"start": median(starts[server])} for server in results}


def _race(ports: dict[Server, int], work: Work, given: Inputs) -> dict[Server, Figures]:
    """The median of each figure, for each server that can do the work."""
    batches = [given.items[at : at + work.items] for at in range(0, len(given.items), work.items)]
    loads = {}
    for number, (server, port) in enumerate(ports.items()):
        form = next((form for form in work.forms if form in server.forms), None)
        file = WORK / f"requests-{number}"
        if form == "grpc":
            file.write_text(json.dumps([tensors(given.task, batch) for batch in batches]))
            loads[server] = partial(_grpc, file, work.connections)
            answers = loads[server]("check")["chances"]
        elif form:
            requests = [FORMS[form](given.task, batch) for batch in batches]
            wire = (request.on_the_wire() for request in requests)
            file.write_bytes(b"".join(b"%d\n%b" % (len(request), request) for request in wire))
            loads[server] = partial(_wrk, port, file, work.connections)
            if server == NO_MODEL:
                continue
            answers = _ask(port, requests[: _CHECKED_ITEMS // work.items])
        else:
            continue
        # Answers must tell the true labels apart, so no server can win by skipping the work.
        if roc_auc_score(given.outcomes[: len(answers)], answers) < _LEAST_AUC[given.task]:
            raise SystemExit(f"{server.name} gives wrong answers for {work}.")
    rounds = [{server: load() for server, load in loads.items()} for _ in range(_ROUNDS)]
    return {
        server: {figure: median(run[server][figure] for run in rounds) for figure in figures}
        for server, figures in rounds[0].items()
    }


def _ask(port: int, requests: list[Request]) -> list[float]:
    link, answers = processes.connect(port), []
    for path, body, headers in requests:
        link.request("POST", path, body, headers)
        answers += chances(link.getresponse())
    return answers


def _wrk(port: int, requests: Path, connections: int) -> Figures:
    script, url = Path(__file__).with_name("rotate.lua"), f"http://127.0.0.1:{port}"
    figures = _load("wrk", "-t1", f"-c{connections}", "-d1s", "-s", script, url, "--", requests)
    if figures["errors"]:
        raise SystemExit(f"Requests to {url} failed: {figures}")
    return figures


def _grpc(requests: Path, connections: int, mode: str = "load") -> Any:
    python, port = processes.environment("mlserver"), WORK / "mlserver" / "grpc-port"
    return _load(python, _PEERS / "grpc_load.py", mode, port.read_text(), requests, connections)


def _load(*command: object) -> Any:
    pinned = map(str, ["taskset", "-c", CLIENT_CORE, *command])
    return json.loads(subprocess.check_output([*pinned]).splitlines()[-1])
