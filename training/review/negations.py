"""Generated training examples that negate praise and blame.

Critics mostly write "not bad" on the way to a "but", so real quotes alone teach that any negation
is rotten. Here evaluative words are mined from the training texts and set in negating frames.
"""

import random
import re
from collections.abc import Sequence

import numpy as np
import polars as pl

from models.arrays import Flags
from training.review.english import CUES, listed

# Where a word stands tells its part of speech well enough.
_CLOSE = r"(?:[.,!]| and\b)"
_SLOTS = {
    "adjective": rf"\b(?:is|are|was|its|be|very|so|too|quite|feels|an?|[a-z]+ly) [a-z]+{_CLOSE}",
    "noun": rf"(?:\b(?:is|its|what) an? (?:[a-z]+ )?|^an? |\b(?:with|full of) )[a-z]+{_CLOSE}",
}
_MIN_USES, _MIN_LOG_RATIO, _PRIOR_USES = 8, 0.6, 6
# Verbs, and nouns that critics use mostly in negations, cannot be mined from where they stand.
_LISTED = {
    True: {
        "verb": listed(
            """work | succeed | entertain | deliver | shine | soar | sparkle | impress | inspire
            | convince | engage | satisfy | charm | thrill | delight | captivate | dazzle | move you
            | resonate | click | amuse | excite | pay off | take off | hold up | come alive
            | grip"""
        ),
        "react": listed(
            """like | love | enjoy | recommend | admire | adore | appreciate | care about | laugh at
            | believe | buy | praise | cherish | remember | warm to"""
        ),
        "noun": listed("laughs | chemistry | suspense | depth | soul | spark | success | merit"),
    },
    False: {
        "verb": listed(
            """disappoint | drag | bore | stumble | falter | fall flat | fall apart | sag | suck
            | stink | collapse | unravel | annoy | grate | preach | pander | flag | plod | meander
            | condescend | misfire | lose steam | ring false | waste time | get old | go wrong"""
        ),
        "react": listed(
            """hate | dislike | regret | mind | resent | despise | tire of | complain about | fault
            | yawn at | groan at | cringe at"""
        ),
        "noun": listed(
            "waste of time | complaints | flaws | problems | filler | padding | mistake | chore"
        ),
    },
}
_LISTED_NOUN_REPEATS = 4
_FILLERS = {
    "it": listed(
        """it | it | this | the film | the movie | this movie | the story | the script | the acting
        | the plot | the cast | the ending | the result | the direction | the humor | the pacing"""
    ),
    "is_not": listed(
        """is not | is not | isn't | isn't | was not | wasn't | is never | was never | is hardly
        | is rarely | is seldom | is scarcely | is far from | is anything but | is by no means
        | is nowhere near | never feels | doesn't feel | never gets | never becomes | aren't
        | are not | are never | weren't | never seems | fails to be | won't be"""
    ),
    "does_not": listed("doesn't | does not | didn't | did not | don't | fails to | won't | can't"),
    "i_do_not": listed(
        """i didn't | i did not | i don't | i do not | i can't | i cannot | i couldn't | i wouldn't
        | you won't | you will not | i never | nobody will | no one will | it is hard to"""
    ),
    "very": listed(
        "| | | | | very | exactly | remotely | particularly | at all | really | in the least | once"
    ),
    "part": listed("film | movie | moment | scene | one | story | performance | minute | thing"),
    "end": listed(". | . | . | . | | ! | at all. | in any way. | here. | in it. | for a second."),
}
_FRAMES = listed(
    """{it} {is_not} {very} {adjective} | {it} {is_not} {very} {adjective}
    | {it} {is_not} {adjective} or {adjective}
    | {it} {is_not} {adjective}, {adjective}, or {adjective}
    | it's not {very} {adjective} | not {very} {adjective} | never {adjective}
    | {it} is neither {adjective} nor {adjective} | {it} {is_not} a {adjective} {part}
    | there isn't a {adjective} {part} | not a {adjective} {part} | not one {part} is {adjective}
    | no {part} is {adjective} | there is nothing {adjective} about {it} | none of it is {adjective}
    | nothing about {it} feels {adjective} | i was not {adjective} | i wasn't {very} {adjective}
    | i was never {adjective} | you won't be {adjective} | i wouldn't call {it} {adjective}
    | i don't think {it} is {adjective} | i didn't find {it} {adjective}
    | i can't say {it} was {adjective} | {it} {is_not} a {noun} | it's not a {noun}
    | not a {noun} | {it} is no {noun} | {it} has no {noun} | there is no {noun}
    | no {noun}, no {noun} | {it} is without {noun} | {it} lacks {noun} | not a trace of {noun}
    | i wouldn't call it a {noun} | {it} {is_not} the {noun} i expected | {it} never {verbs}
    | {it} rarely {verbs} | nothing {verbs} | {it} {does_not} {verb} | {it} {does_not} {verb}
    | {i_do_not} {react} {it} | {i_do_not} {react} a {part} of it"""
)
# Praise that is only wished for is blame. The reverse does not hold.
_WISH_FRAMES = listed(
    """{it} should have been {adjective} | {it} could have been {adjective}
    | {it} should have been a {noun} | {it} could have been a {noun} | {it} tries to be {adjective}
    | i wish {it} were {adjective} | {it} is supposed to be {adjective}"""
)
_BLANK = re.compile(r"{(\w+)}")


def generate(
    texts: Sequence[str], positive: Flags, count: int, seed: int
) -> tuple[list[str], Flags]:
    """Up to `count` examples and their labels, half of them negated praise."""
    generator = random.Random(seed)
    mined = _mine(texts, positive)
    examples: list[str] = []
    labels: list[bool] = []
    for is_praise in (True, False):
        words = {**_FILLERS, **_LISTED[is_praise], "adjective": mined[is_praise]["adjective"]}
        words["noun"] = words["noun"] * _LISTED_NOUN_REPEATS + mined[is_praise]["noun"]
        words["verbs"] = [_third_person(verb) for verb in words["verb"]]
        frames = [
            frame
            for frame in (_FRAMES + _WISH_FRAMES if is_praise else _FRAMES)
            if all(words[blank] for blank in _BLANK.findall(frame))
        ]
        for frame in generator.choices(frames, k=count // 2):
            examples.append(_fill(frame + " {end}", words, generator))
            labels.append(not is_praise)
    return examples, np.array(labels, dtype=bool)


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
