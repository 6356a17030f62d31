"""The shot types, positions and players that one model saw, as the codes that index its weights.

Codes count from 1 in the order of each list. After the last player comes the newcomer, who stands
in for every player whom the model does not know.
"""

from collections.abc import Sequence
from functools import cached_property
from typing import Any

from hitormiss.models.shot.names import family_of, name_parts, player_key, position_of
from hitormiss.models.shot.spellings import Match, Spellings
from hitormiss.models.spelling import name_key, nearest_to_each

Player = dict[str, Any]  # A `name`, an `id` (either may be None) and other names as `aliases`.

_SUGGESTIONS = 3
_WAYS_TO_CALL = 3  # By full name, surname or first name.
_COMPARED_CHARACTERS = 32  # Longer than real names, and longer ones are slow to compare.
_SHORTEST_NICKNAME = 3


class Roster:
    def __init__(
        self, shot_types: list[str], positions: list[str], players: list[Player], has_newcomer: bool
    ) -> None:
        """`shot_types` holds families and actions. Players with the most shots come first."""
        self.shot_types, self.positions, self.players = shot_types, positions, players
        self.newcomer = len(players) + 1 if has_newcomer else 0
        self.code_counts = {
            "shot_type": len(shot_types) + 1,
            "position": len(positions) + 1,
            "player": len(players) + 1 + has_newcomer,
        }
        self.families = [None, *map(family_of, shot_types)]  # By shot_type code.
        if None in self.families[1:] or not all(map(_is_player, players)):
            raise ValueError("the roster holds something that is no shot type or player")
        self._type_codes = {name_key(name): code for code, name in enumerate(shot_types, 1)}
        self._position_codes = {name: code for code, name in enumerate(positions, 1)}
        self.spellings = {
            "shot_type": Spellings(self._shot_type),
            "position": Spellings(self._position),
            "player": Spellings(self._player),
        }

    def to_contents(self) -> dict[str, Any]:
        lists = {"shot_types": self.shot_types, "positions": self.positions}
        return lists | {"players": self.players, "has_newcomer": self.newcomer > 0}

    def find(self, name_or_id: str | int) -> Player | None:
        code, is_stand_in = self._player(str(name_or_id))
        return None if is_stand_in else self.players[code - 1]

    def find_despite_id(self, name: str) -> Player | None:
        """Who has this name, in a row whose id is unknown.

        Sources number players differently, so the name still counts, but only as it is spelled:
        Gary Payton, under an id of his own, is not Gary Payton II.
        """
        player = self.find(name)
        is_exact = name_key(name) in self._player_codes[0]
        return player if player and (is_exact or not player["id"]) else None

    def suggestions_for_each(self, names: Sequence[str]) -> list[list[str]]:
        """The known players nearest to each name. An id is near to none."""
        keys = ["".join(name_parts(name))[:_COMPARED_CHARACTERS] for name in names]
        nearest = nearest_to_each(keys, list(self._called), _SUGGESTIONS * _WAYS_TO_CALL)
        return [
            []
            if key.isdigit()
            else [*dict.fromkeys(map(self._called.__getitem__, near))][:_SUGGESTIONS]
            for key, near in zip(keys, nearest, strict=True)
        ]

    def _shot_type(self, name: str) -> Match:
        if code := self._type_codes.get(name_key(name)):
            return Match(code)
        return Match(self._type_codes.get(family_of(name) or "", 0), is_stand_in=True)

    def _position(self, name: str) -> Match:
        code = self._position_codes.get(position_of(name) or "", 0)
        return Match(code, is_stand_in=not code)

    def _player(self, name: str) -> Match:
        exact, loose = self._player_codes
        code = exact.get(name_key(name)) or loose.get(player_key(name))
        if not code and len(parts := name_parts(name)) > 1:
            # The league lists Nicolas Claxton as Nic, and Cameron Thomas as Cam.
            first, surname = parts[0][:_COMPARED_CHARACTERS], "".join(parts[1:])
            shortened = (first[:end] for end in range(_SHORTEST_NICKNAME, len(first)))
            code = next(filter(None, (self._by_parts.get((s, surname)) for s in shortened)), None)
        return Match(code) if code else Match(self.newcomer, is_stand_in=True)

    # The tables below are made when first needed, so that start-up does not pay for them.

    @cached_property
    def _player_codes(self) -> tuple[dict[str, int], dict[str, int]]:
        """By exact and by loose spelling. Of two namesakes, the one listed first keeps the name."""
        exact: dict[str, int] = {}
        loose: dict[str, int] = {}
        for code, player in enumerate(self.players, 1):
            for spelling in filter(None, (player["name"], player["id"], *player["aliases"])):
                exact.setdefault(name_key(spelling), code)
                loose.setdefault(player_key(spelling), code)
        return exact, loose

    @cached_property
    def _by_parts(self) -> dict[tuple[str, str], int]:
        """Codes by first name and surname."""
        codes: dict[tuple[str, str], int] = {}
        for code, player in enumerate(self.players, 1):
            if parts := name_parts(player["name"] or ""):
                codes.setdefault((parts[0], "".join(parts[1:])), code)
        return codes

    @cached_property
    def _called(self) -> dict[str, str]:
        """Whom each full name, surname and first name most likely means."""
        called: dict[str, str] = {}
        for (first, surname), code in self._by_parts.items():
            for key in filter(None, (first + surname, surname, first)):
                called.setdefault(key, self.players[code - 1]["name"])
        return called


def _is_player(player: Player) -> bool:
    spellings = (player["name"] or "", player["id"] or "", *player["aliases"])
    return all(isinstance(spelling, str) for spelling in spellings)
