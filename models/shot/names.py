"""Shot types, positions and player names, as people spell them."""

import re
from functools import lru_cache

from hitormiss.models.folding import fold
from hitormiss.models.spelling import name_key, nearest

# The first family with a matching word wins: a "Tip Dunk" is a dunk, a "Jump Hook" a hook.
_FAMILY_WORDS = {
    "dunk": r"dunks?|slam",
    "layup": r"lay ?ups?|lay ?in|finger ?roll|tip|tipin",
    "hook": r"hooks?|skyhook",
    "fadeaway": r"fade|fadeaways?",
    "floater": r"floaters?|floating|runner|teardrop",
    "jumper": r"jumpers?|jump|jumpshot|bank|pull ?up|step ?back",
}
FAMILIES = tuple(_FAMILY_WORDS)
_FAMILY_PATTERNS = {name: re.compile(rf"\b(?:{words})\b") for name, words in _FAMILY_WORDS.items()}

_POSITION_SPELLINGS = {
    "guard": ("g", "pg", "sg", "pointguard", "shootingguard"),
    "forward": ("f", "sf", "pf", "smallforward", "powerforward"),
    "center": ("c", "centre"),
}
POSITIONS = tuple(_POSITION_SPELLINGS)
_POSITION_OF = {
    spelling: position
    for position, spellings in _POSITION_SPELLINGS.items()
    for spelling in (position, *spellings)
}


@lru_cache(maxsize=1024)
def family_of(shot_type: str) -> str | None:
    words = " ".join(re.findall("[a-z]+", fold(shot_type).lower()))
    return next((name for name, found in _FAMILY_PATTERNS.items() if found.search(words)), None)


@lru_cache(maxsize=1024)
def position_of(position: str) -> str | None:
    """Of a pair such as PG-SG, the first."""
    first = re.split("[-/,;]", fold(position))[0]
    return _POSITION_OF.get(name_key(position)) or _POSITION_OF.get(name_key(first))


def unknown_shot_type(shot_type: str) -> str:
    families = nearest(name_key(shot_type), FAMILIES, len(FAMILIES))
    return (
        f"Unknown shot type. Use a family (nearest first: {', '.join(families)}) "
        "or an NBA action name such as Driving Layup Shot"
    )


UNKNOWN_POSITION = "Unknown position. Use guard, forward or center, or G, PG, SG, F, SF, PF or C"
