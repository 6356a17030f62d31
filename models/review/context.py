"""Which words are negated, and which a writer only concedes or wishes for."""

from collections.abc import Mapping, Sequence
from enum import IntEnum

import numpy as np
from numpy.typing import NDArray

from models.arrays import Flags, Ints
from models.review.tokens import BOUNDARY


class Stance(IntEnum):
    PLAIN = 0
    AFTER_CONTRAST = 1  # "... but dull"
    BEFORE_CONTRAST = 2  # "well acted but ..."
    CONCEDED = 3  # "despite a slow start"
    WISHED = 4  # "should have been a delight"


# One bit for each thing that a token can do. The first seven reach forward to later tokens.
_ROLES = (
    *("negation", "reversal", "negation_end", "concession", "wish", "clause_end", "contrast"),
    *("comma", "alternative", "idiom", "two_tokens"),
)
_BIT = {role: 1 << place for place, role in enumerate(_ROLES)}
_REACHING = np.array([_BIT[role] for role in _ROLES[:7]], dtype=np.int32)[:, None]
_CLAUSE_END = _BIT["clause_end"] | _BIT["negation_end"]


class Context:
    """Reads cues, which are phrases of one or two tokens listed by role."""

    def __init__(self, cues: Mapping[str, Sequence[str]], ids: Mapping[bytes, int]) -> None:
        phrases = [
            (role, [ids[token] for token in phrase.encode().split()])
            for role, listed in cues.items()
            for phrase in listed
        ]
        cue_ids = sorted({ids[BOUNDARY]}.union(*(tokens for _, tokens in phrases)))
        self._width = len(cue_ids) + 1
        self._cue = np.zeros(max(ids.values()) + 1, dtype=np.int32)
        self._cue[cue_ids] = np.arange(1, self._width)

        # roles[a, b] is what cue token a does when b follows it.
        roles = np.zeros((self._width, self._width), dtype=np.int32)
        roles[self._cue[ids[BOUNDARY]]] = _BIT["clause_end"]
        for role, tokens in phrases:
            roles[tuple(self._cue[tokens])] |= _BIT[role] | _BIT["two_tokens"] * (len(tokens) - 1)
        roles[roles & _BIT["idiom"] > 0] = _BIT["two_tokens"]
        roles[roles & (_BIT["clause_end"] | _BIT["contrast"]) > 0] |= _CLAUSE_END
        self._roles = roles.ravel()

    def read(self, ids: Ints, text_of: Ints, starts: Ints) -> tuple[Flags, Ints]:
        """Whether each token is negated, and its Stance."""
        cue = self._cue.take(ids)
        pair = cue * self._width
        pair[:-1] += cue[1:]
        roles = self._roles.take(pair)
        roles[1:] *= roles[:-1] < _BIT["two_tokens"]  # The "but" of "anything but" is no contrast.
        self._end_clauses_at_commas(roles, text_of)

        place = np.arange(len(ids), dtype=np.int32)
        # Each row holds the place of the latest token with that role.
        latest = np.maximum.accumulate((roles & _REACHING > 0) * place, axis=1)
        negation, reversal, negation_end, concession, wish, clause_end, contrast = latest

        # "Never fails to entertain": a reversal undoes a negation, but "no wit no heart" does not.
        in_scope = (negation > negation_end) ^ (reversal > negation_end)
        negated = np.zeros(len(ids), dtype=bool)
        negated[1:] = in_scope[:-1] & (negation_end[1:] < place[1:])

        has_contrast = np.maximum.reduceat(contrast, starts) > starts
        after_contrast = contrast > starts.take(text_of)
        stance = has_contrast.take(text_of) * Stance.BEFORE_CONTRAST.value - after_contrast
        stance[starts] = Stance.PLAIN.value
        stance[concession > clause_end] = Stance.CONCEDED.value
        stance[wish > clause_end] = Stance.WISHED.value
        return negated, stance

    @staticmethod
    def _end_clauses_at_commas(roles: NDArray[np.int32], text_of: Ints) -> None:
        """A comma ends a clause, unless it is inside a list: "not moving, clever, or new"."""
        (commas,) = (roles & _BIT["comma"]).nonzero()
        if commas.size:
            second = np.minimum(commas + 2, len(roles) - 1)
            in_list = (roles.take(commas + 1) & _BIT["alternative"]) | (
                roles.take(second) & (_BIT["alternative"] | _BIT["comma"])
            ) * (text_of.take(second) == text_of.take(commas))
            roles[commas[in_list == 0]] |= _CLAUSE_END
