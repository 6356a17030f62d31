"""Generated training examples that negate praise and blame.

Critics mostly write "not bad" on the way to a "but", so real quotes alone teach that any negation
is rotten. Here evaluative words are mined from the training texts and set in negating frames.
"""

import random
import re
from collections.abc import Sequence

import numpy as np
import polars as pl

from hitormiss.models.arrays import Flags
from hitormiss.training.review.english import CUES
from hitormiss.training.review.templates import AFFIRMING, FILLERS, LISTED_WORDS, NEGATING, WISHING

# Where a word stands tells its part of speech well enough.
_CLOSE = r"(?:[.,!]| and\b)"
_SLOTS = {
    "adjective": rf"\b(?:is|are|was|its|be|very|so|too|quite|feels|an?|[a-z]+ly) [a-z]+{_CLOSE}",
    "noun": rf"(?:\b(?:is|its|what) an? (?:[a-z]+ )?|^an? |\b(?:with|full of) )[a-z]+{_CLOSE}",
}
_MIN_USES, _MIN_LOG_RATIO, _PRIOR_USES = 8, 0.6, 6
_LISTED_NOUN_REPEATS = 4
# Frames, whether praise fills them, the label that they get, and their share of the examples.
# Real quotes already teach negated praise, and teach negated blame wrongly, so that gets most.
_RECIPES = (
    (NEGATING, True, False, 0.33),
    (NEGATING, False, True, 0.52),
    (WISHING, True, False, 0.05),
    (AFFIRMING, True, True, 0.05),
    (AFFIRMING, False, False, 0.05),
)
_BLANK = re.compile(r"{(\w+)}")


def generate(
    texts: Sequence[str], positive: Flags, count: int, seed: int
) -> tuple[list[str], Flags]:
    """About `count` examples, and their labels."""
    generator = random.Random(seed)
    mined = _mine(texts, positive)
    words = {is_praise: _words(is_praise, mined[is_praise]) for is_praise in (True, False)}
    examples: list[str] = []
    labels: list[bool] = []
    for frames, is_praise, label, share in _RECIPES:
        opposites = {f"other_{slot}": other for slot, other in words[not is_praise].items()}
        blanks = FILLERS | words[is_praise] | opposites
        usable = [frame for frame in frames if all(map(blanks.get, _BLANK.findall(frame)))]
        for frame in generator.choices(usable, k=int(count * share)) if usable else ():
            examples.append(_fill(frame + " {end}", blanks, generator))
            labels.append(label)
    return examples, np.array(labels, dtype=bool)


def _words(is_praise: bool, mined: dict[str, list[str]]) -> dict[str, list[str]]:
    words = LISTED_WORDS[is_praise]
    return words | {
        "adjective": mined["adjective"],
        "noun": words["noun"] * _LISTED_NOUN_REPEATS + mined["noun"],
        "verbs": [_third_person(verb) for verb in words["verb"]],
    }


def _third_person(phrase: str) -> str:
    verb, space, rest = phrase.partition(" ")
    stem = re.sub("(?<=[^aeiou])y$", "ie", re.sub("(ss|ch|o)$", r"\1e", verb))
    return f"{stem}s{space}{rest}"


def _fill(frame: str, words: dict[str, list[str]], generator: random.Random) -> str:
    return _BLANK.sub(lambda blank: generator.choice(words[blank[1]]), frame)


def _mine(texts: Sequence[str], positive: Flags) -> dict[bool, dict[str, list[str]]]:
    """The words of praise (True) and of blame in each slot, commoner words listed more often."""
    turning = [*CUES["negation"], *CUES["reversal"], *CUES["contrast"], *CUES["concession"]]
    plain = (
        pl.DataFrame({"text": texts, "positive": positive})
        .with_columns(pl.col("text").str.to_lowercase().str.replace_all("['\u2019]", ""))
        .filter(~pl.col("text").str.contains(rf"(?-u:\b)(?:{'|'.join(turning)})(?-u:\b)"))
    )
    share = (plain["positive"].sum() + 1) / (len(plain) + 2)
    praised = pl.col("positive").sum() + _PRIOR_USES * share
    blamed = (~pl.col("positive")).sum() + _PRIOR_USES * (1 - share)
    mined: dict[bool, dict[str, list[str]]] = {True: {}, False: {}}
    for slot, pattern in _SLOTS.items():
        word = pl.col("text").str.extract_all(pattern.replace(r"\b", r"(?-u:\b)")).alias("word")
        uses = (
            plain.select("positive", word)
            .explode("word")
            .with_columns(pl.col("word").str.extract(r"([a-z]+)(?:[.,!]| and)?$"))
            .drop_nulls()
            .group_by("word")
            .agg(uses=pl.len(), log_ratio=(praised / blamed * (1 - share) / share).log())
            .filter(pl.col("uses") >= _MIN_USES)
            .sort("word")
        )
        for is_praise, sign in ((True, 1), (False, -1)):
            polar = uses.filter(sign * pl.col("log_ratio") > _MIN_LOG_RATIO)
            repeats = (polar["uses"].to_numpy() / _MIN_USES) ** 0.7
            mined[is_praise][slot] = polar["word"].to_numpy().repeat(repeats.astype(int)).tolist()
    return mined
