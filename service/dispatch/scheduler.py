"""When and where work runs, by its cost, so that no request waits behind a much dearer one.

The unit of cost is the prediction of one byte of text, which takes about 30 nanoseconds.
"""

import asyncio
import math
from collections.abc import Callable, Hashable
from concurrent.futures import ThreadPoolExecutor
from typing import Any, TypeVar
from weakref import WeakKeyDictionary

Result = TypeVar("Result")

MICRO_BATCH_COST = 4_000
SMALL_COST = 16_000
# Work up to this cost runs on the event loop, since handing it to a thread would only slow it.
INLINE_COST = 400_000
_LANE_COSTS = (SMALL_COST, INLINE_COST, 2_000_000, math.inf)


class Lane:
    """Does one job at a time, in order of arrival: on the event loop, or on its own thread."""

    def __init__(self, most_cost: float) -> None:
        self.most_cost, self._turn = most_cost, asyncio.Lock()
        self._thread = ThreadPoolExecutor(1) if most_cost > INLINE_COST else None

    async def run(self, job: Callable[[], Result], check: Callable[[], None]) -> Result:
        """`check` can refuse the job, by raising, when its turn has come."""
        async with self._turn:
            await asyncio.sleep(0)  # Between any two turns, the loop serves what else has arrived.
            check()
            return await asyncio.wrap_future(self._thread.submit(job)) if self._thread else job()


class Scheduler:
    def __init__(self) -> None:
        self._lanes = [Lane(most_cost) for most_cost in _LANE_COSTS]
        self._gathering: dict[Hashable, tuple[list[Any], list[Any]]] = {}

    def lane(self, cost: float) -> Lane:
        return next(lane for lane in self._lanes if cost <= lane.most_cost)

    async def in_micro_batch(
        self, key: Hashable, answer_all: Callable[[list[Any]], list[Result]], item: Any
    ) -> Result:
        """Answers together the items that arrive with one key in one turn of the event loop."""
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
                replies += answer_all(items)
            except Exception:
                if len(items) == 1:
                    raise
                # Each is now answered alone, so that only the one at fault gets the error.
                replies += [None] * len(items)
        return replies[place] or answer_all([item])[0]


_schedulers: WeakKeyDictionary[asyncio.AbstractEventLoop, Scheduler] = WeakKeyDictionary()


def current() -> Scheduler:
    """Each event loop has its own. A server has one loop, but a test client may make many."""
    loop = asyncio.get_running_loop()
    return _schedulers.get(loop) or _schedulers.setdefault(loop, Scheduler())
