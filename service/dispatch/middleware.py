"""What every request passes through: its id, key, error reply, metrics and log line."""

import itertools
import re
import secrets
import traceback
from collections.abc import Awaitable, Mapping
from time import perf_counter

from fastapi.routing import APIRoute
from starlette.types import ASGIApp, Message, Receive, Scope, Send

from hitormiss.service.dispatch.keys import check_key, needs_key
from hitormiss.service.errors import ApiError, as_api_error
from hitormiss.service.monitoring import logs
from hitormiss.service.monitoring.metrics import Metrics
from hitormiss.service.settings import Settings

Routes = Mapping[str, APIRoute]  # By path.
_SAFE_ID = re.compile(rb"[A-Za-z0-9._:-]{1,64}")


class RequestMiddleware:
    def __init__(self, app: ASGIApp, direct: Routes, settings: Settings, metrics: Metrics) -> None:
        """A POST to one of the `direct` routes skips `app`: FastAPI's middleware and router."""
        self._app, self._direct, self._metrics = app, direct, metrics
        self._keys, self._logs_all = settings.api_keys, settings.access_log
        self._id_format = secrets.token_hex(6).encode() + b"-%x"
        self._numbers = itertools.count()

    async def __call__(self, scope: Scope, receive: Receive, send: Send) -> None:
        if scope["type"] != "http":
            await self._app(scope, receive, send)
            return
        started, status = perf_counter(), 0
        path, headers = scope["path"], dict(scope["headers"])
        request_id = headers.get(b"x-request-id")
        if request_id is None or not _SAFE_ID.fullmatch(request_id):
            request_id = self._id_format % next(self._numbers)

        def send_with_id(message: Message) -> Awaitable[None]:
            nonlocal status
            if not status:
                status = message["status"]
                message["headers"] = [*message["headers"], (b"x-request-id", request_id)]
            return send(message)

        app = self._app
        if scope["method"] == "POST" and (route := self._match(scope)):
            scope["route"], app = route, route.app
        try:
            if self._keys and needs_key(path):
                check_key(headers, self._keys)
            await app(scope, receive, send_with_id)
        except Exception as error:
            if not isinstance(error, ApiError):
                logs.error("request failed", error, request_id=request_id.decode())
            # The frames hold the body, and the error may be in a cycle with them.
            traceback.clear_frames(error.__traceback__)
            if not status:
                await as_api_error(error).response(path)(scope, receive, send_with_id)

        # The route's template stands in for the path, which is the caller's text.
        template, seconds = getattr(scope.get("route"), "path", "other"), perf_counter() - started
        self._metrics.count_request(template, status, seconds)
        if status >= 400 or self._logs_all:
            about = {"request_id": request_id.decode(), "route": template, "status": status}
            logs.info("request", **about, ms=round(1000 * seconds, 2))

    def _match(self, scope: Scope) -> APIRoute | None:
        exact = self._direct.get(scope["path"])
        if exact and not exact.param_convertors:
            return exact
        for route in self._direct.values():
            if found := route.path_regex.match(scope["path"]):
                scope["path_params"] = found.groupdict()
                return route
        return None
