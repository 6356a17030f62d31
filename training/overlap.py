"""Recognising a model's training rows in another file, whatever its format.

A model keeps a Bloom filter of its rows' keys, and those of the models that it started from.
A format 1 file has a sample instead: its rows' smallest hashes, up to a `limit`.
"""

import zlib
from typing import Any, NamedTuple

import numpy as np
import polars as pl
from numpy.typing import NDArray

from hitormiss.models.arrays import Flags, Keys, unpack_sorted
from hitormiss.models.predictor import Predictor
from hitormiss.training.workflow import workflow_for

PARENT = "parent"  # In a card, the candidate that is the starting model as it is.
# These sizes take about one new row in 300 for a training row. A small filter errs far less.
_BITS_A_ROW, _PROBES, _MIN_BYTES = 12, 8, 2**15
_ODD_MULTIPLIER = np.uint64(0x9E3779B97F4A7C15)  # 2**64 over the golden ratio.
_NOTABLE_SHARE = 0.02
# Many people write "Great movie!", so short keys show an overlap only if nearly all rows match.
_DISTINCTIVE_BYTES, _NEARLY_ALL = 20, 0.9
_CHANCE_DEVIATIONS = 5  # Matches count once they are this far beyond what chance would give.


class Overlap(NamedTuple):
    seen: Flags  # For each row, whether the model may have trained on it.
    share: float  # Of the rows that could be checked. Chance and a few stock phrases count as 0.
    is_checked: bool  # False if most rows, or most of the model's, had nothing to be known by.


def fingerprints(task: str, rows: pl.DataFrame, parent: Predictor | None = None) -> dict[str, Any]:
    """What a model that learned from `rows`, starting from `parent`, keeps in its file."""
    hashes = _hashes(_keys(task, rows))
    bits = np.zeros(8 * max(len(hashes) * _BITS_A_ROW // 8, _MIN_BYTES), dtype=bool)
    bits[_probes(hashes, len(bits))] = True
    kept = inherited(parent) if parent else {}
    return kept | {
        "filters": [*kept.get("filters", ()), np.packbits(bits).tobytes()],
        "lacks_keys": kept.get("lacks_keys", False) or 2 * len(hashes) < len(rows),
    }


def inherited(parent: Predictor) -> dict[str, Any]:
    """The fingerprints of a model that learned only what `parent` did."""
    return dict(parent.contents["fingerprints"], parent_files=sorted(files(parent)))


def files(model: Predictor) -> set[str]:
    """The checksums of the files that the model, or one that it started from, trained on."""
    own = {source["sha256"] for source in model.card["data"]["sources"]}
    candidates = model.card.get("candidates", ())
    if any(candidate["kept"] and candidate["name"] == PARENT for candidate in candidates):
        own.clear()  # These files only measured it.
    return own.union(model.contents["fingerprints"].get("parent_files", ()))


def find(model: Predictor, rows: pl.DataFrame) -> Overlap:
    kept = model.contents["fingerprints"]
    keys = _keys(model.task, rows)
    hashes = _hashes(keys)
    matches, error_rate = np.zeros(len(hashes), dtype=bool), 0.0
    for packed in kept.get("filters", ()):
        bits = np.unpackbits(np.frombuffer(packed, np.uint8)).view(bool)
        matches |= bits[_probes(hashes, len(bits))].all(axis=0)
        error_rate += (np.count_nonzero(bits) / len(bits)) ** _PROBES
    is_distinctive = (keys.drop_nulls().str.len_bytes() >= _DISTINCTIVE_BYTES).to_numpy()
    is_real = _is_beyond_chance(matches[is_distinctive], error_rate) or (
        _is_beyond_chance(matches, error_rate) and matches.mean() >= _NEARLY_ALL
    )
    share = float(matches.mean()) if is_real else 0.0

    is_checked = 2 * len(hashes) > len(rows) and not kept.get("lacks_keys")
    if "limit" in kept:
        is_sampled = hashes <= kept["limit"]
        is_checked = is_checked and bool(is_sampled.any())
        in_sample = np.isin(hashes, unpack_sorted(kept["hashes"]))
        sample_share = float(in_sample.sum() / max(is_sampled.sum(), 1))
        if sample_share >= _NOTABLE_SHARE:
            # A row outside the sample cannot be cleared.
            matches |= in_sample | ~is_sampled
            share = max(share, sample_share)

    seen = np.zeros(len(rows), dtype=bool)
    if share < _NOTABLE_SHARE:
        return Overlap(seen, 0.0, is_checked)
    seen[keys.is_not_null().to_numpy()] = matches
    return Overlap(seen, share, is_checked)


def _is_beyond_chance(matches: Flags, error_rate: float) -> bool:
    expected = len(matches) * error_rate
    return bool(matches.sum() > expected + _CHANCE_DEVIATIONS * expected**0.5)


def _keys(task: str, rows: pl.DataFrame) -> pl.Series:
    return rows.with_columns(key=workflow_for(task).row_key())["key"]


def _hashes(keys: pl.Series) -> Keys:
    return np.fromiter(map(zlib.crc32, keys.drop_nulls().cast(pl.Binary).to_list()), np.uint32)


def _probes(hashes: Keys, bits: int) -> NDArray[np.uint64]:
    """The bits that stand for each hash, shaped (probes, hashes). Model files depend on this."""
    mixed = hashes.astype(np.uint64) * _PROBES + np.arange(_PROBES, dtype=np.uint64)[:, None]
    for _ in range(2):
        mixed *= _ODD_MULTIPLIER
        mixed ^= mixed >> 32
    return mixed % np.uint64(bits)
