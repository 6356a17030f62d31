"""Building the search index of a user's reviews."""

import sys
from collections.abc import Sequence
from pathlib import Path
from typing import Any, NamedTuple

import numpy as np
import polars as pl
from scipy import sparse

from hitormiss.models import modelfile
from hitormiss.models.arrays import Ints, pack, pack_sorted
from hitormiss.models.errors import UserError
from hitormiss.models.review.features import Featurizer, chunks
from hitormiss.models.search import DEFAULT_NAME, SearchIndex, word_weights
from hitormiss.training import result
from hitormiss.training.progress import Say
from hitormiss.training.reading import dataset
from hitormiss.training.reading.options import ReadOptions
from hitormiss.training.review.matrix import featurizer_for

_BYTES_PER_ENTRY, _BYTES_PER_REVIEW = 8, 12
# The rest of a model file's allowance is for the words and the films' names.
_MOST_BYTES = 0.9 * modelfile.MAX_BYTES


class Written(NamedTuple):
    path: Path
    card: dict[str, Any]


def write(paths: Sequence[Path], out: Path, options: ReadOptions, say: Say) -> Written:
    out.mkdir(parents=True, exist_ok=True)  # A bad folder should fail before the long part.
    data = dataset.load("review", paths, options, say, labelled=False)
    say(f"Indexing {len(data.rows):,} reviews")
    index = SearchIndex(build(data))
    path = out / f"{DEFAULT_NAME}{modelfile.SUFFIX}"
    index.save(path)
    return Written(path, index.card)


def build(data: dataset.Dataset) -> modelfile.ModelFile:
    rows = data.rows.unique(["text", "label", "film"], keep="first", maintain_order=True)
    texts = rows["text"].to_list()
    # The rarest words tell the most about a review, so none is dropped.
    featurizer = featurizer_for(texts, "tfidf", most_words=sys.maxsize, as_spelled=True)
    if not featurizer.words:
        raise UserError("The texts hold no words to search by. Check the text column.")
    by_word = _by_word(featurizer, texts)

    lengths = rows["text"].str.len_bytes().to_numpy().astype(np.int64)
    size = lengths.sum() + _BYTES_PER_ENTRY * by_word.nnz + _BYTES_PER_REVIEW * len(rows)
    if size > _MOST_BYTES:
        raise UserError(f"{len(rows):,} reviews are too many for one index. Give fewer files.")
    return result.draft(
        SearchIndex.task,
        card={
            "task": SearchIndex.task,
            "description": f"{len(rows):,} reviews, searched by TF-IDF cosine similarity.",
            "data": {"sources": data.sources, "left_out": data.left_out},
            "rows": {"indexed": len(rows), "repeats_dropped": len(data.rows) - len(rows)},
            "words": by_word.shape[1],
        },
        features=featurizer.to_contents(),
        reviews={
            "texts": "".join(texts).encode(),
            "starts": _gaps(np.cumulative_sum(lengths, include_initial=True)),
            "labels": _coded(rows["label"]),
            "films": _coded(rows["film"]),
        },
        entries={
            "starts": _gaps(by_word.indptr),
            # The step back at each new word wraps around, and unpacking wraps it again.
            "rows": _gaps(by_word.indices),
            "weights": pack(by_word.data),
        },
    )


def _by_word(featurizer: Featurizer, texts: Sequence[str]) -> sparse.csc_array:
    width = len(featurizer.words)
    parts = []
    for chunk in chunks(texts):
        rows, words, weights = word_weights(featurizer, chunk)
        places = (rows.astype(np.int32), words.astype(np.int32))
        parts.append(sparse.csr_array((weights, places), shape=(len(chunk), width)))
    return sparse.vstack(parts, format="csr").tocsc()


def _gaps(numbers: Ints) -> dict[str, Any]:
    return pack_sorted(numbers.astype(np.uint32))


def _coded(column: pl.Series) -> dict[str, Any]:
    codes = column.rank("dense").fill_null(0).to_numpy().astype(np.uint32)
    return {"names": column.drop_nulls().unique().sort().to_list(), "codes": pack(codes)}
