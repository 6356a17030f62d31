"""One shape for every error: FastAPI's `detail` list, which never echoes what was sent."""

import re
from collections.abc import Callable, Mapping, Sequence
from typing import Any

import orjson
from fastapi.exceptions import RequestValidationError
from starlette.exceptions import HTTPException
from starlette.responses import Response

from hitormiss.models.fields import Columns, Field
from hitormiss.models.predictor import Predictor, first_fault
from hitormiss.models.spelling import nearest

Location = Sequence[str | int]

_MOST_DETAILS = 10
_FIELD_NAME = re.compile(r"[A-Za-z_][A-Za-z0-9_ -]{0,31}")
_UNION_BRANCHES = ("constrained-str", "constrained-int")
_ADVICE = {
    404: "There is no such route. /docs lists them.",
    405: "This route takes another method. The Allow header names it.",
}
_HEADERS = {
    401: {"WWW-Authenticate": "Bearer"},
    408: {"Connection": "close"},
    503: {"Retry-After": "1"},
}
_V1_ADVICE = 'KServe\'s V1 protocol is not served. Give its client protocol="v2".'


class ApiError(Exception):
    def __init__(self, status: int, kind: str, location: Location, message: str) -> None:
        self.status, self.headers = status, dict(_HEADERS.get(status, {}))
        safe = [at if isinstance(at, int) or _FIELD_NAME.fullmatch(at) else "?" for at in location]
        self.details: list[dict[str, Any]] = [{"type": kind, "loc": safe, "msg": message}]

    def response(self, path: str) -> Response:
        status, first = self.status, self.details[0]
        body: dict[str, Any] = {"detail": self.details}
        if path.startswith("/v2"):
            # The Open Inference Protocol asks for one `error` string, and its clients expect 400.
            where = ".".join(map(str, first["loc"]))
            body["error"] = f"{where}: {first['msg']}" if where else first["msg"]
            status = 400 if status == 422 else status
        elif path.startswith("/v1/") and status == 404:
            body = {"detail": [first | {"msg": _V1_ADVICE}], "error": _V1_ADVICE}
        return Response(orjson.dumps(body), status, self.headers, "application/json")


def busy() -> ApiError:
    return ApiError(503, "busy", (), "The service has too much to do. Try again in a second.")


def timed_out(seconds: float) -> ApiError:
    message = f"The request did not arrive within {seconds:g} seconds. Send it again, faster."
    return ApiError(408, "timeout", ["body"], message)


def too_many(location: Location, most: int) -> ApiError:
    message = f"Send at most {most:,} items here. Split a larger batch into several requests."
    return ApiError(422, "too_long", location, message)


def unknown_name(location: Location, known: Sequence[str]) -> ApiError:
    """The refusal of the field or parameter that `location` ends with."""
    names = ", ".join(nearest(str(location[-1]).lower(), known)) if known else "see /docs"
    message = f"Unknown name, or one given twice. Nearest valid names: {names}"
    return ApiError(422, "extra_forbidden", location, message)


def check_value(field: Field, value: str, location: Location) -> None:
    for fault in field.faults([value]):
        raise ApiError(422, fault.kind, location, fault.about(0))


def checked(
    model: Predictor, given: Columns, options: dict[str, str], place: Callable[[int, str], Location]
) -> Columns:
    """The columns as the model takes them. `place` locates a row's field in the request."""
    columns, faults = model.check(given, **options)
    if faults:
        row, fault = first_fault(faults)
        raise ApiError(422, fault.kind, place(row, fault.field), fault.about(row))
    return columns


def invalid(findings: Sequence[Any], prefix: Location = (), known: Sequence[str] = ()) -> ApiError:
    """A 422 for pydantic's findings, about a value at `prefix` with the fields `known`."""
    first, *others = (_reworded(one, prefix, known) for one in findings[:_MOST_DETAILS])
    first.details += [other.details[0] for other in others]
    return first


def _reworded(finding: Mapping[str, Any], prefix: Location, known: Sequence[str]) -> ApiError:
    location = [*prefix, *(part for part in finding["loc"] if part not in _UNION_BRANCHES)]
    message = finding["msg"]
    match finding["type"]:
        case "extra_forbidden":
            return unknown_name(location, known)
        case "too_long":
            return too_many(location, finding["ctx"]["max_length"])
        case "string_too_long":
            message = f"It is longer than {finding['ctx']['max_length']:,} characters. Shorten it."
        case "missing":
            message = f"Field required. Add {location[-1]}"
        case "json_invalid":
            message += ". Send one JSON object, in UTF-8"
    return ApiError(422, finding["type"], location, message)


def as_api_error(error: Exception) -> ApiError:
    if isinstance(error, ApiError):
        return error
    if isinstance(error, RequestValidationError):
        return invalid(error.errors())
    if isinstance(error, HTTPException):
        status = error.status_code
        plain = ApiError(status, "http", (), _ADVICE.get(status, error.detail))
        plain.headers.update(error.headers or {})
        return plain
    return ApiError(500, "internal", (), "The service failed. Report this reply's X-Request-ID.")
