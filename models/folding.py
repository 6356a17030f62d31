"""One plain spelling for text that differs only in case, accents, Unicode form or escaping."""

import html
import re
import unicodedata

_ENTITY = r"&(?:amp;){0,2}#?[0-9A-Za-z]{1,32};"
_ENTITIES = re.compile(_ENTITY)
_PIECES = re.compile(f"{_ENTITY}|.", re.DOTALL)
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
_REMEMBERED_CHARACTERS = 20_000


def _fold_character(character: str) -> str:
    if character.isascii():
        return character
    if character in _PUNCTUATION:
        return _PUNCTUATION[character]
    category = unicodedata.category(character)
    if category == "Cf":  # Soft hyphens and zero-width marks sit inside words.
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


class _Folds(dict[int, str]):
    def __missing__(self, code: int) -> str:
        folded = _fold_character(chr(code))
        if len(self) < _REMEMBERED_CHARACTERS:
            self[code] = folded
        return folded


_FOLDS = _Folds()


def _unescape(entity: re.Match[str]) -> str:
    return html.unescape(html.unescape(html.unescape(entity[0])))


def fold(text: str) -> str:
    """Fold all but ASCII, whose case and punctuation the caller handles faster in bulk."""
    if "&" in text:
        text = _ENTITIES.sub(_unescape, text)
    return text if text.isascii() else text.translate(_FOLDS)


def origins(text: str) -> list[tuple[int, int]]:
    """For each UTF-8 byte of `fold(text)`, the span of `text` that it came from."""
    spans: list[tuple[int, int]] = []
    for piece in _PIECES.finditer(text):
        folded = fold(piece[0])
        start, end = piece.span()
        if folded == piece[0] and end - start > 1:  # It only looked like an entity.
            spans += [(at, at + 1) for at in range(start, end)]
        elif not folded and spans:  # A combining accent belongs to the letter before it.
            spans[-1] = (spans[-1][0], end)
        else:
            spans += [(start, end)] * len(folded.encode())
    return spans
