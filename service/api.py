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
from starlette.types import ASGIApp

from hitormiss.service import openapi
from hitormiss.service.dispatch.budget import Budget
from hitormiss.service.dispatch.direct import DirectApp, Endpoint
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
        self._endpoints: dict[str, Endpoint] = {}
        self._direct_routes: list[APIRoute] = []
        tracing = is_tracing()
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
            exception_handlers=dict.fromkeys(
                (ApiError, HTTPException, RequestValidationError, Exception), _error_reply
            ),
            # Traces only: FastAPI's telemetry logs would carry the messages of exceptions.
            telemetry={
                "tracing": tracing,
                "auto_configure": tracing,
                "metrics": False,
                "logs": False,
            },
        )

    def post_direct(self, path: str, endpoint: Endpoint) -> None:
        route = APIRoute(
            path,
            lambda: None,  # Never called, since the route's app is replaced.
            methods=["POST"],
            name=endpoint.name,
            operation_id=endpoint.name,
            tags=[endpoint.tag],
            description=endpoint.description,
            responses=openapi.ERRORS,
        )
        route.app = DirectApp(endpoint, self.settings, self.budget)
        self.router.routes.append(route)
        self._endpoints[path] = endpoint
        if not is_tracing():  # A trace learns its route from the router.
            self._direct_routes.append(route)

    def build_middleware_stack(self) -> ASGIApp:
        stack = super().build_middleware_stack()
        stack = RequestMiddleware(stack, self._direct_routes, self.settings, self.metrics)
        if origins := self.settings.cors_origins:
            stack = CORSMiddleware(stack, origins, ["GET", "POST"], ["*"], expose_headers=["*"])
        return stack

    def openapi(self) -> dict[str, Any]:
        is_new, document = self.openapi_schema is None, super().openapi()
        if is_new:
            openapi.add_endpoints(document, self._endpoints)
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
