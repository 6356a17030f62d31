"""From a text file's own columns to texts, labels, ratings, films and critics."""

import polars as pl

from hitormiss.models.errors import UserError
from hitormiss.models.review.fields import INPUTS
from hitormiss.training.progress import Say
from hitormiss.training.reading import cells, labels
from hitormiss.training.reading.header import UNNAMED, Fields, column_key, listing
from hitormiss.training.reading.options import ReadOptions
from hitormiss.training.reading.reader import Reader

ALIASES = {
    "text": INPUTS[0].columns,
    "label": [
        *("label", "fresh", "freshness", "review_type", "critic_meter_score", "review_state"),
        *("sentiment", "polarity", "verdict", "is_fresh", "class", "target", "category"),
    ],
    "rating": [
        *("rating", "stars", "star_rating", "your_rating", "my_rating", "user_rating"),
        *("critic_rating", "review_score", "review_rating", "score", "overall"),
    ],
    "film": [
        *("movie_title", "film", "movie", "film_title", "title", "rotten_tomatoes_link"),
        "movie_id",
    ],
    "critic": ["critic", "critic_name", "critic_id", "reviewer", "author"],
    "source": ["source"],
}
# Columns whose names alone say too little: with these others beside it, each names the film.
_FILM_COLUMNS = {
    "id": {"review", "fresh", "topcritic", "publisher"},  # A scrape of Rotten Tomatoes.
    "name": {"year"},  # Letterboxd's export.
}

TEXT_KEY = pl.col("text").str.to_lowercase().str.replace_all(r"[\W_]+", "")

BLANK = "the text is blank"
STUB = "the text is a placeholder, not a review"
_STUB = (
    r"(?i)^\W*(?:(?:quote|review) (?:not |un)available|no (?:quote|review)(?: available)?|n/a"
    r"|click (?:here )?(?:to|for) [a-z ]{0,30}|see website for [a-z ]{0,20}|parental content review"
    r"|(?:read )?(?:the )?full review(?: (?:in|at) [a-z ]{0,30})?)\W*$"
)
_FOUR_WORDS = r"\S\s+\S+\s+\S+\s+\S"


class ReviewReader(Reader):
    aliases = ALIASES
    group_only = ("rating", "film", "critic")

    def __init__(
        self, first: pl.DataFrame, name: str, fields: Fields, options: ReadOptions, say: Say
    ) -> None:
        found = {field: fields.candidates(field, first.columns, name) for field in ALIASES}
        keyed = {column_key(column): column for column in first.columns}
        found["film"] += [
            keyed[key] for key, others in _FILM_COLUMNS.items() if {key, *others} <= keyed.keys()
        ]
        found["label"] = [column for column in found["label"] if column not in found["text"][:1]]
        texts = found["text"] = found["text"] or _prose_columns(first.drop(found["label"]))
        if len(texts) != 1:
            raise UserError(
                f"Cannot tell which column of {name} holds the texts: "
                f"{listing(texts or first.columns, 30)}. Name it with --text-column. "
                "If the first row is data, give --layout no-header."
            )

        if options.labels_by_rating and "label" in fields.chosen:
            found["rating"], found["label"] = found["label"], []
        others = first.drop(*{column for columns in found.values() for column in columns})
        if first.width == 2 or all(map(UNNAMED.fullmatch, first.columns)):
            # With no name to go by, a column is told by what it holds.
            found["label"] = found["label"] or _only(list(filter(_holds_labels, others)))
            found["rating"] = found["rating"] or _only(list(filter(_holds_ratings, others)))
        if options.labels_by_rating:
            found["rating"], found["label"] = found["rating"] or found["label"], []
        elif found["label"] and "rating" not in fields.chosen:
            found["rating"] = []
        self.columns = {field: columns[0] for field, columns in found.items() if columns}

    def tidy(self, batch: pl.DataFrame) -> pl.DataFrame:
        read = {field: self.column(batch, field) for field in ALIASES}
        rows = pl.DataFrame(
            {
                field: cells.text(column)
                if field in ("text", "source")
                else cells.by_spelling(column)
                for field, column in read.items()
            }
        )
        text = pl.col("text")
        error = pl.coalesce(
            pl.when(~text.fill_null("").str.contains(r"\S")).then(pl.lit(BLANK)),
            pl.when(text.str.contains(_STUB)).then(pl.lit(STUB)),
        )
        return rows.with_columns(error=error)


def _prose_columns(rows: pl.DataFrame) -> list[str]:
    """The columns whose cells mostly hold several words; or else the only one that has words."""
    texts = [column for column in rows if column.dtype == pl.String]
    prose = [text for text in texts if text.str.contains(_FOUR_WORDS).sum() > text.count() / 2]
    if not prose and (rows.width == 1 or all(map(UNNAMED.fullmatch, rows.columns))):
        prose = [text for text in texts if text.str.contains(r"\pL\W* +\W*\pL").any()]
    return [column.name for column in prose]


def _only(columns: list[pl.Series]) -> list[str]:
    return [columns[0].name] if len(columns) == 1 else []


def _holds_labels(column: pl.Series) -> bool:
    values = cells.by_spelling(column).str.to_lowercase().drop_nulls().unique()
    if len(values) == 1:
        return bool(UNNAMED.fullmatch(column.name)) and labels.is_known(values[0])
    return len(values) == 2 and (len(column) > 2 or all(map(labels.is_known, values)))


def _holds_ratings(column: pl.Series) -> bool:
    """Numbers, other than ids, which are whole and all different."""
    values = cells.numbers(column).drop_nulls()
    if values.is_empty() or values.is_nan().sum() > len(values) / 2:
        return False
    return not (values.is_unique().all() and (values == values.round()).all())
