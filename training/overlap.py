"""Recognising a model's training rows in another file, whatever its format.

A model keeps the smallest of its rows' 32-bit hashes: an even sample that gives no row away.
"""

import zlib
from typing import Any

import numpy as np
import polars as pl

from hitormiss.models.arrays import Keys, pack_sorted, unpack_sorted
from hitormiss.training.workflow import workflow_for

_SAMPLE = 30_000


def _hashes(task: str, rows: pl.DataFrame) -> Keys:
    keys = rows.select(workflow_for(task).row_key()).to_series().drop_nulls()
    return np.fromiter(map(zlib.crc32, keys.cast(pl.Binary).to_list()), np.uint32)


def fingerprints(task: str, rows: pl.DataFrame) -> dict[str, Any]:
    hashes = np.unique(_hashes(task, rows))
    limit = int(hashes[_SAMPLE - 1]) if len(hashes) > _SAMPLE else 2**32 - 1
    return {"limit": limit, "hashes": pack_sorted(hashes[:_SAMPLE])}


def share_seen(task: str, rows: pl.DataFrame, seen: dict[str, Any]) -> float:
    """An estimate of the share of `rows` that the model trained on."""
    hashes = _hashes(task, rows)
    sampled = hashes[hashes <= seen["limit"]]
    return float(np.isin(sampled, unpack_sorted(seen["hashes"])).mean()) if len(sampled) else 0.0
