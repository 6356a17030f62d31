"""A client for a running service."""

import time
from collections.abc import Iterable, Iterator, Mapping
from functools import cached_property
from types import TracebackType
from typing import Any, Self, TypedDict

import httpx
import orjson

from hitormiss.models.errors import UserError
from hitormiss.models.inputs import as_columns
from hitormiss.models.shot.fields import INPUTS as SHOT_FIELDS

_RETRIED_STATUSES = (429, 503)
_LONGEST_WAIT_SECONDS = 60


class ReviewReply(TypedDict):
    label: str
    probabilities: dict[str, float]
    coverage: float
    model: str


class ReviewBatchReply(TypedDict):
    label: list[str]
    probabilities: dict[str, list[float]]
    coverage: list[float]
    model: str


class ShotReply(TypedDict):
    label: str
    probabilities: dict[str, float]
    points: int
    expected_points: float
    distance: float
    zone: str
    notes: list[str]
    model: str


class ShotBatchReply(TypedDict):
    label: list[str]
    probabilities: dict[str, list[float]]
    points: list[int]
    expected_points: list[float]
    distance: list[float]
    zone: list[str]
    notes: list[list[str]]
    model: str


class FilmReply(TypedDict):
    share: dict[str, float]
    low: float
    high: float
    reviews: int
    unknown: int
    model: str


class ServiceError(UserError):
    """The service's refusal, in its own words. `details` is the reply's `detail` list."""

    def __init__(self, status: int, details: list[dict[str, Any]]) -> None:
        super().__init__(status, details)
        self.status, self.details = status, details

    def __str__(self) -> str:
        places = (".".join(map(str, detail["loc"][1:])) for detail in self.details)
        return " ".join(
            f"{place}: {detail['msg']}" if place else detail["msg"]
            for place, detail in zip(places, self.details, strict=True)
        )


class Client:
    """Each method takes the route's query parameters, such as `model` and `frame`, as keywords."""

    def __init__(
        self,
        url: str = "http://127.0.0.1:8000",
        key: str | None = None,
        *,
        timeout: float = 60,
        retries: int = 5,
        http: httpx.Client | None = None,
    ) -> None:
        """`retries` is for a busy service. `http`, such as a TestClient, stands in for `url`."""
        self._http = http or httpx.Client(base_url=url, timeout=timeout)
        self._owns_http, self._retries = http is None, retries
        self._headers = {"Content-Type": "application/json"}
        if key:
            self._headers["Authorization"] = f"Bearer {key}"

    def __enter__(self) -> Self:
        return self

    def __exit__(
        self, kind: type[BaseException] | None, error: BaseException | None, _: TracebackType | None
    ) -> None:
        self.close()

    def close(self) -> None:
        if self._owns_http:
            self._http.close()

    def predict_review(self, text: str, **query: str) -> ReviewReply:
        reply: ReviewReply = self._send("/predict/review", _json({"text": text}), query)
        return reply

    def predict_reviews(self, texts: Iterable[str], **query: str) -> ReviewBatchReply:
        reply: ReviewBatchReply = self._batch("review", "texts", _listed(texts), query)
        return reply

    def predict_film(self, texts: Iterable[str], **query: str) -> FilmReply:
        """The share of one film's reviews that are fresh. They must fit in one request."""
        reply: FilmReply = self._send("/predict/film", _json({"texts": _listed(texts)}), query)
        return reply

    def predict_shot(self, shot: Mapping[str, Any], **query: str) -> ShotReply:
        reply: ShotReply = self._send("/predict/shot", _json(dict(shot)), query)
        return reply

    def predict_shots(self, shots: Any, **query: str) -> ShotBatchReply:
        """Takes a list of dicts, or a DataFrame."""
        if hasattr(shots, "columns"):
            columns = as_columns(SHOT_FIELDS, shots)
            shots = [
                dict(zip(columns, row, strict=True)) for row in zip(*columns.values(), strict=True)
            ]
        reply: ShotBatchReply = self._batch("shot", "shots", _listed(shots), query)
        return reply

    def explain_review(self, text: str, **query: str) -> dict[str, Any]:
        return dict(self._send("/explain/words", _json({"text": text}), query))

    def explain_shot(self, shot: Mapping[str, Any], **query: str) -> dict[str, Any]:
        return dict(self._send("/explain/shot", _json(dict(shot)), query))

    def _batch(self, task: str, key: str, items: list[Any], query: Mapping[str, str]) -> Any:
        """Send `items` in as many requests as the service's limits need, and join the replies."""
        replies = []
        for start, body in self._bodies(key, items):
            try:
                replies.append(self._send(f"/predict/{task}/batch", body, query))
            except ServiceError as error:
                for detail in error.details:  # Count from the start of the caller's list.
                    detail["loc"] = [at + start if type(at) is int else at for at in detail["loc"]]
                raise
        if len({reply["model"] for reply in replies}) > 1:
            raise UserError("The service changed its model during this batch. Send it again.")
        return _joined(replies)

    def _bodies(self, key: str, items: list[Any], start: int = 0) -> Iterator[tuple[int, bytes]]:
        """Each request's body, and the place in the whole batch of its first item."""
        most_items, most_bytes = self._limits
        size = most_items
        if len(items) <= most_items:
            body = _json({key: items})
            if len(body) <= most_bytes or len(items) <= 1:
                yield start, body
                return
            size = (len(items) + 1) // 2
        for at in range(0, len(items), size):
            yield from self._bodies(key, items[at : at + size], start + at)

    @cached_property
    def _limits(self) -> tuple[int, int]:
        about = self._send("/openapi.json", None, {})["info"]
        return about["x-max-batch-items"], about["x-max-body-bytes"]

    def _send(self, path: str, body: bytes | None, query: Mapping[str, str]) -> Any:
        method = "GET" if body is None else "POST"
        for retries_left in range(self._retries, -1, -1):
            reply = self._http.request(
                method, path, content=body, params=query, headers=self._headers
            )
            wait = reply.headers.get("Retry-After", "")
            if not (retries_left and reply.status_code in _RETRIED_STATUSES and wait.isdecimal()):
                break
            time.sleep(min(int(wait), _LONGEST_WAIT_SECONDS))
        if not reply.is_success:
            raise ServiceError(reply.status_code, _details(reply))
        return orjson.loads(reply.content)


def _listed(items: Iterable[Any]) -> list[Any]:
    if isinstance(items, str | Mapping):
        raise UserError("Give a list, even if there is only one item.")
    return list(items)


def _json(body: Any) -> bytes:
    """NaN, which is how pandas marks a gap, is sent as null."""
    try:
        return orjson.dumps(body, option=orjson.OPT_SERIALIZE_NUMPY)
    except TypeError as error:
        raise UserError(f"This cannot be sent as JSON: {error}.") from error


def _details(reply: httpx.Response) -> list[dict[str, Any]]:
    try:
        return [{key: one[key] for key in ("type", "loc", "msg")} for one in reply.json()["detail"]]
    except (ValueError, KeyError, TypeError):  # A proxy in front of the service answered.
        return [{"type": "http", "loc": [], "msg": f"{reply.status_code} {reply.reason_phrase}"}]


def _joined(parts: list[Any]) -> Any:
    """Batch replies as one: lists are joined, and what holds for the whole batch is kept."""
    first = parts[0]
    if isinstance(first, dict):
        return {key: _joined([part[key] for part in parts]) for key in first}
    return [item for part in parts for item in part] if isinstance(first, list) else first
