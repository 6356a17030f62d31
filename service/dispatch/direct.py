"""POST routes that skip FastAPI's router, validation and injection, which cost more than a model.

A handler gets the body as bytes, whatever its Content-Type, and returns a dict or a Response.
"""

import asyncio
from codecs import BOM_UTF8
from collections.abc import Callable, Sequence
from dataclasses import dataclass
from typing import Any
from urllib.parse import parse_qsl

from starlette.responses import Response
from starlette.types import Receive, Scope, Send

from hitormiss.models.fields import Field
from hitormiss.service.dispatch import scheduler
from hitormiss.service.dispatch.budget import Budget
from hitormiss.service.errors import ApiError, busy, timed_out, unknown_name
from hitormiss.service.formats.decoder import count_commas
from hitormiss.service.formats.replies import to_json
from hitormiss.service.settings import KIB, Settings

# A body this small is read even when the byte budget is spent. The limit on requests bounds them.
_SMALL_BODY = 16 * KIB
_REPLY_PIECE = 256 * KIB
_VALUE_COST = 32  # Of one JSON value, beside that of its bytes.
_JSON = (b"content-type", b"application/json")


@dataclass(slots=True)
class Call:
    scope: Scope
    body: bytes = b""
    held_bytes: int = 0  # Its share of the budget.

    def query(self, fields: Sequence[Field]) -> dict[str, str]:
        """The parameters given. A misspelt one is refused, or the answer would mislead."""
        if not self.scope["query_string"]:
            return {}
        given = dict(parse_qsl(self.scope["query_string"].decode("latin-1"), True))
        known = {field.name: field for field in fields}
        for name, value in given.items():
            if name not in known:
                raise unknown_name(["query", name], list(known))
            for fault in known[name].faults([value]):
                raise ApiError(422, fault.kind, ["query", name], fault.about(0))
        return given


@dataclass(eq=False)
class Endpoint:
    """What a direct route does, and how the OpenAPI document describes it."""

    name: str
    tag: str
    description: str
    handler: Callable[[Any], Any]
    request_type: Any
    reply_type: Any
    query: Sequence[Field] = ()
    micro_batched: bool = False  # The handler then maps a list of calls to a list of replies.
    cost_per_byte: int = 1
    least_cost: int = 0


class DirectApp:
    """The ASGI app of one endpoint."""

    def __init__(self, endpoint: Endpoint, settings: Settings, budget: Budget) -> None:
        self.endpoint, self._settings, self._budget = endpoint, settings, budget

    async def __call__(self, scope: Scope, receive: Receive, send: Send) -> None:
        endpoint, budget, call = self.endpoint, self._budget, Call(scope)
        budget.requests += 1
        try:
            if budget.requests > self._settings.max_requests_in_flight:
                raise busy()
            await self._read_body(call, receive)
            cost = endpoint.least_cost + endpoint.cost_per_byte * len(call.body)
            if endpoint.micro_batched and cost <= scheduler.MICRO_BATCH_COST:
                key = (endpoint, scope["query_string"])
                body = to_json(
                    await scheduler.current().in_micro_batch(key, endpoint.handler, call)
                )
                headers = [_JSON, (b"content-length", b"%d" % len(body))]
            else:
                body, headers = await self._answer_in_lane(call, cost, receive)
            call.body = b""
            self._hold(call, len(body))
            await send({"type": "http.response.start", "status": 200, "headers": headers})
            # The server takes a piece only when the last has left, so an unread reply stays here.
            for end in range(_REPLY_PIECE, len(body) + _REPLY_PIECE, _REPLY_PIECE):
                piece, has_more = body[end - _REPLY_PIECE : end], end < len(body)
                await send({"type": "http.response.body", "body": piece, "more_body": has_more})
        finally:
            budget.requests -= 1
            budget.bytes -= call.held_bytes

    def _hold(self, call: Call, size: int) -> None:
        self._budget.bytes += size - call.held_bytes
        call.held_bytes = size

    async def _read_body(self, call: Call, receive: Receive) -> None:
        most, stated = self._settings.max_body_bytes, 0
        for name, value in call.scope["headers"]:
            if name == b"content-length":
                stated = int(value)
            elif name == b"content-encoding" and value.lower() != b"identity":
                raise ApiError(415, "encoding", ["body"], "Send the body uncompressed.")
        parts, has_more = [], True
        while has_more and max(stated, call.held_bytes) <= most:
            message = await receive()
            if message["type"] != "http.request":
                raise timed_out(self._settings.request_seconds)
            parts.append(message.get("body", b""))
            has_more = message.get("more_body", False)
            self._hold(call, call.held_bytes + len(parts[-1]))
            if call.held_bytes > _SMALL_BODY and self._budget.is_spent(call.held_bytes):
                raise busy()
        if has_more or call.held_bytes > most:
            advice = f"The body is larger than {most:,} bytes. Split it into several requests."
            raise ApiError(413, "too_large", ["body"], advice)
        # Windows tools start UTF-8 with a byte order mark, which RFC 8259 lets a parser ignore.
        call.body = b"".join(parts).removeprefix(BOM_UTF8)

    async def _answer_in_lane(self, call: Call, cost: int, receive: Receive) -> tuple[bytes, Any]:
        if scheduler.MICRO_BATCH_COST < cost <= scheduler.INLINE_COST:
            cost += _VALUE_COST * count_commas(call.body)
        lane = scheduler.current().lane(cost)
        if cost <= scheduler.SMALL_COST:
            return await lane.run(lambda: self._answer(call), lambda: None)
        # Once the body is read, the only message left to receive is that the caller has gone.
        gone = asyncio.ensure_future(receive())

        def check_caller() -> None:
            if gone.done():
                raise timed_out(self._settings.request_seconds)

        def check_caller_and_budget() -> None:
            check_caller()
            if self._budget.is_spent(call.held_bytes):
                raise busy()

        try:
            reply = await lane.run(lambda: self._answer(call), check_caller_and_budget)
            check_caller()
            return reply
        finally:
            gone.cancel()

    def _answer(self, call: Call) -> tuple[bytes, Any]:
        handler = self.endpoint.handler
        reply = handler([call])[0] if self.endpoint.micro_batched else handler(call)
        if not isinstance(reply, Response):
            reply = Response(to_json(reply), media_type="application/json")
        return reply.body, reply.raw_headers
