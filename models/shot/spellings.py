"""Turning a column of names into numbers. Callers repeat a few, so each is worked out once."""

from collections.abc import Callable, Iterable, Sequence
from operator import itemgetter
from typing import Generic, NamedTuple, TypeVar

import numpy as np

from hitormiss.models.answers import Categorical
from hitormiss.models.arrays import Flags, Ints, as_ints

Name = str | int | None
Meaning = TypeVar("Meaning")
_REMEMBERED_NAMES = 4096
_FEW_NAMES = 64  # Below this, Python is faster than NumPy.


class NameTable(Generic[Meaning]):
    """A table of what names mean, which fills itself as they come and has a bounded size."""

    def __init__(self, work_out: Callable[[list[Name]], Iterable[Meaning]]) -> None:
        self._work_out = work_out
        self._known: dict[Name, Meaning] = {}

    def look_up(self, names: Sequence[Name]) -> Sequence[Meaning]:
        known = self._known
        try:
            return _each(known, names)
        except KeyError:
            distinct = set(names)
        # A new table takes the old one's place, since another thread may be reading that.
        known = known.copy() if len(known) < _REMEMBERED_NAMES else {}
        new = list(distinct.difference(known))
        known.update(zip(new, self._work_out(new), strict=True))
        self._known = known
        return _each(known, names)


def _each(known: dict[Name, Meaning], names: Sequence[Name]) -> Sequence[Meaning]:
    # itemgetter is the fastest way, but gives a tuple only for two names or more.
    return itemgetter(*names)(known) if len(names) > 1 else [known[name] for name in names]


class Match(NamedTuple):
    code: int
    is_stand_in: bool = False  # As a family stands in for an action that the model never saw.


class Spellings:
    """The codes of one field's names. Code 0 means "not given"."""

    def __init__(self, match: Callable[[str], Match]) -> None:
        def entry(name: Name) -> int:
            # A stand-in is kept as ~code, which is negative, so that one look-up gives both facts.
            code, is_stand_in = Match(0) if name is None else match(str(name))
            return ~code if is_stand_in else code

        self._entries = NameTable(lambda names: map(entry, names))

    def encode(self, column: Sequence[Name] | Categorical) -> tuple[Ints, Flags | None]:
        """Each row's code, and the rows whose code is a stand-in, if there may be any."""
        if isinstance(column, Categorical):
            found = self._entries.look_up(column.names)
            entries = as_ints(found).take(column.codes)
        else:
            found = self._entries.look_up(column)
            entries = as_ints(found)
        if (min(found, default=0) if len(found) < _FEW_NAMES else entries.min(initial=0)) >= 0:
            return entries, None
        return np.maximum(entries, ~entries), entries < 0
