"""What emoji and emoticons say. The lists are model-labelled."""

import re

from hitormiss.models.review import signs

_LISTED = {
    signs.DELIGHT: "😍🥰🤩😻👍👏🙌👌💯🔥🏆🥇🎉🥳😀😃😄😁😊☺😘🫶❤♥♡❣💕💖💗💓💞💘💝💜💙💚💛🧡🤍🩷🩵",
    signs.LIKING: "🙂😂🤣😆😎😌😇🤗😋😉😸😺😹🥹✨💫🤘🤙💪✅✔🎊🐐👑💎🖤🤎🔝🆒🤯😚😙💐🌹",
    signs.DISLIKE: "😐😑😕🫤🙁😟😔😓😪😬🤨😣😖😩😫😢😥😿💔😮‍💨🙅❌🚫⛔📉🤡🥴",
    signs.DISGUST: "🤮🤢👎💩😡😠🤬😤👿😾🖕😴💤🥱🙄😒😞☹🤦🗑🚮🚽",
    signs.FULL_STAR: "★⭐🌟✭✮✯",
    signs.EMPTY_STAR: "☆✩✰",
}
_MODIFIERS = re.compile("[\ufe0e\ufe0f\U0001f3fb-\U0001f3ff]")
_SIGNS = {
    emoji: sign
    for sign, listed in _LISTED.items()
    for emoji in re.findall(".(?:\u200d.)*", _MODIFIERS.sub("", listed))
}
_PICTURE = re.compile("[\u231a-\u23ff\u2600-\u2775\u2794-\u27bf\u2b05-\u2b55\U0001f000-\U0001faff]")

# Each pattern opens with a fixed byte, which makes the search fast. A face is followed by no word.
_END = rb"(?![\w(/\x80-\xfe])"
_EMOTICONS = (
    (b":", re.compile(rb":(?:-?(?:\)++|d(?![.'-]\w))|('?-?\(++))" + _END)),
    (b"<", re.compile(rb"<(/)?3++(?! ?(?:[.,]?\d|h(?:ou)?rs|min|stars))" + _END)),
)


def sign_of(sequence: str) -> str | None:
    """The sign for an emoji with its modifiers and joined parts, or None if it is no emoji."""
    if not _PICTURE.match(sequence):
        return None
    plain = _MODIFIERS.sub("", sequence)
    return _SIGNS.get(plain) or _SIGNS.get(sequence[0], signs.NEUTRAL)


def mark_emoticons(text: bytearray) -> None:
    """Replace faces and hearts that are typed in punctuation. A pattern's group marks a sad one."""
    for opening, pattern in _EMOTICONS:
        if ord(opening) in text:
            for face in list(pattern.finditer(text)):
                signs.overwrite(text, *face.span(), signs.DISLIKE if face[1] else signs.LIKING)
