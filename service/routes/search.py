from typing import Annotated

from pydantic import Field
from typing_extensions import TypedDict

from hitormiss.models.search import DEFAULT_NAME, MOST_RESULTS, SearchIndex
from hitormiss.service.application import Application
from hitormiss.service.errors import ApiError
from hitormiss.service.schemas import ModelId, ModelName, Text, request
from hitormiss.service.together import Reply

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


def add_to(app: Application) -> None:
    # A search costs as much as the index is large, so even a short one leaves the event loop.
    @app.lean_post("/search/reviews", SearchReply, "reviews", always_threaded=True)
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
