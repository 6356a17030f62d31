"""One shape for every error: FastAPI's `detail` list, which never echoes what was sent."""

import re
from collections.abc import Mapping, Sequence
from typing import Any

import orjson
from fastapi.exceptions import RequestValidationError
from pydantic import ValidationError
from starlette.exceptions import HTTPException
from starlette.responses import Response

from hitormiss.models.spelling import nearest

Location = Sequence[str | int]

_MOST_DETAILS = 10
_FIELD_NAME = re.compile(r"[A-Za-z_][A-Za-z0-9_ -]{0,31}")
_UNION_BRANCHES = ("constrained-str", "constrained-int")
_ADVICE = {
    404: "There is no such route. /docs lists them.",
    405: "This route takes another method. The Allow header names it.",
}


class ApiError(Exception):
    def __init__(
        self,
        status: int,
        kind: str,
        location: Location,
        message: str,
        headers: Mapping[str, str] | None = None,
    ) -> None:
        self.status, self.headers = status, headers
        self.details = [{"type": kind, "loc": list(location), "msg": message}]

    def response(self, path: str) -> Response:
        status = self.status
        body: dict[str, Any] = {"detail": self.details}
        if path.startswith("/v2"):
            # The Open Inference Protocol asks for one `error` string, and its clients expect 400.
            first: dict[str, Any] = self.details[0]
            where = ".".join(map(str, first["loc"]))
            summary = f"{where}: {first['msg']}" if where else first["msg"]
            status, body = 400 if status == 422 else status, body | {"error": summary}
        return Response(orjson.dumps(body), status, self.headers, "application/json")


def invalid(
    error: ValidationError | RequestValidationError,
    prefix: Location = (),
    known_fields: Sequence[str] = (),
) -> ApiError:
    """A 422 for pydantic's findings."""
    if isinstance(error, ValidationError):
        found: Sequence[Any] = error.errors(include_url=False, include_input=False)
    else:
        found = error.errors()
    refusal = ApiError(422, "", (), "")
    refusal.details = [_detail(one, prefix, known_fields) for one in found[:_MOST_DETAILS]]
    return refusal


def _detail(found: Mapping[str, Any], prefix: Location, known: Sequence[str]) -> dict[str, Any]:
    location = [*prefix, *(part for part in found["loc"] if part not in _UNION_BRANCHES)]
    message = found["msg"].removeprefix("Value error, ")
    match found["type"]:
        case "extra_forbidden":
            names = nearest(str(location[-1]).lower(), known)
            message = f"Unknown field, or one given twice. Nearest valid names: {', '.join(names)}"
        case "missing":
            message = f"Field required. Add {location[-1]}"
        case "json_invalid":
            message += ". Send one JSON object, in UTF-8"
    safe = [
        part if isinstance(part, int) or _FIELD_NAME.fullmatch(part) else "?" for part in location
    ]
    return {"type": found["type"], "loc": safe, "msg": message}


def as_api_error(error: Exception) -> ApiError:
    match error:
        case ApiError():
            return error
        case RequestValidationError():
            return invalid(error)
        case HTTPException(status_code=status):
            return ApiError(status, "http", (), _ADVICE.get(status, error.detail), error.headers)
    return ApiError(500, "internal", (), "The service failed. Report this reply's X-Request-ID.")
