import asyncio
from concurrent.futures import ThreadPoolExecutor
from functools import cached_property
from typing import Annotated

from fastapi import Response
from pydantic import Field
from starlette.types import Receive, Scope, Send
from typing_extensions import TypedDict

from models.search import DEFAULT_NAME, MOST_RESULTS, SearchIndex
from service.application import Application
from service.errors import ApiError
from service.lean import LeanRoute
from service.schemas import ModelId, ModelName, Text, request
from service.together import Reply

_NO_INDEX = (
    "There is no search index. Build one with `hitormiss index FILES... --out DIR`, "
    "and serve it with `hitormiss serve --models DIR`."
)


@request({"text": "A tender, witty comedy.", "top": 5})
class Search(TypedDict):
    text: Text
    top: Annotated[int, Field(default=10, ge=1, le=MOST_RESULTS)]


class SimilarReview(TypedDict):
    text: str
    label: str | None
    film: str | None
    similarity: Annotated[float, Field(description="The cosine: above 0, and at most 1.")]


class SearchReply(TypedDict):
    results: list[SimilarReview]
    model: ModelId


class _ThreadedRoute(LeanRoute):
    """A search's cost follows the index, not the body, so even a short one leaves the loop."""

    @cached_property
    def _lane(self) -> ThreadPoolExecutor:
        return ThreadPoolExecutor(1, "search")

    async def _serve(self, scope: Scope, receive: Receive, send: Send) -> None:
        limits, loop = scope["app"].limits, asyncio.get_running_loop()
        parts: list[bytes] = []
        try:
            limits.admit()
            await limits.read_body(scope, receive, parts)
            reply = await loop.run_in_executor(self._lane, self._answer_alone, scope, parts, limits)
        finally:
            limits.release(parts)
        await Response(reply, media_type="application/json")(scope, receive, send)


def add_to(app: Application) -> None:
    def search_reviews(body: Search, model: ModelName = DEFAULT_NAME) -> Reply:
        """The indexed reviews nearest to the text by TF-IDF cosine, most similar first."""
        app.limits.check_text(body["text"], ("body", "text"))
        if not any(isinstance(served, SearchIndex) for served in app.store.models.values()):
            raise ApiError(404, "no_model", ("query", "model"), _NO_INDEX)
        index = app.store.get(model, SearchIndex)
        results = [
            {**index.review(row), "similarity": similarity}
            for row, similarity in index.nearest(body["text"], body["top"])
        ]
        return {"results": results, "model": index.id}

    app.router.add_api_route(
        "/search/reviews",
        search_reviews,
        methods=["POST"],
        response_model=SearchReply,
        tags=["reviews"],
        route_class_override=_ThreadedRoute,
    )
