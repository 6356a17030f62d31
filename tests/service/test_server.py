"""Starting and stopping real servers."""

import gc
import http.client
import json
import os
import re
import socket
import subprocess
import sys
import time
from pathlib import Path
from unittest.mock import Mock

import httpx
import psutil
import pytest

from hitormiss.service.server import run as service_server
from hitormiss.service.settings import Settings
from tests.servers import COMMAND, serving, wait_for

ROOT = Path(__file__).parents[2]
HEAD = b"POST /predict/review/batch HTTP/1.1\r\nhost: test\r\n"


def reply_on(connection):
    reply = http.client.HTTPResponse(connection)
    reply.begin()
    return reply.status, json.loads(reply.read()), reply.headers


def padded(size):
    return b'{"texts": ["good"]}'.ljust(size)


@pytest.mark.parametrize("limit", ["--max-requests-in-flight=1", "--max-bytes-in-flight=100000"])
def test_too_much_work_in_flight_gets_503_until_it_clears(limit):
    with serving(limit) as server:

        def ask():
            return httpx.post(f"{server.url}/predict/review/batch", content=padded(50_000))

        with server.connect() as hog:
            hog.sendall(HEAD + b"content-length: 99000\r\n\r\n" + padded(90_000))
            wait_for(lambda: ask().status_code == 503)
            assert ask().headers["retry-after"] == "1"
            assert httpx.get(f"{server.url}/health/ready").status_code == 200
        assert wait_for(lambda: ask().status_code == 200)


def test_connections_have_no_nagle_delay():
    with (
        service_server._listen(Settings(port=0)) as listener,
        socket.create_connection(listener.getsockname()),
        listener.accept()[0] as accepted,
    ):
        assert accepted.getsockopt(socket.IPPROTO_TCP, socket.TCP_NODELAY)


@pytest.mark.parametrize("workers", [1, 2])
def test_sigterm_lets_a_batch_finish_and_leaves_no_child(workers):
    body = json.dumps({"texts": ["a good film, but long. " * 30] * 10_000}).encode()
    with serving(workers=workers) as server, server.connect() as connection:
        children = psutil.Process(server.process.pid).children(recursive=True)
        connection.sendall(HEAD + b"content-length: %d\r\n\r\n" % len(body) + body[:-1])
        server.process.terminate()
        wait_for(lambda: server.events("Shutting down"))
        connection.sendall(body[-1:])
        status, reply, _ = reply_on(connection)
        assert (status, len(reply["label"])) == (200, 10_000)
        server.process.wait(30)
        _, alive = psutil.wait_procs(children, 10)
        assert [child for child in alive if child.status() != psutil.STATUS_ZOMBIE] == []


def test_workers_survive_a_slow_start_and_exit_with_their_parent(tmp_path):
    # Python runs this in every process before anything else. uvicorn's own patience is 5 seconds.
    slow = "import sys, time\nif '--multiprocessing-fork' in sys.argv: time.sleep(6)"
    (tmp_path / "sitecustomize.py").write_text(slow)
    with serving(workers=2, env={"PYTHONPATH": str(tmp_path)}) as server:
        assert server.events("Child process") == []
        workers = [psutil.Process(worker) for worker in server.worker_ids()]
        assert [worker.environ()["OPENBLAS_NUM_THREADS"] for worker in workers] == ["1", "1"]
        server.process.kill()
        assert wait_for(lambda: server.log_file.read_text().count("Finished server process") == 2)
        with pytest.raises(ConnectionRefusedError):
            server.connect()


def test_it_drains_after_sigterm_and_ignores_an_inherited_metrics_folder(tmp_path):
    inherited = {"PROMETHEUS_MULTIPROC_DIR": str(tmp_path / "missing")}
    with serving("--drain-seconds=3", env=inherited) as server:
        server.process.terminate()
        wait_for(lambda: server.events("Shutting down"))
        time.sleep(0.3)  # Without a drain, the port closes at once.
        reply = httpx.post(f"{server.url}/predict/review", json={"text": "good"})
        assert (reply.status_code, reply.headers["connection"]) == (200, "close")
        assert 'probability_count{model="review"} 1.0' in httpx.get(f"{server.url}/metrics").text


@pytest.mark.parametrize("target", ["hitormiss.service.app:app", "service.app:app"])
def test_plain_uvicorn_serves_it_with_the_environments_settings(target):
    with socket.create_server(("127.0.0.1", 0)) as probe:
        port = probe.getsockname()[1]
    command = [sys.executable, "-m", "uvicorn", target, "--host=127.0.0.1", f"--port={port}"]
    env = os.environ | {"HITORMISS_MAX_BATCH_ITEMS": "1"}
    with subprocess.Popen(command, cwd=ROOT, env=env) as process:
        try:
            url = f"http://127.0.0.1:{port}/predict/review/batch"
            assert wait_for(lambda: httpx.post(url, json={"texts": ["good"]})).status_code == 200
            assert httpx.post(url, json={"texts": ["good"] * 2}).status_code == 422
        finally:
            process.terminate()


@pytest.mark.parametrize(
    ("host", "called"), [("0.0.0.0", "127.0.0.1"), ("::", "::1"), ("127.0.0.2", "127.0.0.2")]
)
def test_the_images_health_check_calls_an_address_that_the_server_has(monkeypatch, host, called):
    command = re.findall(r"^ +CMD (.*)", (ROOT / "Dockerfile").read_text(), re.MULTILINE)[0]
    connection = Mock()
    connection().getresponse().status = 200
    monkeypatch.setattr(http.client, "HTTPConnection", connection)
    monkeypatch.setattr(os, "environ", {"HITORMISS_HOST": host, "HITORMISS_PORT": "8001"})
    with pytest.raises(SystemExit, match="False"):
        exec(json.loads(command)[-1])
    assert connection.call_args.args[:2] == (called, 8001)


def test_a_busy_port_and_bad_settings_are_explained():
    with socket.create_server(("127.0.0.1", 0)) as taken:
        for port, env, cause in (
            (taken.getsockname()[1], {}, "Choose another --port"),
            (0, {"HITORMISS_API_KEYS": ""}, "holds no key"),
            (0, {"HITORMISS_WORKERS": "many"}, "--workers (or HITORMISS_WORKERS)"),
        ):
            command, env = [COMMAND, "serve", f"--port={port}"], os.environ | env
            ran = subprocess.run(command, env=env, capture_output=True, text=True, timeout=60)
            assert (ran.returncode, "Traceback" in ran.stderr) == (1, False)
            assert cause in ran.stderr


def test_it_binds_loopback_unless_the_environment_says_otherwise(hitormiss, monkeypatch):
    given = []
    monkeypatch.setattr(service_server, "serve", given.append)
    monkeypatch.setattr(gc, "disable", lambda: None)
    monkeypatch.setattr(os, "environ", dict(os.environ))
    hitormiss("serve")
    os.environ |= {"HITORMISS_HOST": "127.0.0.2", "HITORMISS_MODELS": "mine"}
    hitormiss("serve")
    assert [(one.host, one.models) for one in given] == [
        ("127.0.0.1", None),
        ("127.0.0.2", Path("mine")),
    ]


def test_importing_the_service_loads_no_model_and_no_training_library():
    program = "import hitormiss.models.catalog as catalog; catalog.read = None; "
    program += "import sys, hitormiss.cli.main, hitormiss.service.server.run, hitormiss.service.app"
    program += "; print(*sys.modules)"
    modules = subprocess.check_output([sys.executable, "-c", program], text=True).split()
    assert "fastapi" in modules
    assert {"sklearn", "scipy", "polars", "pandas", "joblib", "matplotlib"}.isdisjoint(modules)
