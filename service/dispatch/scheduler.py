"""When and where work runs, by its cost, so that no request waits behind a much dearer one.

The unit of cost is the prediction of one byte of text, which takes about 30 nanoseconds.
"""

import asyncio
from bisect import bisect_left
from collections.abc import Callable, Hashable
from concurrent.futures import ThreadPoolExecutor
from functools import lru_cache
from typing import Any

MICRO_BATCH_COST = 4_000
# Work up to this cost runs on the event loop, since handing it to a thread would only slow it.
INLINE_COST = 400_000
_LANE_LIMITS = (16_000, INLINE_COST, 2_000_000)  # A last lane takes the rest.


class Scheduler:
    def __init__(self) -> None:
        self._lanes = [asyncio.Lock() for _ in range(len(_LANE_LIMITS) + 1)]
        self._threads = ThreadPoolExecutor()
        self._gathering: dict[Hashable, tuple[list[Any], list[Any]]] = {}

    async def in_lane(self, cost: int, job: Callable[[], Any]) -> Any:
        """Jobs of like cost share a lane, which does one at a time, in order of arrival."""
        async with self._lanes[bisect_left(_LANE_LIMITS, cost)]:
            await asyncio.sleep(0)  # Between any two jobs, the loop serves what else has arrived.
            if cost <= INLINE_COST:
                return job()
            return await asyncio.wrap_future(self._threads.submit(job))

    async def in_micro_batch(self, key: Hashable, answer: Callable[[Any], Any], item: Any) -> Any:
        """Gives `answer` all the items that arrive with one key in one turn of the event loop."""
        items, replies = self._gathering.setdefault(key, ([], []))
        place = len(items)
        items.append(item)
        try:
            await asyncio.sleep(0)  # There is no timer, so a lone request waits for nothing.
        finally:
            if not place:
                del self._gathering[key]
        if not replies:
            try:
                replies += answer(items)
            except Exception:
                if len(items) == 1:
                    raise
                # Each is now answered alone, so that only the one at fault gets the error.
                replies += [None] * len(items)
        return replies[place] or answer([item])[0]


@lru_cache(maxsize=16)
def scheduler_of(loop: asyncio.AbstractEventLoop) -> Scheduler:
    """A server has one event loop, but a test client may make one for each request."""
    return Scheduler()
