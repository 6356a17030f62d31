"""Signs: the tokens that stand for a stated rating or an emoji, and what each is worth.

A sign is a C1 control character. Folding removes those from a text, so none can be forged.
"""

from collections.abc import Iterator

# In UTF-8 every sign is this byte and one more. No other character that survives folding has it.
SIGN_LEAD = b"\xc2"
_unused: Iterator[str] = map(chr, range(0x80, 0xA0))

RATINGS = [next(_unused) for _ in range(11)]  # 0 to 10 out of 10.
DISGUST, DISLIKE, NEUTRAL, LIKING, DELIGHT = (next(_unused) for _ in range(5))
# The glyphs of a row of stars, which `ratings` counts. Any left over are neutral.
FULL_STAR, EMPTY_STAR = next(_unused), next(_unused)

# The log-odds that each sign adds towards "fresh". The ratings' are measured: docs/review-model.md.
WORTH = {
    **dict(zip(RATINGS, (-5, -5, -5, -4.5, -4, -2.5, 0.5, 3.5, 4.5, 5, 5), strict=True)),
    **{DISGUST: -3.5, DISLIKE: -2, LIKING: 2, DELIGHT: 3.5},
    **{NEUTRAL: 0, FULL_STAR: 0, EMPTY_STAR: 0},
}

OPINION_LABELS = {
    True: ("fresh", "positive", "pos", "good", "liked", "certified fresh"),
    False: ("rotten", "negative", "neg", "bad", "disliked"),
}


def direction(positive: str, negative: str) -> float:
    """1 if praise points to the `positive` label, -1 if to the other, and 0 if they are topics."""
    praise, blame = OPINION_LABELS[True], OPINION_LABELS[False]
    return float(
        (positive in praise and negative in blame) - (positive in blame and negative in praise)
    )


def overwrite(text: bytearray, start: int, end: int, sign: str) -> None:
    """Put `sign` in place of two or more bytes. Apostrophes pad it, since tokens drop them."""
    lead, last = sign.encode()
    text[start:end] = bytes([lead]) + b"'" * (end - start - 2) + bytes([last])
