# mypy: disable-error-code="import-not-found"
"""The peers for reviews. Each gives the probability of fresh for a list of texts."""

from collections.abc import Callable
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import Any, NamedTuple

import fasttext
import numpy as np
import polars as pl
from vaderSentiment.vaderSentiment import SentimentIntensityAnalyzer

from benchmarks.accuracy.table import spelled
from hitormiss.cli.printing import say
from hitormiss.models.arrays import Floats
from hitormiss.models.review.tokens import tokenize
from hitormiss.training.metrics import Measures
from hitormiss.training.splits import SEED

_DISTILBERT = "distilbert/distilbert-base-uncased-finetuned-sst-2-english"
_FASTTEXT_SETTINGS = [
    {"wordNgrams": words, "epoch": epochs, "lr": rate}
    for words in (2, 3)
    for epochs, rate in ((2, 0.1), (5, 0.05), (2, 0.3))
]


class Peer(NamedTuple):
    name: str
    probability: Callable[[list[str]], Floats]
    settings: str


def vader() -> Peer:
    analyzer = SentimentIntensityAnalyzer()

    def probability(texts: list[str]) -> Floats:
        return np.array([(analyzer.polarity_scores(text)["compound"] + 1) / 2 for text in texts])

    return Peer("VADER", probability, "(compound + 1) / 2")


def fast_text(train: pl.DataFrame, validation: pl.DataFrame) -> Peer:
    """The settings that are most accurate on the validation part."""
    # fastText reads its file in order, and the corpus keeps each film's reviews together.
    train = train.sample(fraction=1, shuffle=True, seed=SEED)
    texts, outcome = validation["text"].to_list(), validation["outcome"].to_numpy()

    def accuracy(peer: Peer) -> float:
        measured = Measures(peer.probability(texts), outcome).values()["accuracy"]
        say(f"fastText with {peer.settings}: {measured:.2%} on the validation part")
        return measured

    with TemporaryDirectory() as folder:
        path = Path(folder) / "train.txt"
        lines = (
            f"__label__{fresh} {_spaced(text)}\n" for text, fresh in train["text", "outcome"].rows()
        )
        path.write_text("".join(lines), encoding="utf-8")
        return max((_fast_text(path, settings) for settings in _FASTTEXT_SETTINGS), key=accuracy)


def _fast_text(path: Path, settings: dict[str, Any]) -> Peer:
    model = fasttext.train_supervised(
        str(path), dim=10, bucket=10_000_000, thread=1, seed=SEED, verbose=0, **settings
    )

    def probability(texts: list[str]) -> Floats:
        labels, chances = model.predict(list(map(_spaced, texts)))
        chance = np.minimum(np.ravel(chances), 1, dtype=np.float64)
        return np.where(np.ravel(labels) == "__label__True", chance, 1 - chance)

    return Peer("fastText", probability, spelled(settings))


def _spaced(text: str) -> str:
    """fastText splits only at spaces, so it gets the same tokens as hitormiss."""
    return b" ".join(tokenize([text])[1:-1]).decode()


def distilbert() -> Peer:
    import torch
    from transformers import pipeline

    torch.set_num_threads(1)
    classify = pipeline("text-classification", _DISTILBERT, device="cpu")

    def probability(texts: list[str]) -> Floats:
        ordered = sorted(texts, key=len)  # Batches of like length need little padding.
        answers = classify(ordered, batch_size=32, truncation=True)
        chances = {
            text: answer["score"] if answer["label"] == "POSITIVE" else 1 - answer["score"]
            for text, answer in zip(ordered, answers, strict=True)
        }
        return np.array([chances[text] for text in texts])

    return Peer("DistilBERT (SST-2)", probability, "as published")
