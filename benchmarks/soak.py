"""Two workers under mixed traffic through 20 model swaps: `python -m benchmarks.soak [SECONDS]`."""

import json
import sys
import time
from pathlib import Path
from statistics import median
from tempfile import TemporaryDirectory

import psutil

from benchmarks import processes, traffic
from hitormiss.models import catalog, modelfile

_SWAPS, _CORRUPT_SWAP = 20, 9
_MOST_GROWTH = 1.1


def _workers(server: psutil.Process) -> list[psutil.Process]:
    alive = [child for child in server.children() if child.status() != psutil.STATUS_ZOMBIE]
    return [child for child in alive if "spawn_main" in " ".join(child.cmdline())]


def main(seconds: float) -> None:
    port = processes.free_port()
    files = [catalog.SHIPPED[name].read_bytes() for name in ("review-nb", "review")]
    serve = [processes.HITORMISS, "serve", "--port", port, "--workers=2", "--models"]
    with TemporaryDirectory() as folder, processes.running([*serve, folder]) as server:
        processes.wait_until_answered(port)
        memory, refused = [], []
        with traffic.flowing(port) as outcome:
            for swap in range(_SWAPS):
                data = files[swap % 2]
                (Path(folder) / "review.joblib").write_bytes(
                    data[:-99] if swap == _CORRUPT_SWAP else data
                )
                time.sleep(seconds / _SWAPS)
                memory.append(round(processes.mebibytes(server)))
                if json.loads(processes.ask(processes.connect(port), "/models")[1])["problems"]:
                    refused.append(swap)

        # A killed worker takes the requests in its hands with it, so this comes after the count.
        killed = _workers(server)[0]
        killed.kill()
        time.sleep(5)
        workers = _workers(server)
        processes.wait_until_answered(port)

    growth = median(memory[-6:]) / median(memory[2:8])
    print(f"{outcome}\nMemory after each swap, MiB: {memory}; late over early: {growth:.3f}")
    checks = {
        "No request lost": not outcome.lost,
        "Both models answered, and no other": outcome.models
        == {f"review@{modelfile.checksum(data)}" for data in files},
        "Only the corrupt file refused": refused == [_CORRUPT_SWAP],
        "Memory flat": growth <= _MOST_GROWTH,
        "Killed worker replaced": len(workers) == 2 and killed not in workers,
    }
    for check, passed in checks.items():
        print(f"{check}: {'yes' if passed else 'NO'}")
    sys.exit(not all(checks.values()))


if __name__ == "__main__":
    main(float(sys.argv[1]) if sys.argv[1:] else 300)
