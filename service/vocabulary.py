"""Fields whose values come from a short list, which people spell in many ways."""

from collections.abc import Callable

from hitormiss.models.shot import names

_MOST_APPROVED = 256


class Vocabulary:
    def __init__(self, meaning: Callable[[str], str | None], advice: Callable[[str], str]) -> None:
        self._meaning, self._advice = meaning, advice
        # Spellings that have passed `check`. Replaced, never changed, since threads share it.
        self.approved: frozenset[str] = frozenset()

    def check(self, spelling: str) -> str:
        if spelling not in self.approved:
            if not self._meaning(spelling):
                raise ValueError(self._advice(spelling))
            kept = self.approved if len(self.approved) < _MOST_APPROVED else frozenset()
            self.approved = kept | {spelling}
        return spelling


SHOT_TYPES = Vocabulary(names.family_of, names.unknown_shot_type)
POSITIONS = Vocabulary(names.position_of, lambda _: names.UNKNOWN_POSITION)
