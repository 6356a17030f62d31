"""The UCI course's two newsgroups, alt.atheism and soc.religion.christian."""

from pathlib import Path

import numpy as np
import polars as pl
from scipy import sparse
from sklearn.feature_extraction.text import ENGLISH_STOP_WORDS

from benchmarks.published import words
from benchmarks.published.shared import batches, error, report
from hitormiss.models.review.features import Scheme
from hitormiss.training import solvers


def show(data: Path) -> None:
    train, test = (
        pl.concat(batch.tidy for batch in batches("review", data / f"other/20news_{part}.csv"))
        for part in ("train", "test")
    )
    texts, test_texts = (rows["text"].fill_null("").to_list() for rows in (train, test))
    outcome, test_outcome = (
        (rows["label"] == train["label"][0]).to_numpy() for rows in (train, test)
    )

    def errors(scheme: Scheme) -> list[str]:
        measured = []
        for bagger in (words.own, words.sources):
            bag = bagger(texts, words.Choice(scheme, ENGLISH_STOP_WORDS, 1000))
            # scikit-learn's default penalty, which the course uses.
            weights = solvers.newton(_with_ones(bag.matrix), outcome, penalty=1.0).weights
            measured.append(error(_with_ones(bag.transform(test_texts)) @ weights, test_outcome))
        return measured

    rows = [
        ["Error, logistic regression on 1,000 word counts", "23.99%", *errors("counts")],
        ["The same with TF-IDF", "", *errors("tfidf")],
    ]
    report("Two newsgroups", rows, words.COLUMNS)


def _with_ones(matrix: sparse.csr_array) -> sparse.csr_array:
    return sparse.hstack([matrix, np.ones((matrix.shape[0], 1))], format="csr")
