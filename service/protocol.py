"""uvicorn's HTTP protocol, with one write a reply, and limits on slow and oversized senders."""

import asyncio
from http import HTTPStatus
from typing import Any, cast

from uvicorn.protocols.http.httptools_impl import HttpToolsProtocol

from hitormiss.service.errors import ApiError
from hitormiss.service.limits import timed_out

MAX_HEAD_BYTES = 2**16


class _OneWrite:
    """Sends a reply's head with its body, since a second packet costs as much as scoring."""

    def __init__(self, transport: asyncio.Transport) -> None:
        self._transport, self._head = transport, b""
        self.is_closing = transport.is_closing

    def __getattr__(self, name: str) -> Any:
        return getattr(self._transport, name)

    def write(self, data: bytes) -> None:
        if self._head:
            data, self._head = self._head + data, b""
        elif data.startswith(b"HTTP/1.1 200 "):
            self._head = data
            return
        self._transport.write(data)

    def flush(self) -> None:
        if self._head:
            self.write(b"")

    def close(self) -> None:
        self.flush()
        self._transport.close()


class GuardedProtocol(HttpToolsProtocol):
    def __init__(self, *arguments: Any, seconds: float, **options: Any) -> None:
        super().__init__(*arguments, **options)
        self._seconds = seconds
        self._read_timer: asyncio.TimerHandle | None = None
        self._write_timer: asyncio.TimerHandle | None = None
        self._is_unfinished = False
        self._head_bytes = 0

    def connection_made(self, transport: asyncio.Transport) -> None:  # type: ignore[override]
        super().connection_made(transport)
        self._writer = _OneWrite(transport)
        self.transport = cast(asyncio.Transport, self._writer)
        self._read_timer = self.loop.call_later(self._seconds, self._time_out)

    def connection_lost(self, exc: Exception | None) -> None:
        super().connection_lost(exc)
        for timer in (self._read_timer, self._write_timer):
            if timer:
                timer.cancel()

    def data_received(self, data: bytes) -> None:
        earlier, self._is_unfinished = self.cycle, True
        super().data_received(data)
        # Most requests arrive whole, in one piece, and need no timer at all.
        if not self._is_unfinished and not self._is_in_head():
            return
        if not self._read_timer:
            self._read_timer = self.loop.call_later(self._seconds, self._time_out)
        if self._is_in_head() and self.cycle is earlier:
            self._head_bytes += len(data)
            if self._head_bytes > MAX_HEAD_BYTES:
                message = f"The URL and headers exceed {MAX_HEAD_BYTES:,} bytes. Shorten them."
                self._refuse(ApiError(431, "too_large", ["header"], message))

    def on_message_complete(self) -> None:
        super().on_message_complete()
        self._is_unfinished, self._head_bytes = False, 0
        if self._read_timer:
            self._read_timer.cancel()
            self._read_timer = None

    def on_response_complete(self) -> None:
        self._writer.flush()  # A reply to HEAD has no body to carry its head.
        super().on_response_complete()

    def _is_in_head(self) -> bool:
        return self.cycle is None or self.cycle.scope is not self.scope

    def pause_writing(self) -> None:
        """A client that does not read its reply must not hold the reply in memory for ever."""
        super().pause_writing()
        self._write_timer = self.loop.call_later(self._seconds, self.transport.abort)

    def resume_writing(self) -> None:
        super().resume_writing()
        if self._write_timer:
            self._write_timer.cancel()

    def _time_out(self) -> None:
        is_answered = not self._is_in_head() and self.cycle.response_started
        if self.scope is None or is_answered:
            self.transport.close()
        else:
            self._refuse(timed_out(self._seconds))

    def _refuse(self, error: ApiError) -> None:
        body, status = error.response("").body, HTTPStatus(error.status)
        head = (
            f"HTTP/1.1 {status.value} {status.phrase}\r\ncontent-type: application/json\r\n"
            f"content-length: {len(body)}\r\nconnection: close\r\n\r\n"
        )
        if not self.transport.is_closing():
            self.transport.write(head.encode() + body)
            self.transport.close()
