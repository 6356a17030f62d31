"""Text as people type it. Every sentence here is made up, and model-labelled."""

from pathlib import Path

import pytest

from hitormiss.models import catalog
from hitormiss.models.review import signs
from hitormiss.models.review.tokens import tokenize

FORMAT_1 = Path(__file__).parents[1] / "fixtures/formats/1/shipped-review.joblib"


@pytest.fixture(scope="module", params=["shipped", "format 1"])
def model(request, review_model):
    return review_model if request.param == "shipped" else catalog.load(FORMAT_1)


def ratings_in(text):
    tokens = [token.decode() for token in tokenize([text])[1:-1]]
    return [signs.RATINGS.index(token) for token in tokens if token in signs.RATINGS]


def fresh(model, text):
    return model.explain(text)["probabilities"]["fresh"]


@pytest.mark.parametrize(
    ("typed", "plain"),
    [
        ("It is not <b>good</b>.", "It is not good."),
        ('<P CLASS="great">Not good</P>', "Not good"),
        ("&lt;i&gt;Dull&lt;/i&gt;<!-- superb --><style>b {x: y}</style>", "Dull"),
        ("Great.<br /><br />", "Great."),
        ("not<br>funny", "not funny"),
        ("No spoilers<br /><br />Superb", "No spoilers. Superb"),
        ("<ul><li>no filler</li><li>superb</li></ul>", "no filler. superb"),
        ("a <b and c> d", "a b and c d"),
        ("[b]Not[/b] good, [url=http://a.b]see[/url]", "Not good, see"),
        ("[I]t make[s] sense", "I t make s sense"),
        ("**Not** _good_ `at` ~~all~~", "Not good at all"),
        ('Not [good](https://a.org/x_(great) "Best")! ![superb](a.png)', "Not good!"),
        ("Dull. https://example.test/best-great?x=9/10, yes", "Dull. , yes"),
        ("Dull (www.best.example) at great-films.com/superb", "Dull at"),
        ("Dull.Not good/great", "Dull. Not good great"),
        ("No spoilers\r\n \r\nSuperb", "No spoilers. Superb"),
        ("Not that.\n\n\nSuperb", "Not that. Superb"),
        ("It is not\nfunny", "It is not funny"),
        ("> It is not\n> funny", "It is not funny"),
        ("- no filler\n- superb\n* fun", "no filler. superb. fun"),
        ("1. no filler!\n2) superb", "no filler! superb"),
        ("\u2022 no filler\n\u2022 superb", "no filler. superb"),
        ("## No spoilers\nSuperb\n---\nFun", "No spoilers. Superb. Fun"),
        ("\x85good\x8f \x8a", "...good"),
    ],
)
def test_markup_counts_for_nothing(typed, plain):
    assert tokenize([typed]) == tokenize([plain])


@pytest.mark.parametrize(
    ("text", "out_of_ten"),
    [
        *[("8/10", 8), ("Dull. 2 / 10!", 2), ("3,5/5", 7), ("85/100", 8), ("18/20", 9)],
        *[("11/10", 10), ("-3/10", 0), ("1/4", 2), ("10/10 would watch again", 10)],
        *[
            ("3 out of 5", 6),
            ("Two out of ten", 2),
            ("4 of 5.", 8),
            ("_8/10_", 8),
            ("**4** out of 5", 8),
            ("Rating:3/10", 3),
            ("6 out of 7.", 9),
            ("2 of 5 stars", 4),
        ],
        *[("4 stars out of 10", 4), ("2 1/2 out of 5 stars", 5), ("*1/2 out of *****", 3)],
        *[("1 star", 2), ("Zero stars.", 0), ("half a star", 1), ("a 5-star film", 10)],
        *[("Four and a half stars from me.", 9), ("8 stars", 8), ("4\u00bd stars", 9)],
        *[("★★★★½", 9), ("★☆☆☆☆", 2), ("⭐️⭐️", 4), ("⭐", 2), ("Fun. 4★", 8), ("★★ / ★★★★", 5)],
        *[("Grade: A-", 8), ("grade: F", 0), ("A solid B+.", 9), ("Dull. C-", 3)],
        *[("I give it a 7.", 7), ("I gave this film a D", 2), ("Score: 90%", 9)],
    ],
)
def test_ratings_are_read_on_any_scale(text, out_of_ten):
    assert ratings_in(text) == [out_of_ten]


@pytest.mark.parametrize(
    "text",
    [
        *["Saw it 1/10/2024", "2024/1/10", "It opens on 3/10.", "24/7", "9/11", "50/50", "$5/10"],
        *["The first 2/3 is fun", "3/4 of it", "4/5 of the cast", "1/4 way in", "20/20 hindsight"],
        *["9 out of 10 jokes land", "one out of three", "Its 5 stars are wasted", "the two stars."],
        *["Two stars collide", "a 5 star hotel", "3 Star Wars films", "A ⭐ is born"],
        *["not a 10/10", "It could have been a 9/10", "I give it a 4.", "grade A nonsense"],
        *[
            "a B-movie",
            "written in C++.",
            "I give it a miss",
            "He is in grade 6.",
            "Part 2 of 5.",
            "a pair of 5 stars",
        ],
    ],
)
def test_dates_fractions_and_the_cast_are_no_ratings(text):
    assert ratings_in(text) == []


@pytest.mark.parametrize(
    ("text", "label"),
    [
        *[("1 star", "rotten"), ("5 stars", "fresh"), ("I didn't hate it, 2/10", "rotten")],
        *[("this movie 😍😍", "fresh"), ("this movie 🤮", "rotten"), ("👍👍", "fresh")],
        *[("the ending 👎🏽", "rotten"), ("Terrible ☹️", "rotten"), ("❤️‍🔥", "fresh")],
        *[("A 🤷‍♂️boring film", "rotten"), ("&#128077;", "fresh"), ("🎬🍿", "unknown")],
        *[("this film:(", "rotten"), ("the cast <3", "fresh"), ("no spoilers 🙂 superb", "fresh")],
        *[("Un film terrible, une grande déception.", "unknown"), ("Der Film war gut", "unknown")],
        *[("Dit is een film", "unknown"), ("Un thriller intelligent", "unknown")],
        *[("Das Boot is superb", "fresh"), ("A real tour de force", "fresh")],
    ],
)
def test_verdicts(model, text, label):
    assert model.explain(text)["label"] == label


@pytest.mark.parametrize(
    ("stretched", "usual"),
    [("sooooooooo gooooood", "so good"), ("toooooooo BOOOORINGGG", "too boring")],
)
def test_stretched_words_are_read_as_usual_ones(model, stretched, usual):
    assert fresh(model, stretched) == fresh(model, usual)


def test_a_better_rating_is_never_less_fresh_and_repeats_add_nothing(model):
    chances = [fresh(model, f"{rating}/10") for rating in range(11)]
    assert chances == sorted(chances)
    assert chances[4] < 0.1 < 0.9 < chances[7]
    assert fresh(model, "Fine 👍👍👍👍") == pytest.approx(fresh(model, "Fine 👍"), abs=0.02)


def test_emoji_and_ratings_have_spans_and_markup_has_none(model):
    text = "<b>Sooo</b> 👨‍👩‍👧dull👎🏽🇫🇷🇩🇪 cafe\u0301 &amp; <i>isn&#39;t</i>:( 1½ stars www.a.com"
    words = {word["word"]: word["contribution"] for word in model.explain(text)["words"]}
    assert list(words) == [
        *("Sooo", "👨‍👩‍👧", "dull", "👎🏽", "🇫🇷", "🇩🇪", "cafe\u0301", "isn&#39;t", ":(", "1½ stars")
    ]
    assert max(words["dull"], words["👎🏽"], words["1½ stars"]) < -0.5
