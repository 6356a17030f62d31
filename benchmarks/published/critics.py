"""The Harvard CS109 lab's naive Bayes on `critics.csv`. Its splits are random, so ten are drawn."""

import math
from collections import Counter
from collections.abc import Iterator, Sequence
from itertools import product
from pathlib import Path

import numpy as np
import polars as pl
from scipy import sparse
from sklearn.feature_extraction.text import ENGLISH_STOP_WORDS
from sklearn.model_selection import KFold, ShuffleSplit

from benchmarks.published import words
from benchmarks.published.shared import accuracy, batches, report
from hitormiss.models.arrays import Flags, Floats, Ints
from hitormiss.models.logistic import sigmoid
from hitormiss.training.metrics import log_losses
from hitormiss.training.review.estimators import Estimator, Examples, Hyperparameters
from hitormiss.training.splits import SEED, Fold

_SPLITS = 10
_ALPHAS, _MIN_DFS = (0, 0.1, 1, 5, 10, 50), (1e-5, 1e-4, 1e-3, 1e-2, 1e-1)
_LAB_ALPHA, _LAB_MIN_DF = 5, 1e-3
_LAB_WORDS = {
    **{"beautifully": 0.91, "rare": 0.89, "delight": 0.89},
    **{"unfortunately": 0.14, "lame": 0.16, "dull": 0.17},
}
_NEGATED = "This movie is not remarkable, touching, or superb in any way"
_PUBLISHED = {
    "Accuracy, default naive Bayes, 75/25": "77.23%",
    "Best of a 5-fold search by log-likelihood": f"alpha {_LAB_ALPHA}, min_df {_LAB_MIN_DF}",
    "Accuracy with the lab's best, 70/30: train": "79%",
    "The same: test": "73%",
    f"P(fresh) of {', '.join(_LAB_WORDS)}": ", ".join(map(str, _LAB_WORDS.values())),
    "Its freshest three words; its most rotten three": "those six",
    f'P(fresh) of "{_NEGATED}"': "0.979",
    "Shape of the TF-IDF matrix without stop words": "15,561 x 22,126",
}


def show(data: Path) -> None:
    quotes = pl.concat(batch.tidy for batch in batches("review", data / "reviews/critics.csv"))
    quotes = quotes.filter(pl.col("text").str.len_bytes() > 0)
    # The lab counts the quotes that have no label as rotten. hitormiss leaves them out.
    measured = [
        _Lab(quotes.drop_nulls("label"), words.own).figures(),
        _Lab(quotes, words.sources).figures(),
    ]
    rows = zip(_PUBLISHED, _PUBLISHED.values(), *measured, strict=True)
    report("The CS109 lab's critics", rows, words.COLUMNS)


class _Lab:
    def __init__(self, quotes: pl.DataFrame, bagger: words.Bagger) -> None:
        self._texts, self._bagger = quotes["text"].to_list(), bagger
        self._fresh: Flags = quotes["label"].eq_missing("fresh").to_numpy()
        # As in the lab, the vocabulary comes from all the quotes, and min_df is a share of them.
        self._bags = {
            share: bagger(self._texts, words.Choice(min_df=math.ceil(share * len(quotes))))
            for share in _MIN_DFS
        }

    def figures(self) -> Iterator[str]:
        """In the order of _PUBLISHED."""
        every_word = self._bags[_MIN_DFS[0]].matrix
        yield _spread(
            [
                self._accuracy(self._fit(every_word, train, 1), every_word, test)
                for train, test in self._splits(0.25)
            ]
        )
        splits = self._splits(0.3)
        (alpha, share), wins = Counter(self._best(train) for train, _ in splits).most_common(1)[0]
        yield f"alpha {alpha}, min_df {share} in {wins} of {_SPLITS} splits"

        bag = self._bags[_LAB_MIN_DF]
        models = [self._fit(bag.matrix, train, _LAB_ALPHA) for train, _ in splits]
        for parts in zip(*splits, strict=True):
            pairs = zip(models, parts, strict=True)
            yield _spread([self._accuracy(model, bag.matrix, rows) for model, rows in pairs])

        def chances(texts: Sequence[str]) -> Floats:
            """A row for each split's model."""
            matrix = bag.transform(texts)
            return np.array([sigmoid(model.scores(matrix)[:, 0]) for model in models])

        yield ", ".join(f"{one.min():.2f}-{one.max():.2f}" for one in chances(list(_LAB_WORDS)).T)
        ranked = [bag.words[place] for place in chances(bag.words).mean(axis=0).argsort()]
        yield f"{', '.join(ranked[:-4:-1])}; {', '.join(ranked[:3])}"
        yield f"{chances([_NEGATED]).mean():.3f}"
        tfidf = self._bagger(self._texts, words.Choice("tfidf", ENGLISH_STOP_WORDS))
        yield " x ".join(f"{size:,}" for size in tfidf.matrix.shape)

    def _splits(self, test_share: float) -> list[Fold]:
        splitter = ShuffleSplit(_SPLITS, test_size=test_share, random_state=SEED)
        return list(splitter.split(self._fresh))

    def _fit(self, matrix: sparse.csr_array, rows: Ints, alpha: float) -> Estimator:
        return Estimator(
            "naive-bayes",
            Hyperparameters(1, alpha, None),
            Examples(matrix[rows], self._fresh[rows]),
        )

    def _accuracy(self, model: Estimator, matrix: sparse.csr_array, rows: Ints) -> float:
        return accuracy(model.scores(matrix[rows])[:, 0], self._fresh[rows])

    def _best(self, rows: Ints) -> tuple[float, float]:
        def loss(settings: tuple[float, float]) -> float:
            alpha, share = settings
            matrix, total = self._bags[share].matrix, 0.0
            for fit, check in KFold(5).split(rows):
                # scikit-learn used to raise an alpha of 0 to this, as the log of 0 is no number.
                scores = self._fit(matrix, rows[fit], max(alpha, 1e-10)).scores(matrix[rows[check]])
                total += log_losses(sigmoid(scores[:, 0]), self._fresh[rows[check]]).sum()
            return total

        return min(product(_ALPHAS, _MIN_DFS), key=loss)


def _spread(accuracies: list[float]) -> str:
    return f"{np.mean(accuracies):.1%} ± {100 * np.std(accuracies, ddof=1):.1f}"
