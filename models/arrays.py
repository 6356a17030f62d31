"""Array types, and arrays as the built-in values that a model file may hold."""

from typing import Any

import numpy as np
from numpy.typing import NDArray

Floats = NDArray[np.float64]
Ints = NDArray[np.int64]
Flags = NDArray[np.bool_]
Keys = NDArray[np.uint32]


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
