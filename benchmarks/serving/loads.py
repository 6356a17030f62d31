"""Heavy and ill-behaved callers, each of which sends one request over and over for a set time."""

import json
import socket
import time
from collections import Counter
from collections.abc import Callable
from concurrent.futures import ThreadPoolExecutor
from contextlib import suppress
from http.client import HTTPException, HTTPResponse
from typing import Any, NamedTuple

from benchmarks.serving.forms import FORMS, Request

Caller = Callable[[socket.socket, bytes, float], int | None]  # Gives the status, if it reads one.
_HEALTH = b"GET /health/live HTTP/1.1\r\nHost: 127.0.0.1\r\n\r\n"


def _ask(link: socket.socket, request: bytes, end: float) -> int:
    link.sendall(request)
    reply = HTTPResponse(link)
    reply.begin()
    reply.read()
    return reply.status


def _pipeline(link: socket.socket, request: bytes, end: float) -> None:
    """Sends as fast as the server reads, and throws the replies away."""
    link.setblocking(False)
    unsent = b""
    while time.monotonic() < end:
        with suppress(BlockingIOError):
            unsent = unsent or request * 5000
            unsent = unsent[link.send(unsent) :]
        with suppress(BlockingIOError):
            link.recv(2**22)
        time.sleep(0.002)


def _never_read(link: socket.socket, request: bytes, end: float) -> None:
    link.sendall(request)
    time.sleep(max(end - time.monotonic(), 0))


def _leave(link: socket.socket, request: bytes, end: float) -> None:
    link.sendall(request)
    link.close()
    time.sleep(0.1)


class Load(NamedTuple):
    requests: list[bytes]  # The connections take these in turn.
    connections: int
    caller: Caller = _ask

    def run(self, port: int, seconds: float) -> Counter[int]:
        """The replies by status."""
        end = time.monotonic() + seconds

        def call(number: int) -> list[int | None]:
            statuses, link = [], socket.socket()
            link.close()
            while time.monotonic() < end:
                if link.fileno() < 0:
                    link = socket.create_connection(("127.0.0.1", port), timeout=60)
                try:
                    request = self.requests[(number + len(statuses)) % len(self.requests)]
                    statuses.append(self.caller(link, request, end))
                except (OSError, HTTPException):
                    link.close()
                if statuses[-1:] == [503]:
                    time.sleep(1)  # As Retry-After asks.
            link.close()
            return statuses

        with ThreadPoolExecutor(self.connections) as pool:
            each = pool.map(call, range(self.connections))
            return Counter(status for statuses in each for status in statuses if status)


def _post(path: str, body: Any) -> bytes:
    return Request(path, json.dumps(body, separators=(",", ":")).encode()).on_the_wire()


def loads(texts: list[str], shots: list[dict[str, Any]]) -> dict[str, Load]:
    def batch(task: str, items: list[Any]) -> list[bytes]:
        return [FORMS["json"](task, items).on_the_wire()]

    prose = " ".join(texts).encode("ascii", "ignore").decode()
    prose *= 16_000_000 // len(prose) + 1
    long_texts = [prose[at : at + 1600] for at in range(0, 16_000_000, 1600)]
    keys = {f"{number:x}": 0 for number in range(200_000)}
    parameters = {"inputs": [], "parameters": {f"{number:x}": [] for number in range(190_000)}}
    strangers = [
        batch("shot", [{"x": 1, "y": 1, "player": f"Al {k} {n}"} for n in range(2000)])[0]
        for k in range(20)
    ]
    eight = [_post("/predict/shot", shot) for shot in [*shots[:7], {"x": 500, "y": 1}]]
    long_heads = [
        _HEALTH.replace(b"Host", b"Filler: " + b"a" * 100_000 + b"\r\nHost"),
        _HEALTH.replace(b"live", b"a" * 66_000),
    ]
    return {
        "One connection pipelines health checks": Load([_HEALTH], 1, _pipeline),
        "100 explanations of 15,500 bytes, with an accent": Load(
            [_post("/explain/words", {"text": prose[:15_400] + "\u00e9"})], 100
        ),
        "Bodies of 200,000 unknown keys": Load([_post("/predict/shot", keys)], 4),
        "Bodies of 190,000 V2 parameters": Load([_post("/v2/models/shot/infer", parameters)], 4),
        "10,000 reviews in 16 MB": Load(batch("review", long_texts), 2),
        "The same on 16 connections": Load(batch("review", long_texts), 16),
        "600 reviews in 1 MB, on 16 connections": Load(batch("review", long_texts[:600]), 16),
        "10,000 shots": Load(batch("shot", shots[:10_000]), 2),
        "1,000 shots on 64 connections": Load(batch("shot", shots[:1000]), 64),
        "2,000 shots by unknown players": Load(strangers, 4),
        "One shot in eight at fault, on 64 connections": Load(eight, 64),
        "65 large explanations that nobody reads": Load(
            [_post("/explain/words", {"text": "a " * 50_000})], 65, _never_read
        ),
        "Batches from clients that leave": Load(batch("review", long_texts[:1000]), 8, _leave),
        "100,000 bytes of headers; a 66,000-byte URL": Load(long_heads, 8),
    }
