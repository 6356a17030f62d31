"""Who waits for whom, and what counts against the limits, seen through the app's ASGI interface."""

import asyncio
import json
import threading

import httpx
import pytest
from fastapi.routing import APIRouter

from hitormiss.models.review.model import ReviewModel
from hitormiss.service.app import create_app
from hitormiss.service.settings import MIB, Settings


def run(app, scenario):
    async def with_client():
        transport = httpx.ASGITransport(app)
        async with httpx.AsyncClient(transport=transport, base_url="http://test") as client:
            return await scenario(client)

    return asyncio.run(with_client())


def before_each(monkeypatch, method, act):
    """Calls `act` with the texts whenever the review model is about to work on some."""
    usual = getattr(ReviewModel, method)

    def replacement(self, columns, *others):
        act(columns["text"])
        return usual(self, columns, *others)

    monkeypatch.setattr(ReviewModel, method, replacement)


def all_at_once(app, path, texts):
    async def scenario(client):
        return await asyncio.gather(*(client.post(path, json={"text": text}) for text in texts))

    return run(app, scenario)


def test_single_requests_that_arrive_together_are_scored_together(client, monkeypatch):
    texts, batches = ["Superb.", "Dull."] * 4, []
    before_each(monkeypatch, "answer", batches.append)
    replies = all_at_once(client.app, "/predict/review", texts)
    assert batches == [texts]
    assert [reply.json()["label"] for reply in replies] == ["fresh", "rotten"] * 4


@pytest.mark.parametrize(("odd_one", "status"), [("fail", 500), (" ", 422), (None, 422)])
def test_a_fault_in_a_micro_batch_touches_one_request(client, monkeypatch, odd_one, status):
    before_each(monkeypatch, "answer", lambda texts: 1 / ("fail" not in texts))
    replies = all_at_once(client.app, "/predict/review", [*["good"] * 3, odd_one, *["good"] * 4])
    assert [reply.status_code for reply in replies] == [200] * 3 + [status] + [200] * 4


def test_predictions_skip_the_router(client, monkeypatch):
    monkeypatch.setattr(APIRouter, "__call__", None)
    tensor = {"name": "text", "datatype": "BYTES", "shape": [1], "data": ["good"]}
    assert client.post("/predict/review", json={"text": "good"}).status_code == 200
    assert client.post("/v2/models/review/infer", json={"inputs": [tensor]}).status_code == 200
    assert client.get("/models").status_code == 500


def test_many_long_texts_are_not_all_scored_in_one_turn(client, monkeypatch):
    batches = []
    before_each(monkeypatch, "answer", batches.append)
    all_at_once(client.app, "/predict/review", ["good " * 700] * 100)
    assert 1 < max(map(len, batches)) <= 20


@pytest.mark.parametrize("words", [300, 3100])
def test_the_event_loop_gets_a_turn_between_any_two_long_explanations(client, monkeypatch, words):
    turns, turn_of_each = [0], []
    before_each(monkeypatch, "explanations", lambda texts: turn_of_each.extend(turns * len(texts)))

    async def count_turns():
        while True:
            turns[0] += 1
            await asyncio.sleep(0)

    async def scenario(client):
        counting, body = asyncio.create_task(count_turns()), {"text": "good " * words + "\u00e9"}
        await asyncio.gather(*(client.post("/explain/words", json=body) for _ in range(6)))
        counting.cancel()

    run(client.app, scenario)
    assert len(set(turn_of_each)) == len(turn_of_each) == 6


@pytest.mark.parametrize("count", [100, 400, 3000])
def test_lighter_work_does_not_wait_for_a_batch(client, monkeypatch, count):
    started, release = threading.Event(), threading.Event()

    def hold(texts):
        if len(texts) == count:
            started.set()
            assert release.wait(20)

    async def scenario(client):
        body = {"texts": ["good " * 300] * count}
        batch = asyncio.create_task(client.post("/predict/review/batch", json=body))
        await asyncio.to_thread(started.wait, 20)
        assert (await client.get("/health/live")).is_success
        assert (await client.post("/predict/review/batch", json={"texts": ["a"] * 50})).is_success
        for text in ("good", "good " * 10_000):
            assert (await client.post("/predict/review", json={"text": text})).is_success
        assert not batch.done()
        release.set()
        assert (await batch).is_success

    before_each(monkeypatch, "answer", hold)
    run(client.app, scenario)


def test_unread_replies_spend_the_byte_budget():
    app, statuses = create_app(Settings(max_bytes_in_flight=MIB)), []
    body = json.dumps({"text": "a " * 5000}).encode()  # Its explanation has about 300 kB.
    scope = {"type": "http", "method": "POST", "path": "/explain/words", "query_string": b""}

    async def never_reading():
        messages = asyncio.Queue()
        messages.put_nowait({"type": "http.request", "body": body})

        async def send(message):
            statuses.append(message["status"])
            await asyncio.Future()

        await app(scope | {"headers": []}, messages.get, send)

    async def scenario(client):
        callers = [asyncio.create_task(never_reading()) for _ in range(10)]
        while len(statuses) < 10:
            await asyncio.sleep(0)
        assert (await client.post("/predict/review", json={"text": "good"})).is_success
        for caller in callers:
            caller.cancel()
        await asyncio.wait(callers)
        assert (await client.post("/explain/words", content=body)).is_success

    run(app, scenario)
    assert 2 <= statuses.count(200) <= 5
    assert set(statuses) == {200, 503}
