"""hitormiss alone: growth with size, answers during the largest batches, and keep-alive stalls."""

import threading
import time
from concurrent.futures import ThreadPoolExecutor
from http.client import HTTPConnection

import numpy as np

from benchmarks import processes
from benchmarks.common import print_table
from benchmarks.processes import HITORMISS
from benchmarks.serving.contest import SERVER_CORE
from benchmarks.serving.inputs import Inputs, as_json

Request = tuple[str, bytes | None]


def _milliseconds(link: HTTPConnection, request: Request) -> float:
    began = time.perf_counter()
    status, _ = processes.ask(link, *request)
    if status != 200:
        raise SystemExit(f"{request[0]} answered {status}.")
    return 1000 * (time.perf_counter() - began)


def _median(port: int, request: Request, count: int = 30) -> float:
    link = processes.connect(port)
    return float(np.median([_milliseconds(link, request) for _ in range(count)]))


def _with_new_players(shots: list[dict], number: int) -> Request:
    """A batch in which every tenth player is one that the service has never been sent."""
    renamed = [shot | {"player": f"{shot['player']} {number}"} for shot in shots[::10]]
    return as_json("shot", renamed + [shot for at, shot in enumerate(shots) if at % 10])


def _p99_during(port: int, batch: Request, connections: int, probes: list[Request]) -> list[float]:
    """Each probe's p99 while other connections send `batch` back to back."""
    done = threading.Event()

    def flood() -> None:
        link = processes.connect(port)
        while not done.is_set():
            _milliseconds(link, batch)

    with ThreadPoolExecutor(connections) as pool:
        floods = [pool.submit(flood) for _ in range(connections)]
        link, times = processes.connect(port), []
        for _ in range(300):
            times.append([_milliseconds(link, probe) for probe in probes])
            time.sleep(0.01)
        done.set()
        for one in floods:
            one.result()
    return list(np.percentile(times, 99, axis=0))


def report(inputs: dict[str, Inputs]) -> None:
    texts, shots = inputs["review"].items, inputs["shot"].items
    prose = " ".join(texts) * 8
    port = processes.free_port()
    rows = [["hitormiss alone", "Measured", "Target"]]
    with processes.running(["taskset", "-c", SERVER_CORE, HITORMISS, "serve", "--port", port]):
        processes.wait_until_answered(port)
        for name, sized in {
            "1,000 to 10,000 reviews": lambda times: as_json("review", texts[: 1000 * times]),
            "1,000 to 10,000 shots": lambda times: as_json("shot", shots[: 1000 * times]),
            "10,000 to 100,000 characters": lambda times: as_json(
                "review", [prose[: 10_000 * times]]
            ),
            "The same, all emoji": lambda times: as_json("review", ["\U0001f600" * 10_000 * times]),
            "The same, all punctuation": lambda times: as_json("review", ["!?,." * 2500 * times]),
        }.items():
            small, large = (_median(port, sized(times)) for times in (1, 10))
            rows.append([name, f"{small:.2f} to {large:.2f} ms: {large / small:.1f}x", "about 10x"])

        link = processes.connect(port)
        times = [_milliseconds(link, _with_new_players(shots[:1000], n)) for n in range(30)]
        rows.append(["1,000 shots, 100 by new unknown players", f"{np.median(times):.2f} ms", ""])

        probes = [("/health/ready", None), as_json("review", texts[:1]), as_json("shot", shots[:1])]
        long_texts = [prose[at : at + 1600] for at in range(0, 16_000_000, 1600)]
        for name, batch, connections in (
            ("10,000 reviews in 16 MB", as_json("review", long_texts), 2),
            ("10,000 shots", as_json("shot", shots[:10_000]), 2),
            ("1,000 shots on 64 connections", as_json("shot", shots[:1000]), 64),
        ):
            p99s = ", ".join(f"{p99:.0f}" for p99 in _p99_during(port, batch, connections, probes))
            rows.append(
                [f"p99 of health, a review, a shot, during {name}", f"{p99s} ms", "under 100"]
            )

    medians = []
    for workers in (1, 2):
        with processes.running([HITORMISS, "serve", "--port", port, "--workers", workers]):
            processes.wait_until_answered(port)
            time.sleep(2)  # Until the second worker has started too.
            medians.append(f"{_median(port, probes[1], 50):.2f}")
    rows.append(["Median on one connection, 1 and 2 workers", f"{', '.join(medians)} ms", "alike"])
    print_table(rows[0], rows[1:])
