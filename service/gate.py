"""What every request passes through, fast routes included: id, key, errors, metrics and logs."""

import hashlib
import hmac
import itertools
import re
import secrets
from collections.abc import Awaitable, Mapping, Sequence
from time import perf_counter

from fastapi.routing import APIRoute
from starlette.types import ASGIApp, Message, Receive, Scope, Send

from hitormiss.service import logs
from hitormiss.service.errors import ApiError, as_api_error
from hitormiss.service.metrics import Metrics
from hitormiss.service.settings import Settings

OPEN_PATHS = frozenset(
    {"/", "/docs", "/openapi.json", "/health/live", "/health/ready"}
    | {"/v2/health/live", "/v2/health/ready"}
)
STATIC_PREFIX = "/static/"
_SAFE_ID = re.compile(rb"[A-Za-z0-9._:-]{1,64}")


class Gate:
    def __init__(
        self, app: ASGIApp, shortcuts: Sequence[APIRoute], settings: Settings, metrics: Metrics
    ) -> None:
        """A POST to one of `shortcuts` skips `app`, which is FastAPI's middleware and router."""
        self._app, self._metrics = app, metrics
        self._fixed = {route.path: route for route in shortcuts if not route.param_convertors}
        self._templates = [route for route in shortcuts if route.param_convertors]
        self._logs_all = settings.access_log
        # Digests are all one length, so comparing them does not tell a key's length either.
        self._keys = [hashlib.sha256(key.encode()).digest() for key in settings.api_keys]
        self._id_format = secrets.token_hex(6).encode() + b"-%x"
        self._numbers = itertools.count()

    async def __call__(self, scope: Scope, receive: Receive, send: Send) -> None:
        if scope["type"] != "http":
            await self._app(scope, receive, send)
            return
        started = perf_counter()
        path, headers = scope["path"], dict(scope["headers"])
        request_id = headers.get(b"x-request-id")
        if request_id is None or not _SAFE_ID.fullmatch(request_id):
            request_id = self._id_format % next(self._numbers)
        status = 0

        def stamped(message: Message) -> Awaitable[None]:
            nonlocal status
            if not status:
                status = message["status"]
                message["headers"] = [*message["headers"], (b"x-request-id", request_id)]
            return send(message)

        app = self._app
        if scope["method"] == "POST" and (route := self._fixed.get(path) or self._match(scope)):
            scope["route"], app = route, route.app
        try:
            if self._keys and path not in OPEN_PATHS and not path.startswith(STATIC_PREFIX):
                self._check_key(headers)
            await app(scope, receive, stamped)
        except Exception as error:
            if not isinstance(error, ApiError):
                logs.error("request failed", error, request_id=request_id.decode())
            if not status:
                await as_api_error(error).response(path)(scope, receive, stamped)

        # The route's template stands in for the path, which is the caller's text.
        template, seconds = getattr(scope.get("route"), "path", "other"), perf_counter() - started
        self._metrics.count_request(template, status, seconds)
        if status >= 400 or self._logs_all:
            logs.info(
                "request",
                request_id=request_id.decode(),
                route=template,
                status=status,
                ms=round(1000 * seconds, 2),
            )

    def _match(self, scope: Scope) -> APIRoute | None:
        for route in self._templates:
            if found := route.path_regex.match(scope["path"]):
                scope["path_params"] = found.groupdict()
                return route
        return None

    def _check_key(self, headers: Mapping[bytes, bytes]) -> None:
        scheme, _, token = headers.get(b"authorization", b"").partition(b" ")
        given = headers.get(b"x-api-key") or (token.strip() if scheme.lower() == b"bearer" else b"")
        digest = hashlib.sha256(given).digest()
        if not sum(hmac.compare_digest(digest, key) for key in self._keys):
            message = "Send a valid key, as `Authorization: Bearer KEY` or `X-API-Key: KEY`."
            location = ["header", "authorization"]
            raise ApiError(401, "no_key", location, message, {"WWW-Authenticate": "Bearer"})
