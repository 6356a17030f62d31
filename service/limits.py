"""The limits on what one request may hold, and on how much may be in hand at once."""

from collections.abc import Sequence, Sized

import numpy as np
from starlette.types import Receive, Scope

from hitormiss.service.errors import ApiError, Location
from hitormiss.service.settings import Settings

# Bodies up to this size are cheap: they run on the event loop, and never wait behind large ones.
SMALL_BODY = 2**14
# A shot has seven fields; a tensor of one-element rows has as many brackets as commas.
_MARKS_PER_ITEM = 16
_NOT_STRUCTURE = bytes(set(range(256)) - set(b'"[]{},'))
_DEPTH_STEPS = bytes.maketrans(b"[{]}", b"\x01\x01\xff\xff")


class Limits:
    def __init__(self, settings: Settings) -> None:
        self._settings = settings
        self._requests = self._bytes = 0

    def admit(self) -> None:
        """Count a request in. Its caller must `release` it, even if this refuses it."""
        self._requests += 1
        if self._requests > self._settings.max_requests_in_flight:
            raise _busy()

    def release(self, parts: list[bytes]) -> None:
        self._requests -= 1
        self._bytes -= sum(map(len, parts))

    async def read_body(self, scope: Scope, receive: Receive, parts: list[bytes]) -> None:
        """Read into `parts`, which count as in flight until they are released."""
        most = self._settings.max_body_bytes
        for name, value in scope["headers"]:
            if name == b"content-length" and int(value) > most:
                raise _too_large(most)
            if name == b"content-encoding" and value.lower() != b"identity":
                raise ApiError(415, "encoding", ["body"], "Send the body uncompressed.")
            if name == b"inference-header-content-length":
                advice = "Binary tensors are not supported. Send JSON ones: binary_data=False."
                raise ApiError(415, "encoding", ["body"], advice)
        size = 0
        while True:
            message = await receive()
            if message["type"] != "http.request":
                raise timed_out(self._settings.request_seconds)
            part = message.get("body", b"")
            parts.append(part)
            size += len(part)
            self._bytes += len(part)
            if size > most:
                raise _too_large(most)
            if size > SMALL_BODY and self._bytes > max(self._settings.max_bytes_in_flight, size):
                raise _busy()
            if not message.get("more_body"):
                return

    def check_structure(self, body: bytes) -> None:
        """Refuse JSON that is too deep, or would parse into far more values than a batch holds."""
        most_depth = self._settings.max_depth
        if b"\\" in body:
            body = body.replace(b"\\\\", b"").replace(b'\\"', b"")
        marks = body.translate(None, _NOT_STRUCTURE).replace(b'""', b"")
        most_items = self._settings.max_batch_items
        most_marks = 2 * _MARKS_PER_ITEM * most_items + SMALL_BODY
        if marks.count(b'"') <= most_marks:
            marks = b"".join(marks.split(b'"')[::2])  # What is left outside strings.
        if len(marks) > most_marks:
            raise _too_many(["body"], most_items)
        steps = np.frombuffer(marks.translate(_DEPTH_STEPS, b","), dtype=np.int8)
        if steps.cumsum().max(initial=0) > most_depth:
            message = f"The JSON nests deeper than {most_depth} levels. Send a flat request."
            raise ApiError(422, "too_deep", ["body"], message)

    def check_batch(self, items: Sized, location: Location) -> None:
        if len(items) > self._settings.max_batch_items:
            raise _too_many(location, self._settings.max_batch_items)

    def check_text(self, text: str, location: Location) -> None:
        most = self._settings.max_text_characters
        if len(text) > most:
            message = f"The text is longer than {most:,} characters. Shorten it."
            raise ApiError(422, "string_too_long", location, message)
        if not text or text.isspace():
            raise ApiError(422, "blank", location, "The text is blank. Send some words.")

    def check_texts(self, texts: Sequence[str], location: Location) -> None:
        self.check_batch(texts, location)
        longest = max(map(len, texts), default=0)
        if longest > self._settings.max_text_characters or not all(map(str.lstrip, texts)):
            for index, text in enumerate(texts):
                self.check_text(text, [*location, index])


def timed_out(seconds: float) -> ApiError:
    message = f"The request did not arrive within {seconds:g} seconds. Send it again, faster."
    return ApiError(408, "timeout", ["body"], message, {"Connection": "close"})


def _too_large(most: int) -> ApiError:
    message = f"The body is larger than {most:,} bytes. Split it into several requests."
    return ApiError(413, "too_large", ["body"], message)


def _too_many(location: Location, most: int) -> ApiError:
    message = f"A batch holds at most {most:,} items. Split it into several requests."
    return ApiError(422, "too_long", location, message)


def _busy() -> ApiError:
    message = "The service has too much work in hand. Try again in a second."
    return ApiError(503, "busy", (), message, {"Retry-After": "1"})
