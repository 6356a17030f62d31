"""Finding stated ratings: 8/10, three out of five, 1 star, a row of stars, a letter grade.

The text is as in `markup`. A rating is found by its rarest part ("/10", "stars"), which is quick to
search for, and the words around that part then tell it from a date, a fraction or the film's cast.
"""

import math
import re
from collections.abc import Iterator

from hitormiss.models.review import rating_patterns as patterns
from hitormiss.models.review import signs
from hitormiss.models.review.rating_patterns import EMPTY_STAR, FULL_STAR, NUMBERS

_Found = tuple[int, int, float]  # Start, end, and the rating out of 10.

_USUAL_SCALES = (4, 5, 6, 10, 20, 100)
_USUAL_STARS = 5
# As critics' grades match their labels: B- is the lowest that is nearly always fresh.
_GRADES = {b"a": 9, b"b": 8, b"c": 4, b"d": 2, b"e": 1, b"f": 0}
_LOOK_BACK = 48


def mark_ratings(text: bytearray) -> None:
    """Replace each rating by its sign. Each kind is replaced before the next is looked for."""
    for opening, read, pattern in _KINDS:
        if ord(opening) not in text or not (first := pattern.search(text)):
            continue
        parts = list(pattern.finditer(text, first.start()))
        for start, end, rating in [found for part in parts for found in read(text, part)]:
            if not _before(patterns.DENIED, text, start):
                # A half rounds down, as in the measurements of what each rating is worth.
                level = min(max(math.ceil(rating - 0.5), 0), 10)
                signs.overwrite(text, start, end, signs.RATINGS[level])


def _before(pattern: re.Pattern[bytes], text: bytearray, end: int) -> re.Match[bytes] | None:
    return pattern.search(text, max(end - _LOOK_BACK, 0), end)


def _value(written: bytes) -> float:
    if written[:1] in b"*\xc2":
        return written.count(b"*") + written.count(FULL_STAR)
    return NUMBERS[written] if written in NUMBERS else float(written.replace(b",", b"."))


def _score_before(text: bytearray, end: int) -> tuple[re.Match[bytes], float] | None:
    score = _before(patterns.SCORE, text, end)
    if not score or _before(patterns.BEFORE_NO_RATING, text, score.start()):
        return None
    return score, _value(score["number"] or score["row"] or b"0") + 0.5 * bool(score["half"])


def _out_of_scale(text: bytearray, part: re.Match[bytes]) -> Iterator[_Found]:
    """8/10, 3.5 stars out of 5, *** out of ****."""
    if not (found := _score_before(text, part.start())):
        return
    (score, value), scale = found, _value(part["scale"])
    is_certain = part["unit"] or score["unit"] or score["row"]
    is_certain = is_certain or _before(patterns.ANNOUNCING, text, score.start())
    # People do give 11/10, but 24/7 and 9/5 are something else.
    is_possible = value <= scale or scale == 10
    if scale and is_possible and (is_certain or _reads_as_rating(text, score, part)):
        yield score.start(), part.end(), 10 * value / scale


def _reads_as_rating(text: bytearray, score: re.Match[bytes], part: re.Match[bytes]) -> bool:
    """Of two bare numbers, which could also be a date or a fraction."""
    scale, end = _value(part["scale"]), part.end()
    is_usual, ends_clause = scale in _USUAL_SCALES, bool(patterns.STOP.match(text, end))
    if patterns.AFTER_NO_RATING.match(text, end):
        return False
    if part[0].startswith(b"/"):
        is_eyesight = score["number"] == part["scale"] == b"20"
        return is_usual and not is_eyesight and (ends_clause or scale >= _USUAL_STARS)
    if not score["out"]:  # "4 of 5."
        return is_usual and ends_clause and part["scale"].isdigit()
    if ends_clause:
        return scale >= min(_USUAL_SCALES)
    return is_usual and not patterns.PLURAL.match(text, end)  # Not "9 out of 10 jokes".


def _counted_stars(text: bytearray, part: re.Match[bytes]) -> Iterator[_Found]:
    """1 star, four and a half stars."""
    if not (found := _score_before(text, part.start())):
        return
    score, value = found
    if score["row"] or value > 10 or patterns.AFTER_NO_RATING.match(text, part.end()):
        return
    if score["number"] in NUMBERS and not patterns.AFTER_SPELLED_STARS.match(text, part.end()):
        return
    yield score.start(), part.end(), 10 * value / _star_scale(value)


def _star_scale(stars: float) -> int:
    return _USUAL_STARS if stars <= _USUAL_STARS else 10


def _row_of_stars(text: bytearray, row: re.Match[bytes]) -> Iterator[_Found]:
    """Star glyphs, or a number and one glyph. A lone glyph in a sentence is an ornament."""
    start, end = row.span()
    full, empty, half = row[0].count(FULL_STAR), row[0].count(EMPTY_STAR), row[0].endswith(b"1/2")
    value = full + half / 2
    if not full and empty >= _USUAL_STARS and not half:
        yield start, end, 0
    elif full and empty:
        yield start, end, 10 * value / max(full + half + empty, min(_USUAL_SCALES))
    elif full > 1 or half:
        yield start, end, 10 * value / _star_scale(value)
    elif (found := _score_before(text, start)) and found[1] <= 10:
        yield found[0].start(), end, 10 * found[1] / _star_scale(found[1])
    elif full and text[start - 2] == text[end + 1] == 0xFF:  # The whole text, with its padding.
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


# A byte that the text must hold, how a find is read, and what to search for.
_KINDS = (
    (b"o", _out_of_scale, patterns.OUT_OF),
    (b"/", _out_of_scale, patterns.SLASH),
    (b"s", _counted_stars, patterns.STARS),
    (signs.SIGN_LEAD, _row_of_stars, patterns.STAR_ROW),
    (b"g", _announced, patterns.GIVEN),
    (b":", _announced, patterns.HEADED),
    (b"+", _shaded_grade, patterns.GRADE_PLUS),
    (b"-", _shaded_grade, patterns.GRADE_MINUS),
)
