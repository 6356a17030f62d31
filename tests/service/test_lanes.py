import asyncio

import pytest

from service.lanes import Lane


def test_the_loop_gets_a_turn_between_jobs():
    events = []

    async def other_work():
        while True:
            events.append("other")
            await asyncio.sleep(0)

    async def scenario():
        lane, other = Lane("test"), asyncio.create_task(other_work())
        await asyncio.gather(*(lane.run(lambda job=job: events.append(job)) for job in range(5)))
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
            await lane.run(fail)
        assert await lane.run(lambda: b"done") == b"done"

    asyncio.run(scenario())
