import asyncio
import threading

import pytest

from hitormiss.models.shot.model import ShotModel
from hitormiss.service.lanes import Lane


async def in_turn(lane, job):
    async with lane.turn():
        return await lane.run(job)


def test_the_loop_gets_a_turn_between_jobs():
    events = []

    async def other_work():
        while True:
            events.append("other")
            await asyncio.sleep(0)

    async def scenario():
        lane, other = Lane("test"), asyncio.create_task(other_work())
        await asyncio.gather(
            *(in_turn(lane, lambda job=job: events.append(job)) for job in range(5))
        )
        other.cancel()

    asyncio.run(scenario())
    assert [event for event in events if event != "other"] == [0, 1, 2, 3, 4]
    assert all(events[events.index(job) - 1] == "other" for job in range(5))


@pytest.mark.parametrize("failure", [ValueError, TimeoutError])
def test_a_failed_job_raises_and_frees_the_lane(failure):
    def fail():
        raise failure

    async def scenario():
        lane = Lane("test")
        with pytest.raises(failure):
            await in_turn(lane, fail)
        assert await in_turn(lane, lambda: b"done") == b"done"

    asyncio.run(scenario())


@pytest.mark.parametrize(
    ("shot", "count", "is_on_a_thread"),
    [
        ({"x": 1, "y": 2}, 2000, False),
        ({"x": 1, "y": 2}, 2001, True),
        ({"x": 1, "y": 2, "player": "\u00e9" * 100}, 2000, True),
        ({"x": 1, "y": 2, "shot_type": "a dunk, as never spelled before"}, 2000, True),
    ],
)
def test_only_a_light_batch_runs_on_the_event_loop(
    client, monkeypatch, shot, count, is_on_a_thread
):
    threads, predict = [], ShotModel.scores

    def noting_the_thread(self, shots):
        threads.append(threading.current_thread().name)
        return predict(self, shots)

    monkeypatch.setattr(ShotModel, "scores", noting_the_thread)
    assert client.post("/predict/shot/batch", json={"shots": [shot] * count}).is_success
    assert [name.startswith("modest") for name in threads] == [is_on_a_thread]
