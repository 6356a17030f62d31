"""What only reviews offer: a film's score, the strongest words, and search."""

from typing import Annotated

from fastapi import Query, Request
from pydantic import Field
from typing_extensions import TypedDict

from hitormiss.models.answers import Reply
from hitormiss.models.review import film
from hitormiss.models.review.model import MOST_TOP_WORDS, ReviewModel
from hitormiss.models.search import DEFAULT_NAME, MOST_RESULTS, SearchIndex
from hitormiss.service.api import Api
from hitormiss.service.dispatch.direct import Call, Endpoint
from hitormiss.service.dispatch.scheduler import INLINE_COST
from hitormiss.service.errors import ApiError, unknown_name
from hitormiss.service.formats.decoder import Decoder
from hitormiss.service.formats.replies import ModelId
from hitormiss.service.formats.requests import json_object, limited, value_type
from hitormiss.service.routes.predictions import TaskHandlers, model_parameter

_TAG, _DEFAULT_TOP = "reviews", 10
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


def add_to(api: Api) -> None:
    _add_film(api)
    _add_search(api)

    @api.get("/explain/words", response_model=TopWords, tags=[_TAG])
    async def top_words(
        request: Request,
        top: Annotated[int, Query(ge=1, le=MOST_TOP_WORDS)] = _DEFAULT_TOP,
        model: Annotated[str, Query(description="A name from `GET /models`.")] = ReviewModel.task,
    ) -> Reply:
        """The common words that most strongly mark each label."""
        for name in request.query_params.keys() - {"top", "model"}:
            raise unknown_name(["query", name], ["top", "model"])
        chosen = api.store.get(model, ReviewModel)
        return {"words": chosen.top_words(top), "model": chosen.id}


def _add_film(api: Api) -> None:
    handlers = TaskHandlers(api, ReviewModel)

    def predict(call: Call) -> Reply:
        model, columns = handlers.read_batch(call)
        if not columns["text"]:
            raise ApiError(422, "too_short", ["body", "texts"], "Send at least one review.")
        return film.score(model, columns["text"])._asdict() | {"model": model.id}

    about = "The share of one film's reviews that are fresh, with a 95% interval."
    texts = handlers.reader.batch.kind
    endpoint = Endpoint("predict_film", _TAG, about, predict, texts, FilmReply, handlers.query)
    api.post_direct("/predict/film", endpoint)


def _add_search(api: Api) -> None:
    (text,), query = ReviewModel.inputs, [model_parameter(DEFAULT_NAME)]
    body = json_object(
        "Search",
        {"text": value_type(text, api.settings)},
        {"top": limited(int, ge=1, le=MOST_RESULTS)},
        {"text": "A tender, witty comedy.", "top": 5},
    )
    decoder = Decoder(body, api.settings)

    def search(call: Call) -> Reply:
        asked = decoder.decode(call.body)
        for fault in text.faults([asked.text]):
            raise ApiError(422, fault.kind, ["body", "text"], fault.about(0))
        if not any(isinstance(served, SearchIndex) for served in api.store.models.values()):
            raise ApiError(404, "no_model", ["query", "model"], _NO_INDEX)
        index = api.store.get(call.query(query).get("model", DEFAULT_NAME), SearchIndex)
        results = [
            {**index.review(row), "similarity": similarity}
            for row, similarity in index.nearest(asked.text, asked.top or _DEFAULT_TOP)
        ]
        return {"results": results, "model": index.id}

    about = "Your own reviews that are most like the text. It needs an index: `hitormiss index`."
    # A search costs as much as the index is large, so even a short one leaves the event loop.
    endpoint = Endpoint(
        "search_reviews", _TAG, about, search, body, SearchReply, query, least_cost=INLINE_COST + 1
    )
    api.post_direct("/search/reviews", endpoint)
