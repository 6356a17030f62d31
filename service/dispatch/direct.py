"""POST routes that skip FastAPI's router, validation and injection, which cost more than a model.

A handler gets the body as bytes, whatever its Content-Type, and returns a dict or a Response.
"""

import asyncio
from codecs import BOM_UTF8
from collections.abc import Callable, Sequence
from dataclasses import dataclass
from io import BytesIO
from typing import Any
from urllib.parse import parse_qsl

from starlette.responses import Response
from starlette.types import Receive, Scope, Send

from hitormiss.models.fields import Field
from hitormiss.service.dispatch import scheduler
from hitormiss.service.dispatch.budget import Share
from hitormiss.service.errors import ApiError, busy, check_value, timed_out, unknown_name
from hitormiss.service.formats.decoder import count_commas
from hitormiss.service.formats.replies import to_json
from hitormiss.service.settings import KIB, Settings

_REPLY_PIECE = 256 * KIB
_VALUE_COST = 32  # Of one JSON value, beside that of its bytes.
_FEW_REQUESTS = 4  # With no more in hand, a light one is answered before its caller could leave.
_JSON = (b"content-type", b"application/json")


@dataclass(slots=True)
class Call:
    scope: Scope
    body: bytes

    def query(self, fields: Sequence[Field]) -> dict[str, str]:
        """The parameters given. A misspelt one is refused, or the answer would mislead."""
        query, known = self.scope["query_string"], {field.name: field for field in fields}
        given = dict(parse_qsl(query.decode("latin-1"), keep_blank_values=True)) if query else {}
        for name, value in given.items():
            if name not in known:
                raise unknown_name(["query", name], list(known))
            check_value(known[name], value, ["query", name])
        return given


@dataclass(eq=False)
class Endpoint:
    """The ASGI app of one direct route. Its types and `query` are for the OpenAPI document."""

    handler: Callable[[Any], Any]
    request_type: Any
    reply_type: Any
    query: Sequence[Field] = ()
    takes_text: Callable[[Call], bool] = lambda _: True  # Text leaves the event loop sooner.
    micro_batched: bool = False  # The handler then maps a list of calls to a list of replies.
    cost_per_byte: int = 1
    least_cost: int = 0  # For work that does not follow the size of the body.

    async def __call__(self, scope: Scope, receive: Receive, send: Send) -> None:
        budget, settings = scope["app"].budget, scope["app"].settings
        share = Share(budget)
        budget.requests += 1
        try:
            if budget.requests > settings.max_requests_in_flight:
                raise busy()
            call = Call(scope, await _read_body(scope, receive, share, settings))
            cost = self.least_cost + self.cost_per_byte * len(call.body)
            if self.micro_batched and scheduler.fits_micro_batch(cost, budget.requests):
                ours, key = scheduler.of(asyncio.get_running_loop()), (self, scope["query_string"])
                body, headers = _encoded(await ours.in_micro_batch(key, self.handler, call))
            else:
                body, headers = await self._answer_in_lane(call, cost, receive, share)
            call.body = b""
            share.hold(len(body))
            await send({"type": "http.response.start", "status": 200, "headers": headers})
            # The server takes a piece only when the last has left, so an unread reply stays here.
            for end in range(_REPLY_PIECE, len(body) + _REPLY_PIECE, _REPLY_PIECE):
                piece, has_more = body[end - _REPLY_PIECE : end], end < len(body)
                await send({"type": "http.response.body", "body": piece, "more_body": has_more})
        finally:
            budget.requests -= 1
            share.hold(0)

    async def _answer_in_lane(self, call: Call, cost: int, receive: Receive, share: Share) -> Any:
        most = scheduler.INLINE_TEXT_COST if self.takes_text(call) else scheduler.INLINE_COST
        cost += _VALUE_COST * count_commas(call.body) if cost <= most else 0
        # Once the body is read, the only message left to receive is that the caller has gone.
        may_wait = cost > most or share.budget.requests > _FEW_REQUESTS
        loop = asyncio.get_running_loop()
        gone = asyncio.ensure_future(receive()) if may_wait else loop.create_future()

        def answer() -> Any:
            if share.is_refused(cost):  # Unread replies may have spent the budget in the meantime.
                raise busy()
            if gone.done():
                return None
            return _encoded(self.handler([call])[0] if self.micro_batched else self.handler(call))

        try:
            reply = await scheduler.of(loop).in_lane(cost, answer, on_thread=cost > most)
            if gone.done():
                raise ApiError(408, "timeout", (), "The caller has gone.")
            return reply
        finally:
            gone.cancel()


async def _read_body(scope: Scope, receive: Receive, share: Share, settings: Settings) -> bytes:
    most, stated = settings.max_body_bytes, 0
    for name, value in scope["headers"]:
        if name == b"content-length":
            stated = int(value)
        elif name == b"content-encoding" and value.lower() != b"identity":
            raise ApiError(415, "encoding", ["body"], "Send the body uncompressed.")
    body = BytesIO()
    while stated <= most:
        message = await receive()
        if message["type"] != "http.request":
            raise timed_out(settings.request_seconds)
        share.hold(share.bytes + body.write(message.get("body", b"")))
        if share.bytes > most:
            break
        if share.is_refused(share.bytes):
            raise busy()
        if not message.get("more_body"):
            # Windows tools start UTF-8 with a byte order mark, which RFC 8259 lets us ignore.
            return body.getvalue().removeprefix(BOM_UTF8)
    advice = f"The body is larger than {most:,} bytes. Split it into several requests."
    raise ApiError(413, "too_large", ["body"], advice)


def _encoded(reply: Any) -> tuple[Any, list[tuple[bytes, bytes]]]:
    if isinstance(reply, Response):
        return reply.body, reply.raw_headers
    body = to_json(reply)
    return body, [_JSON, (b"content-length", b"%d" % len(body))]
