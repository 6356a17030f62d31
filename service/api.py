"""The FastAPI subclass that holds a running service's parts, for routes to be added to."""

import asyncio
from collections.abc import AsyncIterator
from contextlib import asynccontextmanager
from importlib.metadata import version
from pathlib import Path
from typing import Any

from fastapi import FastAPI, Request, Response
from fastapi.exceptions import RequestValidationError
from fastapi.routing import APIRoute
from starlette.exceptions import HTTPException
from starlette.middleware.cors import CORSMiddleware
from starlette.types import ASGIApp, Receive, Scope, Send

from hitormiss.service import openapi
from hitormiss.service.dispatch.budget import Budget
from hitormiss.service.dispatch.direct import Endpoint
from hitormiss.service.dispatch.middleware import RequestMiddleware
from hitormiss.service.errors import ApiError, as_api_error
from hitormiss.service.monitoring.logs import is_tracing
from hitormiss.service.monitoring.metrics import Metrics
from hitormiss.service.settings import Settings
from hitormiss.service.store import ModelStore


class Api(FastAPI):
    def __init__(self, settings: Settings, last_good: Path | None) -> None:
        self.settings = settings
        self.store = ModelStore(settings.models, last_good)
        self.metrics = Metrics(self.store)
        self.budget = Budget(settings.max_bytes_in_flight)
        self._direct: dict[str, APIRoute] = {}
        tracing = is_tracing()
        # Traces only: FastAPI's telemetry logs would carry the messages of exceptions.
        telemetry: Any = {"tracing": tracing, "auto_configure": tracing}
        errors = (ApiError, HTTPException, RequestValidationError, Exception)
        super().__init__(
            title="hitormiss",
            summary="Will this NBA shot go in? Is this film review fresh? With exact explanations.",
            version=version("hitormiss"),
            docs_url=None,
            redoc_url=None,
            redirect_slashes=False,
            lifespan=_lifespan,
            generate_unique_id_function=lambda route: route.name,
            responses=openapi.ERRORS,
            exception_handlers=dict.fromkeys(errors, _error_reply),
            telemetry=telemetry | {"metrics": False, "logs": False},
        )
        # A trace learns its route from the router, so while tracing no request skips it.
        direct = {} if tracing else self._direct
        self._entry: ASGIApp = RequestMiddleware(super().__call__, direct, settings, self.metrics)
        if origins := settings.cors_origins:
            methods = ["GET", "POST"]
            self._entry = CORSMiddleware(self._entry, origins, methods, ["*"], expose_headers=["*"])

    async def __call__(self, scope: Scope, receive: Receive, send: Send) -> None:
        scope["app"] = self
        await self._entry(scope, receive, send)

    def post_direct(self, path: str, endpoint: Endpoint, name: str, tag: str) -> None:
        # FastAPI finds nothing to validate in the stand-in function, which is never called.
        route = APIRoute(path, lambda: None, methods=["POST"], name=name, operation_id=name)
        route.app, route.tags, route.responses = endpoint, [tag], openapi.ERRORS
        self.router.routes.append(route)
        self._direct[path] = route

    def openapi(self) -> dict[str, Any]:
        is_new, document = self.openapi_schema is None, super().openapi()
        if is_new:
            openapi.add_endpoints(document, self._direct)
            openapi.add_settings(document, self.settings)
        openapi.add_path_parameters(document, self.store)
        return document


async def _error_reply(request: Request, error: Exception) -> Response:
    return as_api_error(error).response(request.scope["path"])


@asynccontextmanager
async def _lifespan(app: Api) -> AsyncIterator[dict[str, Any]]:
    watcher = asyncio.create_task(app.store.watch(app.settings.reload_seconds))
    yield {"settings": app.settings, "budget": app.budget}  # For server.protocol.
    watcher.cancel()
