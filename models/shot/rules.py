"""The rules that tie a shot's fields to each other and to the court."""

from collections.abc import Iterator

import numpy as np

from hitormiss.models.arrays import Floats
from hitormiss.models.fields import Columns, Fault
from hitormiss.models.shot import court
from hitormiss.models.shot.court import Court
from hitormiss.models.shot.fields import PERIOD_SECONDS
from hitormiss.models.shot.layout import OVERTIME


def off_court(x: Floats, y: Floats, given: Columns, frame: str) -> Iterator[Fault]:
    """`x` and `y` are in the court frame, and `given` has them in `frame`."""

    def advice(row: int) -> str:
        as_nba = court.FRAMES["nba"].to_court(float(given["x"][row]), float(given["y"][row]))
        if frame == "nba" or not court.on_court(*as_nba):
            return ""
        return (
            "These look like NBA tenths of a foot from the hoop: add ?frame=nba,"
            " or send x = 25 + LOC_X / 10 and y = 5.25 + LOC_Y / 10."
        )

    is_on = court.within_bounds(np.array([x, y]))
    if np.count_nonzero(is_on) < is_on.size:
        message = f"The shot is off the court: in the court frame, {court.COURT_RULE}"
        for field, rows in zip("xy", ~is_on, strict=True):
            if rows.any():
                yield Fault(field, rows, "off_court", message, advice)


def past_the_period(columns: Columns, rules: Court) -> Iterator[Fault]:
    """A clock that shows more than its period has."""
    if "seconds_left" not in columns:
        return
    clock = columns["seconds_left"]
    if rules.period_seconds < PERIOD_SECONDS:
        is_past = (clock > rules.period_seconds) & (clock <= PERIOD_SECONDS)
        if np.count_nonzero(is_past):
            message = (
                f"seconds_left must be at most {rules.period_seconds:g}, "
                "the length of a period in this model's league"
            )
            yield Fault("seconds_left", is_past, "out_of_range", message)
    if "period" in columns:
        is_overtime = columns["period"] >= OVERTIME
        if np.count_nonzero(is_overtime):
            is_past = (
                is_overtime & (clock > rules.overtime_seconds) & (clock <= rules.period_seconds)
            )
            if np.count_nonzero(is_past):
                message = f"seconds_left must be at most {rules.overtime_seconds:g} in an overtime"
                yield Fault("seconds_left", is_past, "out_of_range", message)
