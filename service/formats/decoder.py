"""The one way from JSON to values: msgspec accepts a body, and pydantic words a refusal."""

from functools import cached_property
from typing import Any

import msgspec
import numpy as np
from pydantic import TypeAdapter, ValidationError

from hitormiss.models import catalog
from hitormiss.service.errors import ApiError, Location, invalid, too_many
from hitormiss.service.formats.requests import STRICT
from hitormiss.service.settings import Settings

MOST_KEYS = 64  # In one JSON object.
_ENVELOPE_VALUES = 4096  # Allowed beside a batch's own, for V2's names, shapes and parameters.
_MARKS_PER_VALUE = 4  # As in `{"x": 1},`
_NOT_MARKS = bytes(set(range(256)) - set(b'"[]{}:,'))
_DEPTH_STEPS = bytes.maketrans(b"[{]}:,", b"\x01\x01\xff\xff\x00\x00")


def count_commas(body: bytes) -> int:
    """JSON holds at most one value more than this. NumPy counts ten times as fast as bytes do."""
    return int(np.count_nonzero(np.frombuffer(body, np.uint8) == ord(",")))


class Decoder:
    def __init__(self, kind: Any, settings: Settings) -> None:
        self.kind, self._settings = kind, settings
        self._decode = msgspec.json.Decoder(kind).decode
        most_fields = max(len(task.model.inputs) for task in catalog.TASKS.values())
        self._most_values = most_fields * settings.max_batch_items + _ENVELOPE_VALUES

    def decode(self, body: bytes, location: Location = ("body",)) -> Any:
        # Millions of tiny values would hold the interpreter and fill the memory.
        if len(body) > 2 * self._most_values and count_commas(body) > self._most_values:
            self._check_structure(body)
        try:
            return self._decode(body)
        except (ValueError, RecursionError):
            raise self.refusal(body, location) from None

    def refusal(self, body: bytes, location: Location = ("body",)) -> ApiError:
        self._check_structure(body)
        try:
            self._validator.validate_json(body)
        except ValidationError as error:
            findings = error.errors(include_url=False, include_input=False)
            return invalid(findings, location, self._field_names)
        # pydantic overlooks these two faults.
        message = "The JSON repeats a key, or holds NaN or Infinity. For no value, send null."
        return ApiError(422, "json_invalid", location, message)

    def _check_structure(self, body: bytes) -> None:
        """Refuse, without parsing it, JSON that has too many values, levels or keys."""
        if b"\\" in body:
            body = body.replace(b"\\\\", b"").replace(b'\\"', b"")
        marks = body.translate(None, _NOT_MARKS).replace(b'""', b"")
        most_marks = _MARKS_PER_VALUE * self._most_values
        if marks.count(b'"') <= most_marks:
            marks = b"".join(marks.split(b'"')[::2])  # What is left outside strings.
        if len(marks) > most_marks or marks.count(b",") > 2 * self._most_values:
            raise too_many(["body"], self._settings.max_batch_items)
        depths = np.frombuffer(marks.translate(_DEPTH_STEPS), np.int8).cumsum()
        if depths.max(initial=0) > (most := self._settings.max_depth):
            message = f"The JSON nests deeper than {most} levels. Send a flat request."
            raise ApiError(422, "too_deep", ["body"], message)
        # Sorted by depth, each object's colons come in one run, after its opening brace.
        by_depth = np.frombuffer(marks, np.uint8)[depths.astype(np.uint8).argsort(kind="stable")]
        if b":" * (MOST_KEYS + 1) in by_depth.tobytes().translate(None, b",]}"):
            message = f"An object has more than {MOST_KEYS} keys. /docs lists the valid ones."
            raise ApiError(422, "too_long", ["body"], message)

    @cached_property
    def _validator(self) -> TypeAdapter[Any]:
        return TypeAdapter(self.kind, config=STRICT)

    @cached_property
    def _field_names(self) -> list[str]:
        schema = self._validator.json_schema()
        objects = (schema, *schema.get("$defs", {}).values())
        return list(dict.fromkeys(name for one in objects for name in one.get("properties", ())))
