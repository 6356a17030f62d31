"""The shot types, positions and players that one model saw, as the numbers that index its weights.

Code 0 always means "not given". A name that the model cannot use gets code 0 and a note.
"""

from collections.abc import Callable, Iterable, Sequence
from functools import partial
from operator import itemgetter
from typing import Any, Generic, TypeVar

import numpy as np

from hitormiss.models.shot.names import FAMILIES, family_of, position_of
from hitormiss.models.spelling import name_key, nearest_to_each

Name = str | int | None
Meaning = TypeVar("Meaning")
_REMEMBERED_SPELLINGS = 4096
_COMPARED_CHARACTERS = 32  # Longer than real names, and longer ones are slow to compare.


class _Spellings(Generic[Meaning]):
    """What each way of writing a name means. Callers repeat a few, so each is worked out once."""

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
        known = known.copy() if len(known) < _REMEMBERED_SPELLINGS else {}
        new = list(distinct.difference(known))
        known.update(zip(new, self._work_out(new), strict=True))
        self._known = known
        return _each(known, names)


def _each(known: dict[Name, Meaning], names: Sequence[Name]) -> Sequence[Meaning]:
    # itemgetter is the fastest way, but gives a tuple only for two names or more.
    return itemgetter(*names)(known) if len(names) > 1 else [known[name] for name in names]


def _entries(resolve: Callable[[str], tuple[int, bool]]) -> _Spellings[int]:
    """Each spelling as twice its code, plus one if it deserves a note."""

    def entry(name: Name) -> int:
        code, is_exact = (0, True) if name is None else resolve(str(name))
        return 2 * code + (not is_exact)

    return _Spellings(partial(map, entry))


class Roster:
    def __init__(
        self, shot_types: list[str], positions: list[str], players: list[dict[str, Any]]
    ) -> None:
        """`shot_types` holds families and actions. A player has a `name`, `id` and `aliases`."""
        self.shot_types, self.positions, self.players = shot_types, positions, players
        self._type_codes = {name_key(name): code for code, name in enumerate(shot_types, 1)}
        self._position_codes = {name: code for code, name in enumerate(positions, 1)}
        self._player_codes: dict[str, int] = {}
        self._suggestions: dict[str, str] = {}
        # Backwards, so that of two namesakes the one listed first keeps the name.
        for code, player in reversed(list(enumerate(players, 1))):
            for spelling in filter(None, (player["name"], player["id"], *player["aliases"])):
                self._player_codes[name_key(spelling)] = code
            if name := player["name"]:
                for spelling in (name, name.split(maxsplit=1)[-1]):
                    self._suggestions[name_key(spelling)] = name
        self.family_codes = np.array(
            [0, *(FAMILIES.index(family_of(name) or "") + 1 for name in shot_types)]
        )
        self.type_spellings = _entries(self._shot_type)
        self.position_spellings = _entries(self._position)
        self.player_spellings = _entries(self._player)
        self.unknown_player_notes = _Spellings(self._note_on_each)

    def to_contents(self) -> dict[str, Any]:
        return {"shot_types": self.shot_types, "positions": self.positions, "players": self.players}

    def _shot_type(self, name: str) -> tuple[int, bool]:
        code = self._type_codes.get(name_key(name))
        return (code, True) if code else (self._type_codes.get(family_of(name) or "", 0), False)

    def _position(self, name: str) -> tuple[int, bool]:
        code = self._position_codes.get(position_of(name) or "", 0)
        return code, code > 0

    def _player(self, name: str) -> tuple[int, bool]:
        code = self._player_codes.get(name_key(name), 0)
        return code, code > 0

    def shot_type_note(self, code: int) -> str:
        if not code:
            return "The model saw no shots of this type, so shot_type was set aside."
        return f"The model does not know this action; used its family, {self.shot_types[code - 1]}."

    def _note_on_each(self, names: list[Name]) -> list[str]:
        keys = [name_key(str(name))[:_COMPARED_CHARACTERS] for name in names]
        # A player may match twice, by full name and by surname.
        matches = nearest_to_each(keys, list(self._suggestions), 6)
        notes = []
        for key, spellings in zip(keys, matches, strict=True):
            note = "Unknown player; used the league average."
            if spellings and not key.isdigit():
                players = list(dict.fromkeys(map(self._suggestions.__getitem__, spellings)))
                note += f" Nearest names: {', '.join(players[:3])}."
            notes.append(note)
        return notes
