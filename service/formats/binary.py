"""Tensors in the Open Inference Protocol's binary extension: little-endian, with no padding."""

import struct
from typing import Any

import numpy as np

HEADER = "inference-header-content-length"  # The size of the JSON that comes before the tensors.
NUMBER_TYPES = {
    **{f"INT{bits}": np.dtype(f"<i{bits // 8}") for bits in (8, 16, 32, 64)},
    **{f"UINT{bits}": np.dtype(f"<u{bits // 8}") for bits in (8, 16, 32, 64)},
    **{f"FP{bits}": np.dtype(f"<f{bits // 8}") for bits in (16, 32, 64)},
}
_LENGTH = struct.Struct("<I")  # Comes before each element of a BYTES tensor.


def decode(data: bytes, datatype: str, count: int) -> Any:
    """An array, or a list of strings. Raises ValueError unless `data` holds just `count` values."""
    if datatype != "BYTES":
        return np.frombuffer(data, NUMBER_TYPES[datatype]).reshape(count)
    strings, end = [], 0
    while len(strings) < count and end + _LENGTH.size <= len(data):
        start = end + _LENGTH.size
        end = start + _LENGTH.unpack_from(data, end)[0]
        strings.append(data[start:end].decode())
    if (len(strings), end) != (count, len(data)):
        raise ValueError("the lengths do not add up")
    return strings


def encode(values: Any, datatype: str) -> bytes:
    if datatype != "BYTES":
        return np.asarray(values, NUMBER_TYPES[datatype]).tobytes()
    elements = {text: _LENGTH.pack(len(text.encode())) + text.encode() for text in set(values)}
    return b"".join(map(elements.__getitem__, values))
