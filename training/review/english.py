"""What the review pipeline knows about English, beyond what it learns."""

import numpy as np
import polars as pl

from hitormiss.models.arrays import Flags
from hitormiss.models.review.languages import VOTES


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

_FOREIGN_VOTES = -2.5  # More than one foreign word, or a name such as De La Cruz, would give.
_MOST_FOREIGN_SHARE = 0.2


def is_foreign(texts: pl.Series) -> Flags:
    """Which texts of a mostly English set are in another language. None, in any other set."""
    words = texts.str.to_lowercase().str.normalize("NFKD").str.replace_all(r"\p{M}", "")
    votes = words.str.extract_all(r"[\w']+").list.eval(
        pl.element().replace_strict(VOTES, default=0.0, return_dtype=pl.Float64)
    )
    flags: Flags = (votes.list.sum() <= _FOREIGN_VOTES).to_numpy()
    return flags if flags.mean() <= _MOST_FOREIGN_SHARE else np.zeros_like(flags)
