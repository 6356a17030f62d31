import os
import subprocess
import sys
import time
import zipfile
from collections.abc import Iterator, Sequence
from pathlib import Path
from statistics import median
from tempfile import TemporaryDirectory

from benchmarks import common, processes

_SCRIPT = Path(__file__).with_name("pandas_script.py")
_FEW_ROWS, _SMALL_RUNS = 100, 7


def _run(*command: object) -> tuple[float, float]:
    """Seconds, and peak memory in MiB."""
    began = time.perf_counter()
    process = subprocess.Popen(
        [*map(str, command)], stdout=subprocess.DEVNULL, stderr=subprocess.DEVNULL
    )
    _, status, usage = os.wait4(process.pid, 0)
    if status:
        raise SystemExit(f"This failed: {command[:4]}")
    return time.perf_counter() - began, usage.ru_maxrss / 1024


def _count(out: Path) -> int:
    # In a process of its own, since a child's peak memory starts from its parent's.
    program = (
        f"import polars; print(polars.scan_csv({str(out)!r}).select(polars.len()).collect().item())"
    )
    return int(subprocess.check_output([sys.executable, "-c", program]))


def _rows(title: str, task: str, files: Sequence[Path], scratch: Path) -> Iterator[list[str]]:
    python, model, out = (
        processes.environment("pandas"),
        scratch / "peer.joblib",
        scratch / "out.csv",
    )
    _run(python, _SCRIPT, "fit", task, model, *list(dict.fromkeys(files))[:20])
    theirs, their_memory = _run(python, _SCRIPT, "score", task, model, out, *files)
    count = _count(out)
    for times in (1, 10):
        ours, memory = _run(processes.HITORMISS, "score", task, *files * times, "--out", out)
        if _count(out) != times * count:
            raise SystemExit("The two outputs have different numbers of rows.")
        peer = [f"{theirs:.1f} s, {their_memory:.0f} MiB", f"{theirs / ours:.1f}x"]
        name = title if times == 1 else "Ten times that"
        yield [
            name,
            f"{times * count:,}",
            f"{ours:.1f} s, {memory:.0f} MiB",
            *(peer if times == 1 else ["", ""]),
        ]


def _small(task: str, file: Path, scratch: Path) -> Iterator[list[str]]:
    """Whole commands on the file's first rows, where starting up is most of the time."""
    python, model = processes.environment("pandas"), scratch / "peer.joblib"
    small, out = scratch / "small.csv", scratch / "out.csv"
    _run(python, _SCRIPT, "head", _FEW_ROWS, file, small)
    for command, ours, theirs in (("score", ["--out", out], [out]), ("evaluate", [], [])):
        pairs = [
            (
                _run(processes.HITORMISS, command, task, small, *ours)[0],
                _run(python, _SCRIPT, command, task, model, *theirs, small)[0],
            )
            for _ in range(_SMALL_RUNS)
        ]
        own, peer = map(median, zip(*pairs, strict=True))
        cells = [f"{own:.2f} s", f"{peer:.2f} s", f"{peer / own:.1f}x"]
        yield [f"`{command} {task}`", str(_FEW_ROWS), *cells]


def main() -> None:
    data = common.parser("Time `hitormiss score` beside pandas + scikit-learn.").parse_args().data
    with TemporaryDirectory() as name:
        scratch = Path(name)
        seasons = []
        for archive in common.SEASONS[:2]:
            with zipfile.ZipFile(data / archive) as packed:
                seasons.append(Path(packed.extract(Path(archive).stem, scratch)))
        corpus = sorted((data / common.CORPUS).iterdir())
        rows = [*_rows("The review corpus", "review", corpus, scratch)]
        rows += _small("review", corpus[0], scratch)
        rows += _rows("Ten seasons of shots", "shot", seasons * 5, scratch)
        rows += _small("shot", seasons[0], scratch)
    common.print_table(["Work", "Rows", "hitormiss", "pandas + scikit-learn", "Ratio"], rows)


main()
