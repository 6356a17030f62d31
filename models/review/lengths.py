"""Calibration that depends on a text's length."""

from collections.abc import Sequence
from typing import Any, NamedTuple

import numpy as np

from hitormiss.models.arrays import Floats, Ints

_LONGEST = 10_000  # A damaged file must not ask for a huge table.


class LengthCalibration(NamedTuple):
    """log-odds = offset + slope * the sum of the weights, each given at a few lengths.

    Between those they are linear in the logarithm of the length, and beyond them constant.
    """

    lengths: Sequence[int] = (1,)
    slopes: Sequence[float] = (1.0,)
    offsets: Sequence[float] = (0.0,)

    def basis(self, lengths: Ints) -> Floats:
        """For each text, how much each of `self.lengths` counts. A row adds up to 1."""
        at, knots = np.log(np.maximum(lengths, 1)), np.log(self.lengths)
        return np.column_stack([np.interp(at, knots, unit) for unit in np.eye(len(knots))])

    def table(self) -> Floats:
        """The slopes and the offsets, as two rows with a column for each length up to the last."""
        if not 1 <= min(self.lengths) <= max(self.lengths) <= _LONGEST:
            raise ValueError("its calibration is for impossible lengths")
        basis = self.basis(np.arange(self.lengths[-1] + 1))
        table: Floats = (basis * np.array([self.slopes, self.offsets])[:, None]).sum(axis=2)
        if not np.isfinite(table).all():
            raise ValueError("its calibration is not finite")
        return table

    def to_contents(self) -> dict[str, Any]:
        return {name: np.asarray(values).tolist() for name, values in self._asdict().items()}
