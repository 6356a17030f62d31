"""Shot types, positions and player names, as people spell them."""

import re
from functools import lru_cache

from hitormiss.models.folding import fold
from hitormiss.models.spelling import name_key

# The first family with a matching word wins: a "Tip Dunk" is a dunk, a "Jump Hook" a hook.
_FAMILY_WORDS = {
    "dunk": r"dunks?|slam",
    "layup": r"lay ?ups?|lay ?in|finger ?roll|tip|tipin",
    "hook": r"hooks?|skyhook",
    "fadeaway": r"fade|fadeaways?",
    "floater": r"floaters?|floating|runner|teardrop",
    "jumper": r"jumpers?|jump(?! ?ball)|bank|pull ?up|step ?back",
}
# These say how a shot came about. They stand for a family only if no word above does.
_USUAL_FAMILY = {"layup": r"alley ?oop|put ?back", "jumper": r"turn ?around|heave"}
FAMILIES = tuple(_FAMILY_WORDS)
_FAMILY_PATTERNS = [
    (name, re.compile(rf"\b(?:{words})(?:shot)?\b"))
    for name, words in (*_FAMILY_WORDS.items(), *_USUAL_FAMILY.items())
]
_CAMEL_HUMP = re.compile("(?<=[a-z])(?=[A-Z][a-z])")

_SUFFIX = re.compile(r"[\s,]+(?:jr|sr|ii|iii|iv)\.?(?=\s*(?:,|$))")
_UMLAUT_SPELLED_OUT = re.compile("(?<=[aou])e")
_ID = re.compile(r"0*(\d+)(?:\.0*)?")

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
    words = " ".join(re.findall("[a-z]+", _CAMEL_HUMP.sub(" ", fold(shot_type)).lower()))
    return next((name for name, found in _FAMILY_PATTERNS if found.search(words)), None)


@lru_cache(maxsize=1024)
def position_of(position: str) -> str | None:
    """Of a pair such as PG-SG, the first."""
    first = re.split("[-/,;]", fold(position))[0]
    return _POSITION_OF.get(name_key(position)) or _POSITION_OF.get(name_key(first))


def name_parts(player: str) -> list[str]:
    """First name first, without accents, punctuation or a suffix such as Jr."""
    last, _, first = _SUFFIX.sub("", fold(player).lower()).partition(",")
    return list(filter(None, map(name_key, f"{first} {last}".split())))


def player_key(player: str) -> str:
    """The same for "Butler, Jimmy" and "Jimmy Butler III", or "Schroeder" and "Schroder"."""
    if number := _ID.fullmatch(player.strip()):
        return number[1]
    return _UMLAUT_SPELLED_OUT.sub("", "".join(name_parts(player)))


UNKNOWN_POSITION = "Unknown position. Use guard, forward or center, or G, PG, SG, F, SF, PF or C"
