"""Splitting texts into lower-case words and punctuation marks."""

import re
import string
from collections.abc import Iterable

import numpy as np
from numpy.typing import NDArray

from hitormiss.models.folding import fold, origins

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

# Longer words are known by their first 24 bytes.
_CODED_BYTES = 24
_WINDOW, _LANE, _SPACE = np.dtype(f"V{_CODED_BYTES}"), np.dtype("<u4"), np.array(32, np.uint8)
_MASKS = (np.tri(_CODED_BYTES + 1, _CODED_BYTES, -1, dtype=np.uint8) * 255).view(_LANE)
_LANE_MULTIPLIERS = np.array(
    [pow(0x9E3779B97F4A7C15, power, 2**64) for power in range(1, 7)], dtype=np.uint64
)


def _simplify(folded: bytes) -> bytes:
    """Lower the case, read dashes as semicolons and blank other symbols, keeping the length."""
    return folded.replace(b"--", b"; ").replace(b" - ", b" ; ").translate(_SIMPLER)


def spaced(texts: Iterable[str]) -> bytes:
    """The tokens of all texts between spaces, with BOUNDARY before, between and after the texts."""
    joined = b" \xff ".join([b"", *map(str.encode, map(fold, texts)), b""])
    # Dropping apostrophes makes "isn't" and "isnt" one word, and frees words from single quotes.
    joined = _simplify(joined).replace(b"'", b"")
    for mark in MARKS:
        joined = joined.replace(mark, b" " + mark + b" ")
    return joined


def tokenize(texts: Iterable[str]) -> list[bytes]:
    return spaced(texts).split()


def token_codes(tokens: bytes) -> NDArray[np.uint64]:
    """A hash of each token between spaces, made without a Python object for any of them."""
    padded = b" " + tokens + b" " * _CODED_BYTES
    is_space = np.frombuffer(padded, dtype=np.uint8) == _SPACE
    (edges,) = (is_space[1:] != is_space[:-1]).nonzero()
    starts = edges[::2]
    # Item i is the bytes from place i of `tokens` on; the masks then blank those past the token.
    windows = np.ndarray(len(tokens), _WINDOW, padded, 1, (1,))
    heads = windows[starts].view(_LANE).reshape(-1, len(_LANE_MULTIPLIERS))
    heads &= _MASKS.take(edges[1::2] - starts, axis=0, mode="clip")
    codes: NDArray[np.uint64] = heads @ _LANE_MULTIPLIERS
    return codes


def word_spans(text: str) -> list[tuple[int, int]]:
    """Where each of the text's tokens, marks aside, starts and ends, in code points."""
    folded = fold(text)
    spans = list(map(re.Match.span, _WORD.finditer(_simplify(folded.encode()))))
    if text.isascii() and folded == text:
        return spans
    origin = origins(text)
    return [(origin[start][0], origin[end - 1][1]) for start, end in spans]
