"""Threads for work that would otherwise keep the event loop from answering."""

import asyncio
from collections.abc import AsyncIterator, Callable
from concurrent.futures import ThreadPoolExecutor
from contextlib import asynccontextmanager

_PATIENCE_SECONDS = 0.003


class Lane:
    """One thread, which does one job at a time, in order of arrival."""

    def __init__(self, name: str) -> None:
        self._thread = ThreadPoolExecutor(1, name)
        self._turn = asyncio.Lock()

    @asynccontextmanager
    async def turn(self) -> AsyncIterator[None]:
        async with self._turn:
            await asyncio.sleep(0)  # Between any two turns, the loop serves what else has arrived.
            yield

    async def run(self, job: Callable[[], bytes]) -> bytes:
        """Do `job` on the thread, during the caller's turn."""
        running = self._thread.submit(job)
        try:
            # Trading the GIL with the loop would make a short job half as long again.
            return running.result(_PATIENCE_SECONDS)
        except TimeoutError:
            return await asyncio.wrap_future(running)
