"""hitormiss alone: growth with size, and its answers while other callers strain it.

`python -m benchmarks.serving.strain DATA` runs this part of the serving benchmark by itself.
"""

import re
import time
from collections.abc import Iterator
from concurrent.futures import ProcessPoolExecutor
from contextlib import contextmanager
from http.client import HTTPConnection
from multiprocessing import get_context
from pathlib import Path

import numpy as np
import psutil

from benchmarks import common, processes
from benchmarks.processes import HITORMISS
from benchmarks.serving.contest import SERVER_CORE
from benchmarks.serving.inputs import Inputs, as_json, prepare
from benchmarks.serving.loads import loads

MOST_MILLISECONDS, MOST_MEBIBYTES = 100, 300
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


@contextmanager
def _serving(workers: int = 1) -> Iterator[tuple[int, psutil.Process]]:
    port, pinned = processes.free_port(), ["taskset", "-c", SERVER_CORE] if workers == 1 else []
    command = [*pinned, HITORMISS, "serve", "--port", port, "--workers", workers]
    with processes.running(command) as server:
        processes.wait_until_answered(port)
        yield port, server


def _peak_mebibytes(process: psutil.Process) -> float:
    status = Path(f"/proc/{process.pid}/status").read_text()
    return int(re.findall(r"VmHWM:\s*(\d+) kB", status)[0]) / 1024


def _growth(texts: list[str], shots: list[dict]) -> Iterator[list[str]]:
    prose = " ".join(texts) * 8
    with _serving() as (port, _):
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
            yield [name, f"{small:.2f} to {large:.2f} ms: {large / small:.1f}x"]

        link = processes.connect(port)
        times = [_milliseconds(link, _with_new_players(shots[:1000], n)) for n in range(30)]
        yield ["1,000 shots, 100 by new unknown players", f"{np.median(times):.2f} ms"]

    medians = []
    for workers in (1, 2):
        with _serving(workers) as (port, _):
            time.sleep(2)  # Until the second worker has started too.
            medians.append(f"{_median(port, as_json('review', texts[:1]), 50):.2f}")
    yield ["Median on one connection, 1 and 2 workers", f"{', '.join(medians)} ms"]


def _under_loads(texts: list[str], shots: list[dict], seconds: float) -> Iterator[list[str]]:
    long_review = as_json("review", [" ".join(texts)[:50_000]])
    # The callers have a process of their own, so that their threads do not delay the probes.
    with ProcessPoolExecutor(1, get_context("spawn")) as callers:
        callers.submit(loads, texts[:100], shots[:10]).result()  # Warms the process up.
        for name, load in loads(texts, shots).items():
            with _serving() as (port, server):
                link, running = processes.connect(port), callers.submit(load.run, port, seconds)
                health, shot, review = [], [], []
                while not running.done():
                    health.append(_milliseconds(link, ("/health/live", None)))
                    shot.append(_milliseconds(link, as_json("shot", shots[:1])))
                    if len(health) % 10 == 1:
                        began, (status, _) = time.perf_counter(), processes.ask(link, *long_review)
                        review += [1000 * (time.perf_counter() - began)] * (status == 200)
                    time.sleep(0.01)
                p99s = [np.percentile(times, 99) for times in (health, shot, review)]
                peak = _peak_mebibytes(server)
            statuses = ", ".join(f"{n:,} x {code}" for code, n in sorted(running.result().items()))
            verdict = "" if p99s[0] < MOST_MILLISECONDS and peak < MOST_MEBIBYTES else " MISSED"
            yield [name, *(f"{p99:.0f}" for p99 in p99s), f"{peak:.0f}{verdict}", statuses]


def report_loads(inputs: dict[str, Inputs], seconds: float = 8) -> None:
    """Each load gets a fresh worker, whose peak memory is the kernel's high-water mark."""
    header = ["Load", "Health's p99, ms", "A shot's", "A 50 KB review's", "Peak MiB", "Its replies"]
    common.print_table(header, _under_loads(inputs["review"].items, inputs["shot"].items, seconds))


def report(inputs: dict[str, Inputs]) -> None:
    rows = _growth(inputs["review"].items, inputs["shot"].items)
    common.print_table(["hitormiss alone", "Measured"], rows)
    report_loads(inputs)


if __name__ == "__main__":
    report(prepare(common.parser(__doc__).parse_args().data))
