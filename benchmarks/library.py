"""The Python interface beside scikit-learn pipelines, and how its time grows with its input."""

import subprocess
import sys
import time
import zipfile
from collections.abc import Callable, Iterator
from functools import partial
from itertools import cycle
from pathlib import Path
from statistics import median
from typing import Any

import numpy as np
import pandas as pd
from sklearn.compose import make_column_transformer
from sklearn.feature_extraction.text import CountVectorizer
from sklearn.naive_bayes import MultinomialNB
from sklearn.pipeline import make_pipeline
from sklearn.preprocessing import OneHotEncoder, SplineTransformer

import hitormiss
from benchmarks import common
from hitormiss.training.logistic import logistic_regression

Job = Callable[[], object]
_TRAINING_ROWS, _MANY_REVIEWS, _LONG_TEXT = 15_000, 100_000, 15_000


def _milliseconds(first: Job, second: Job, rounds: int, calls: int = 1) -> tuple[float, float]:
    """Each job's median time a call. They take turns, so that noise falls on both."""
    times: tuple[list[float], list[float]] = ([], [])
    for _ in range(rounds):
        for job, spent in zip((first, second), times, strict=True):
            began = time.perf_counter()
            for _ in range(calls):
                job()
            spent.append(1000 * (time.perf_counter() - began) / calls)
    return median(times[0]), median(times[1])


def _row(title: str, first: float, second: float) -> list[str]:
    cells = (f"{spent:,.0f}" if spent >= 100 else f"{spent:.3g}" for spent in (first, second))
    return [title, *cells, f"{second / first:.2f}x"]


def _reviews(texts: list[str], fresh: list[bool]) -> Iterator[list[str]]:
    peer = make_pipeline(CountVectorizer(ngram_range=(1, 2), min_df=2), MultinomialNB())
    peer.fit(texts[:_TRAINING_ROWS], fresh[:_TRAINING_ROWS])
    models, unseen = (hitormiss.load("review"), peer), texts[_TRAINING_ROWS:]

    def one_at_a_time(model: Any) -> Job:
        coming = cycle(unseen)
        return lambda: model.predict_proba([next(coming)])

    yield _row("`predict_proba`, one review", *_milliseconds(*map(one_at_a_time, models), 21, 300))
    jobs = (partial(model.predict_proba, unseen) for model in models)
    yield _row(f"`predict_proba`, {len(unseen):,} reviews", *_milliseconds(*jobs, 5))


def _season(path: Path) -> list[str]:
    with zipfile.ZipFile(path) as archive:
        shots = pd.read_csv(archive.open(path.stem))

    def features(rows: pd.DataFrame) -> pd.DataFrame:
        return rows.assign(
            distance=np.hypot(rows["LOC_X"], rows["LOC_Y"] - 5.25),
            angle=np.arctan2(rows["LOC_X"], rows["LOC_Y"] - 5.25),
            seconds=60 * rows["MINS_LEFT"] + rows["SECS_LEFT"],
        )

    names = ["ACTION_TYPE", "POSITION", "PLAYER_ID", "QUARTER"]
    encoder = make_column_transformer(
        (SplineTransformer(n_knots=8), ["distance", "angle", "seconds"]),
        (OneHotEncoder(handle_unknown="ignore"), names),
    )
    sample = shots.sample(_TRAINING_ROWS, random_state=0)
    peer = make_pipeline(encoder, logistic_regression(max_iter=500))
    peer.fit(features(sample), sample["SHOT_MADE"])
    times = _milliseconds(
        lambda: hitormiss.score("shot", shots),
        lambda: shots.assign(p_make=peer.predict_proba(features(shots))[:, 1]),
        7,
    )
    return _row(f"`score`, {len(shots):,} shots in pandas", *times)


def _start() -> list[str]:
    programs = ("import hitormiss; hitormiss.load('review')", "import sklearn.linear_model")
    jobs = (partial(subprocess.run, [sys.executable, "-c", code], check=True) for code in programs)
    return _row("`import` and `load`; `import sklearn.linear_model`", *_milliseconds(*jobs, 7))


def _unusual_text(quotes: list[str]) -> Iterator[list[str]]:
    model, plain = hitormiss.load("review"), [text for text in quotes if text.isascii()]
    long = " ".join(plain)[:_LONG_TEXT]
    changes: dict[str, Callable[[str], str]] = {
        "one accent": lambda text: text.replace("e", "\u00e9", 1),
        "an emoji": lambda text: f"{text} \U0001f60d",
    }
    for name, change in changes.items():
        for title, method, given, changed in (
            ("1,000 quotes", model.predict_proba, plain[:1000], list(map(change, plain[:1000]))),
            ("One quote", model.predict_proba, plain[:1], [change(plain[0])]),
            ("One quote, explained", model.explain, plain[0], change(plain[0])),
            ("15,000 characters", model.predict_proba, [long], [change(long)]),
            ("15,000 characters, explained", model.explain, long, change(long)),
        ):
            times = _milliseconds(partial(method, given), partial(method, changed), 21, 5)
            yield _row(f"{title}, with {name}", *times)


def _growth(texts: list[str], shots: pd.DataFrame) -> Iterator[list[str]]:
    review, shot = hitormiss.load("review"), hitormiss.load("shot")
    prose = " ".join(texts)
    sized: dict[str, tuple[Callable[[Any], object], Callable[[int], Any]]] = {
        "Reviews": (review.predict_proba, lambda size: texts[:size]),
        "Shots": (shot.predict_proba, lambda size: shots[:size]),
        "Characters": (review.predict_proba, lambda size: [prose[:size]]),
        "Characters, explained": (review.explain, lambda size: prose[:size]),
        "Emoji": (review.predict_proba, lambda size: ["\U0001f600" * size]),
        "Punctuation marks": (review.predict_proba, lambda size: ["!?,." * (size // 4)]),
        "Characters of HTML tags": (review.predict_proba, lambda size: ["<b>a" * (size // 4)]),
    }
    for name, (method, make) in sized.items():
        jobs = (partial(method, make(size)) for size in (10_000, 100_000))
        yield _row(name, *_milliseconds(*jobs, 9, 2))


def main() -> None:
    data = common.parser(__doc__).parse_args().data
    quotes = common.load("review", data / common.CORPUS).rows
    quotes = quotes.sample(_TRAINING_ROWS + _MANY_REVIEWS, seed=1, shuffle=True)
    texts, season = quotes["text"].to_list(), data / common.SEASONS[1]
    rows = [*_reviews(texts, (quotes["label"] == "fresh").to_list()), _season(season), _start()]
    common.print_table(["Work", "hitormiss, ms", "scikit-learn, ms", "Ratio"], rows)
    common.print_table(["Text", "Plain, ms", "Changed, ms", "Ratio"], _unusual_text(texts))
    fields = common.load("shot", season).rows.select("x", "y", "shot_type", "player", "period")
    shots = pd.DataFrame(fields.to_dict(as_series=False))
    common.print_table(["Input", "10,000, ms", "100,000, ms", "Ratio"], _growth(texts, shots))


if __name__ == "__main__":
    main()
