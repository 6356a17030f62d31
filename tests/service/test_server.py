"""What only a real process and real sockets can show."""

import asyncio
import gc
import http.client
import json
import os
import socket
import subprocess
import sys
import threading
from pathlib import Path

import httpx
import psutil
import pytest

from hitormiss.models.review.model import ReviewModel
from hitormiss.service.app import create_app
from hitormiss.service.server import run as service_server
from hitormiss.service.settings import MIB, Settings
from tests.servers import COMMAND, serving, wait_for

HEAD = b"POST /predict/review/batch HTTP/1.1\r\nhost: test\r\n"


@pytest.fixture(scope="module")
def server():
    with serving() as running:
        yield running


def reply_on(connection):
    reply = http.client.HTTPResponse(connection)
    reply.begin()
    return reply.status, json.loads(reply.read()), reply.headers


def padded(size):
    return b'{"texts": ["good"]}'.ljust(size)


def test_one_byte_over_the_body_limit_is_refused_without_the_rest(server):
    with server.connect() as connection:
        connection.sendall(HEAD + b"content-length: %d\r\n\r\n" % (16 * MIB + 1))
        assert reply_on(connection)[0] == 413
    with server.connect() as connection:
        size = b"%x\r\n" % (32 * MIB)
        connection.sendall(
            HEAD + b"transfer-encoding: chunked\r\n\r\n" + size + padded(16 * MIB + 1)
        )
        assert reply_on(connection)[0] == 413


def test_a_client_that_sends_it_all_still_hears_the_refusal(server):
    with httpx.Client(base_url=server.url) as client:
        statuses = [
            client.post("/predict/review/batch", content=padded(size)).status_code
            for size in (16 * MIB + 1, 16 * MIB)
        ]
    assert statuses == [413, 200]


def test_endless_headers_are_refused(server):
    with server.connect() as connection:
        connection.sendall(HEAD + b"filler: " + b"a" * 70_000)
        assert reply_on(connection)[0] == 431


@pytest.mark.parametrize("workers", [1, 2])
def test_slow_senders_get_408_and_idle_connections_do_not(workers):
    with serving("--request-seconds=0.3", workers=workers) as server, server.connect() as patient:
        whole = HEAD + b"content-length: 19\r\n\r\n" + padded(19)
        patient.sendall(whole)
        assert reply_on(patient)[0] == 200
        for start in (HEAD, whole[:-3]):
            with server.connect() as connection:
                connection.sendall(start)
                assert reply_on(connection)[0] == 408
        patient.sendall(whole)
        assert reply_on(patient)[0] == 200
        patient.sendall(HEAD)
        assert reply_on(patient)[0] == 408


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


def test_health_and_single_predictions_do_not_wait_for_a_batch(monkeypatch):
    started, release, predict = threading.Event(), threading.Event(), ReviewModel.answer

    def held(self, columns, wanted):
        if len(columns["text"]) > 1:
            started.set()
            assert release.wait(20)
        return predict(self, columns, wanted)

    async def scenario():
        transport = httpx.ASGITransport(create_app(Settings()))
        async with httpx.AsyncClient(transport=transport, base_url="http://test") as client:
            body = {"texts": ["good " * 300] * 1000}
            batch = asyncio.create_task(client.post("/predict/review/batch", json=body))
            await asyncio.to_thread(started.wait, 20)
            assert (await client.get("/health/live")).status_code == 200
            for text in ("good", "good " * 10_000):
                assert (await client.post("/predict/review", json={"text": text})).is_success
            assert not batch.done()
            release.set()
            assert (await batch).is_success

    monkeypatch.setattr(ReviewModel, "answer", held)
    asyncio.run(scenario())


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


def test_each_worker_has_one_blas_thread():
    with serving(workers=2) as server:
        for worker in server.worker_ids():
            assert psutil.Process(worker).environ()["OPENBLAS_NUM_THREADS"] == "1"


def test_a_busy_port_and_an_empty_key_list_are_explained(server):
    for port, env, cause in (
        (httpx.URL(server.url).port, {}, "--port"),
        (0, {"HITORMISS_API_KEYS": " , "}, "holds no key"),
    ):
        command = [COMMAND, "serve", f"--port={port}"]
        ran = subprocess.run(
            command, env=os.environ | env, capture_output=True, text=True, timeout=60
        )
        assert (ran.returncode, cause in ran.stderr, "Traceback" in ran.stderr) == (1, True, False)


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


def test_serving_imports_no_training_library():
    program = "import sys, hitormiss.cli.main, hitormiss.service.server.run, hitormiss.service.app"
    program += "; print(*sys.modules)"
    modules = subprocess.check_output([sys.executable, "-c", program], text=True).split()
    assert "fastapi" in modules
    assert {"sklearn", "scipy", "polars", "pandas", "joblib", "matplotlib"}.isdisjoint(modules)
