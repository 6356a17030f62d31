"""Periods, clocks, point values and seasons, as files write them."""

import re

_ORDINAL = r"(?:st|nd|rd|th)?"
_REGULATION_PERIODS = 4
_FIRST_SEASON = 46  # A game id has two digits of its year, and the NBA began in 1946.


def period(spelling: str) -> str:
    """From "Q4", "4th Qtr", "OT", "2OT", "1st overtime" and the like."""
    if overtime := re.fullmatch(rf"(?i)(\d?){_ORDINAL} ?(?:ot|overtime) ?(\d?)", spelling):
        return str(_REGULATION_PERIODS + int(overtime[1] or overtime[2] or 1))
    quarter = re.fullmatch(rf"(?i)q? ?(\d+)(?:,0+|q|{_ORDINAL})(?: quarter| qtr)?", spelling)
    return quarter[1] if quarter else spelling


def clock(spelling: str) -> str:
    """Seconds, from "1:35", "1:35.2" or the live feed's "PT01M35.00S"."""
    spelling = spelling.replace(",", ".")
    parts = re.fullmatch(r"(?:PT)?(\d{1,2})[:M](\d\d?(?:\.\d+)?)S?", spelling)
    return str(60 * int(parts[1]) + float(parts[2])) if parts else spelling


def points(spelling: str) -> str | None:
    """From "3", "3PT Field Goal", "3pt" and "3-pointer"."""
    value = re.match(r"(?i)(\d+)(?:[ -]?(?:pt|point)|$)", spelling)
    return value[1] if value else None


def shot_type(spelling: str) -> str | None:
    """None for what scorers enter when they don't know the type."""
    return None if re.fullmatch(r"(?i)(no )?shot( \(default shot\))?", spelling) else spelling


def flag(spelling: str) -> str | None:
    """ "1" or "0"."""
    if re.fullmatch(r"(?i)1|t|true|y|yes", spelling):
        return "1"
    return "0" if re.fullmatch(r"(?i)0|f|false|n|no", spelling) else None


def season_of_game(game: str) -> str | None:
    """NBA.com's game ids hold a league (00, often dropped, or 10), a kind of game and a year."""
    parts = re.fullmatch(r"(00|10)?[1-6](\d\d)0\d{4}", game)
    if not parts:
        return None
    year = int(parts[2]) + (1900 if int(parts[2]) >= _FIRST_SEASON else 2000)
    is_wnba = parts[1] == "10"
    return str(year) if is_wnba else f"{year}-{(year + 1) % 100:02}"
