"""Splitting texts into lower-case words and punctuation marks."""

import re
import string
from collections.abc import Iterable

from models.folding import fold, origins

# UTF-8 never holds this byte, so no text can forge the gap between two texts.
BOUNDARY = b"\xff"
MARKS = (b".", b",", b";", b"?", b"!", b"(", b'"')

_SAME_AS = {":": ";", ")": "(", "`": "'"}
_KEPT = string.ascii_letters + string.digits + "'" + b"".join(MARKS).decode() + "".join(_SAME_AS)
_SIMPLER = bytes(
    ord(_SAME_AS.get(character, character).lower() if character in _KEPT else " ")
    for character in map(chr, range(128))
) + bytes(range(128, 256))
_WORD = re.compile(rb"[a-z0-9\x80-\xfe]+(?:'+[a-z0-9\x80-\xfe]+)*")


def _simplify(folded: bytes) -> bytes:
    """Lower the case, read dashes as semicolons and blank other symbols, keeping the length."""
    return folded.replace(b"--", b"; ").replace(b" - ", b" ; ").translate(_SIMPLER)


def tokenize(texts: Iterable[str]) -> list[bytes]:
    """The tokens of all texts, with BOUNDARY before, between and after the texts."""
    joined = b" \xff ".join([b"", *map(str.encode, map(fold, texts)), b""])
    # Dropping apostrophes makes "isn't" and "isnt" one word, and frees words from single quotes.
    joined = _simplify(joined).replace(b"'", b"")
    for mark in MARKS:
        joined = joined.replace(mark, b" " + mark + b" ")
    return joined.split()


def word_spans(text: str) -> list[tuple[int, int]]:
    """Where each of the text's tokens, marks aside, starts and ends, in code points."""
    folded = fold(text)
    spans = list(map(re.Match.span, _WORD.finditer(_simplify(folded.encode()))))
    if text.isascii() and folded == text:
        return spans
    origin = origins(text)
    return [(origin[start][0], origin[end - 1][1]) for start, end in spans]
