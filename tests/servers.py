"""A real `hitormiss serve` on a free loopback port."""

import json
import os
import socket
import subprocess
import sys
import time
from contextlib import contextmanager, suppress
from dataclasses import dataclass
from pathlib import Path
from tempfile import TemporaryDirectory

import httpx

COMMAND = str(Path(sys.executable).with_name("hitormiss"))


def wait_for(condition, seconds=30):
    """The condition's first true value."""
    deadline = time.monotonic() + seconds
    while time.monotonic() < deadline:
        with suppress(httpx.TransportError):
            if value := condition():
                return value
        time.sleep(0.02)
    raise TimeoutError(f"still false after {seconds} seconds")


@dataclass
class Server:
    process: subprocess.Popen
    log_file: Path
    url: str = ""

    def log(self):
        lines = self.log_file.read_text().split("\n")[:-1]
        return [json.loads(line) for line in lines]

    def events(self, start):
        return [line for line in self.log() if line["event"].startswith(start)]

    def worker_ids(self):
        started = self.events("Started server process")
        return [int(line["event"].strip("]").split("[")[1]) for line in started]

    def connect(self):
        return socket.create_connection(("127.0.0.1", httpx.URL(self.url).port), timeout=20)


@contextmanager
def serving(*options, workers=1, port=0, env=None):
    command = [COMMAND, "serve", "--host=127.0.0.1", f"--port={port}", f"--workers={workers}"]
    with TemporaryDirectory() as folder:
        log_file = Path(folder) / "log"
        with log_file.open("w") as log:
            environment = os.environ | (env or {})
            process = subprocess.Popen([*command, *map(str, options)], stderr=log, env=environment)
        server = Server(process, log_file)
        try:
            wait_for(lambda: len(server.events("Application startup complete")) == workers)
            server.url = server.events("listening")[0]["url"]
            yield server
        finally:
            process.terminate()
            process.wait(30)
