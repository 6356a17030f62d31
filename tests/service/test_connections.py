"""HTTP as it is on the wire. These tests fail if the uvicorn internals that we use change."""

import http.client
import json
import socket
import subprocess
import time
from contextlib import suppress

import httpx
import psutil
import pytest

from hitormiss.service.settings import MIB
from tests.servers import serving, wait_for

HEAD = b"POST /predict/review/batch HTTP/1.1\r\nhost: test\r\n"
HEALTH = b"GET /health/live HTTP/1.1\r\nhost: test\r\n\r\n"
UPGRADE = b"connection: Upgrade, HTTP2-Settings\r\nupgrade: h2c\r\nhttp2-settings: AAMAAABk\r\n"


@pytest.fixture(scope="module")
def server():
    with serving() as running:
        yield running


@pytest.fixture(scope="module")
def impatient():
    with serving("--request-seconds=0.4") as running:
        yield running


def reply_on(connection):
    reply = http.client.HTTPResponse(connection)
    reply.begin()
    return reply.status, json.loads(reply.read())


def padded(size):
    return b'{"texts": ["good"]}'.ljust(size)


def request(body, head=HEAD):
    return head + b"content-length: %d\r\n\r\n" % len(body) + body


def long_explanation():
    body = json.dumps({"text": "a " * 50_000}).encode()
    return request(body, b"POST /explain/words HTTP/1.1\r\n")


def read_to_the_end(connection):
    return b"".join(iter(lambda: connection.recv(MIB), b""))


def counted(server, route, status):
    start = f'hitormiss_requests_total{{route="{route}",status="{status}"}} '
    lines = httpx.get(f"{server.url}/metrics", verify=False).text.splitlines()
    return sum(float(line.removeprefix(start)) for line in lines if line.startswith(start))


def test_curl_offering_http2_gets_its_answer(server):
    command = ["curl", "-s", "--http2", f"{server.url}/predict/review", "-d", '{"text": "Superb."}']
    assert json.loads(subprocess.check_output(command))["label"] == "fresh"


@pytest.mark.parametrize(
    "rest",
    [
        request(padded(19), b""),
        request(padded(300_000), b""),
        b"transfer-encoding: chunked\r\n\r\n13\r\n" + padded(19) + b"\r\n0\r\n\r\n",
    ],
    ids=["short", "long", "chunked"],
)
def test_an_offer_to_upgrade_is_ignored_however_the_request_arrives(server, rest):
    whole = HEAD + UPGRADE + rest
    with server.connect() as connection:
        for cut in (0, 60, whole.index(b"\r\n\r\n") + 4):
            connection.sendall(whole[:cut])
            time.sleep(0.02)
            connection.sendall(whole[cut:])
            assert reply_on(connection)[1]["label"] == ["fresh"]


@pytest.mark.parametrize("start", [b"CONNECT a:1 HTTP/1.1\r\n\r\n", b"nonsense\r\n\r\n"])
def test_what_is_not_a_request_gets_400(server, start):
    with server.connect() as connection:
        connection.sendall(start)
        assert reply_on(connection)[0] == 400


@pytest.mark.parametrize("whole", [request(padded(19)), long_explanation()], ids=["quick", "slow"])
def test_a_client_that_shuts_its_sending_side_gets_the_reply(server, whole):
    with server.connect() as connection:
        connection.sendall(whole)
        connection.shutdown(socket.SHUT_WR)
        assert reply_on(connection)[0] == 200
        assert connection.recv(1) == b""


def test_batches_from_clients_that_have_left_are_dropped(server):
    route, count = "/predict/review/batch", 12
    whole = request(json.dumps({"texts": ["a good film, but long. " * 20] * 10_000}).encode())
    before = [counted(server, route, status) for status in (200, 408)]
    connections = [server.connect() for _ in range(count)]
    for connection in connections:
        connection.sendall(whole[:-1])
    for connection in connections:
        connection.sendall(whole[-1:])
        connection.close()
    wait_for(lambda: sum(counted(server, route, one) for one in (200, 408)) == sum(before) + count)
    assert counted(server, route, 408) - before[1] >= count / 2


def test_pipelined_requests_are_all_answered_in_order(server):
    heads = [HEAD + b"x-request-id: n%d\r\n" % number for number in range(300)]
    heads[-1] += b"connection: close\r\n"
    with server.connect() as connection:
        connection.sendall(b"".join(request(padded(19 + n), head) for n, head in enumerate(heads)))
        replies = read_to_the_end(connection).split(b"HTTP/1.1 ")[1:]
    assert len(replies) == 300
    for number, reply in enumerate(replies):
        assert reply.startswith(b"200")
        assert b"x-request-id: n%d\r\n" % number in reply


def test_pipelining_meets_back_pressure(server):
    worker, flood, sent, answered = psutil.Process(server.process.pid), HEALTH * 300_000, 0, 0
    before = worker.memory_info().rss
    with server.connect() as connection:
        connection.setblocking(False)
        while answered < 1000:
            with suppress(BlockingIOError):
                sent += connection.send(flood[sent : sent + MIB])
            with suppress(BlockingIOError):
                answered += connection.recv(MIB).count(b"200 OK")
            time.sleep(0.01)
        assert worker.memory_info().rss - before < 8 * MIB
    assert sent < len(flood)


def test_a_connections_unparsed_bytes_are_in_the_budget():
    with serving("--max-bytes-in-flight=50000") as server, server.connect() as hog:

        def status():
            return httpx.post(f"{server.url}/predict/review/batch", content=padded(20_000))

        hog.sendall(HEAD + b"filler: " + b"a" * 45_000)
        wait_for(lambda: status().status_code == 503)
        with server.connect() as second:
            second.sendall(HEAD + b"filler: " + b"a" * 45_000)
            assert reply_on(second)[0] == 503
        hog.close()
        wait_for(lambda: status().status_code == 200)


def test_one_byte_over_the_body_limit_is_refused_without_the_rest(server):
    with server.connect() as connection:
        connection.sendall(HEAD + b"content-length: %d\r\n\r\n" % (16 * MIB + 1))
        assert reply_on(connection)[0] == 413
    with server.connect() as connection:
        start = HEAD + b"transfer-encoding: chunked\r\n\r\n%x\r\n" % (32 * MIB)
        connection.sendall(start + padded(16 * MIB + 1))
        assert reply_on(connection)[0] == 413


def test_a_client_that_sends_it_all_still_hears_the_refusal(server):
    with httpx.Client(base_url=server.url) as client:
        statuses = [
            client.post("/predict/review/batch", content=padded(size)).status_code
            for size in (16 * MIB + 1, 16 * MIB)
        ]
    assert statuses == [413, 200]


@pytest.mark.parametrize(
    ("whole", "status"),
    [
        (HEAD + b"filler: " + b"a" * 70_000, 431),
        (request(padded(19), HEAD + b"filler: " + b"a" * 100_000 + b"\r\n"), 431),
        (request(padded(19), HEAD + b"a: b\r\n" * 15_000), 431),
        (HEALTH.replace(b"live", b"a" * 66_000), 431),
        (request(padded(100_000), HEAD + b"filler: " + b"a" * 60_000 + b"\r\n"), 200),
    ],
    ids=["endless", "one long header", "many headers", "long URL", "within the limit"],
)
def test_the_url_and_headers_are_limited(server, whole, status):
    with server.connect() as connection:
        connection.sendall(whole)
        assert reply_on(connection)[0] == status


def test_slow_senders_get_408_and_idle_connections_do_not(impatient):
    with impatient.connect() as patient:
        whole = request(padded(19))
        patient.sendall(whole)
        assert reply_on(patient)[0] == 200
        for start in (HEAD, whole[:-3]):
            with impatient.connect() as connection:
                connection.sendall(start)
                assert reply_on(connection)[0] == 408
        patient.sendall(whole)
        assert reply_on(patient)[0] == 200
        patient.sendall(HEAD)
        assert reply_on(patient)[0] == 408


def test_a_client_that_never_reads_is_dropped(impatient):
    worker = psutil.Process(impatient.process.pid)
    with impatient.connect() as connection:

        def is_open():
            peers = [link.raddr for link in worker.net_connections()]
            return connection.getsockname() in peers

        # More replies than the kernel's buffers hold.
        connection.sendall(b"GET /static/swagger-ui-bundle.js HTTP/1.1\r\n\r\n" * 20)
        connection.recv(1)
        assert wait_for(lambda: not is_open(), 20)
    assert impatient.events("request failed") == []
