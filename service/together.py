"""Scoring, as one batch, the single requests that arrive in one turn of the event loop."""

import asyncio
from collections.abc import Callable
from typing import Any, NamedTuple

Reply = dict[str, Any]


class Together(NamedTuple):
    """An endpoint's answer: its reply is this item's share of `answer_all(model, items)`."""

    answer_all: Callable[[Any, list[Any]], list[Reply]]
    model: Any
    item: Any

    def alone(self) -> Reply:
        return self.answer_all(self.model, [self.item])[0]


class Gatherer:
    def __init__(self) -> None:
        self._waiting: dict[tuple[Any, Any], tuple[list[Any], list[Reply]]] = {}

    async def answer(self, request: Together) -> Reply:
        answer_all, model, item = request
        items, replies = self._waiting.setdefault((answer_all, model), ([], []))
        place = len(items)
        items.append(item)
        try:
            # There is no timer, so a lone request waits for nothing.
            await asyncio.sleep(0)
        finally:
            if not place:
                del self._waiting[answer_all, model]
        if not replies:
            replies += answer_all(model, items)
        return replies[place]


def one_by_one(batch: Reply) -> list[Reply]:
    """Single replies from a batch reply, which has a list or array for each per-item value."""
    columns = [item for item in batch.items() if item[0] not in ("probabilities", "model")]
    (first, firsts), (second, seconds) = batch["probabilities"].items()
    replies = []
    for place in range(len(firsts)):
        reply = batch.copy()
        reply["probabilities"] = {first: firsts[place], second: seconds[place]}
        for key, column in columns:
            reply[key] = column[place]
        replies.append(reply)
    return replies
