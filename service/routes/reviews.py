from typing import Annotated

from fastapi import Query

from hitormiss.models.review.model import MOST_TOP_WORDS, ReviewModel
from hitormiss.service import schemas
from hitormiss.service.application import Application
from hitormiss.service.replies import review_reply
from hitormiss.service.schemas import ModelName, Review, ReviewBatch
from hitormiss.service.together import Reply, Together, one_by_one

_TEXT = ("body", "text")


def add_to(app: Application) -> None:
    def predict_each(model: ReviewModel, texts: list[str]) -> list[Reply]:
        return one_by_one(review_reply(model, model.scores(texts), app.metrics))

    def explain_each(model: ReviewModel, texts: list[str]) -> list[Reply]:
        scores, explanations = model.word_contributions(texts)
        replies = one_by_one(review_reply(model, scores, app.metrics))
        for reply, explanation in zip(replies, explanations, strict=True):
            reply["bias"], reply["words"] = explanation
        return replies

    @app.lean_post("/predict/review", schemas.ReviewReply, "reviews")
    def predict_review(body: Review, model: ModelName = "review") -> Together:
        """Fresh or rotten. With too few known words, `unknown` and the base rate."""
        app.limits.check_text(body["text"], _TEXT)
        return Together(predict_each, app.store.get(model, ReviewModel), body["text"])

    @app.lean_post("/predict/review/batch", schemas.ReviewBatchReply, "reviews")
    def predict_reviews(body: ReviewBatch, model: ModelName = "review") -> Reply:
        """The single reply's keys, with a list in place of each value, in input order."""
        chosen = app.store.get(model, ReviewModel)
        app.limits.check_texts(body["texts"], ["body", "texts"])
        return review_reply(chosen, chosen.scores(body["texts"]), app.metrics)

    @app.lean_post("/explain/words", schemas.ReviewExplanation, "reviews")
    def explain_words(body: Review, model: ModelName = "review") -> Together:
        """The prediction, and what each word adds to its log-odds. Positive favours fresh."""
        app.limits.check_text(body["text"], _TEXT)
        return Together(explain_each, app.store.get(model, ReviewModel), body["text"])

    @app.get("/explain/words", response_model=schemas.TopWords, tags=["reviews"])
    async def top_words(
        top: Annotated[int, Query(ge=1, le=MOST_TOP_WORDS)] = 10, model: ModelName = "review"
    ) -> Reply:
        """The common words that most strongly mark each label."""
        chosen = app.store.get(model, ReviewModel)
        return {"words": chosen.top_words(top), "model": chosen.id}
