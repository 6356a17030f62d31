"""Blanking HTML, Markdown and web addresses, and ending a sentence where a paragraph ends.

Every change keeps the text's length, so that offsets stay right. The text is lower-case UTF-8, in
which 0xFF parts one review from the next. Each pattern opens with a fixed byte, which the regex
engine finds quickly, and repeats possessively, so that time stays linear.
"""

import re

_TAG = re.compile(
    rb"<(?:!--[^<\xff]{0,2000}?-->|[!?][a-z][^<>\xff]*+>"
    rb"|(script|style)\b[^<>\xff]*+>[^<\xff]*+</\1>"
    # Words between < and > are attributes only if one has a value: "a <b and c> d" is prose.
    rb"|/?([a-z][a-z0-9:-]*+)(?:\s[^<>=\xff]*+=[^<>\xff]*+|[\s/]*+)>)"
)
_BREAK_TAG = re.compile(rb"<br />")
_BLOCK_TAGS = b"p div li ul ol dt dd h1 h2 h3 h4 h5 h6 hr tr td th table blockquote section article"
_LINE_BREAKS = {b"br": b"\n"} | dict.fromkeys(_BLOCK_TAGS.split(), b"\n\n")

_BRACKETED = re.compile(
    # BBCode. An opening tag must be closed, since editors write "[I]t" and "make[s]".
    rb"\[(?:/%(tag)b\]|%(tag)b(?:=[^\[\]\xff]*+)?\](?=[^\[\xff]*+(?:\[%(tag)b\][^\[\xff]*+)?\[/)"
    rb"|(?P<label>[^\[\]\xff]*+)\]"  # A link's label, and then its address and title.
    rb"\((?:[^\s()\[\xff]++|\([^\s()\xff]*+\))*+(?: \"[^\"\[\xff]*+\")?\))"
    % {b"tag": rb"(?:[bius]|url|quote|spoilers?|color|size)"}
)

# An address is found by its "://" or by a dot, and its start by looking back from there.
_PATH = rb"(?:[.,;:!?']*+(?:[^\s<>\"().,;:!?'\xc2\xff]|\([\w%-]*+\)))*+"
_AFTER_SCHEME = re.compile(rb"/(?<=:/)/" + _PATH)
_AFTER_HOST = re.compile(
    rb"\.(?=\w)(?:(?<=\bwww\.)\w|(?:com|org|net|edu|gov|co\.uk)\b|[a-z]{2,6}+/(?=\w++[-/?=.]?\w*+[-/?=\d])"
    rb"|(?:ly|be|co|io|tv|gl)/)" + _PATH
)
_ADDRESS_START = re.compile(rb":?(?:[\w@-]++\.?)*+")  # Matched against the text in reverse.
_LONGEST_HOST = 80

_BULLET = rb"(?:[-*+]|--|\d{1,2}[.)])[ \t]++(?!out of)"
_HEADING = re.compile(rb"#(?<=[\n\xff]#)#{0,5} [^\n\xff]*+(?=\n)")
_RULE = rb"(?:[-=_]{3,}+[ \t\r]*+(?=\n))"
# A blank line, a ruled line or a list item. A single line break may be mere wrapping.
# After a full stop a blank line changes nothing, and most paragraphs end so.
_PARAGRAPH = re.compile(
    rb"\n(?:(?<![.!?]\n)[ \t\r>]*+(?=\n|#{1,6} )|[ \t>]*+(?=%(bullet)b|%(rule)b))"
    rb"(?:[\s>]++|%(rule)b)*+(?:%(bullet)b)?" % {b"bullet": _BULLET, b"rule": _RULE}
)
_FIRST_BULLET = re.compile(rb"\xff[ \t]*+%b(?=[^\n\xff]*+\n)" % _BULLET)
_CLOSERS = b" \t\r\n\"'`*_~"
_LOOK_BACK = 40
_CLAUSE_ENDS = (b".", b"!", b"?", b";", b":", b")", b"\xff")


def blank_markup(text: bytearray) -> None:
    if ord("<") in text:
        # Nearly every tag in real reviews is this one, and it needs no Python call for each.
        text[:] = _BREAK_TAG.sub(b"\n     ", text)
    if ord("<") in text:
        text[:] = _TAG.sub(_blank_tag, text)
    if ord("[") in text:
        _blank_brackets(text)
    if ord("/") in text:
        _blank_addresses(text, _AFTER_SCHEME)
    _blank_addresses(text, _AFTER_HOST)


def _blank_tag(tag: re.Match[bytes]) -> bytes:
    return _LINE_BREAKS.get(tag[2], b"").ljust(len(tag[0]))


def _blank_brackets(text: bytearray) -> None:
    """Of a Markdown link only the label stays, and of an image nothing."""
    for found in list(_BRACKETED.finditer(text)):
        start, end = found.span()
        if found["label"] is not None:
            is_image = text[start - 1] == ord("!") and not text[start - 2 : start - 1].isalnum()
            start = start - 1 if is_image else found.end("label")
        text[start:end] = b" " * (end - start)


def _blank_addresses(text: bytearray, rest: re.Pattern[bytes]) -> None:
    end = 0
    while found := rest.search(text, end):
        middle, end = found.span()
        before = _ADDRESS_START.match(text[max(middle - _LONGEST_HOST, 0) : middle][::-1])
        if before and before.end():
            start = middle - before.end()
            if (text[start - 1], text[end]) == tuple(b"()"):
                start, end = start - 1, end + 1
            text[start:end] = b" " * (end - start)


def end_paragraphs(text: bytearray) -> None:
    """Blank list markers, and put a full stop after a paragraph, item or heading that lacks one."""
    if ord("\n") not in text:
        return
    text[:] = _FIRST_BULLET.sub(lambda found: b"\xff".ljust(len(found[0])), text)
    breaks = [found.span() for found in _PARAGRAPH.finditer(text)]
    if ord("#") in text:
        breaks += [(found.end(), found.end() + 1) for found in _HEADING.finditer(text)]
    for start, end in breaks:
        before = text[max(start - _LOOK_BACK, 0) : start].rstrip(_CLOSERS)
        is_ended = before.endswith(_CLAUSE_ENDS) or text.startswith((b"\xff", b"."), end)
        text[start:end] = (b" " if is_ended else b".").ljust(end - start)
