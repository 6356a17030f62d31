"""One plain spelling for text that differs only in case, accents, Unicode form or escaping."""

import html
import re
import unicodedata
from collections.abc import Callable

_FLAG_LETTER = "[\U0001f1e6-\U0001f1ff]"
# A variation selector, the keycap, a skin tone, a tag, or a joiner and what it joins.
_MODIFIER = "[\ufe00-\ufe0f\u20e3\U0001f3fb-\U0001f3ff\U000e0020-\U000e007f]|\u200d[^\x00-\x7f]"
_ENTITY_NAME = "(?:amp;){0,2}#?[0-9A-Za-z]{1,32};"
# An HTML entity, or a character beyond ASCII with the parts that modify it. The pattern opens with
# one class (all but ASCII, and "&"), which lets the regex engine skip plain text quickly.
_PIECE = re.compile(
    r"([^\x00-%'-\x7f]"
    rf"(?:(?<={_FLAG_LETTER}){_FLAG_LETTER}|(?<!&)(?:{_MODIFIER}){{0,10}}+"
    rf"|{_ENTITY_NAME}))"
)
_ENTITY = re.compile(f"&{_ENTITY_NAME}")
_INVISIBLE = re.compile("[\ufe00-\ufe0f\u20e3]")
# The \x8. and \x9. codes are Windows punctuation that was decoded as Latin-1.
_PUNCTUATION = {
    **dict.fromkeys("\u2018\u2019\u201b\u02bc\u2032\u00b4\x91\x92", "'"),
    **dict.fromkeys("\u201c\u201d\u201e\u00ab\u00bb\x93\x94", '"'),
    **dict.fromkeys("\u2013\u2014\u2015\x96\x97", "--"),
    "\x85": "...",
    "\u3001": ",",
    "\u3002": ".",
}
_UNDECOMPOSED = str.maketrans({"\u00f8": "o", "\u0142": "l", "\u0111": "d", "\u0131": "i"})
_LONGEST_EXPANSION = 4  # Some ligatures stand for whole phrases, which would multiply the work.
_REMEMBERED_PIECES = 20_000


def _fold_character(character: str) -> str:
    if character.isascii():
        return character
    if character in _PUNCTUATION:
        return _PUNCTUATION[character]
    category = unicodedata.category(character)
    # Soft hyphens and zero-width marks sit inside words.
    if category == "Cf" or _INVISIBLE.match(character):
        return ""
    decomposed = unicodedata.normalize("NFKD", unicodedata.normalize("NFKD", character).casefold())
    plain = "".join(part for part in decomposed if not unicodedata.combining(part))
    if category[0] == "P" and plain.isascii():
        return plain
    if category[0] not in "LMN" or len(plain) > _LONGEST_EXPANSION:
        return " "
    if "\u3040" <= plain <= "\u9fff":  # Chinese and Japanese put no spaces between words.
        return f" {plain} "
    return plain.translate(_UNDECOMPOSED)


def unescape(piece: str) -> str:
    """Scraped text is often escaped more than once."""
    return html.unescape(html.unescape(html.unescape(piece)))


def fold_piece(piece: str) -> str:
    return "".join(map(_fold_character, unescape(piece)))


class Folder(dict[str, str]):
    """Rewrites a text's entities and characters beyond ASCII, and remembers each rewriting."""

    def __init__(self, rewrite: Callable[[str], str]) -> None:
        self._rewrite = rewrite

    def __missing__(self, piece: str) -> str:
        folded = self._rewrite(piece)
        if len(self) < _REMEMBERED_PIECES:
            self[piece] = folded
        return folded

    def fold(self, text: str) -> str:
        """Fold all but ASCII, whose case and punctuation the caller handles faster in bulk."""
        if text.isascii() and not ("&" in text and _ENTITY.search(text)):
            return text
        pieces = _PIECE.split(text)
        pieces[1::2] = map(self.__getitem__, pieces[1::2])
        return "".join(pieces)

    def aligned(self, text: str) -> tuple[list[str], list[str]]:
        """`text` and `fold(text)`, cut into pieces that correspond one to one."""
        pieces = _PIECE.split(text)
        folded = pieces.copy()
        folded[1::2] = map(self.__getitem__, pieces[1::2])
        return pieces, folded


fold = Folder(fold_piece).fold
