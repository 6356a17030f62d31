"""The sentence frames, and the words, from which training examples are generated."""

from hitormiss.training.review.english import listed

# Verbs, and nouns that critics use mostly in negations, cannot be mined from where they stand.
LISTED_WORDS = {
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
FILLERS = {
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
NEGATING = listed(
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
    | {it} is not {adjective} and not {adjective} | {it} manages not to be {adjective}
    | i have no {noun}
    | there is nothing {adjective} with {it} | at no point is {it} {adjective}
    | {i_do_not} {react} {it} | {i_do_not} {react} a {part} of it"""
)
# Praise that is only wished for is blame. The reverse does not hold.
WISHING = listed(
    """{it} should have been {adjective} | {it} could have been {adjective}
    | {it} should have been a {noun} | {it} could have been a {noun} | {it} tries to be {adjective}
    | i wish {it} were {adjective} | {it} is supposed to be {adjective}"""
)
# These look like negations or wishes, but mean what their last word of praise or blame says.
AFFIRMING = listed(
    """{it} is nothing short of {adjective} | {it} is never less than {adjective}
    | {it} couldn't be more {adjective} | i have never seen a more {adjective} {part}
    | {it} is not only {adjective} but {adjective} | you can't help but {react} {it}
    | i can't {react} {it} enough | i cannot {react} {it} enough | {it} never fails to {verb}
    | {it} could have been a {other_noun}, but it is {adjective}
    | i expected a {other_noun}, but {it} is {adjective}
    | i expected a {other_noun} and got a {noun}
    | {it} sounds {other_adjective}, yet it is {adjective}
    | {it} is {other_adjective}, but {it} is {adjective}
    | despite a {other_adjective} {part}, {it} is {adjective}
    | {it} is {adjective}, though {it} is {other_adjective}"""
)
