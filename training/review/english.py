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

# Words for when, where and how a film is seen, and for what it is. Critics bring many of them up
# to complain ("two hours", "the trailer"), but alone they judge nothing.
MATTERS_OF_FACT = """
    see sees saw seen seeing watch watched watching watches viewing viewed rent rented rental buy
    bought paid pay order ordered booked go goes going went gone came come comes drove walk sat sit
    sitting seat seats row read heard hear told said asked took take takes got get picked start
    starts started starting begin begins began end ends ended open opens opened opening release
    released releases run runs running ran lasts premiere premiered showing shown shows screening
    screenings screened screen play plays played playing stream streams streaming aired airs filmed
    shot set based adapted written wrote write directed produced made making stars starring starred
    features featuring follows tells lives live lived living born works worked moves meet meets
    minute minutes mins hour hours day days week weeks weekend month months year years time times
    today tonight tomorrow yesterday morning afternoon evening night noon midnight summer winter
    spring autumn january february march april may june july august september october november
    december monday tuesday wednesday thursday friday saturday sunday ago last next first second
    third fourth one two three four five six seven eight nine ten eleven twelve half twice ninety
    hundred million dollar dollars bucks cost costs price budget ticket tickets popcorn soda snacks
    food dinner lunch coffee cinema cinemas theater theaters theatre multiplex mall parking car bus
    train plane flight home house couch tv television channel cable video dvd disc discs tape phone
    laptop computer online box office poster trailer trailers credits subtitles dubbed title rated
    rating runtime length version edition episode episodes season series franchise sequel sequels
    prequel remake reboot spin installment part adaptation novel book comic game movie movies film
    films documentary documentaries doc comedy drama thriller horror western musical animated
    cartoon romance action superhero slasher noir genre story plot script screenplay screenwriter
    screenwriters writer writers director directors producer producers studio cast actor actors
    actress character characters role roles scene scenes soundtrack score music festival interviews
    footage family families friend friends wife husband sister brother mother father mom dad son
    daughter kids children girl girls boy boys girlfriend boyfriend man woman people someone anyone
    school class work job teacher world war history country city town century era life age also
    still yet already again only just will was were had has about before after during together
    finished halfway copy phones decades debut nominated awards appears appear figure side date
    lines numbers project opera spy paper card cover names plan media urban community system
"""
# Everyday verdicts, which critics use too seldom or too loosely for counts to show it.
EVERYDAY_OPINIONS = """
    like liked likes love loved loves hate hated enjoy enjoyed recommend recommended best favorite
    favourite nice wow thumbs meh nope ugh trash rubbish overrated underrated cringe skip avoid
    asleep refund must worth better worse
"""

_FOREIGN_VOTES = -5  # More than one foreign word, or a name such as De La Cruz, would give.
_MOST_FOREIGN_SHARE = 0.2


def is_foreign(texts: pl.Series) -> Flags:
    """Which texts of a mostly English set are in another language. None, in any other set."""
    words = texts.str.to_lowercase().str.normalize("NFKD").str.replace_all(r"\p{M}", "")
    votes = words.str.extract_all(r"[\w']+").list.eval(
        pl.element().replace_strict(VOTES, default=0, return_dtype=pl.Int64)
    )
    flags: Flags = (votes.list.sum() <= _FOREIGN_VOTES).to_numpy()
    return flags if flags.mean() <= _MOST_FOREIGN_SHARE else np.zeros_like(flags)
