"""Saying what was not used as given: a note for each shot, and remarks for a whole file."""

from collections.abc import Sequence
from typing import Any

import numpy as np

from hitormiss.models.arrays import Flags
from hitormiss.models.fields import Columns
from hitormiss.models.shot import fields
from hitormiss.models.shot.features import Encoded, ShotFeaturizer
from hitormiss.models.shot.names import family_of
from hitormiss.models.shot.spellings import Name, NameTable

_HEAVE = ("A heave is judged by its location alone.",)


class Notes:
    def __init__(self, featurizer: ShotFeaturizer) -> None:
        self._featurizer = featurizer
        self._unknown_players = NameTable(self._on_unknown_players)

    def by_shot(self, columns: Columns, shots: Encoded) -> list[Sequence[str]]:
        notes: list[Sequence[str]] = [()] * len(shots.place.distance)
        if not shots.changed:
            return notes
        is_heave = self._featurizer.is_heave(shots.place)
        for field in fields.OPTIONAL:
            if field.name in shots.changed:
                changed = shots.changed[field.name].nonzero()[0]
                rows = changed[~is_heave.take(changed)].tolist()
                said = self._on_field(field.name, columns[field.name], shots, rows)
                for row in changed[is_heave.take(changed)].tolist():
                    notes[row] = _HEAVE
                for row, note in zip(rows, said, strict=True):
                    notes[row] = (*notes[row], note)
        return notes

    def remarks(self, shots: Encoded) -> dict[str, Flags]:
        """The same remarks for every batch. A heave counts once, not under each of its fields."""
        is_heave = self._featurizer.is_heave(shots.place)
        nowhere = np.zeros_like(is_heave)
        remarks = {
            f"{field.name} not used as given (unknown to the model, or out of range)": (
                shots.changed.get(field.name, nowhere) & ~is_heave
            )
            for field in fields.OPTIONAL
        }
        is_changed = np.any([nowhere, *shots.changed.values()], axis=0)
        return remarks | {"a heave, judged by its location alone": is_heave & is_changed}

    def _on_field(self, field: str, column: Any, shots: Encoded, rows: list[int]) -> Sequence[str]:
        if field == "shot_type":
            return [self._on_shot_type(column[row], shots, row) for row in rows]
        if field == "player":
            return self._unknown_players.look_up([column[row] for row in rows])
        return [f"The model saw no shots with this {field}, so it was set aside."] * len(rows)

    def _on_shot_type(self, name: str, shots: Encoded, row: int) -> str:
        family = family_of(name) or ""
        reach = self._featurizer.coverage.reach.get(family, np.inf)
        if shots.place.distance[row] > reach:
            return f"No {family} comes from beyond {reach:g} feet, so shot_type was set aside."
        if shots.values["shot_type"][row]:
            return f"The model does not know this action; used its family, {family}."
        return "The model saw no shots of this type, so shot_type was set aside."

    def _on_unknown_players(self, names: list[Name]) -> list[str]:
        roster = self._featurizer.roster
        note = f"Unknown player; used the league average{' for newcomers' * bool(roster.newcomer)}."
        return [
            f"{note} Nearest names: {', '.join(nearest)}." if nearest else note
            for nearest in roster.suggestions_for_each([str(name) for name in names])
        ]
