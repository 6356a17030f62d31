"""A histogram that takes a whole batch at once.

This module alone uses prometheus_client's internals. pyproject.toml caps its version for it, and
tests/service/test_observability.py fails if they change.
"""

import numpy as np
from prometheus_client import Histogram

from hitormiss.models.arrays import Floats

TENTHS = tuple(tenth / 10 for tenth in range(1, 11))
_FEW = 8


class ShareHistogram(Histogram):
    """For numbers from 0 to 1, with TENTHS as its buckets."""

    def observe_all(self, shares: Floats) -> None:
        if len(shares) <= _FEW:
            for share in shares.tolist():
                self.observe(share)
            return
        self._sum.inc(float(shares.sum()))
        counts = np.bincount(np.ceil(len(TENTHS) * shares).astype(np.int64), minlength=2).tolist()
        counts[1] += counts[0]  # The first bucket also holds 0.
        for bucket, count in zip(self._buckets, counts[1:], strict=False):
            if count:
                bucket.inc(count)
