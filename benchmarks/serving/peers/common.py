"""What the peers share. Their models are small and their features cheap, to favour them."""

import json
from pathlib import Path
from typing import Any

import numpy as np

NAMED = ("shot_type", "position", "player")
FIELDS = ("x", "y", *NAMED, "period", "seconds_left")


class ShotEncoder:
    """Five numbers a shot, and three more if it has names. A name becomes its make rate."""

    def __init__(self) -> None:
        self._rates = json.loads(Path("rates.json").read_text())

    def __call__(self, columns: dict[str, list[Any]]) -> np.ndarray:
        x, y = np.array(columns["x"]), np.array(columns["y"])
        rates = [
            [known.get(name, 0.47) for name in columns[field]]
            for field, known in self._rates.items()
            if field in columns
        ]
        numbers = [x, y, np.hypot(x - 25, y - 5.25), columns["period"], columns["seconds_left"]]
        return np.array(numbers + rates, dtype=np.float32).T
