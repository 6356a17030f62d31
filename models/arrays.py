"""Array types, and arrays as the built-in values that a model file may hold."""

import struct
from collections.abc import Sequence
from typing import Any

import numpy as np
from numpy.typing import NDArray

Floats = NDArray[np.float64]
Ints = NDArray[np.int64]
Flags = NDArray[np.bool_]
Keys = NDArray[np.uint32]


def as_ints(values: Sequence[int]) -> Ints:
    """`struct` reads Python's numbers up to three times as fast as NumPy does."""
    return np.frombuffer(struct.Struct(f"{len(values)}q").pack(*values), np.int64)


def as_floats(values: Sequence[float | None]) -> Floats:
    """None becomes NaN."""
    try:
        return np.frombuffer(struct.Struct(f"{len(values)}d").pack(*values), np.float64)
    except struct.error:
        return np.array(values, np.float64)


def pack(array: NDArray[Any]) -> dict[str, Any]:
    return {"dtype": array.dtype.str, "shape": list(array.shape), "bytes": array.tobytes()}


def unpack(packed: dict[str, Any]) -> NDArray[Any]:
    array = np.frombuffer(packed["bytes"], dtype=packed["dtype"]).reshape(packed["shape"])
    if not np.isfinite(array).all():
        raise ValueError("an array holds a value that is not a finite number")
    return array


def pack_sorted(keys: Keys) -> dict[str, Any]:
    """Store the gaps between ascending keys, which are small and so compress well."""
    return pack(np.diff(keys, prepend=np.uint32(0)))


def unpack_sorted(packed: dict[str, Any]) -> Keys:
    return np.cumsum(unpack(packed), dtype=np.uint32)
