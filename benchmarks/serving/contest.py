"""Measuring one server, pinned to one core, with wrk on the other."""

import json
import os
import subprocess
import time
from collections.abc import Callable
from pathlib import Path
from statistics import median
from typing import Any, NamedTuple

from sklearn.metrics import roc_auc_score

from benchmarks import processes
from benchmarks.processes import HITORMISS, WORK
from benchmarks.serving.inputs import TRAINING, Inputs, as_json, as_tensors, chances

SERVER_CORE, CLIENT_CORE = sorted(os.sched_getaffinity(0))[:2]
_PEERS = Path(__file__).parent / "peers"
_SECONDS, _RUNS, _STARTS = 2, 3, 5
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


def _launcher(server: Server, port: int) -> Callable[[], Any]:
    pinned = ["taskset", "-c", SERVER_CORE]
    if server.peer is None:
        return lambda: processes.running([*pinned, HITORMISS, "serve", "--port", port])
    python, folder = processes.environment(server.peer), WORK / server.peer
    env = {"PYTHONPATH": str(_PEERS), "PEER": server.peer, "PORT": str(port)}
    env |= {"ORT_DISABLE_TELEMETRY": "1", "OMP_NUM_THREADS": "1", "OPENBLAS_NUM_THREADS": "1"}
    subprocess.run([python, "-m", "fit", TRAINING], cwd=folder, env=os.environ | env, check=True)
    uvicorn = [
        "uvicorn",
        "fastapi_app:app",
        "--host=127.0.0.1",
        f"--port={port}",
        "--no-access-log",
    ]
    uvicorn += ["--no-proxy-headers", "--no-server-header"]
    module = ["mlserver_app"] if server.peer == "mlserver" else uvicorn
    return lambda: processes.running([*pinned, python, "-m", *module], env, folder)


def measure(server: Server, works: list[Work], inputs: dict[str, Inputs]) -> dict[Any, Any]:
    """wrk's figures for each work that the server can do, and its "start" and "memory"."""
    port = processes.free_port()
    launch = _launcher(server, port)
    first = (as_json if server.forms[0] == "json" else as_tensors)("review", ["A fine film."])
    starts = []
    for _ in range(_STARTS):
        began = time.perf_counter()
        with launch():
            processes.wait_until_answered(port, *first)
            starts.append(time.perf_counter() - began)
    with launch() as process:
        processes.wait_until_answered(port, *first)
        results: dict[Any, Any] = {"start": median(starts), "memory": processes.mebibytes(process)}
        for work in works:
            if encode := _encode(server, work):
                items = inputs[work.task].items
                requests = [
                    encode(work.task, items[at : at + work.items])
                    for at in range(0, len(items), work.items)
                ]
                _check_answers(server, work, port, requests, inputs[work.task].outcomes)
                results[work] = _wrk(port, requests, work.connections)
    return results


def _check_answers(
    server: Server, work: Work, port: int, requests: list[tuple[str, bytes]], outcomes: list[bool]
) -> None:
    """Answers must tell the true labels apart, so no server can win by skipping the work."""
    link = processes.connect(port)
    replies = [processes.ask(link, *request)[1] for request in requests[: 3000 // work.items]]
    answers = [chance for reply in replies for chance in chances(reply)]
    if roc_auc_score(outcomes[:3000], answers) < _LEAST_AUC[work.task]:
        raise SystemExit(f"{server.name} gives wrong answers for {work}.")


def _wrk(port: int, requests: list[tuple[str, bytes]], connections: int) -> dict[str, float]:
    """The median, over a few runs, of each figure."""
    bodies = WORK / "bodies.jsonl"
    bodies.write_bytes(b"\n".join(body for _, body in requests))
    command = [
        "taskset",
        "-c",
        str(CLIENT_CORE),
        "wrk",
        "-t1",
        f"-c{connections}",
        f"-d{_SECONDS}s",
    ]
    command += ["-s", str(Path(__file__).with_name("rotate.lua"))]
    command += [f"http://127.0.0.1:{port}{requests[0][0]}", "--", str(bodies)]
    runs = [json.loads(subprocess.check_output(command).splitlines()[-1]) for _ in range(_RUNS)]
    if any(run["errors"] for run in runs):
        raise SystemExit(f"Requests to {requests[0][0]} failed: {runs}")
    return {figure: median(run[figure] for run in runs) for figure in runs[0]}
