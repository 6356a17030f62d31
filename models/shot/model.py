"""The shot model: from columns of shots to chances, points and explanations."""

from collections.abc import Collection
from dataclasses import asdict
from typing import Any

import numpy as np

from hitormiss.models.answers import REMARKS, Answers, Categorical
from hitormiss.models.arrays import Floats, pack, unpack
from hitormiss.models.fields import Columns, Fault
from hitormiss.models.logistic import logit, sigmoid
from hitormiss.models.modelfile import Contents, ModelFile
from hitormiss.models.predictor import Predictor
from hitormiss.models.shot import court, fields, rules
from hitormiss.models.shot.curves import Curves
from hitormiss.models.shot.features import Encoded, ShotFeaturizer, left_out
from hitormiss.models.shot.layout import Values
from hitormiss.models.shot.notes import Notes

_BEYOND_CHANCES = frozenset([REMARKS, *(output.name for output in fields.OUTPUTS)])


class ShotModel(Predictor):
    task = "shot"
    inputs, outputs, options = fields.INPUTS, fields.OUTPUTS, (fields.FRAME,)
    batch_key, explained_by = "shots", "shot"
    labels = ("make", "miss")

    def __init__(self, file: ModelFile) -> None:
        super().__init__(file)
        weights = file.contents["weights"]
        self.featurizer = ShotFeaturizer.from_contents(file.contents["features"])
        self.court = self.featurizer.court
        self.bias = logit(weights["base_rate"])
        values = unpack(weights["values"])
        self.curves = Curves(self.featurizer.layout, values, float(weights["intercept"]))
        self._notes = Notes(self.featurizer)

    @classmethod
    def from_format_1(cls, contents: Contents) -> Contents:
        """Format 1 had the NBA's court, no tracking and no newcomer, and one spare last weight."""
        roster, settings = contents["features"]["roster"], contents["features"]["settings"]
        learned = {"period": settings["periods"], "seconds_left": settings["has_clock"]}
        terms = [[*term["categories"], term["measure"]] for term in settings["terms"]]
        features = {
            "court": asdict(court.NBA),
            "roster": roster | {"has_newcomer": False},
            "coverage": {
                **{key: settings[key] for key in ("reach", "heave_distance", "periods")},
                "numbers": [field for field, seen in learned.items() if seen],
            },
            "layout": {
                **{key: settings[key] for key in ("knots", "ring_edges")},
                "terms": [list(filter(None, axes)) for axes in terms],
            },
        }
        values = pack(unpack(contents["weights"]["values"])[:-1])
        return contents | {
            "features": features,
            "weights": contents["weights"] | {"values": values},
        }

    def check(self, columns: Columns, **options: str) -> tuple[Columns, list[Fault]]:
        _, faults = super().check(columns)
        frame = options.get("frame", "court")
        x, y = columns["x"], columns["y"]
        if frame != "court":
            with np.errstate(over="ignore", invalid="ignore"):
                x, y = court.FRAMES[frame].to_court(x, y)
        faults += rules.off_court(x, y, columns, frame)
        faults += rules.past_the_period(columns, self.court)
        return {**columns, "x": x, "y": y}, faults

    def answer(self, columns: Columns, wanted: Collection[str] = ()) -> Answers:
        """An optional column `points` has each shot's stated value or NaN, and beats the line."""
        return self._answer(columns, self.featurizer.encode(columns), wanted)

    def _answer(self, columns: Columns, shots: Encoded, wanted: Collection[str]) -> Answers:
        make = sigmoid(self.curves.log_odds(shots.values))
        answers: Answers = {
            "label": Categorical(self.labels, (make < 0.5).view(np.int8)),
            "probabilities": {"make": make, "miss": 1.0 - make},
        }
        if _BEYOND_CHANCES.isdisjoint(wanted):
            return answers
        zone = shots.place.zone
        if "points" in columns:
            zone = self.court.zones_worth(columns["points"], zone, columns["x"], columns["y"])
        points = answers["points"] = court.POINTS.take(zone)
        answers["expected_points"] = points * make
        answers["distance"] = np.rint(shots.place.distance * 100.0) / 100.0
        answers["zone"] = Categorical(court.ZONES, zone)
        if "notes" in wanted:
            answers["notes"] = self._notes.by_shot(columns, shots)
        if "league_expected_points" in wanted:
            anyone = {name: column for name, column in shots.values.items() if name != "player"}
            answers["league_expected_points"] = points * sigmoid(self.curves.log_odds(anyone))
        if REMARKS in wanted:
            answers[REMARKS] = self._notes.remarks(shots)
        return answers

    def explanations(self, columns: Columns) -> Answers:
        shots = self.featurizer.encode(columns)
        return self._answer(columns, shots, self.reply_outputs()) | {
            "bias": np.full(len(columns["x"]), self.bias),
            "contributions": self.contributions(shots.values),
        }

    def contributions(self, values: Values) -> dict[str, Floats]:
        """How far the location, and then each field in turn, moves each shot's log-odds.

        The model is calibrated for every subset of fields, so each step is a real prediction.
        """
        given = [field.name for field in fields.OPTIONAL if field.name in values]
        count, steps = len(values["distance"]), len(given) + 1
        # All steps are scored as one batch, in which step i keeps the first i given fields.
        batch = {name: column.repeat(steps) for name, column in values.items()}
        step = np.arange(count * steps) % steps
        for earlier, name in enumerate(given):
            batch[name] = left_out(batch[name], step <= earlier)
        moves = np.diff(self.curves.log_odds(batch).reshape(count, steps), prepend=self.bias)
        names = ["location", *(field.name for field in fields.OPTIONAL)]
        unmoved = dict.fromkeys(names, np.zeros(count))
        return unmoved | dict(zip(["location", *given], moves.T, strict=True))

    def describe(self) -> dict[str, Any]:
        described = super().describe()
        for field in described["fields"]:
            field["learned"] = self.featurizer.has_learned(field["name"])
            if field["name"] == "seconds_left":
                field["maximum"] = self.court.period_seconds
        coverage = self.featurizer.coverage
        return described | {
            "court": asdict(self.court),
            "reach": dict(coverage.reach),
            "heave_distance": coverage.heave_distance,
        }
