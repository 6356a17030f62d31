"""From a text file's own columns to texts, labels, films and critics."""

import polars as pl

from hitormiss.models.errors import UserError
from hitormiss.training.progress import Say
from hitormiss.training.reading import cells
from hitormiss.training.reading.header import Fields, listing
from hitormiss.training.reading.options import ReadOptions

ALIASES = {
    "text": [
        *("text", "review", "quote", "review_text", "review_content", "movie_review_blurb"),
        *("content", "sentence", "comment", "message", "body"),
    ],
    "label": [
        *("label", "fresh", "freshness", "review_type", "critic_meter_score", "review_state"),
        *("sentiment", "polarity", "verdict", "is_fresh", "class", "target", "category"),
    ],
    "film": [
        *("movie_title", "film", "movie", "film_title", "title", "rotten_tomatoes_link"),
        "movie_id",
    ],
    "critic": ["critic", "critic_name", "critic_id", "reviewer", "author"],
}
# Columns whose names alone say too little, with the other columns of the files that use them.
_KNOWN_FILES = [({"id", "review", "fresh", "top_critic", "publisher"}, {"film": "id"})]

TEXT_KEY = pl.col("text").str.to_lowercase().str.replace_all(r"[\W_]+", "")

BLANK = "the text is blank"
STUB = "the text is a placeholder, not a review"
_STUB = (
    r"(?i)^\W*(?:(?:quote|review) (?:not |un)available|no (?:quote|review)(?: available)?|n/a"
    r"|click (?:here )?(?:to|for) [a-z ]{0,30}|see website for [a-z ]{0,20}|parental content review"
    r"|(?:read )?(?:the )?full review(?: (?:in|at) [a-z ]{0,30})?)\W*$"
)


class ReviewReader:
    """Tidies the batches of one file. Its first batch decides how the columns are read."""

    aliases = ALIASES
    required = ("text",)

    def __init__(
        self, first: pl.DataFrame, name: str, fields: Fields, options: ReadOptions, say: Say
    ) -> None:
        found = {field: fields.candidates(field, first.columns, name) for field in ALIASES}
        for signature, columns in _KNOWN_FILES:
            if signature <= set(first.columns):
                found |= {field: found[field] or [column] for field, column in columns.items()}
        found["label"] = [column for column in found["label"] if column not in found["text"][:1]]
        texts = found["text"] or _prose_columns(first, found["label"])
        if len(texts) != 1:
            raise UserError(
                f"Cannot tell which column of {name} holds the texts: "
                f"{listing(texts or first.columns, 30)}. Name it with --text-column."
            )
        found["text"] = texts
        if first.width == 2 and not any(found[field] for field in ("label", "film", "critic")):
            found["label"] = [
                column.name
                for column in first.drop(texts)
                if cells.by_spelling(column).str.to_lowercase().drop_nulls().n_unique() == 2
            ]
        self.columns = {field: columns[0] for field, columns in found.items() if columns}

    def tidy(self, batch: pl.DataFrame) -> pl.DataFrame:
        read = {
            field: (cells.text if field == "text" else cells.by_spelling)(batch[column])
            for field, column in self.columns.items()
            if column in batch.columns
        }
        absent = {field: cells.NO_TEXT for field in ALIASES if field not in read}
        text = pl.col("text")
        error = pl.coalesce(
            pl.when(~text.fill_null("").str.contains(r"\S")).then(pl.lit(BLANK)),
            pl.when(text.str.contains(_STUB)).then(pl.lit(STUB)),
        )
        return batch.with_columns(**read, **absent).select(*ALIASES, error=error)


def _prose_columns(first: pl.DataFrame, labels: list[str]) -> list[str]:
    """The columns whose cells mostly hold several words, as their own names do not."""
    return [
        column.name
        for column in first.drop(labels).select(pl.col(pl.String))
        if column.str.contains(r"\S\s+\S+\s+\S+\s+\S").sum() > column.count() / 2
        and len(column.name.split()) < 4
    ]
