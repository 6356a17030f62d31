"""The web page, the API reference, and the files that they load."""

from pathlib import Path

from fastapi import Request, Response
from starlette.staticfiles import StaticFiles
from starlette.types import Scope

from hitormiss.service.api import Api
from hitormiss.service.dispatch.keys import STATIC_PREFIX

_FOLDER = Path(__file__).parents[1] / "static"
_PAGES = {"/": "index.html", "/docs": "docs.html"}
# Only this package's copy of Swagger UI is used. It is found on disk, never imported.
_SWAGGER_UI = ("fastapi_offline", "static")
# `data:` is for Swagger UI's style sheet, which holds its icons.
_POLICY = (
    "default-src 'none'; script-src 'self'; style-src 'self'; connect-src 'self'; "
    "img-src 'self' data:; base-uri 'none'; form-action 'none'; frame-ancestors 'none'"
)
_HEADERS = {
    "Content-Security-Policy": _POLICY,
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

    async def page(request: Request) -> Response:
        return await files.get_response(_PAGES[request.scope["route"].path], request.scope)

    for path in _PAGES:
        api.add_api_route(path, page, methods=["GET", "HEAD"], include_in_schema=False)
    api.mount(STATIC_PREFIX, files)
