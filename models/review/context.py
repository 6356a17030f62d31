"""Which words are negated, and which a writer only concedes or wishes for.

Cue phrases flip four switches, and each switch stays as it is until a later cue flips it. The rules
are written for one token at a time, tabulated, and applied to all tokens with a few lookups.
"""

from collections import defaultdict
from collections.abc import Mapping, Sequence
from enum import IntEnum
from itertools import product

import numpy as np

from hitormiss.models.arrays import Ints
from hitormiss.models.review.tokens import BOUNDARY
from hitormiss.models.review.vocabulary import ONE, Tokens

Roles = frozenset[str]


class Stance(IntEnum):
    PLAIN = 0
    AFTER_CONTRAST = 1  # "... but dull"
    BEFORE_CONTRAST = 2  # "well acted but ..."
    CONCEDED = 3  # "despite a slow start"
    WISHED = 4  # "should have been a delight"


# A token's context is 2 * its Stance, plus 1 if it is negated.
CONTEXTS = 2 * len(Stance)

# The switches' positions, as bits that add up to one state. The last holds for a whole text.
_NEGATION, _REVERSAL, _CONCESSION, _WISH, _CONTRAST, _TEXT_HAS_CONTRAST = 1, 2, 4, 8, 16, 32
_STATES = 64
_TURNING_ROLES = {"negation", "reversal", "concession", "wish", "contrast"}
_STAYS = -(2**40)
# What matters about the next token and the one after it, for telling a list from a new clause.
_NEXT, _AFTER_NEXT = ("other", "alternative", "boundary"), (False, True)
# A case is one combination of `_switches`'s arguments, numbered in the order of itertools.product.
# These are the steps in that number for the next token, for being absorbed, and for the roles.
_NEXT_STEP = len(_AFTER_NEXT)
_ABSORBED_STEP = _NEXT_STEP * len(_NEXT)
_ROLES_STEP = _ABSORBED_STEP * 2


def _switches(roles: Roles, is_absorbed: bool, following: str, then_list: bool) -> list[int]:
    """How one token sets the switches for negation, reversal, the clause, and contrast."""
    # The second token of a cue does nothing of its own: "anything but" is no contrast.
    roles = frozenset() if is_absorbed or "idiom" in roles else roles
    # A comma ends a clause, unless it is inside a list: "not moving, clever, or new".
    in_list = following == "alternative" or (then_list and following != "boundary")
    ends_clause = bool(roles & {"boundary", "clause_end", "contrast"}) or (
        "comma" in roles and not in_list
    )
    negation = 0 if ends_clause or "negation_end" in roles else _STAYS
    clause = _WISH if "wish" in roles else _CONCESSION if "concession" in roles else _STAYS
    return [
        _NEGATION if "negation" in roles else negation,
        _REVERSAL if "reversal" in roles else negation,
        0 if ends_clause else clause,
        _CONTRAST if "contrast" in roles else 0 if "boundary" in roles else _STAYS,
    ]


def _stance(state: int) -> Stance:
    for bit, stance in (
        (_WISH, Stance.WISHED),
        (_CONCESSION, Stance.CONCEDED),
        (_CONTRAST, Stance.AFTER_CONTRAST),
        (_TEXT_HAS_CONTRAST, Stance.BEFORE_CONTRAST),
    ):
        if state & bit:
            return stance
    return Stance.PLAIN


_STANCE_OF = np.array([2 * _stance(state) for state in range(_STATES)])
# "Never fails to entertain": a reversal undoes a negation, but "no wit no heart" does not.
_NEGATES_NEXT = np.array(
    [bool(state & _NEGATION) != bool(state & _REVERSAL) for state in range(_STATES)], dtype=np.int64
)


class Context:
    def __init__(self, cues: Mapping[str, Sequence[str]], ids: Mapping[bytes, int], size: int):
        """`cues` lists phrases of one or two tokens by role. Token ids are below `size`."""
        roles: dict[tuple[int, ...], set[str]] = defaultdict(set, {(ids[BOUNDARY],): {"boundary"}})
        for role, phrases in cues.items():
            for phrase in phrases:
                roles[tuple(ids[token] for token in phrase.encode().split())].add(role)
        cue_ids = sorted(set().union(*roles))
        width = len(cue_ids) + 1
        self._cue = np.zeros(size, dtype=np.min_scalar_type(width**2))
        self._cue[cue_ids] = np.arange(1, width)
        self._width = np.array(width, dtype=self._cue.dtype)

        # kind_of[a, b] numbers the roles that cue token a has when b follows it.
        kinds: dict[Roles, int] = {frozenset(): 0}
        kind_of = np.zeros((width, width), dtype=np.int64)
        for tokens in sorted(roles, key=len):
            own = roles[tokens] | roles.get(tokens[:1], set())
            kind = frozenset(own | {"two_tokens"} if len(tokens) == 2 else own)
            kind_of[tuple(self._cue[list(tokens)])] = kinds.setdefault(kind, len(kinds))

        # What each kind of token adds to the number of a case: its own, and its neighbours'.
        cases = product(kinds, (False, True), _NEXT, _AFTER_NEXT)
        self._switches = np.array([_switches(*case) for case in cases]).T.copy()
        parts = [
            (
                _ROLES_STEP * number,
                _ABSORBED_STEP * ("two_tokens" in kind),
                _NEXT_STEP * max(place * (role in kind) for place, role in enumerate(_NEXT)),
                bool(kind & {"alternative", "comma"}),
            )
            for kind, number in kinds.items()
        ]
        self._case_parts = np.array(parts, dtype=np.int16).T.take(kind_of.ravel(), axis=1)
        self._turns_on = np.array([bool(kind & _TURNING_ROLES) for kind in kinds])[kind_of.ravel()]

    def read(self, tokens: Tokens) -> Ints:
        """Each token's context."""
        cue = self._cue.take(tokens.ids)
        pair = cue * self._width
        pair[:-1] += cue[1:]
        # Half of all short reviews turn no switch on, and the rest of the work can be skipped.
        if not np.count_nonzero(self._turns_on.take(pair)):
            return np.zeros(len(pair), dtype=np.int64)
        parts = self._case_parts.take(pair, axis=1)
        case = parts[0]
        case[1:] += parts[1, :-1]  # From the previous token.
        case[:-1] += parts[2, 1:]  # From the next.
        case[:-2] += parts[3, 2:]  # From the one after it.

        # Only tokens with a role set switches. With its place in the high bits, the latest setting
        # of each switch is the greatest.
        has_role = case >= _ROLES_STEP
        (places,) = has_role.nonzero()
        switches = self._switches.take(case.take(places), axis=1)
        switches += places * _STATES
        np.maximum.accumulate(switches, axis=1, out=switches)
        switches &= _STATES - 1
        state = np.add.reduce(switches).take(np.add.accumulate(has_role) - ONE)
        contrast = np.maximum.reduceat(switches[-1], places.searchsorted(tokens.starts))
        state += (contrast + contrast).take(tokens.text_of)

        context: Ints = _STANCE_OF.take(state)
        context[1:] += _NEGATES_NEXT.take(state[:-1])
        return context
