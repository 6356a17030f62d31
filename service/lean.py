"""A FastAPI route for POSTed JSON that costs a fraction of the usual one.

Endpoints are declared as usual, and OpenAPI is written from the same signatures. But the body goes
straight from bytes to pydantic, whatever its Content-Type; there is no dependency injection; and
the reply, a dict or a `Together`, is serialised as it is.
"""

import inspect
from collections.abc import Callable, Iterator
from functools import cached_property, partial
from typing import Any
from urllib.parse import parse_qsl

import orjson
from fastapi.exceptions import RequestValidationError
from fastapi.routing import APIRoute
from pydantic import TypeAdapter, ValidationError
from starlette.types import Receive, Scope, Send

from hitormiss.service.errors import invalid
from hitormiss.service.lanes import Lane
from hitormiss.service.limits import SMALL_BODY, Limits
from hitormiss.service.quick import Batch
from hitormiss.service.settings import MIB
from hitormiss.service.together import Gatherer, Reply, Together

_dumps = partial(orjson.dumps, option=orjson.OPT_SERIALIZE_NUMPY)
_MODEST_BODY, _SAFE_TO_PARSE = MIB, 2 * MIB
# A batch within both limits usually takes a millisecond or two, so a thread would only slow it.
_LIGHT_BODY, _LIGHT_ITEMS = MIB // 4, 2000
_JSON = (b"content-type", b"application/json")


class Workshop:
    """What the lean routes of one app share."""

    def __init__(self, limits: Limits) -> None:
        self.limits = limits
        self.gatherer = Gatherer()
        # With two lanes, modest work does not wait for large.
        self.modest_lane = Lane("modest")
        self.large_lane = Lane("large")


class LeanRoute(APIRoute):
    # A faster reader of valid bodies. What it raises a ValueError for is validated as usual.
    quick: Callable[[bytes], Batch] | None = None
    # For an endpoint whose cost does not follow the size of the body.
    always_threaded = False

    def __init__(self, path: str, endpoint: Callable[..., Any], **options: Any) -> None:
        super().__init__(path, endpoint, **options)
        self.app = self._serve

    async def _serve(self, scope: Scope, receive: Receive, send: Send) -> None:
        workshop: Workshop = scope["app"].workshop
        limits = workshop.limits
        parts: list[bytes] = []
        try:
            limits.admit()
            await limits.read_body(scope, receive, parts)
            size = sum(map(len, parts))
            if size <= SMALL_BODY and not self.always_threaded:
                answer = self._call(scope, self._validated(parts, limits))
                if isinstance(answer, Together):
                    answer = await workshop.gatherer.answer(answer)
                reply = _dumps(answer)
            else:
                lane = workshop.modest_lane if size <= _MODEST_BODY else workshop.large_lane
                async with lane.turn():
                    reply = await self._answer_in_turn(scope, parts, limits, lane)
        finally:
            limits.release(parts)
        headers = [_JSON, (b"content-length", b"%d" % len(reply))]
        await send({"type": "http.response.start", "status": 200, "headers": headers})
        await send({"type": "http.response.body", "body": reply})

    async def _answer_in_turn(
        self, scope: Scope, parts: list[bytes], limits: Limits, lane: Lane
    ) -> bytes:
        batch = self._read_quickly(_joined(parts)) if sum(map(len, parts)) <= _LIGHT_BODY else None
        if batch is None:
            return await lane.run(lambda: self._answer_alone(scope, self._validated(parts, limits)))
        answer = partial(self._answer_alone, scope, batch.body)
        return answer() if batch.items <= _LIGHT_ITEMS else await lane.run(answer)

    def _answer_alone(self, scope: Scope, body: Any) -> bytes:
        answer = self._call(scope, body)
        return _dumps(answer.alone() if isinstance(answer, Together) else answer)

    def _call(self, scope: Scope, body: Any) -> Reply | Together:
        arguments = self._query(scope["query_string"]) if scope["query_string"] else {}
        answer: Reply | Together = self.endpoint(body, **scope.get("path_params", {}), **arguments)
        return answer

    def _read_quickly(self, raw: bytes) -> Batch | None:
        try:
            return self.quick(raw) if self.quick else None
        except (ValueError, RecursionError):
            return None

    def _validated(self, parts: list[bytes], limits: Limits) -> Any:
        raw = _joined(parts)
        # A smaller body needs this check only to explain why it is invalid.
        is_large = len(raw) > _SAFE_TO_PARSE
        if is_large:
            limits.check_structure(raw)
        if batch := self._read_quickly(raw):
            return batch.body
        try:
            return self._body.validator.validate_json(raw)
        except ValidationError as error:
            if not is_large:
                limits.check_structure(raw)
            raise invalid(error, ["body"], self._field_names) from None

    def _query(self, query: bytes) -> dict[str, Any]:
        given = dict(parse_qsl(query.decode("latin-1"), keep_blank_values=True))
        arguments = {}
        for field in self.dependant.query_params:
            if field.name in given:
                arguments[field.name], errors = field.validate(
                    given[field.name], loc=("query", field.name)
                )
                if errors:
                    raise invalid(RequestValidationError(errors))
        return arguments

    @cached_property
    def _body(self) -> TypeAdapter[Any]:
        body_type = inspect.signature(self.endpoint).parameters["body"].annotation
        return TypeAdapter(body_type)

    @cached_property
    def _field_names(self) -> list[str]:
        return list(dict.fromkeys(_properties(self._body.json_schema())))


def _joined(parts: list[bytes]) -> bytes:
    # Windows tools start UTF-8 with a byte order mark, which RFC 8259 lets a parser ignore.
    return b"".join(parts).removeprefix(b"\xef\xbb\xbf")


def _properties(schema: dict[str, Any]) -> Iterator[str]:
    for definition in (schema, *schema.get("$defs", {}).values()):
        yield from definition.get("properties", ())
