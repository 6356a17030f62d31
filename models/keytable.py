"""A table of hashed keys in which any key is found with one probe.

Reading memory at random is the main cost of scoring text, so each key's slot is arranged in
advance: keys are grouped by their top bits, and each group gets a seed that scatters its keys into
free slots (hash and displace).
"""

from typing import Any

import numpy as np
from numpy.typing import NDArray

Seeds = NDArray[np.uint16]

# The share of slots that may be filled. A dense table takes seconds to arrange, and is only for
# many keys: a small one might have no arrangement at all.
USUAL_LOAD, DENSE_LOAD = 0.65, 0.86
_SLOTS_PER_GROUP_BITS = 3
_BLOCK = 2**14  # Keys placed at once. Large temporary arrays would leave the process larger.
_GOLDEN = 0x9E3779B97F4A7C15


class KeyTable:
    def __init__(
        self,
        keys: NDArray[Any],
        values: NDArray[Any],
        seeds: Seeds | None = None,
        most_load: float = USUAL_LOAD,
    ) -> None:
        """`keys` are distinct, unsigned and evenly spread. Saved `seeds` spare a search."""
        width = 8 * keys.itemsize
        if seeds is None:
            bits = max(int(len(keys) / most_load).bit_length(), _SLOTS_PER_GROUP_BITS + 1)
        else:
            bits = (seeds.size - 1).bit_length() + _SLOTS_PER_GROUP_BITS
        self._slot_shift = np.array(width - bits, dtype=keys.dtype)
        self._group_shift = np.array(width - bits + _SLOTS_PER_GROUP_BITS, dtype=keys.dtype)
        groups = 2 ** (bits - _SLOTS_PER_GROUP_BITS)
        self.seeds = self._find_seeds(keys, groups) if seeds is None else seeds.reshape(groups)
        self._multipliers = self._multiplier(self.seeds)

        # NumPy has no fast arithmetic at half precision.
        kind = (
            np.promote_types(values.dtype, np.float32) if values.dtype.kind == "f" else values.dtype
        )
        self._entries = np.zeros(2**bits, dtype=[("key", keys.dtype), ("value", kind)])
        for start in range(0, len(keys), _BLOCK):
            block = keys[start : start + _BLOCK]
            entries = np.empty(len(block), dtype=self._entries.dtype)
            entries["key"], entries["value"] = block, values[start : start + _BLOCK]
            slots = self._slots(block, self._multipliers.take(self._groups(block)))
            self._entries.put(slots.astype(np.int64), entries)
        # Wrong seeds send two keys to one slot, and one of them would be lost without a sign.
        if np.count_nonzero(self._entries["key"]) != np.count_nonzero(keys):
            raise ValueError("its hash seeds do not fit its keys")

    def find(self, keys: NDArray[Any]) -> NDArray[Any]:
        """Each key's value, or 0 if it is not there."""
        entries = self._entries.take(self._slots(keys, self._multipliers.take(self._groups(keys))))
        values: NDArray[Any] = entries["value"] * (entries["key"] == keys)
        return values

    def _groups(self, keys: NDArray[Any]) -> NDArray[Any]:
        groups: NDArray[Any] = keys >> self._group_shift
        return groups

    def _slots(self, keys: NDArray[Any], multipliers: NDArray[Any]) -> NDArray[Any]:
        slots: NDArray[Any] = (keys + multipliers) * multipliers >> self._slot_shift
        return slots

    def _multiplier(self, seeds: Seeds) -> NDArray[Any]:
        mixed = (seeds + np.uint64(1)) * np.uint64(_GOLDEN)
        odd: NDArray[Any] = (mixed ^ mixed >> 29 | 1).astype(self._slot_shift.dtype)
        return odd

    def _find_seeds(self, keys: NDArray[Any], groups: int) -> Seeds:
        keys = np.sort(keys)
        if (keys[1:] == keys[:-1]).any():
            raise ValueError("a key is repeated")
        sizes = np.bincount(self._groups(keys).astype(np.int64), minlength=groups)
        firsts = sizes.cumsum() - sizes
        seeds = np.zeros(groups, dtype=np.uint16)
        is_taken = np.zeros(groups << _SLOTS_PER_GROUP_BITS, dtype=bool)
        claimant = np.empty(len(is_taken), dtype=np.int32)
        # The largest groups go first, while most slots are free.
        for size in range(sizes.max(), 0, -1):
            (waiting,) = (sizes == size).nonzero()
            while waiting.size:
                members = keys[firsts[waiting, None] + np.arange(size)]
                slots = self._slots(members, self._multiplier(seeds[waiting, None]))
                (free,) = (~is_taken[slots].any(axis=1)).nonzero()
                # Of the keys that want one slot, only one finds its own number there.
                numbers = np.arange(len(free) * size).reshape(-1, size)
                claimant[slots[free]] = numbers
                placed = free[(claimant[slots[free]] == numbers).all(axis=1)]
                is_taken[slots[placed]] = True
                waiting = np.delete(waiting, placed)
                seeds[waiting] += 1
        return seeds
