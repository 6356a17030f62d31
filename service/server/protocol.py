"""uvicorn's HTTP protocol, with limits, back-pressure, and two fixes for ordinary clients.

This module alone uses uvicorn's internals. pyproject.toml caps uvicorn's version for it, and
tests/service/test_connections.py fails if they change.
"""

import asyncio
import socket
from http import HTTPStatus
from itertools import chain
from typing import Any

import httptools
from uvicorn.protocols.http.flow_control import FlowControl
from uvicorn.protocols.http.httptools_impl import HttpToolsProtocol, RequestResponseCycle

from hitormiss.service.dispatch.budget import Budget
from hitormiss.service.errors import ApiError, busy, timed_out
from hitormiss.service.settings import KIB

_MOST_HEAD_BYTES = 64 * KIB
_LEAST_SLICE = KIB
_HEAD_END = b"\r\n\r\n"
_PROBE_SECONDS = 0.05


def _head_too_large() -> ApiError:
    message = f"The URL and headers exceed {_MOST_HEAD_BYTES:,} bytes. Shorten them."
    return ApiError(431, "too_large", ["header"], message)


class _Flow(FlowControl):
    """uvicorn reads on after every reply, however many requests are still waiting."""

    unparsed = b""

    def resume_reading(self) -> None:
        if self.read_paused and not self.unparsed:
            super().resume_reading()


class GuardedProtocol(HttpToolsProtocol):
    flow: _Flow
    _active: RequestResponseCycle | None = None  # uvicorn's `cycle` is the last one parsed.
    _read_timer: asyncio.TimerHandle | None = None
    _write_timer: asyncio.TimerHandle | None = None
    _is_mid_request = _is_upgrade = False
    _head_bytes = _held_bytes = 0

    def connection_made(self, transport: asyncio.Transport) -> None:  # type: ignore[override]
        super().connection_made(transport)
        self.flow = _Flow(transport)
        self._budget: Budget = self.app_state["budget"]
        self._seconds: float = self.app_state["settings"].request_seconds
        self._read_timer = self.loop.call_later(self._seconds, self._time_out)

    def connection_lost(self, exc: Exception | None) -> None:
        if self._active:
            self._active.disconnected = True
            self._active.message_event.set()
        self.flow.unparsed = b""
        self._hold(0)
        super().connection_lost(exc)
        for timer in filter(None, (self._read_timer, self._write_timer)):
            timer.cancel()

    def data_received(self, data: bytes) -> None:
        """Parses a slice at a time, and stops when a pipelined request has to wait."""
        self._unset_keepalive_if_required()
        data, start = self.flow.unparsed + data, 0
        while start < len(data) and not self.pipeline and not self.transport.is_closing():
            # One byte is much faster to find than four, and few bodies hold this one.
            end = data.find(b"\r", start + _LEAST_SLICE)
            end = -1 if end < 0 else data.find(_HEAD_END, end)
            end = len(data) if end < 0 else end + len(_HEAD_END)
            self._parse(data[start:end])
            start = end
        self.flow.unparsed = data[start:]
        if self.flow.unparsed:
            self.flow.pause_reading()
        # Most requests arrive whole, and need no timer and no budget.
        if self._is_mid_request and not self._read_timer:
            self._read_timer = self.loop.call_later(self._seconds, self._time_out)
        if self._held_bytes or self._head_bytes or self.flow.unparsed:
            self._count_buffers()
            if self._held_bytes > _LEAST_SLICE and self._budget.is_spent(self._held_bytes):
                self._refuse(busy())

    def _parse(self, data: bytes) -> None:
        self._head_bytes += len(data)  # Until a body's byte or a request's end sets it back.
        try:
            self.parser.feed_data(data)
        except httptools.HttpParserUpgrade as stop:
            self._parse_without_upgrade(data[stop.args[0] :])
        except httptools.HttpParserError as error:
            reason = error.__context__
            malformed = ApiError(400, "http", (), "The request is not valid HTTP/1.1.")
            self._refuse(reason if isinstance(reason, ApiError) else malformed)
        if self._head_bytes > _MOST_HEAD_BYTES:
            self._refuse(_head_too_large())

    def _parse_without_upgrade(self, rest: bytes) -> None:
        """The parser skips the body of a request that offers HTTP/2, as curl and Java do."""
        version = self.parser.get_http_version().encode()
        lines = [b"%s %s HTTP/%s" % (self.parser.get_method(), self.url, version)]
        lines += [b"%s: %s" % header for header in self.headers if header[0] != b"upgrade"]
        self.parser = httptools.HttpRequestParser(self)
        self.parser.set_dangerous_leniencies(lenient_data_after_close=True)  # As uvicorn's has.
        self._head_bytes = 0
        self._parse(b"\r\n".join(lines) + _HEAD_END + rest)

    def on_message_begin(self) -> None:
        super().on_message_begin()
        self._is_mid_request = True

    def on_headers_complete(self) -> None:
        separators = len(b": \r\n") * len(self.headers)
        if sum(map(len, chain([self.url], *self.headers))) + separators > _MOST_HEAD_BYTES:
            raise _head_too_large()
        self._head_bytes, self._is_upgrade = 0, self.parser.should_upgrade()
        if not self._is_upgrade:
            super().on_headers_complete()
        elif self.parser.get_method() == b"CONNECT":
            raise ApiError(400, "http", (), "This service is not a proxy.")

    def on_body(self, body: bytes) -> None:
        self._head_bytes = 0
        super().on_body(body)

    def on_message_complete(self) -> None:
        if self._is_upgrade:
            return
        super().on_message_complete()
        self._is_mid_request, self._head_bytes = False, 0
        if self._read_timer:
            self._read_timer.cancel()
            self._read_timer = None

    def _start_asgi_task(self, cycle: RequestResponseCycle, app: Any) -> None:
        self._active = cycle
        super()._start_asgi_task(cycle, app)

    def on_response_complete(self) -> None:
        super().on_response_complete()
        if self.flow.unparsed and not self.pipeline:
            self.data_received(b"")

    def eof_received(self) -> bool:  # type: ignore[override]
        """A client may shut its sending side and still wait for the reply."""
        if self._is_mid_request or not self._active or self.cycle.response_complete:
            return False
        self.cycle.keep_alive = False
        self.flow.pause_reading()
        self._read_timer = self.loop.call_later(_PROBE_SECONDS, self._probe, True)
        return True

    def _probe(self, is_first: bool) -> None:
        """One that has left looks the same, until it answers an interim reply with a reset."""
        if self.transport.is_closing() or not self._active:
            return
        if is_first and not self._active.response_started and self.scope["http_version"] == "1.1":
            self.transport.write(b"HTTP/1.1 100 Continue\r\n\r\n")
        if self.transport.get_extra_info("socket").getsockopt(socket.SOL_SOCKET, socket.SO_ERROR):
            self.transport.abort()
        self._read_timer = self.loop.call_later(_PROBE_SECONDS / 10, self._probe, False)

    def pause_writing(self) -> None:
        """A client that does not read its reply must not keep it in memory for ever."""
        super().pause_writing()
        self._write_timer = self.loop.call_later(self._seconds, self.transport.abort)
        self._count_buffers()

    def resume_writing(self) -> None:
        super().resume_writing()
        if self._write_timer:
            self._write_timer.cancel()
        self._count_buffers()

    def _count_buffers(self) -> None:
        unsent = self.transport.get_write_buffer_size() if self.flow.write_paused else 0
        self._hold(len(self.flow.unparsed) + self._head_bytes + unsent)

    def _hold(self, size: int) -> None:
        self._budget.bytes += size - self._held_bytes
        self._held_bytes = size

    def _time_out(self) -> None:
        has_head = self.cycle is not None and self.cycle.scope is self.scope
        if self.pipeline:  # The delay is not the sender's.
            self._read_timer = self.loop.call_later(self._seconds, self._time_out)
        elif self.scope is None or (has_head and self.cycle.response_started):
            self.transport.close()
        else:
            self._refuse(timed_out(self._seconds))

    def _refuse(self, error: ApiError) -> None:
        """Ends the connection, with the error as its last reply unless another is under way."""
        response, phrase = error.response(""), HTTPStatus(error.status).phrase
        lines = [f"HTTP/1.1 {error.status} {phrase}".encode()]
        headers = dict(response.raw_headers) | {b"connection": b"close"}
        lines += [b"%s: %s" % header for header in headers.items()]
        active = self._active
        if active and active.response_started and not active.response_complete:
            self.transport.abort()
        elif not self.transport.is_closing():
            self.transport.write(b"\r\n".join(lines) + _HEAD_END + response.body)
            self.transport.close()
        if active:
            active.disconnected = True
