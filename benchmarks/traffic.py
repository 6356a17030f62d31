"""Steady mixed requests from a few threads, counting every reply that is not the expected one."""

import json
import random
import threading
from collections import Counter
from collections.abc import Iterator
from concurrent.futures import ThreadPoolExecutor
from contextlib import contextmanager
from dataclasses import dataclass, field
from http.client import HTTPException

from benchmarks import processes

_WORDS = ["a", "not", "but", "superb", "dull", "film", ",", ".", "\u00e9t\u00e9", "\U0001f600"]
_THREADS = 4


@dataclass
class Outcome:
    answered: Counter[int] = field(default_factory=Counter)  # By status.
    lost: Counter[str] = field(default_factory=Counter)
    models: set[str] = field(default_factory=set)

    def __str__(self) -> str:
        answered = dict(sorted(self.answered.items()))
        return f"Replies by status: {answered}. Lost: {dict(self.lost) or 0}."


def _request(generator: random.Random) -> tuple[str, object, int]:
    def text() -> str:
        return " ".join(generator.choices(_WORDS, k=generator.randint(1, 40)))

    def shot() -> dict[str, object]:
        x, y = generator.uniform(0, 50), generator.uniform(0, 47)
        return {"x": x, "y": y, "shot_type": "jumper", "player": f"Player {generator.random()}"}

    size = generator.choice([2] * 19 + [500])
    return generator.choice(
        [
            lambda: ("/predict/review", {"text": text()}, 200),
            lambda: ("/explain/words", {"text": text()}, 200),
            lambda: ("/predict/shot", shot(), 200),
            lambda: ("/predict/review/batch", {"texts": [text() for _ in range(size)]}, 200),
            lambda: ("/predict/shot/batch", {"shots": [shot() for _ in range(size)]}, 200),
            lambda: ("/predict/shot", shot() | {"shot_type": f"x{generator.random()}"}, 422),
            lambda: ("/predict/review", {text(): [[None]]}, 422),
            lambda: (f"/{generator.random()}", {}, 404),
        ]
    )()


@contextmanager
def flowing(port: int) -> Iterator[Outcome]:
    """Traffic that lasts as long as the block. Nothing is retried."""
    outcome, stop, lock = Outcome(), threading.Event(), threading.Lock()

    def send(seed: int) -> None:
        generator, link = random.Random(seed), processes.connect(port)
        while not stop.is_set():
            path, body, expected = _request(generator)
            try:
                status, reply = processes.ask(link, path, json.dumps(body).encode())
            except (OSError, HTTPException) as error:
                status, reply = 0, repr(error).encode()
            # New connections spread the requests over all workers.
            if not status or generator.random() < 0.02:
                link.close()
            with lock:
                outcome.answered[status] += 1
                if status != expected:
                    outcome.lost[f"{status} {reply[:60]!r}"] += 1
                elif status == 200 and "shot" not in path:
                    outcome.models.add(json.loads(reply)["model"])

    with ThreadPoolExecutor(_THREADS) as pool:
        senders = [pool.submit(send, seed) for seed in range(_THREADS)]
        try:
            yield outcome
        finally:
            stop.set()
        for sender in senders:
            sender.result()
