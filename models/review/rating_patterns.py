"""The regular expressions that `ratings` uses, on lower-case UTF-8.

0xFF parts one review from the next, and 0xC2 opens a sign. A pattern that scans whole texts opens
with fixed bytes, which the regex engine finds quickly, and looks behind from there. Patterns that
end in \\Z are tried only on the few bytes before such a find.
"""

import re

from hitormiss.models.review import signs

_SPELLED = b"zero one two three four five six seven eight nine ten eleven twelve".split()
NUMBERS = {word: number for number, word in enumerate(_SPELLED)} | {b"hundred": 100}
FULL_STAR, EMPTY_STAR = signs.FULL_STAR.encode(), signs.EMPTY_STAR.encode()

_PARTS = {
    b"word": b"|".join(NUMBERS),
    b"star": b"(?:%b|%b)" % (FULL_STAR, EMPTY_STAR),
    b"stop": rb"(?=[ \t\r*_'\"]*+(?:[\n\xff\xc2.,;:!?()\]|]|-[- ]))",  # The end of a clause.
}


def _compile(*pieces: bytes) -> re.Pattern[bytes]:
    return re.compile(b"".join(pieces) % _PARTS)


_SCALE = (
    rb"(?P<scale>\d{1,3}+(?:\.0)?+|(?:%(word)b)\b|\*{4,10}+|(?:%(star)b *+){4,10}+)"
    rb"(?P<unit>[ -]?stars?\b| ++%(star)b| points\b)?+"
    rb"(?![a-z0-9%%/]|[.,:-]\d)"  # Not part of a date or of a longer number.
)
SLASH = _compile(rb"/ *+(?!2\b)", _SCALE)  # "/10", but not the end of a half.
OUT_OF = _compile(rb"of[ -]++(?=[\dfstha*\xc2])(?:a (?:possible )?)?", _SCALE)  # "of five stars"
STARS = _compile(rb"star(?<![a-z]star)s?\b(?!')")
STAR_ROW = _compile(
    rb"\xc2[%b%b]" % (FULL_STAR[1:], EMPTY_STAR[1:]), rb"(?: *+%(star)b)*+(?: *+1/2)?"
)

# What stands before any of those: "3", "three and a half stars out", "**1/2", "half a".
SCORE = _compile(
    rb"(?<![a-z0-9/.,$#])(?<!\d:)",  # Not part of a date, a time or a price.
    rb"(?:(?P<number>(?:(?<![^\s(\xff])-)?(?:\d{1,4}+(?:[.,]\d\d?)?|\.5)|%(word)b)",
    rb"|(?P<row>(?<!\*)\*{1,10}+|(?:%(star)b *+){1,10}+)",
    rb"|(?=half|1/2))",
    rb"(?:[ -]*+(?P<half>(?:and )?1/2|(?:and|&)[ -](?:a[ -]|one[ -])?half|point five",
    rb"|half(?: an?)?))?",
    rb"(?P<unit>[ -]*+(?:stars?|points|%(star)b))?",
    rb"[ *-]*+(?P<out>out[ -])?\Z",
)

# A number or a letter with no scale is a rating only after words that announce one.
_MARK = (
    rb"[\s:=*]*+(?:an? )?(?:(?:solid|strong|generous|big|big fat|perfect|weak) )?\"?"
    rb"(?P<mark>(?P<letter>[a-f])(?P<shade>[+-]| plus| minus)?"
    rb"|(?P<number>\d{1,3}+(?:\.\d)?+|%(word)b)(?P<percent> ?%%)?)%(stop)b"
)
GIVEN = _compile(  # "grade B", "gave it a 7"
    rb"g(?:rade|(?:ive|ave|iving) (?:it|this)(?: one| film| movie)?(?= an? | \d))", _MARK
)
HEADED = _compile(rb":(?:(?<=rating:)|(?<=score:)|(?<=verdict:)|(?<=overall:)|(?<=vote:))", _MARK)
GRADE_PLUS = _compile(rb"\+(?<=[\s(\xff*][a-df]\+)\+*+(?:%(stop)b|(?<=\xffa\+) )")
GRADE_MINUS = _compile(rb"-(?<=[\s(\xff*][a-d]-)(?=[ *]*+(?:[\xff.!)]|\r?\n))")

# The words around a find, which tell whether it is the writer's rating.
STOP = _compile(rb"%(stop)b")
DENIED = _compile(  # "not quite a", "could have been a"
    rb"(?:\b(?:not|never|hardly|[cw]ould(?: have|'?ve) (?:been|given))|n't)",
    rb"(?: (?:quite|exactly|worth|deserve|it|this|an?))* \Z",
)
ANNOUNCING = _compile(rb"\b(?:rating|rated?|score|verdict|g[ai]ve (?:it|this))\W*+(?:an? )?\Z")
BEFORE_NO_RATING = _compile(  # "its 5 stars", "the first 3/4", "on 3/10"
    rb"(?:\b(?:the|its|his|her|every|their|these|those|both|first|last|final|other|on|since|until",
    rb"|till|opens|released|episode|part|chapter|page|day|disc|of|outta)|\w's)",
    rb"(?<!it's)(?<!that's) \Z",
)
AFTER_NO_RATING = _compile(  # "3/4 of it", "5 stars are"
    rb"[ -]*+(?:of|the way|way|through|into|times|people|time|hours?|miles?|inch|full|empty",
    rb"|are|were|have|had|who|whose|hotels?|restaurants?|resort|general|chef|wars|trek|scale)\b",
)
PLURAL = _compile(rb" (?!this|its|was|is|as|does)[a-z]++(?<=[^su]s)\b(?!')")
# "Two stars collide" is about the cast, so a spelled number counts only before these.
AFTER_SPELLED_STARS = _compile(
    rb"%(stop)b|[ -](?:from|for|because|only|just|but|i|it|is|at|all|film|movie|review|rating)\b"
)
