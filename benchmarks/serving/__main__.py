"""hitormiss beside other model servers, and then alone under strain."""

import os
import shutil
from typing import Any, NamedTuple

from benchmarks import common
from benchmarks.serving import contest, inputs, strain
from benchmarks.serving.contest import NO_MODEL, OURS, PEERS, SCIKIT_LEARN, Work


class Line(NamedTuple):
    title: str
    figure: str
    works: tuple[Work, ...]  # Each server's best of these counts.


REVIEW, SHOT = Work("review", 1, 32), Work("shot", 1, 32)
JSON_NUMBERS = Work("numbers", 1000, 2, ("tensors",))
LINES = [
    Line("One review, 32 connections: requests/s", "rate", (REVIEW,)),
    Line("The same: p99, ms", "p99", (REVIEW,)),
    Line("One shot, 32 connections: requests/s", "rate", (SHOT,)),
    Line("The same: p99, ms", "p99", (SHOT,)),
    Line("One review, one connection: median, ms", "median", (Work("review", 1, 1),)),
    Line("One shot, one connection: median, ms", "median", (Work("shot", 1, 1),)),
    Line("1,000 quotes: requests/s", "rate", (Work("review", 1000, 2),)),
    Line("100 full-length reviews: requests/s", "rate", (Work("long", 100, 2),)),
    Line("1,000 shots as objects: requests/s", "rate", (Work("shot", 1000, 2, ("json",)),)),
    Line(
        "1,000 shots' numbers as binary tensors (MLServer: its best of REST and gRPC): requests/s",
        "rate",
        (Work("numbers", 1000, 2, ("binary", "grpc")), JSON_NUMBERS),
    ),
    Line("The same as JSON tensors: requests/s", "rate", (JSON_NUMBERS,)),
    Line("With their names too: requests/s", "rate", (Work("shot", 1000, 2, ("tensors",)),)),
    Line(
        "One explanation, 32 connections: requests/s",
        "rate",
        (REVIEW._replace(forms=("explain",)),),
    ),
]


def _cell(value: float | None) -> str:
    return "" if value is None else f"{value:,.0f}" if value >= 100 else f"{value:.3g}"


def _rows(results: dict[contest.Server, dict[Any, Any]], lines: list[Line]) -> list[list[str]]:
    rows = []
    for title, figure, works in lines:
        best = max if figure == "rate" else min
        values = {
            server: best((found[work][figure] for work in works if work in found), default=None)
            for server, found in results.items()
        }
        ratio = ""
        if peer := best(filter(None, map(values.get, PEERS)), default=None):
            ratio = f"{values[OURS] / peer if figure == 'rate' else peer / values[OURS]:.2f}x"
        rows.append([title, *map(_cell, values.values()), ratio])
    for title, figure in (
        ("Start to first prediction, s", "start"),
        ("Idle memory, MiB", "memory"),
    ):
        ratio = f"{results[OURS][figure] / results[SCIKIT_LEARN][figure]:.2f} of scikit-learn's"
        rows.append([title, *(_cell(found[figure]) for found in results.values()), ratio])
    return rows


def main() -> None:
    parser = common.parser(__doc__)
    parser.add_argument("--only", metavar="WORDS", help="just the lines whose titles hold these")
    arguments = parser.parse_args()
    if not shutil.which("wrk"):
        raise SystemExit("The benchmark needs wrk. On Debian: apt-get install wrk")
    given = inputs.prepare(arguments.data)
    lines = [line for line in LINES if (arguments.only or "") in line.title]

    os.sched_setaffinity(0, {contest.CLIENT_CORE})
    results = contest.measure(
        [*dict.fromkeys(work for line in lines for work in line.works)], given
    )
    names = [server.name for server in (OURS, *PEERS, NO_MODEL)]
    common.print_table(["Work", *names, "Ratio"], _rows(results, lines))

    os.sched_setaffinity(0, {contest.SERVER_CORE, contest.CLIENT_CORE})
    if arguments.only is None:
        strain.report(given)


main()
