import numpy as np

from models.arrays import Flags, Ints, Keys


class KeyTable:
    """Finds evenly spread 32-bit keys in a sorted array, several times faster than bisection."""

    def __init__(self, keys: Keys) -> None:
        # A last key that no other exceeds stops every search.
        self.keys = np.append(keys, np.uint32(2**32 - 1))
        bits = max(len(keys).bit_length(), 1)
        self._shift = 32 - bits
        # _first[b] is the place of the first key whose top bits are b or more.
        self._first = np.zeros(2**bits + 1, dtype=np.int32)
        np.add.at(self._first[1:], keys >> self._shift, np.int32(1))
        np.cumsum(self._first, out=self._first)

    def find(self, wanted: Keys) -> tuple[Ints, Flags]:
        """Each key's place, and whether it is there. The place of a missing key is still valid."""
        places = self._first.take(wanted >> self._shift).astype(np.int64)
        # Most keys are first or second under their top bits; few are left to bisect.
        places += self.keys.take(places) < wanted
        there = self.keys.take(places)
        (behind,) = (there < wanted).nonzero()
        if behind.size:
            places[behind] = self.keys.searchsorted(wanted.take(behind))
            there = self.keys.take(places)
        return places, (there == wanted) & (places < len(self.keys) - 1)
