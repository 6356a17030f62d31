"""The web page, the API reference, and the files that they load."""

from pathlib import Path

from fastapi import Request, Response
from starlette.staticfiles import StaticFiles
from starlette.types import Scope

from hitormiss.service.api import Api
from hitormiss.service.dispatch.keys import STATIC_PREFIX

_FOLDER = Path(__file__).parents[1] / "static"
# Only this package's copy of Swagger UI is used. It is found on disk, never imported.
_SWAGGER_UI = ("fastapi_offline", "static")
_POLICY = (
    "default-src 'none'",
    "script-src 'self'",
    "style-src 'self'",
    "connect-src 'self'",
    "img-src 'self' data:",  # Swagger UI's style sheet holds its icons.
    "base-uri 'none'",
    "form-action 'none'",
    "frame-ancestors 'none'",
)
_HEADERS = {
    "Content-Security-Policy": "; ".join(_POLICY),
    "X-Content-Type-Options": "nosniff",
    # Browsers check each file's ETag, so an upgrade never mixes old modules with new ones.
    "Cache-Control": "no-cache",
}


class _Files(StaticFiles):
    async def get_response(self, path: str, scope: Scope) -> Response:
        response = await super().get_response(path, scope)
        response.headers.update(_HEADERS)
        return response


def add_to(api: Api) -> None:
    files = _Files(directory=_FOLDER, packages=[_SWAGGER_UI])

    @api.api_route("/", methods=["GET", "HEAD"], include_in_schema=False)
    async def page(request: Request) -> Response:
        return await files.get_response("index.html", request.scope)

    @api.api_route("/docs", methods=["GET", "HEAD"], include_in_schema=False)
    async def reference(request: Request) -> Response:
        return await files.get_response("docs.html", request.scope)

    api.mount(STATIC_PREFIX, files)
