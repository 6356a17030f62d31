import tomllib
import unicodedata
from pathlib import Path

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from hitormiss.models import catalog
from hitormiss.models.arrays import pack, unpack
from hitormiss.models.errors import UserError
from hitormiss.models.logistic import sigmoid
from hitormiss.models.review.features import chunks
from hitormiss.models.review.tokens import BOUNDARY, MARKS, tokenize, word_spans

FIXTURES = Path(__file__).parents[1] / "fixtures"
PIECES = [
    *("not", "but", "never", "fails to", "far", "from", "or", "nor", "anything", "despite"),
    *("should have", "good", "dull", "isn't", "zzqx", "12", "&amp;", "&#39;", "&nope;", "--"),
    *(",", ".", "!", "'", " - ", "\n", "\x00", "\xff", "\u0130", "e\u0301", "\U0001f600", "\u6620"),
    *(
        "<b>",
        "<br />",
        "<",
        "[",
        "](",
        ")",
        "http://",
        ".com",
        "\n\n",
        "# ",
        "-",
        "*",
        ":(",
        "goood",
    ),
    *("8", "/10", "1/2", "out of", "stars", "grade:", "a+", "\u2605", "\ufe0f", "\u200d", "\u00bd"),
]
texts = st.lists(st.sampled_from(PIECES) | st.text(max_size=3), max_size=12).flatmap(
    lambda pieces: st.sampled_from(["", " "]).map(lambda gap: gap.join(pieces))
)


@pytest.fixture(scope="module", params=["review", "review-nb"])
def either_model(request):
    return catalog.load(request.param, "review")


def fresh(model, *texts):
    return sigmoid(model.scores(texts).log_odds)


def verdicts(model, texts):
    return [model.verdicts[verdict] for verdict in model.scores(texts).verdict]


@given(batch=st.lists(texts, min_size=2, max_size=5))
def test_a_result_does_not_depend_on_its_neighbours(either_model, batch):
    together, explanations = either_model.word_contributions(batch)
    for index, text in enumerate(batch):
        alone, [explanation] = either_model.word_contributions([text])
        assert [column[0] for column in alone] == [column[index] for column in together]
        assert explanation == explanations[index]


def test_a_batch_of_several_chunks_scores_each_text_as_if_alone(either_model):
    batch = [f"{'Not dull, but long. ' * 2000}{stars}/10" for stars in range(11)]
    assert len(chunks(batch)) > 1
    alone = [either_model.scores([text]).log_odds[0] for text in batch]
    assert either_model.scores(batch).log_odds.tolist() == alone


@given(text=texts)
def test_explanations_add_up_and_point_at_their_words(either_model, text):
    scores, [(bias, words)] = either_model.word_contributions([text])
    total = bias + sum(word["contribution"] for word in words)
    assert total == pytest.approx(scores.log_odds[0], abs=1e-9)
    assert scores.log_odds[0] == either_model.scores([text]).log_odds[0]
    assert all(text[word["start"] : word["end"]] == word["word"] != "" for word in words)


@given(text=st.text() | texts)
def test_every_word_has_a_span(text):
    words = [token for token in tokenize([text]) if token not in (BOUNDARY, *MARKS)]
    assert len(word_spans(text)[0]) == len(words)


@pytest.mark.parametrize(
    "before", ["\U0001f3ac ", "\u0130 ", "&amp; ", "cafe\u0301 ", "\ufb01ne, "]
)
def test_offsets_count_code_points_of_the_text_as_sent(review_model, before):
    _, [(_, words)] = review_model.word_contributions([before + "a superb film"])
    superb = words[-2]
    assert (superb["word"], superb["start"]) == ("superb", len(before) + 2)
    assert superb["contribution"] == max(word["contribution"] for word in words)


@pytest.mark.parametrize(
    ("file", "least"),
    [("behaviour", 1), ("behaviour_unseen", 0.9), ("audience", 0.95), ("audience_unseen", 0.9)],
)
def test_labelled_sentences(review_model, file, least):
    labelled = tomllib.loads((FIXTURES / f"review_{file}.toml").read_text(encoding="utf-8"))
    right = [
        verdict == label or (label == "unsure" and 0.3 < chance < 0.7)
        for label, texts in labelled.items()
        for verdict, chance in zip(
            verdicts(review_model, texts), fresh(review_model, *texts), strict=True
        )
    ]
    assert np.mean(right) >= least


def test_negation_reaches_along_a_list_where_the_classic_model_fails(review_model):
    text = "This movie is not remarkable, touching, or superb in any way"
    assert verdicts(review_model, [text]) == ["rotten"]
    assert verdicts(catalog.load("review-nb", "review"), [text]) == ["fresh"]


def test_spelling_does_not_change_the_probability(review_model):
    plain = 'It isn\'t a great film, just clich\u00e9d & "cute".'
    spellings = [
        plain.upper(),
        plain.replace("'", "\u2019").replace('"cute"', "\u201ccute\u201d"),
        plain.replace("&", "&amp;").replace("'", "&#39;").replace("\u00e9", "&eacute;"),
        unicodedata.normalize("NFD", plain),
        plain.replace("great", "\uff47\uff52\uff45\uff41\uff54").replace(" ", "\u00a0"),
    ]
    assert set(fresh(review_model, plain, *spellings)) == set(fresh(review_model, plain))
    assert fresh(review_model, "isn\u2019t great") < 0.5 < fresh(review_model, "is great")


@pytest.mark.parametrize("text", ["good bad", "Well acted but dull.", "Not bad at all!"])
def test_repeating_a_text_adds_no_certainty(review_model, text):
    once, often = fresh(review_model, text, " ".join([text] * 200))
    assert often == pytest.approx(once, abs=0.02)


@pytest.mark.parametrize(
    "text",
    [
        "\U0001f3ac\U0001f37f",
        "?!...",
        "12 345 2010",
        "xqzt vbnrk plmwd",
        "\u041e\u0447\u0435\u043d\u044c \u0445\u043e\u0440\u043e\u0448\u043e",
        "\u7d20\u6674\u3089\u3057\u3044\u6620\u753b",
        "Una historia muy aburrida y sin gracia.",
        "Un film magnifique et tr\u00e8s touchant.",
        "Der Film ist leider sehr langweilig.",
    ],
)
def test_too_few_known_words_give_unknown_and_the_base_rate(review_model, text):
    assert verdicts(review_model, [text]) == ["unknown"]
    assert fresh(review_model, text) == pytest.approx(review_model.card["base_rate"], abs=1e-4)


def test_top_words_are_common_words_in_order_of_their_own_probability(either_model):
    for label, words in either_model.top_words(20).items():
        chances = [word["probability"] for word in words]
        alone = fresh(either_model, *(word["word"] for word in words))
        assert len(words) == 20
        assert chances == sorted(chances, reverse=True)
        assert chances == pytest.approx(alone if label == "fresh" else 1 - alone)
        assert all(word["word"].isalpha() and word["count"] > 200 for word in words)


@pytest.mark.parametrize(
    "text",
    [
        "Saw it on Tuesday.",
        "It is a sequel that runs 112 minutes.",
        "A documentary about a family.",
    ],
)
def test_a_statement_with_no_opinion_gets_no_confident_verdict(either_model, text):
    assert 0.3 < fresh(either_model, text) < 0.7
    assert fresh(either_model, f"{text} Dreadful and tedious.") < 0.3


def zeroed_seeds(part):
    return part | {"seeds": pack(0 * unpack(part["seeds"]))}


@pytest.mark.parametrize(
    ("part", "damage"),
    [
        ("weights", zeroed_seeds),
        ("features", zeroed_seeds),
        ("weights", lambda part: part | {"base_rate": np.nan}),
        ("weights", lambda part: part | {"base_rate": 1.0}),
        ("weights", lambda part: part | {"min_coverage": np.nan}),
        ("weights", lambda part: part | {"sign_weight": np.inf}),
        ("calibration", lambda part: part | {"slopes": [*part["slopes"][:-1], np.nan]}),
        ("calibration", lambda part: part | {"lengths": [*part["lengths"][:-1], 10**12]}),
    ],
)
def test_a_damaged_file_is_refused(small_models, part, damage):
    contents = catalog.load(small_models / "small-review.joblib").contents
    with pytest.raises(UserError, match="damaged"):
        catalog.restore(contents | {part: damage(contents[part])})
