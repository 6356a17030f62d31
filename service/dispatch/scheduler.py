"""When and where work runs, by its cost, so that no request waits behind a much dearer one.

The unit of cost is the prediction of one byte of text, which takes about 30 nanoseconds.
"""

import asyncio
from collections import defaultdict
from collections.abc import Callable, Hashable
from concurrent.futures import ThreadPoolExecutor
from functools import lru_cache
from typing import Any

# Up to this cost, work runs on the event loop, since handing it to a thread would only slow it.
INLINE_COST = 400_000
INLINE_TEXT_COST = 16_000  # An unusual text can take a hundred times as long as its size suggests.
_ALWAYS_GATHERED, _NEVER_GATHERED, _GATHERED_IN_ALL = 512, 4_000, 64_000


def fits_micro_batch(cost: int, requests_in_flight: int) -> bool:
    has_room = cost <= _NEVER_GATHERED and cost * requests_in_flight <= _GATHERED_IN_ALL
    return has_room or cost <= _ALWAYS_GATHERED


class Scheduler:
    def __init__(self) -> None:
        self._lanes: dict[Hashable, asyncio.Lock] = defaultdict(asyncio.Lock)
        self._threads = ThreadPoolExecutor(16)
        self._gathering: dict[Hashable, tuple[list[Any], list[Any]]] = {}

    async def in_lane(self, cost: int, job: Callable[[], Any], on_thread: bool) -> Any:
        """Each lane spans a factor of four in cost, and does one job at a time, in order."""
        async with self._lanes[cost.bit_length() // 2, on_thread]:
            await asyncio.sleep(0)  # Between any two jobs, the loop serves what else has arrived.
            return await asyncio.wrap_future(self._threads.submit(job)) if on_thread else job()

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
def of(loop: asyncio.AbstractEventLoop) -> Scheduler:
    """A server has one event loop, but a test client may make one for each request."""
    return Scheduler()
