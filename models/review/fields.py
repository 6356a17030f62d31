"""A review's field and outputs."""

from hitormiss.models.fields import Field, Output

INPUTS = (
    Field(
        "text",
        "text",
        "The review, in English.",
        title="Review",
        required=True,
        columns=[
            *("text", "review", "quote", "review_text", "review_content", "movie_review_blurb"),
            *("content", "sentence", "comment", "message", "body"),
        ],
        example="Well acted, but never as funny as it thinks.",
    ),
)

OUTPUTS = (Output("coverage", "number", "The share of the words that the model knows."),)
