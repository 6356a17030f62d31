"""Threads for work that would otherwise keep the event loop from answering."""

import asyncio
from collections.abc import Callable
from concurrent.futures import ThreadPoolExecutor

_PATIENCE_SECONDS = 0.003


class Lane:
    """One thread, which does one job at a time, in order of arrival."""

    def __init__(self, name: str) -> None:
        self._thread = ThreadPoolExecutor(1, name)
        self._turn = asyncio.Lock()

    async def run(
        self, job: Callable[[], bytes], shortcut: Callable[[], bytes | None] = lambda: None
    ) -> bytes:
        """`shortcut` is tried first, on the event loop. It gives None if the job may take long."""
        async with self._turn:
            await asyncio.sleep(0)  # Between any two jobs, the loop serves what else has arrived.
            if result := shortcut():
                return result
            running = self._thread.submit(job)
            try:
                # Trading the GIL with the loop would make a short job half as long again.
                return running.result(_PATIENCE_SECONDS)
            except TimeoutError:
                return await asyncio.wrap_future(running)
