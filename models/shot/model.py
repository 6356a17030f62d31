from collections.abc import Collection, Iterator, Sequence
from dataclasses import asdict
from typing import Any, NamedTuple

import numpy as np

from hitormiss.models.answers import REMARKS, Answers, Categorical
from hitormiss.models.arrays import Flags, Floats, constant, unpack
from hitormiss.models.fields import Columns, Fault
from hitormiss.models.logistic import logit, sigmoid
from hitormiss.models.modelfile import ModelFile
from hitormiss.models.predictor import Predictor
from hitormiss.models.shot import court, fields
from hitormiss.models.shot.court import Geometry
from hitormiss.models.shot.features import OPTIONAL_FIELDS, Encoded, ShotFeaturizer, Shots
from hitormiss.models.shot.names import family_of

CONTRIBUTORS = ("location", *OPTIONAL_FIELDS)
# Row i keeps the first i optional fields.
_FIELDS_SO_FAR = np.tri(len(CONTRIBUTORS), len(OPTIONAL_FIELDS), -1, dtype=bool)
# Shots are handled a few at a time, so that the arrays stay in the processor's cache.
_CHUNK_SHOTS = 2048


class ShotScores(NamedTuple):
    shots: Encoded
    changed: Flags  # The fields that could not be used as given.
    make: Floats

    @property
    def place(self) -> Geometry:
        return self.shots.place


class ShotModel(Predictor):
    task = "shot"
    inputs, outputs, options = fields.INPUTS, fields.OUTPUTS, (fields.FRAME,)
    batch_key, explained_by = "shots", "shot"
    labels = ("make", "miss")

    def __init__(self, file: ModelFile) -> None:
        super().__init__(file)
        weights = file.contents["weights"]
        self.featurizer = ShotFeaturizer.from_contents(file.contents["features"])
        self.court = court.NBA
        self.bias = logit(weights["base_rate"])
        self._intercept = constant(float(weights["intercept"]))
        self._heights = unpack(weights["values"]).astype(np.float32).reshape(self.featurizer.size)
        if not np.isfinite(self._intercept):
            raise ValueError("the intercept is not a finite number")

    def log_odds(self, shots: Encoded) -> Floats:
        count = shots.fields.shape[1]
        if count > _CHUNK_SHOTS:
            parts = [slice(start, start + _CHUNK_SHOTS) for start in range(0, count, _CHUNK_SHOTS)]
            return np.concatenate([self.log_odds(shots.take(part)) for part in parts])
        lower, share = self.featurizer.features(shots)
        below, above = self._heights.take(lower), self._heights[1:].take(lower)
        terms = below + share * (above - below)
        total: Floats = np.add.reduce(terms) + self._intercept
        return total

    def check(self, columns: Columns, **options: str) -> tuple[Columns, list[Fault]]:
        _, faults = super().check(columns)
        frame = options.get("frame", "court")
        with np.errstate(over="ignore"):
            x, y = court.FRAMES[frame].to_court(columns["x"], columns["y"])
        faults += _off_court(x, y, columns, frame)
        return {**columns, "x": x, "y": y}, faults

    def answer(self, columns: Columns, wanted: Collection[str] = ()) -> Answers:
        shots = _as_shots(columns)
        scores = self.scores(shots)
        make, place = scores.make, scores.place
        if "points" in columns:
            zone = self.court.zones_worth(columns["points"], place.zone, shots.x, shots.y)
            place = place._replace(zone=zone)
        answers = {
            "label": Categorical(self.labels, (make < 0.5).view(np.int8)),
            "probabilities": {"make": make, "miss": 1 - make},
            "points": place.points,
            "expected_points": place.points * make,
            "distance": np.rint(place.distance * 100) / 100,
            "zone": Categorical(court.ZONES, place.zone),
        }
        if "notes" in wanted:
            answers["notes"] = self.notes(shots, scores)
        if "league_expected_points" in wanted:
            by_anyone = self.scores(shots._replace(player=[None] * len(make))).make
            answers["league_expected_points"] = place.points * by_anyone
        if REMARKS in wanted:
            is_heave = place.distance > self.featurizer.settings.heave_distance
            answers[REMARKS] = {
                f"{field} not used as given (unknown to the model, or out of range)": rows
                for field, rows in zip(OPTIONAL_FIELDS, scores.changed & ~is_heave, strict=True)
            } | {"a heave, judged by its location alone": is_heave & scores.changed.any(axis=0)}
        return answers

    def describe(self) -> dict[str, Any]:
        settings, described = self.featurizer.settings, super().describe()["fields"]
        for field in described:
            field["learned"] = field["name"] in Shots._fields
            if field["name"] == "seconds_left":
                field["maximum"] = self.court.period_seconds
        return {
            "fields": described,
            "court": asdict(self.court),
            "reach": dict(settings.reach),
            "heave_distance": settings.heave_distance,
        }

    def explanations(self, columns: Columns) -> Answers:
        encoded, _ = self.featurizer.encode(_as_shots(columns))
        contributions = self.contributions(encoded)
        return self.answer(columns, self.reply_outputs()) | {
            "bias": np.full(len(contributions), self.bias),
            "contributions": dict(zip(CONTRIBUTORS, contributions.T, strict=True)),
        }

    def scores(self, shots: Shots) -> ShotScores:
        encoded, changed = self.featurizer.encode(shots)
        return ShotScores(encoded, changed, sigmoid(self.log_odds(encoded)))

    def contributions(self, shots: Encoded) -> Floats:
        """How far each of CONTRIBUTORS, added in that order, moves each shot's log-odds.

        The model is calibrated for every subset of fields, so each step is a real prediction.
        """
        count, steps = shots.fields.shape[1], len(CONTRIBUTORS)
        repeated = shots.take(np.arange(count).repeat(steps))
        so_far = self.log_odds(repeated.keeping(np.tile(_FIELDS_SO_FAR.T, count)))
        return np.diff(so_far.reshape(count, steps), prepend=self.bias)

    def notes(self, shots: Shots, scores: ShotScores) -> list[Sequence[str]]:
        """For each shot, what was set aside and why."""
        notes: list[Sequence[str]] = [()] * len(scores.make)
        if not np.count_nonzero(scores.changed):
            return notes
        is_heave = scores.place.distance > self.featurizer.settings.heave_distance
        for field, changed in zip(OPTIONAL_FIELDS, scores.changed, strict=True):
            rows = []
            for row in changed.nonzero()[0].tolist():
                if is_heave[row]:
                    notes[row] = ("A heave is judged by its location alone.",)
                else:
                    rows.append(row)
            for row, note in zip(rows, self._field_notes(field, shots, scores, rows), strict=True):
                notes[row] = (*notes[row], note)
        return notes

    def _field_notes(
        self, field: str, shots: Shots, scores: ShotScores, rows: list[int]
    ) -> Sequence[str]:
        if field == "shot_type":
            return [self._shot_type_note(shots, scores, row) for row in rows]
        if field == "player":
            players = [shots.player[row] for row in rows]
            return self.featurizer.roster.unknown_player_notes.look_up(players)
        return [f"The model saw no shots with this {field}, so it was set aside."] * len(rows)

    def _shot_type_note(self, shots: Shots, scores: ShotScores, row: int) -> str:
        family = family_of(str(shots.shot_type[row])) or ""
        reach = self.featurizer.settings.reach.get(family, np.inf)
        if scores.place.distance[row] > reach:
            return f"No {family} comes from beyond {reach:g} feet, so shot_type was set aside."
        return self.featurizer.roster.shot_type_note(int(scores.shots.fields[0, row]))


def _as_shots(columns: Columns) -> Shots:
    count = len(columns["x"])
    return Shots._make(
        columns[field.name]
        if field.name in columns
        else (np.full(count, np.nan) if field.is_numeric else [None] * count)
        for field in fields.INPUTS
        if field.name in Shots._fields
    )


def _off_court(x: Floats, y: Floats, given: Columns, frame: str) -> Iterator[Fault]:
    def advice(row: int) -> str:
        as_nba = court.FRAMES["nba"].to_court(float(given["x"][row]), float(given["y"][row]))
        if frame == "nba" or not court.on_court(*as_nba):
            return ""
        return (
            "These look like NBA tenths of a foot from the hoop: add ?frame=nba,"
            " or send x = 25 + LOC_X / 10 and y = 5.25 + LOC_Y / 10."
        )

    if np.all(court.on_court(x, y)):
        return
    message = f"The shot is off the court: in the court frame, {court.COURT_RULE}"
    for field, is_on in (("x", court.on_court(x, 0 * x)), ("y", court.on_court(0 * y, y))):
        if not np.all(is_on):
            yield Fault(field, np.logical_not(is_on), "off_court", message, advice)
