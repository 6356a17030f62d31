import os
import shutil
import sys
from pathlib import Path
from typing import Any

from benchmarks.common import print_table
from benchmarks.serving import contest, inputs, strain
from benchmarks.serving.contest import Server, Work

SERVERS = [
    Server("hitormiss", None, ("json", "tensors", "explain")),
    Server("FastAPI + scikit-learn", "scikit-learn", ("json",)),
    Server("FastAPI + ONNX Runtime", "onnx", ("json",)),
    Server("MLServer", "mlserver", ("tensors",)),
]
REVIEW, SHOT = Work("review", 1, 32), Work("shot", 1, 32)
LONE_REVIEW = Work("review", 1, 1)
# Each line's title, work, figure, and how many times better than the best peer it must be.
LINES = [
    ("One review, 32 connections: requests/s", REVIEW, "rate", 3),
    ("The same: p99, ms", REVIEW, "p99", 2),
    ("One shot, 32 connections: requests/s", SHOT, "rate", 2.5),
    ("The same: p99, ms", SHOT, "p99", 2),
    ("One review, one connection: median, ms", LONE_REVIEW, "median", 1),
    ("One shot, one connection: median, ms", Work("shot", 1, 1), "median", 1),
    ("1,000 reviews: requests/s", Work("review", 1000, 2), "rate", 3),
    ("1,000 shots as objects: requests/s", Work("shot", 1000, 2, "json"), "rate", 2),
    ("1,000 shots as V2 tensors: requests/s", Work("shot", 1000, 2, "tensors"), "rate", 2),
]
EXPLAINED = {work: work._replace(form="explain") for work in (REVIEW, LONE_REVIEW)}


def _row(title: str, values: list[Any], ratio: float, target: str, is_met: bool) -> list[str]:
    cells = ["" if v is None else f"{v:,.0f}" if v >= 100 else f"{v:.3g}" for v in values]
    return [title, *cells, f"{ratio:.2f}x", target + ("" if is_met else " MISSED")]


def main() -> None:
    if not shutil.which("wrk"):
        raise SystemExit("The benchmark needs wrk. On Debian: apt-get install wrk")
    given = inputs.prepare(Path(sys.argv[1]) if sys.argv[1:] else None)
    os.sched_setaffinity(0, {contest.CLIENT_CORE})
    works = [*dict.fromkeys(work for _, work, _, _ in LINES), *EXPLAINED.values()]
    results = contest.measure(SERVERS, works, given)

    rows = [["Work", *(server.name for server in SERVERS), "Ratio", "Target"]]
    for title, work, figure, target in LINES:
        ours, *theirs = values = [result.get(work, {}).get(figure) for result in results]
        ratio = min(ours / peer if figure == "rate" else peer / ours for peer in theirs if peer)
        rows.append(_row(title, values, ratio, f"at least {target}x", ratio >= target))
    for title, figure, most in (
        ("Start to first prediction, s", "start", 0.5),
        ("Idle memory, MiB", "memory", 0.7),
    ):
        values = [result[figure] for result in results]
        ratio = values[0] / values[1]
        rows.append(_row(title, values, ratio, f"at most {most}x scikit-learn's", ratio <= most))
    for plain, explained in EXPLAINED.items():
        rate = results[0][explained]["rate"]
        ratio = results[0][plain]["rate"] / rate
        title = f"Explained words, {plain.connections} at a time: requests/s"
        rows.append(
            _row(
                title, [rate, None, None, None], ratio, "at most 2x a prediction's time", ratio <= 2
            )
        )
    print_table(rows[0], rows[1:])

    os.sched_setaffinity(0, {contest.SERVER_CORE, contest.CLIENT_CORE})
    strain.report(given)


main()
