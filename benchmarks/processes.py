"""Starting and measuring servers on loopback."""

import os
import socket
import subprocess
import sys
import time
from collections.abc import Iterator, Mapping, Sequence
from contextlib import contextmanager, suppress
from http.client import HTTPConnection, HTTPException
from pathlib import Path

import psutil

WORK = Path(__file__).parent / ".work"
HITORMISS = str(Path(sys.executable).with_name("hitormiss"))


def free_port() -> int:
    with socket.create_server(("127.0.0.1", 0)) as listener:
        return int(listener.getsockname()[1])


def connect(port: int) -> HTTPConnection:
    return HTTPConnection("127.0.0.1", port, timeout=60)


def ask(link: HTTPConnection, path: str, body: bytes | None = None) -> tuple[int, bytes]:
    link.request(
        "GET" if body is None else "POST", path, body, {"content-type": "application/json"}
    )
    reply = link.getresponse()
    return reply.status, reply.read()


def wait_until_answered(port: int, path: str = "/health/ready", body: bytes | None = None) -> None:
    deadline = time.monotonic() + 60
    while time.monotonic() < deadline:
        with suppress(OSError, HTTPException):
            if ask(connect(port), path, body)[0] == 200:
                return
        time.sleep(0.005)
    raise SystemExit(f"Nothing answered on port {port}. See {WORK / 'servers.log'}.")


@contextmanager
def running(
    command: Sequence[object], env: Mapping[str, str] | None = None, cwd: Path | None = None
) -> Iterator[psutil.Popen]:
    WORK.mkdir(exist_ok=True)
    with (WORK / "servers.log").open("a") as log:
        environment = {**os.environ, **(env or {})}
        process = psutil.Popen(
            [*map(str, command)], env=environment, cwd=cwd, stdout=log, stderr=log
        )
    try:
        yield process
    finally:
        with suppress(psutil.NoSuchProcess):
            process.terminate()
        process.wait(90)


def mebibytes(process: psutil.Process) -> float:
    """Resident memory, with that of its children."""
    return float(sum(one.memory_info().rss for one in (process, *process.children(True))) / 2**20)


def environment(name: str) -> Path:
    """The Python of a peer's own environment, built from requirements/NAME.txt on first use."""
    requirements = Path(__file__).parent / "requirements" / f"{name}.txt"
    python, stamp = WORK / name / "bin" / "python", WORK / name / "installed.txt"
    if not stamp.exists() or stamp.read_text() != requirements.read_text():
        subprocess.run([sys.executable, "-m", "venv", "--clear", WORK / name], check=True)
        subprocess.run([python, "-m", "pip", "install", "-q", "-r", requirements], check=True)
        stamp.write_text(requirements.read_text())
    return python
