"""The FastAPI subclass that holds a running service's parts, for routes to be added to."""

import asyncio
import os
from collections.abc import AsyncIterator, Callable
from contextlib import asynccontextmanager
from importlib.metadata import version
from typing import Any, TypeVar

from fastapi import FastAPI, Request, Response
from fastapi.exceptions import RequestValidationError
from fastapi.openapi.constants import REF_TEMPLATE
from pydantic import TypeAdapter
from starlette.exceptions import HTTPException
from starlette.middleware.cors import CORSMiddleware
from starlette.types import ASGIApp

from hitormiss.service import schemas
from hitormiss.service.errors import ApiError, as_api_error
from hitormiss.service.gate import OPEN_PATHS, Gate
from hitormiss.service.lean import LeanRoute, Workshop
from hitormiss.service.limits import Limits
from hitormiss.service.metrics import Metrics
from hitormiss.service.quick import Batch
from hitormiss.service.settings import Settings
from hitormiss.service.store import ModelStore

Endpoint = TypeVar("Endpoint", bound=Callable[..., Any])

_DESCRIPTION = "Will this NBA shot go in? Is this film review fresh? With exact explanations."
# By reference, since naming the type would build a validator for it on every route at start-up.
_ERROR = {"application/json": {"schema": {"$ref": REF_TEMPLATE.format(model="Error")}}}
_EXPORTER_SETTINGS = ("OTEL_EXPORTER_OTLP_ENDPOINT", "OTEL_EXPORTER_OTLP_TRACES_ENDPOINT")


def is_tracing() -> bool:
    return any(os.environ.get(name) for name in _EXPORTER_SETTINGS)


class Application(FastAPI):
    def __init__(self, settings: Settings) -> None:
        self.settings = settings
        shared = settings.shared_folder
        self.store = ModelStore(settings.models, shared / "models" if shared else None)
        self.metrics = Metrics(self.store)
        self.limits = Limits(settings)
        self.workshop = Workshop(self.limits)
        self._is_tracing = is_tracing()
        super().__init__(
            title="hitormiss",
            summary=_DESCRIPTION,
            version=version("hitormiss"),
            docs_url=None,
            redoc_url=None,
            redirect_slashes=False,
            lifespan=_watching_models,
            generate_unique_id_function=lambda route: route.name,
            responses={
                "4XX": {"description": "The request needs mending.", "content": _ERROR},
                503: {"description": "Too busy. See Retry-After.", "content": _ERROR},
            },
            exception_handlers=dict.fromkeys(
                (ApiError, HTTPException, RequestValidationError, Exception), _error_reply
            ),
            # Traces only: FastAPI's telemetry logs would carry the messages of exceptions.
            telemetry={
                "tracing": self._is_tracing,
                "auto_configure": self._is_tracing,
                "metrics": False,
                "logs": False,
            },
        )

    def lean_post(
        self,
        path: str,
        reply: Any,
        tag: str,
        *,
        quick: Callable[[bytes], Batch] | None = None,
        always_threaded: bool = False,
    ) -> Callable[[Endpoint], Endpoint]:
        """Like `post`, for an endpoint whose first parameter is `body`. See service.lean."""

        def add(endpoint: Endpoint) -> Endpoint:
            route = LeanRoute(
                path,
                endpoint,
                methods=["POST"],
                response_model=reply,
                tags=[tag],
                responses=self.router.responses,
                generate_unique_id_function=self.router.generate_unique_id_function,
            )
            route.quick, route.always_threaded = quick, always_threaded
            self.router.routes.append(route)
            return endpoint

        return add

    def build_middleware_stack(self) -> ASGIApp:
        # A trace learns its route from the router, so no request may skip it while tracing.
        shortcuts = [
            route for route in self.routes if isinstance(route, LeanRoute) and not self._is_tracing
        ]
        stack: ASGIApp = Gate(
            super().build_middleware_stack(), shortcuts, self.settings, self.metrics
        )
        if origins := self.settings.cors_origins:
            stack = CORSMiddleware(stack, origins, ["GET", "POST"], ["*"], expose_headers=["*"])
        return stack

    def openapi(self) -> dict[str, Any]:
        """The usual document, with this server's limits and keys."""
        document = super().openapi()
        components = document["components"]
        error = TypeAdapter(schemas.Error).json_schema(ref_template=REF_TEMPLATE)
        components["schemas"] |= {**error.pop("$defs"), "Error": error}
        components["schemas"]["Text"]["maxLength"] = self.settings.max_text_characters
        for batch in ("Texts", "ShotList"):
            components["schemas"][batch]["maxItems"] = self.settings.max_batch_items
        if self.settings.api_keys:
            components["securitySchemes"] = {"key": {"type": "http", "scheme": "bearer"}}
            for path in document["paths"].keys() - OPEN_PATHS:
                for operation in document["paths"][path].values():
                    operation["security"] = [{"key": []}]
        return document


async def _error_reply(request: Request, error: Exception) -> Response:
    return as_api_error(error).response(request.scope["path"])


@asynccontextmanager
async def _watching_models(app: Application) -> AsyncIterator[None]:
    async def watch() -> None:
        while app.settings.models:
            await asyncio.sleep(app.settings.reload_seconds)
            await asyncio.to_thread(app.store.refresh)

    watcher = asyncio.create_task(watch())
    yield
    watcher.cancel()
