"""uvicorn's HTTP protocol, with limits, back-pressure, and two fixes for ordinary clients.

This module alone uses uvicorn's internals. pyproject.toml caps uvicorn's version for it, and
tests/service/test_connections.py fails if they change.
"""

import asyncio
import socket
from itertools import chain
from typing import Any

import httptools
from uvicorn.protocols.http.flow_control import FlowControl
from uvicorn.protocols.http.httptools_impl import STATUS_LINE, HttpToolsProtocol

from hitormiss.service.dispatch.budget import Share
from hitormiss.service.errors import ApiError, busy, timed_out

_MOST_HEAD_BYTES, _SLICE = 2**16, 2**10
_TOO_LARGE = ApiError(431, "too_large", ["header"], "Shorten the URL and headers to 64 KiB.")
_MALFORMED = ApiError(400, "http", (), "The request is not valid HTTP/1.1.")
_HEAD_END = b"\r\n\r\n"
_PROBE_SECONDS = 0.05


class _Flow(FlowControl):
    """uvicorn's own reads on however many pipelined requests are still waiting."""

    unparsed = b""

    def resume_reading(self) -> None:
        if self.read_paused and not self.unparsed:
            super().resume_reading()


class GuardedProtocol(HttpToolsProtocol):
    flow: _Flow
    _active: Any = None  # The request being answered. uvicorn's `cycle` is the last one parsed.
    _is_receiving, _is_upgrade = True, False
    _head_bytes, _body_bytes, _seconds_waited = 0, 0, 0.0

    def connection_made(self, transport: asyncio.Transport) -> None:  # type: ignore[override]
        super().connection_made(transport)
        self.flow, self._share = _Flow(transport), Share(self.app_state["budget"])
        self._seconds: float = self.app_state["settings"].request_seconds
        self._check_clock(0)

    def connection_lost(self, exc: Exception | None) -> None:
        if self._active:
            self._active.disconnected = True
            self._active.message_event.set()
        self._share.hold(0)
        self._clock.cancel()
        super().connection_lost(exc)

    def data_received(self, data: bytes) -> None:
        """Parses a slice at a time, and stops reading when a pipelined request has to wait."""
        data, start = self.flow.unparsed + data, 0
        while start < len(data) and not self.pipeline and not self.transport.is_closing():
            end = start + _SLICE + (self._body_left() if len(data) - start > _SLICE else 0)
            self._parse(data[start:end])
            start = end
        self.flow.unparsed = data[start:]
        if self.flow.unparsed:
            self.flow.pause_reading()
        if self._share.bytes or self._head_bytes or self.flow.unparsed:
            self._count_buffers()
            if self._share.is_refused(self._share.bytes):
                self._refuse(busy())

    def _body_left(self) -> int:
        """The rest of a body of stated length holds no other request, so it needs no slicing."""
        stated = dict(self.headers).get(b"content-length", 0) if self._body_bytes else 0
        return max(int(stated) - self._body_bytes, 0)

    def _parse(self, data: bytes) -> None:
        self._head_bytes += len(data)  # The end of the head, and each part of a body, set it back.
        try:
            self.parser.feed_data(data)
        except httptools.HttpParserUpgrade as stop:
            # The parser skips the body of a request that offers HTTP/2, as curl and Java do.
            # So a new parser reads the request again, without the offer.
            method, version = self.parser.get_method(), self.parser.get_http_version().encode()
            headers = [header for header in self.headers if header[0] != b"upgrade"]
            if headers == self.headers:  # It was a CONNECT.
                self._refuse(_MALFORMED)
                return
            self.parser = httptools.HttpRequestParser(self)
            head = _head(b"%s %s HTTP/%s" % (method, self.url, version), headers)
            self._parse(head + data[stop.args[0] :])
        except httptools.HttpParserError:
            self._refuse(_MALFORMED)
        if self._head_bytes > _MOST_HEAD_BYTES:
            self._refuse(_TOO_LARGE)

    def on_message_begin(self) -> None:
        super().on_message_begin()
        self._is_receiving, self._seconds_waited = True, 0

    def on_headers_complete(self) -> None:
        if self._head_bytes > _MOST_HEAD_BYTES and (  # The slice may hold some of the body too.
            len(b": ".join(chain([self.url], *self.headers))) > _MOST_HEAD_BYTES
        ):
            self._refuse(_TOO_LARGE)
            raise ValueError("This stops the parser.")
        self._head_bytes, self._is_upgrade = 0, self.parser.should_upgrade()
        if not self._is_upgrade:
            super().on_headers_complete()

    def _start_asgi_task(self, cycle: Any, app: Any) -> None:
        """uvicorn's own does not note which request is active, and costs a callback for each."""
        self._active, self._task = cycle, self.loop.create_task(cycle.run_asgi(app))

    def on_body(self, body: bytes) -> None:
        self._head_bytes, self._body_bytes = 0, self._body_bytes + len(body)
        super().on_body(body)

    def on_message_complete(self) -> None:
        if not self._is_upgrade:
            self._is_receiving, self._head_bytes, self._body_bytes = False, 0, 0
            super().on_message_complete()

    def on_response_complete(self) -> None:
        """As uvicorn's, but `_check_clock` stands in for a new keep-alive timer each time."""
        self.server_state.total_requests += 1
        self._seconds_waited = 0
        if self.pipeline and not self.transport.is_closing():
            self._start_asgi_task(*self.pipeline.pop())
        if self.flow.unparsed and not self.pipeline:
            self.data_received(b"")
        self.flow.resume_reading()

    def eof_received(self) -> bool:  # type: ignore[override]
        """A client may shut its sending side and still wait for the reply."""
        if self._is_receiving or self.cycle.response_complete:
            return False
        self.cycle.keep_alive = False
        self.loop.call_later(_PROBE_SECONDS, self._probe, self.scope["http_version"] == "1.1")
        return True

    def _probe(self, may_write: bool) -> None:
        """One that has left looks the same, until it answers an interim reply with a reset."""
        if self.transport.is_closing():
            return
        if may_write and not self._active.response_started:
            self.transport.write(b"HTTP/1.1 100 Continue" + _HEAD_END)
        self.loop.call_later(_PROBE_SECONDS, self._probe, False)
        if self.transport.get_extra_info("socket").getsockopt(socket.SOL_SOCKET, socket.SO_ERROR):
            self.transport.abort()

    def pause_writing(self) -> None:
        super().pause_writing()
        self._seconds_waited = 0
        self._count_buffers()

    def resume_writing(self) -> None:
        super().resume_writing()
        self._count_buffers()

    def _count_buffers(self) -> None:
        unsent = self.transport.get_write_buffer_size() if self.flow.write_paused else 0
        self._share.hold(len(self.flow.unparsed) + self._head_bytes + unsent)

    def _check_clock(self, passed: float) -> None:
        """Ends a connection whose client is too slow to send, or to read, or has gone idle."""
        is_late, step = self._seconds_waited >= self._seconds, min(self._seconds / 4, 1)
        self._seconds_waited += passed
        self._clock = self.loop.call_later(step, self._check_clock, step)
        is_idle = not self._is_receiving and self._active.response_complete
        if is_late and (self.transport.get_write_buffer_size() or self.scope is None):
            self.transport.abort()
        elif is_late and self._is_receiving and not self.pipeline:
            self._refuse(timed_out(self._seconds))
        elif is_idle and self._seconds_waited > self.timeout_keep_alive:
            self.transport.close()

    def _refuse(self, error: ApiError) -> None:
        """Ends the connection, with the error as its last reply unless the request has one."""
        active, response = self._active, error.response("")
        has_reply = active and active.response_started
        is_its_turn = not has_reply or (active.response_complete and active.scope is not self.scope)
        if is_its_turn and not self.transport.is_closing():
            headers = (dict(response.raw_headers) | {b"connection": b"close"}).items()
            self.transport.write(_head(STATUS_LINE[error.status].strip(), headers) + response.body)
        if active:
            active.disconnected = True
        self.transport.close()


def _head(first_line: bytes, headers: Any) -> bytes:
    return b"\r\n".join([first_line, *map(b": ".join, headers)]) + _HEAD_END
