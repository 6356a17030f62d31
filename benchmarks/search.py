"""Check search against brute-force scikit-learn on the whole corpus, and time both."""

import sys
import time
from collections.abc import Callable, Sequence
from functools import partial

import numpy as np
from sklearn.feature_extraction.text import TfidfVectorizer
from sklearn.metrics.pairwise import cosine_similarity
from sklearn.utils.extmath import safe_sparse_dot
from threadpoolctl import threadpool_limits

from benchmarks import common
from hitormiss.cli.printing import say
from hitormiss.models.arrays import Floats, Ints
from hitormiss.models.review import signs
from hitormiss.models.review.tokens import MARKS, tokenize
from hitormiss.models.search import Match, SearchIndex
from hitormiss.training import index
from hitormiss.training.reading.dataset import Dataset
from hitormiss.training.splits import SEED

TOP = 10
TOLERANCE = 1e-5  # Both sides add in single precision.
_QUERIES = 200
_NOT_WORDS = {*MARKS, *map(str.encode, signs.WORTH)}


class BruteForce:
    """scikit-learn's own TF-IDF and cosine. Only the splitting into words is shared."""

    def __init__(self, texts: Sequence[str]) -> None:
        self._vectorizer = TfidfVectorizer(analyzer=_words, dtype=np.float32)
        self._matrix = self._vectorizer.fit_transform(texts)
        self._by_word = self._matrix.T.tocsr()

    def cosines(self, text: str) -> Floats:
        query = self._vectorizer.transform([text])
        return np.ravel(cosine_similarity(self._matrix, query))

    def dot_products(self, text: str) -> Floats:
        """The same numbers sooner, since the rows already have unit length."""
        query = self._vectorizer.transform([text]).toarray()[0]
        return np.ravel(safe_sparse_dot(self._matrix, query))

    def by_word(self, text: str) -> Floats:
        """No longer brute force: the transposed matrix is an inverted index."""
        query = self._vectorizer.transform([text])
        return np.ravel(safe_sparse_dot(query, self._by_word, dense_output=True))


def _words(text: str) -> list[bytes]:
    return [token for token in tokenize([text])[1:-1] if token not in _NOT_WORDS]


def agrees(matches: Sequence[Match], cosines: Floats, top: int = TOP) -> bool:
    """Whether these are the best rows, in order, with their cosines. Tied rows may swap."""
    best = np.sort(cosines[cosines > 0])[::-1][:top]
    rows = [match.row for match in matches]
    return len({*rows}) == len(rows) == len(best) and all(
        np.allclose(found, best, rtol=0, atol=TOLERANCE)
        for found in (cosines[rows], [match.similarity for match in matches])
    )


def _nearest(similarities: Callable[[str], Floats], text: str) -> Ints:
    scores = -similarities(text)
    rows = np.argpartition(scores, TOP)[:TOP]
    return rows[np.argsort(scores[rows])]


def _milliseconds(search: Callable[[str], object], queries: Sequence[str]) -> Floats:
    """Processor time, which other work on the machine disturbs less than the clock's."""
    times = []
    for query in queries:
        started = time.process_time()
        search(query)
        times.append(1000 * (time.process_time() - started))
    return np.array(times)


def main() -> None:
    corpus = common.load("review", common.parser(__doc__).parse_args().data / common.CORPUS)
    # The queries are held out, since a review that finds itself makes an easy search.
    rows = corpus.rows.sample(fraction=1, shuffle=True, seed=SEED)
    queries = rows["text"][:_QUERIES].to_list()
    say("Building both indexes")
    file = index.build(Dataset(rows[_QUERIES:], corpus.sources, corpus.left_out))
    own, count = SearchIndex(file), file.contents["card"]["rows"]["indexed"]
    brute = BruteForce([str(own.review(row)["text"]) for row in range(count)])

    agreed = sum(agrees(own.nearest(query, TOP), brute.cosines(query)) for query in queries)
    print(f"Among {count:,} reviews, the top {TOP} agree for {agreed} of {len(queries)} queries.\n")
    searches: dict[str, Callable[[str], object]] = {
        "hitormiss": lambda text: [own.review(row) for row, _ in own.nearest(text, TOP)],
        "scikit-learn, `cosine_similarity`": partial(_nearest, brute.cosines),
        "scikit-learn, unit rows times a dense query": partial(_nearest, brute.dot_products),
        "scikit-learn, transposed (not brute force)": partial(_nearest, brute.by_word),
    }
    with threadpool_limits(1):
        times = {name: _milliseconds(search, queries) for name, search in searches.items()}
    table = []
    for name, spent in times.items():
        figures = (spent.mean(), np.median(spent), spent.max())
        ratio = spent.mean() / times["hitormiss"].mean()
        table.append([name, *(f"{figure:.2f}" for figure in figures), f"{ratio:.1f}"])
    common.print_table(["Search", "Mean, ms", "Median", "Slowest", "Mean / hitormiss's"], table)
    sys.exit(agreed < len(queries))


if __name__ == "__main__":
    main()
