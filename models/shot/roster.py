"""The shot types, positions and players that one model saw, as the numbers that index its weights.

Code 0 always means "not given". A name that the model cannot use gets code 0 and a note.
"""

from collections.abc import Callable, Sequence
from typing import Any

import numpy as np

from models.arrays import Ints
from models.shot.names import FAMILIES, family_of, name_key, nearest, position_of

Name = str | int | None
_REMEMBERED_SPELLINGS = 4096


class _Spellings(dict[Name, int]):
    """Maps each spelling to twice its code, plus one if it deserves a note."""

    def __init__(self, resolve: Callable[[str], tuple[int, bool]]) -> None:
        super().__init__({None: 0})
        self._resolve = resolve

    def __missing__(self, name: Name) -> int:
        code, is_exact = self._resolve(str(name))
        entry = 2 * code + (not is_exact)
        if len(self) < _REMEMBERED_SPELLINGS:
            self[name] = entry
        return entry

    def look_up(self, names: Sequence[Name]) -> Ints:
        return np.fromiter(map(self.__getitem__, names), np.int64, len(names))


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
        self.type_spellings = _Spellings(self._shot_type)
        self.position_spellings = _Spellings(self._position)
        self.player_spellings = _Spellings(self._player)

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

    def player_note(self, name: Name) -> str:
        note = "Unknown player; used the league average."
        key = name_key(str(name))
        if key.isdigit() or not self._suggestions:
            return note
        spellings = self._suggestions.keys()
        names = dict.fromkeys(self._suggestions[match] for match in nearest(key, spellings, 6))
        return f"{note} Nearest names: {', '.join(list(names)[:3])}."
