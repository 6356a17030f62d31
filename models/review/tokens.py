"""Splitting texts into lower-case words, punctuation marks and signs."""

import operator
import re
import string
from collections.abc import Iterable

import numpy as np
from numpy.typing import NDArray

from hitormiss.models.arrays import Ints, as_ints
from hitormiss.models.folding import Folder, fold_piece, unescape
from hitormiss.models.review import emoji, markup, ratings
from hitormiss.models.review.signs import SIGN_LEAD

# UTF-8 never holds this byte, so no text can forge the gap between two texts.
BOUNDARY = b"\xff"
MARKS = (b".", b",", b";", b"?", b"!", b"(", b'"')

# Characters that `markup` and `ratings` know by another spelling.
_RESPELLED = {
    **dict.fromkeys("\u2022\u2023\u25e6\u25aa\u25cf", "* "),
    **{"\u00bd": " 1/2", "\u2044": "/", "\u2212": "-", "\u2028": "\n", "\u2029": "\n\n"},
}
_SAME_AS = {":": ";", ")": "(", "`": "'"}
_KEPT = string.ascii_letters + string.digits + "'" + b"".join(MARKS).decode() + "".join(_SAME_AS)
_SIMPLER = bytes(
    ord(_SAME_AS.get(character, character) if character in _KEPT else " ")
    for character in map(chr, range(128))
) + bytes(range(128, 256))
_DASH = re.compile(rb"-(?:-|(?<=[ \xff-]-)(?=[ \xff]))")  # It is read as a semicolon.
_PADDINGS = [
    *((mark, b" %b " % mark) for mark in (*MARKS, BOUNDARY)),
    (SIGN_LEAD, b" " + SIGN_LEAD),
]
_IS_IN_WORD = np.array([bytes([byte]).isalnum() or 0x80 <= byte < 0xFF for byte in range(256)])

# Longer words are known by their first 24 bytes.
_CODED_BYTES = 24
_WINDOW, _LANE, _SPACE = np.dtype(f"V{_CODED_BYTES}"), np.dtype("<u4"), np.array(32, np.uint8)
_MASKS = (np.tri(_CODED_BYTES + 1, _CODED_BYTES, -1, dtype=np.uint8) * 255).view(_LANE)
_LANE_MULTIPLIERS = np.array(
    [pow(0x9E3779B97F4A7C15, power, 2**64) for power in range(1, 7)], dtype=np.uint64
)


def _read_piece(piece: str) -> str:
    characters = unescape(piece)
    if sign := emoji.sign_of(characters):
        return f" {sign} "
    return _RESPELLED.get(characters) or fold_piece(piece)


_FOLDER = Folder(_read_piece)


def _cleaned(folded: Iterable[str]) -> bytearray:
    """The texts between BOUNDARY bytes, as they are read. No byte moves, so offsets hold."""
    text = bytearray(BOUNDARY.join([b"", *map(str.encode, folded), b""]).lower())
    markup.blank_markup(text)
    emoji.mark_emoticons(text)
    ratings.mark_ratings(text)
    markup.end_paragraphs(text)
    return text


def spaced(texts: Iterable[str]) -> bytes:
    """The tokens of all texts between spaces, with BOUNDARY before, between and after the texts."""
    # Dropping apostrophes makes "isn't" and "isnt" one word, and frees words from single quotes.
    joined = _DASH.sub(b";", _cleaned(map(_FOLDER.fold, texts))).translate(_SIMPLER)
    joined = joined.replace(b"'", b"")
    for mark, padded in _PADDINGS:
        joined = joined.replace(mark, padded)
    return joined


def tokenize(texts: Iterable[str]) -> list[bytes]:
    return spaced(texts).split()


def token_codes(tokens: bytes) -> tuple[NDArray[np.uint64], Ints]:
    """A hash of each token between spaces, and where it starts, with no Python object for any."""
    padded = b" " + tokens + b" " * _CODED_BYTES
    is_space = np.frombuffer(padded, dtype=np.uint8) == _SPACE
    (edges,) = (is_space[1:] != is_space[:-1]).nonzero()
    starts = edges[::2]
    # Item i is the bytes from place i of `tokens` on; the masks then blank those past the token.
    windows = np.ndarray(len(tokens), _WINDOW, padded, 1, (1,))
    heads = windows[starts].view(_LANE).reshape(-1, len(_LANE_MULTIPLIERS))
    heads &= _MASKS.take(edges[1::2] - starts, axis=0, mode="clip")
    return np.vecdot(heads, _LANE_MULTIPLIERS), starts


def word_spans(text: str) -> tuple[list[int], list[int]]:
    """Where the text's tokens, marks aside, start and end, in code points of the text as sent."""
    is_plain = text.isascii() and "&" not in text
    pieces, folded = ([text], [text]) if is_plain else _FOLDER.aligned(text)
    read = np.frombuffer(_cleaned(["".join(folded)]).translate(_SIMPLER), dtype=np.uint8)
    (kept,) = (read != ord("'")).nonzero()
    read = read.take(kept)
    in_word = _IS_IN_WORD.take(read)
    goes_on = in_word[:-1] & in_word[1:] & (read[1:] != ord(SIGN_LEAD))
    # `read` opens with a BOUNDARY, so its places are one more than the folded text's.
    starts = kept[1:][in_word[1:] & ~goes_on] - 1
    ends = kept[:-1][in_word[:-1] & ~goes_on]
    if not is_plain:
        starts, ends = _in_original(starts, ends, pieces, folded)
    return starts.tolist(), ends.tolist()


def _in_original(
    starts: Ints, ends: Ints, pieces: list[str], folded: list[str]
) -> tuple[Ints, Ints]:
    """Spans of the folded text's bytes, as spans of the original. A changed piece counts whole."""
    sizes = np.array([as_ints([*map(len, pieces), 0])] * 2)
    sizes[1, 1:-1:2] = as_ints([*map(len, map(str.encode, folded[1::2]))])
    original_starts, folded_starts = sizes.cumsum(axis=1) - sizes
    # Even pieces are plain ASCII. An odd one stays the same if it only looks like an entity.
    is_same = sizes[0] == sizes[1]
    is_same[1:-1:2] &= as_ints([*map(operator.eq, pieces[1::2], folded[1::2])]) > 0
    places = np.array([starts, ends])
    # Of pieces that start together the last is found, so a word takes in its final accent.
    piece = folded_starts.searchsorted(places, "right") - 1
    inside = places - folded_starts.take(piece)
    whole = sizes[0].take(piece) * (inside > 0)
    whole[0] = 0
    starts, ends = original_starts.take(piece) + np.where(is_same.take(piece), inside, whole)
    return starts, ends
