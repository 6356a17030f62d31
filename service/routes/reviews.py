"""What only reviews offer: a film's score, the strongest words, and search."""

from typing import Annotated

from fastapi import Query
from pydantic import BaseModel, Field
from typing_extensions import TypedDict

from hitormiss.models.answers import Reply
from hitormiss.models.review import film
from hitormiss.models.review.model import MOST_TOP_WORDS, ReviewModel
from hitormiss.models.search import DEFAULT_NAME, MOST_RESULTS, SearchIndex
from hitormiss.service.api import Api
from hitormiss.service.dispatch.direct import Call, Endpoint
from hitormiss.service.dispatch.scheduler import INLINE_COST
from hitormiss.service.errors import ApiError, check_value
from hitormiss.service.formats.decoder import Decoder
from hitormiss.service.formats.replies import ModelId
from hitormiss.service.formats.requests import json_object, limited, value_type
from hitormiss.service.routes.predictions import TaskRoutes, model_parameter

_DEFAULT_TOP, _RESULTS = 10, limited(int, ge=1, le=MOST_RESULTS)
_NO_INDEX = (
    "There is no search index. Build one with `hitormiss index FILES... --out DIR`, "
    "and serve it with `hitormiss serve --models DIR`."
)


class FilmReply(TypedDict):
    """`low` and `high` bound the first label's share among these reviews, at 95%."""

    share: dict[str, float]
    low: float
    high: float
    reviews: int
    unknown: Annotated[int, Field(description="How many of the reviews got no verdict.")]
    model: ModelId


class TopWordsQuery(BaseModel, extra="forbid"):
    top: int = Field(_DEFAULT_TOP, ge=1, le=MOST_TOP_WORDS)
    model: str = Field("review", description="A name from `GET /models`.")


class TopWord(TypedDict):
    word: str
    probability: Annotated[float, Field(description="Of this list's label, for the word alone.")]
    count: Annotated[int, Field(description="Uses in the training texts.")]


class TopWords(TypedDict):
    words: dict[str, list[TopWord]]
    model: ModelId


class SimilarReview(TypedDict):
    text: str
    label: str | None
    film: str | None
    similarity: Annotated[float, Field(description="The cosine: above 0, and at most 1.")]


class SearchReply(TypedDict):
    results: list[SimilarReview]
    model: ModelId


def add_to(api: Api, reviews: TaskRoutes) -> None:
    (text,), index_query = ReviewModel.inputs, [model_parameter(DEFAULT_NAME)]
    required, optional = {"text": value_type(text, api.settings)}, {"top": _RESULTS}
    example = {"text": "A tender, witty comedy.", "top": 5}
    searches = Decoder(json_object("Search", required, optional, example), api.settings)

    def predict_film(call: Call) -> Reply:
        """The share of one film's reviews that are fresh, with a 95% interval."""
        model, columns = reviews.read_batch(call)
        if not columns["text"]:
            raise ApiError(422, "too_short", ["body", "texts"], "Send at least one review.")
        return film.score(model, columns["text"])._asdict() | {"model": model.id}

    def search(call: Call) -> Reply:
        """Your own reviews that are most like the text. It needs an index: `hitormiss index`."""
        asked = searches.decode(call.body)
        check_value(text, asked.text, ["body", "text"])
        if not any(isinstance(served, SearchIndex) for served in api.store.models.values()):
            raise ApiError(404, "no_model", ["query", "model"], _NO_INDEX)
        index = api.store.get(call.query(index_query).get("model", DEFAULT_NAME), SearchIndex)
        found = index.nearest(asked.text, asked.top or _DEFAULT_TOP)
        results = [{**index.review(row), "similarity": similarity} for row, similarity in found]
        return {"results": results, "model": index.id}

    endpoint = Endpoint(predict_film, reviews.reader.batch.kind, FilmReply, reviews.query)
    api.post_direct("/predict/film", endpoint, "predict_film", "reviews")
    # A search costs as much as the index is large, so even a short one leaves the event loop.
    endpoint = Endpoint(search, searches.kind, SearchReply, index_query, least_cost=INLINE_COST)
    api.post_direct("/search/reviews", endpoint, "search_reviews", "reviews")

    @api.get("/explain/words", response_model=TopWords, tags=["reviews"])
    async def top_words(asked: Annotated[TopWordsQuery, Query()]) -> Reply:
        """The common words that most strongly mark each label."""
        model = api.store.get(asked.model, ReviewModel)
        return {"words": model.top_words(asked.top), "model": model.id}
