"""What the review pipeline knows about English, beyond what it learns."""

import numpy as np
import polars as pl

from hitormiss.models.arrays import Flags


def listed(phrases: str) -> list[str]:
    return [phrase.strip() for phrase in phrases.split("|")]


# Spelled as tokens are: lower case, without apostrophes. models.review.context reads them.
CUES = {
    "negation": listed(
        """not | no | never | neither | nor | nothing | none | nobody | nowhere | zero | hardly
        | barely | scarcely | rarely | seldom | cannot | cant | couldnt | wont | wouldnt | shouldnt
        | dont | doesnt | didnt | isnt | arent | wasnt | werent | hasnt | havent | hadnt | aint
        | far from | anything but | little to | little in | precious little | few if"""
    ),
    "reversal": listed(
        """without | fails | fail | failed | failing | lacks | lack | lacked | lacking | devoid
        | bereft | less than | short of | short on | free of | avoids | avoid being | avoiding
        | hard to | difficult to | impossible to | unable | shortage"""
    ),
    # These start with a cue word, but do not do what that word does alone.
    "idiom": listed(
        """not only | not just | not since | not least | no doubt | no matter | no wonder
        | cant help | cannot help | couldnt help | cant stop | couldnt stop | cant wait
        | never been | never seen | rarely been | rarely has | couldnt be | nothing but
        | without doubt | without question | yet another | yet again | help but | all but
        | impossible not | hard not"""
    ),
    "negation_end": listed("and | because | though | although | while | until"),
    "clause_end": listed(". | ? | ! | ; | ("),
    "comma": [","],
    "alternative": listed("or | nor"),
    "contrast": listed("but | yet | however | nevertheless | nonetheless"),
    "concession": listed(
        "despite | although | though | while | whilst | spite | if | whatever | albeit | even with"
        " | for all"
    ),
    "wish": listed(
        """should have | could have | would have | might have | shouldve | couldve | wouldve
        | tries | trying | wants | wanted | supposed | meant | wish | expected | expecting | hoped
        | hoping | aims | strives | attempts | thinks"""
    ),
}

_ENGLISH = listed("the | of | and | to | is | it | that | with | but | this | for | as | its | an")
# Function words of the corpus's other languages that are not also English words.
FOREIGN = listed(
    """de | la | el | que | un | una | los | las | del | por | para | pero | como | es | en | se
    | su | y | muy | mas | esta | este | lo | al
    | uma | um | nao | da | das | dos | com | mais | muito
    | em | ao | seu | sua | filme | pelicula | le | les | une | est | et | des | du | ce | cette
    | qui | pas | tres | avec | dans | sur | il | di | che | della | molto | questo | der
    | und | ist | ein | eine | nicht | sehr | mit | zu
    | von | den | dieser | het | een | niet | och | att"""
)
_MOST_FOREIGN_SHARE = 0.2


def is_foreign(texts: pl.Series) -> Flags:
    """Which texts of a mostly English set are in another language. None, in any other set."""
    lowered = texts.str.to_lowercase()

    def uses(words: list[str]) -> pl.Series:
        return lowered.str.count_matches(rf"(?-u:\b)(?:{'|'.join(words)})(?-u:\b)")

    foreign = uses(FOREIGN)
    flags: Flags = ((foreign >= 2) & (foreign > 2 * uses(_ENGLISH))).to_numpy()
    return flags if flags.mean() <= _MOST_FOREIGN_SHARE else np.zeros_like(flags)
