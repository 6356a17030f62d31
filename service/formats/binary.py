"""Tensors in the Open Inference Protocol's binary extension: little-endian, with no padding."""

import struct
from io import BytesIO
from typing import Any

import numpy as np

HEADER = "inference-header-content-length"
RULE = (
    "The binary data must fit each tensor's binary_data_size, shape and datatype. "
    f"Send numbers or UTF-8 strings after the JSON, and the JSON's size in {HEADER}."
)
NUMBER_TYPES = {
    **{f"INT{8 * size}": f"<i{size}" for size in (1, 2, 4, 8)},
    **{f"UINT{8 * size}": f"<u{size}" for size in (1, 2, 4, 8)},
    **{f"FP{8 * size}": f"<f{size}" for size in (2, 4, 8)},
}
_LENGTH = struct.Struct("<I")  # Comes before each element of a BYTES tensor.


def read(stream: BytesIO, size: Any, datatype: str, count: int) -> Any:
    """An array or a list of strings, or None unless the next `size` bytes hold `count` values."""
    try:
        data, strings, end = stream.read(size), [], 0
        if datatype != "BYTES" and len(data) == size:
            return np.frombuffer(data, NUMBER_TYPES[datatype]).reshape(count)
        for _ in range(count):
            start = end + _LENGTH.size
            end = start + _LENGTH.unpack_from(data, end)[0]
            strings.append(data[start:end].decode())
    except (ValueError, KeyError, TypeError, OverflowError, struct.error):
        return None
    return strings if end == size == len(data) else None


def encode(values: Any, datatype: str) -> bytes:
    if datatype != "BYTES":
        return np.asarray(values, NUMBER_TYPES[datatype]).tobytes()
    elements = {text: _LENGTH.pack(len(text.encode())) + text.encode() for text in set(values)}
    return b"".join(map(elements.__getitem__, values))
