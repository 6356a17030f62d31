"""Measuring the servers, pinned to one core, with wrk on the other."""

import json
import os
import subprocess
import sys
import time
from collections.abc import Callable
from contextlib import ExitStack
from pathlib import Path
from statistics import median
from typing import Any, NamedTuple

from sklearn.metrics import roc_auc_score

from benchmarks import processes
from benchmarks.processes import HITORMISS, WORK
from benchmarks.serving.inputs import TRAINING, Inputs, as_json, as_tensors, chances

SERVER_CORE, CLIENT_CORE = sorted(os.sched_getaffinity(0))[:2]
_PEERS = Path(__file__).parent / "peers"
_ROUNDS, _STARTS = 11, 5
_LEAST_AUC = {"review": 0.75, "shot": 0.6}

Encode = Callable[[str, list[Any]], tuple[str, bytes]]


class Work(NamedTuple):
    task: str
    items: int
    connections: int
    form: str = "any"  # "json" or "tensors" where only that form counts; or "explain".


class Server(NamedTuple):
    name: str
    peer: str | None  # Its requirements file.
    forms: tuple[str, ...]  # The best first.


def _encode(server: Server, work: Work) -> Encode | None:
    form = server.forms[0] if work.form == "any" else work.form
    forms: dict[str, Encode] = {
        "json": as_json,
        "tensors": as_tensors,
        "explain": lambda task, items: ("/explain/words", as_json(task, items)[1]),
    }
    return forms[form] if form in server.forms else None


def _launcher(server: Server) -> Callable[[int], Any]:
    """What starts the server on a port. A peer's models are fitted first."""
    pinned = ["taskset", "-c", SERVER_CORE]
    if server.peer is None:
        return lambda port: processes.running([*pinned, HITORMISS, "serve", "--port", port])
    python, folder = processes.environment(server.peer), WORK / server.peer
    env = {"PYTHONPATH": str(_PEERS), "PEER": server.peer}
    env |= {"ORT_DISABLE_TELEMETRY": "1", "OMP_NUM_THREADS": "1", "OPENBLAS_NUM_THREADS": "1"}
    subprocess.run([python, "-m", "fit", TRAINING], cwd=folder, env=os.environ | env, check=True)
    uvicorn = ["uvicorn", "fastapi_app:app", "--host=127.0.0.1", "--no-access-log"]
    uvicorn += ["--no-proxy-headers", "--no-server-header", "--port"]
    module = ["mlserver_app"] if server.peer == "mlserver" else uvicorn
    return lambda port: processes.running([*pinned, python, "-m", *module, port], env, folder)


def measure(
    servers: list[Server], works: list[Work], inputs: dict[str, Inputs]
) -> list[dict[Any, Any]]:
    """For each server: wrk's figures for each work that it can do, its "start" and its "memory".

    The servers take turns, a second at a time, so that a slow spell of the machine falls on all.
    """
    ports: dict[Server, int] = {}
    results: dict[Server, dict[Any, Any]] = {server: {} for server in servers}
    starts: dict[Server, list[float]] = {server: [] for server in servers}
    with ExitStack() as running:
        launchers = {server: _launcher(server) for server in servers}
        for _ in range(_STARTS):
            running.close()
            for server, launch in launchers.items():
                port, began = processes.free_port(), time.perf_counter()
                process = running.enter_context(launch(port))
                first = _encode(server, Work("review", 1, 1))("review", ["A fine film."])
                processes.wait_until_answered(port, *first)
                starts[server].append(time.perf_counter() - began)
                ports[server] = port
                results[server]["memory"] = processes.mebibytes(process)
        for work in works:
            print(f"Measuring {work}", file=sys.stderr)
            for server, figures in _race(ports, work, inputs[work.task]).items():
                results[server][work] = figures
    return [results[server] | {"start": median(starts[server])} for server in servers]


def _race(ports: dict[Server, int], work: Work, given: Inputs) -> dict[Server, dict[str, float]]:
    """The median of each figure, for each server that can do the work."""
    commands = {}
    for server, port in ports.items():
        if encode := _encode(server, work):
            requests = [
                encode(work.task, given.items[at : at + work.items])
                for at in range(0, len(given.items), work.items)
            ]
            _check_answers(server, work, port, requests, given.outcomes)
            bodies = WORK / f"{server.peer or 'hitormiss'}.jsonl"
            bodies.write_bytes(b"\n".join(body for _, body in requests))
            commands[server] = (f"http://127.0.0.1:{port}{requests[0][0]}", bodies)
    rounds = [
        {server: _wrk(url, bodies, work.connections) for server, (url, bodies) in commands.items()}
        for _ in range(_ROUNDS)
    ]
    return {
        server: {figure: median(run[server][figure] for run in rounds) for figure in figures}
        for server, figures in rounds[0].items()
    }


def _check_answers(
    server: Server, work: Work, port: int, requests: list[tuple[str, bytes]], outcomes: list[bool]
) -> None:
    """Answers must tell the true labels apart, so no server can win by skipping the work."""
    link = processes.connect(port)
    replies = [processes.ask(link, *request)[1] for request in requests[: 3000 // work.items]]
    answers = [chance for reply in replies for chance in chances(reply)]
    if roc_auc_score(outcomes[:3000], answers) < _LEAST_AUC[work.task]:
        raise SystemExit(f"{server.name} gives wrong answers for {work}.")


def _wrk(url: str, bodies: Path, connections: int) -> dict[str, float]:
    command = ["taskset", "-c", str(CLIENT_CORE), "wrk", "-t1", f"-c{connections}", "-d1s"]
    command += ["-s", str(Path(__file__).with_name("rotate.lua")), url, "--", str(bodies)]
    figures = json.loads(subprocess.check_output(command).splitlines()[-1])
    if figures["errors"]:
        raise SystemExit(f"Requests to {url} failed: {figures}")
    return figures
