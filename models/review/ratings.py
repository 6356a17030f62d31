"""Finding stated ratings: 8/10, three out of five, 1 star, a row of stars, a letter grade.

The text is as in `markup`. A rating is found by its rarest part ("/10", "stars"), which is quick to
search for, and the words around that part then tell it from a date, a fraction or the film's cast.
"""

import re
from collections.abc import Iterator

from hitormiss.models.review import signs

_Found = tuple[int, int, float]  # Start, end, and the rating out of 10.

_SPELLED = b"zero one two three four five six seven eight nine ten eleven twelve".split()
_NUMBERS = {word: number for number, word in enumerate(_SPELLED)} | {b"hundred": 100}
_USUAL_SCALES = (4, 5, 6, 10, 20, 100)
_USUAL_STARS = 5
# As critics' grades match their labels: B- is the lowest that is nearly always fresh.
_GRADES = {b"a": 9, b"b": 8, b"c": 4, b"d": 2, b"e": 1, b"f": 0}
_LOOK_BACK = 48

_FULL, _EMPTY = signs.FULL_STAR.encode(), signs.EMPTY_STAR.encode()
_PARTS = {
    b"word": b"|".join(_NUMBERS),
    b"full": _FULL,
    b"star": b"(?:%b|%b)" % (_FULL, _EMPTY),
    b"half": rb"(?:(?:and )?1/2|(?:and|&)[ -](?:a[ -]|one[ -])?half|point five)",
    b"stop": rb"(?=[ \t\r*_'\"]*+(?:[\n\xff\xc2.,;:!?()\]|]|-[- ]))",  # The end of a clause.
}
_PARTS[b"scale"] = (
    rb"(?P<scale>\d{1,3}+(?:\.0)?+|(?:%(word)b)\b|\*{4,10}+|(?:%(star)b *+){4,10}+)" % _PARTS
)
_PARTS[b"unit"] = (
    rb"(?P<unit>[ -]?stars?\b| ++%(star)b| points\b)?+(?![a-z0-9%%/]|[.,:-]\d)" % _PARTS
)


def _compile(pattern: bytes) -> re.Pattern[bytes]:
    return re.compile(pattern % _PARTS)


_SLASH = _compile(rb"/ *+(?!2\b)%(scale)b%(unit)b")  # "1/2" is a half.
_OUT_OF = _compile(rb"of[ -]++(?=[\dfstha*\xc2])(?:a (?:possible )?)?%(scale)b%(unit)b")
_STARS = _compile(rb"star(?<![a-z]star)s?\b(?!')")
_STAR_ROW = _compile(rb"\xc2(?:%b|%b)(?: *+%%(star)b)*+(?: *+1/2)?" % (_FULL[1:], _EMPTY[1:]))
_SCORE = _compile(
    rb"(?<![a-z0-9/.,$#])(?<!\d:)(?:(?P<number>(?:(?<![^\s(\xff])-)?(?:\d{1,4}+(?:[.,]\d\d?)?|\.5)|%(word)b)"
    rb"|(?P<row>(?<!\*)\*{1,10}+|(?:%(star)b *+){1,10}+)|(?=half|1/2))"
    rb"(?:[ -]*+(?P<half>%(half)b|half(?: an?)?))?(?P<unit>[ -]*+(?:stars?|points|%(star)b))?"
    rb"[ *-]*+(?P<out>out[ -])?\Z"
)
# A number or a letter with no scale is a rating only after words that announce one.
_MARK = (
    rb"[\s:=*]*+(?:an? )?(?:(?:solid|strong|generous|big|big fat|perfect|weak) )?\"?"
    rb"(?P<mark>(?P<letter>[a-f])(?P<shade>[+-]| plus| minus)?"
    rb"|(?P<number>\d{1,3}+(?:\.\d)?+|%(word)b)(?P<percent> ?%%)?)%(stop)b"
)
_ANNOUNCED = (
    _compile(
        rb"g(?:rade|(?:ive|ave|iving) (?:it|this)(?: one| film| movie)?(?= an? | \d))" + _MARK
    ),
    _compile(rb":(?:(?<=rating:)|(?<=score:)|(?<=verdict:)|(?<=overall:)|(?<=vote:))" + _MARK),
)
_SHADED_GRADES = (
    _compile(rb"\+(?<=[\s(\xff*][a-df]\+)\+*+(?:%(stop)b|(?<=\xffa\+) )"),
    _compile(rb"-(?<=[\s(\xff*][a-d]-)(?=[ *]*+(?:[\xff.!)]|\r?\n))"),
)

_STOP = _compile(rb"%(stop)b")
_DENIED = _compile(
    rb"(?:\b(?:not|never|hardly|[cw]ould(?: have|'?ve) (?:been|given))|n't)"
    rb"(?: (?:quite|exactly|worth|deserve|it|this|an?))* \Z"
)
_ANNOUNCING = _compile(rb"(?:\b(?:rating|rated?|score|verdict|g[ai]ve (?:it|this))\W*+(?:an? )?)\Z")
_BEFORE_NO_RATING = _compile(
    rb"(?:\b(?:the|its|his|her|every|their|these|those|both|first|last|final|other|on|since|until|till|opens"
    rb"|released|episode|part|chapter|page|day|disc|of|outta)|\w's)(?<!it's)(?<!that's) \Z"
)
_AFTER_NO_RATING = _compile(
    rb"[ -]*+(?:of|the way|way|through|into|times|people|time|hours?|miles?|inch|full|empty"
    rb"|are|were|have|had|who|whose|hotels?|restaurants?|resort|general|chef|wars|trek|scale)\b"
)
_PLURAL = _compile(rb" (?!this|its|was|is|as|does)[a-z]++(?<=[^su]s)\b(?!')")
# "Two stars collide" is about the cast, so a spelled number needs more to count.
_AFTER_SPELLED_STARS = _compile(
    rb"%(stop)b|[ -](?:from|for|because|only|just|but|i|it|is|at|all|film|movie|review|rating)\b"
)


def mark_ratings(text: bytearray) -> None:
    """Replace each rating by its sign. Each kind is replaced before the next is looked for."""
    for opening, find, pattern in _KINDS:
        if ord(opening) in text and (first := pattern.search(text)):
            parts = list(pattern.finditer(text, first.start()))
            for start, end, rating in [found for part in parts for found in find(text, part)]:
                if not _before(_DENIED, text, start):
                    # A half rounds down: 3.25 out of 5 is nearer in worth to 6 than to 7.
                    level = min(max(int(rating + 0.49), 0), 10)
                    signs.overwrite(text, start, end, signs.RATINGS[level])


def _before(pattern: re.Pattern[bytes], text: bytearray, end: int) -> re.Match[bytes] | None:
    return pattern.search(text, max(end - _LOOK_BACK, 0), end)


def _value(written: bytes) -> float:
    if written[:1] in b"*\xc2":
        return written.count(b"*") + written.count(_FULL)
    return _NUMBERS[written] if written in _NUMBERS else float(written.replace(b",", b"."))


def _score_before(text: bytearray, end: int) -> tuple[re.Match[bytes], float] | None:
    score = _before(_SCORE, text, end)
    if not score or _before(_BEFORE_NO_RATING, text, score.start()):
        return None
    return score, _value(score["number"] or score["row"] or b"0") + 0.5 * bool(score["half"])


def _out_of_scale(text: bytearray, part: re.Match[bytes]) -> Iterator[_Found]:
    """8/10, 3.5 stars out of 5, *** out of ****."""
    if not (found := _score_before(text, part.start())):
        return
    (score, value), scale = found, _value(part["scale"])
    is_certain = part["unit"] or score["unit"] or score["row"]
    is_certain = is_certain or _before(_ANNOUNCING, text, score.start())
    # People do give 11/10, but 24/7 and 9/5 are something else.
    is_possible = value <= scale or scale == 10
    if scale and is_possible and (is_certain or _reads_as_rating(text, score, part)):
        yield score.start(), part.end(), 10 * value / scale


def _reads_as_rating(text: bytearray, score: re.Match[bytes], part: re.Match[bytes]) -> bool:
    """Of two bare numbers, which could also be a date or a fraction."""
    scale, end = _value(part["scale"]), part.end()
    is_usual, ends_clause = scale in _USUAL_SCALES, bool(_STOP.match(text, end))
    if _AFTER_NO_RATING.match(text, end):
        return False
    if part[0].startswith(b"/"):
        is_eyesight = score["number"] == part["scale"] == b"20"
        return is_usual and not is_eyesight and (ends_clause or scale >= _USUAL_STARS)
    if not score["out"]:  # "4 of 5."
        return is_usual and ends_clause and part["scale"].isdigit()
    if ends_clause:
        return scale >= min(_USUAL_SCALES)
    return is_usual and not _PLURAL.match(text, end)  # Not "9 out of 10 jokes".


def _counted_stars(text: bytearray, part: re.Match[bytes]) -> Iterator[_Found]:
    """1 star, four and a half stars."""
    if not (found := _score_before(text, part.start())):
        return
    score, value = found
    if score["row"] or value > 10 or _AFTER_NO_RATING.match(text, part.end()):
        return
    if score["number"] in _NUMBERS and not _AFTER_SPELLED_STARS.match(text, part.end()):
        return
    yield score.start(), part.end(), 10 * value / _star_scale(value)


def _star_scale(stars: float) -> int:
    return _USUAL_STARS if stars <= _USUAL_STARS else 10


def _row_of_stars(text: bytearray, row: re.Match[bytes]) -> Iterator[_Found]:
    """Star glyphs, or a number and one glyph. A lone glyph in a sentence is an ornament."""
    start, end = row.span()
    full, empty, half = row[0].count(_FULL), row[0].count(_EMPTY), row[0].endswith(b"1/2")
    value = full + half / 2
    if not full and empty >= _USUAL_STARS and not half:
        yield start, end, 0
    elif full and empty:
        yield start, end, 10 * value / max(full + half + empty, 4)
    elif full > 1 or half:
        yield start, end, 10 if value > _USUAL_STARS + 4 else 10 * value / _star_scale(value)
    elif (found := _score_before(text, start)) and found[1] <= 10:
        yield found[0].start(), end, 10 * found[1] / _star_scale(found[1])
    elif full and text[start - 2] == text[end + 1] == 0xFF:
        yield start, end, 10 / _USUAL_STARS


def _grade(letter: bytes, shade: bytes | None) -> float:
    return _GRADES[letter] + (shade in (b"+", b" plus")) - (shade in (b"-", b" minus"))


def _announced(text: bytearray, mark: re.Match[bytes]) -> Iterator[_Found]:
    """Grade: B, I give it a 7, Score: 85%."""
    start, end = mark.span("mark")
    start = min(start, end - 2)  # A sign takes two bytes.
    if mark["letter"]:
        if not text[mark.start("mark") - 1 : mark.start("mark")].isalnum():
            yield start, end, _grade(mark["letter"], mark["shade"])
    elif (value := _value(mark["number"])) <= 100 and (mark["percent"] or value > 10):
        if mark["percent"] or mark[0].startswith(b":"):
            yield start, end, value / 10
    # With no scale, 4 and 5 could be praise or blame. So could 3, and "grade 6" is at school.
    elif value <= 10 and not 3 <= value <= _USUAL_STARS and not mark[0].startswith(b"grade"):
        yield start, end, value


def _shaded_grade(text: bytearray, shade: re.Match[bytes]) -> Iterator[_Found]:
    """A+, or C- at the end of a sentence."""
    start = shade.start() - 1
    if not text.startswith(b"c++", start):
        yield start, shade.end(), _grade(bytes(text[start : start + 1]), shade[0][:1])


_KINDS = (
    (b"o", _out_of_scale, _OUT_OF),
    (b"/", _out_of_scale, _SLASH),
    (b"s", _counted_stars, _STARS),
    (signs.SIGN_LEAD, _row_of_stars, _STAR_ROW),
    (b"g", _announced, _ANNOUNCED[0]),
    (b":", _announced, _ANNOUNCED[1]),
    (b"+", _shaded_grade, _SHADED_GRADES[0]),
    (b"-", _shaded_grade, _SHADED_GRADES[1]),
)
