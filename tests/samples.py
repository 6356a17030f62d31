"""Small made-up data with known structure."""

import random

import numpy as np
import polars as pl

PRAISE = ["superb", "witty", "moving", "gripping", "lovely", "inventive", "tender", "thrilling"]
BLAME = ["dull", "clumsy", "bland", "tedious", "lazy", "shrill", "stale", "muddled"]
PARTS = ["plot", "cast", "score", "ending", "script", "camerawork", "dialogue", "opening"]
GENRES = ["comedy", "western", "thriller", "musical", "drama", "sequel", "cartoon", "romance"]


def reviews(count=400, seed=0):
    """Columns text, label, film and critic. One label in ten is wrong."""
    generator = random.Random(seed)
    rows = []
    for _ in range(count):
        is_fresh = generator.random() < 0.6
        first, second = generator.sample(PRAISE if is_fresh else BLAME, 2)
        genre, part = generator.choice(GENRES), generator.choice(PARTS)
        rows.append(
            {
                "text": f"A {first} {genre}, and the {part} is {second}.",
                "label": "fresh" if is_fresh != (generator.random() < 0.1) else "rotten",
                "film": f"Film {generator.randrange(25)}",
                "critic": f"Critic {generator.randrange(12)}",
            }
        )
    return pl.DataFrame(rows)


def shots(count=600, seed=0):
    """The API's fields in the court frame, with `made` and `game_id`. Player 0 shoots best."""
    generator = np.random.default_rng(seed)
    distance = generator.choice([2, 12, 23], count) + generator.uniform(-1.5, 1.5, count)
    angle = generator.uniform(-np.pi / 2, np.pi / 2, count)
    player = generator.integers(6, size=count)
    log_odds = 0.8 - 0.07 * distance + 0.8 * (player == 0)
    return pl.DataFrame(
        {
            "x": (25 + distance * np.sin(angle)).round(1),
            "y": 5.25 + (distance * np.cos(angle)).round(1),
            "shot_type": np.where(distance < 4, "Driving Layup Shot", "Jump Shot"),
            "position": np.array(["PG", "SF", "C"])[player % 3],
            "player": [f"Player {number}" for number in player],
            "period": generator.integers(1, 5, count),
            "seconds_left": generator.integers(0, 720, count),
            "made": (generator.random(count) < 1 / (1 + np.exp(-log_odds))).astype(int),
            "game_id": [f"{number:010}" for number in generator.integers(30, size=count)],
        }
    )
