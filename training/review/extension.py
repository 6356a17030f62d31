"""A trained model with room for new words and weights, from which a model of its own is made."""

from collections.abc import Sequence

import numpy as np
from scipy import sparse

from hitormiss.models.arrays import Floats, unpack, unpack_sorted
from hitormiss.models.modelfile import ModelFile
from hitormiss.models.review.features import Featurizer, chunks
from hitormiss.models.review.lengths import LengthCalibration
from hitormiss.models.review.model import ReviewModel
from hitormiss.models.review.scorer import Scorer
from hitormiss.models.review.vocabulary import Vocabulary
from hitormiss.training.reading.labels import Labels
from hitormiss.training.review import fit
from hitormiss.training.review.lengths import lengths_of
from hitormiss.training.review.matrix import (
    MOST_WORDS,
    FeatureSpace,
    commonest_words,
    distinctly_coded,
)

_OPINION_LOG_ODDS = 0.3  # A word that the new weights move this far is a word of opinion.


class Extension:
    """The new model's log-odds are scale * `log_odds` + shift + `matrix` @ weights."""

    def __init__(self, parent: ReviewModel, texts: Sequence[str]) -> None:
        """`texts` give the new words, and the features that get a column."""
        self._featurizer = _with_words(parent.featurizer, commonest_words(texts)[:MOST_WORDS])
        self._space, _ = FeatureSpace.fit(self._featurizer, texts)
        contents = parent.contents | {"features": self._featurizer.to_contents()}
        self._parent, self._old_weights = Scorer(contents), contents["weights"]

    def log_odds(self, texts: Sequence[str]) -> Floats:
        """The parent's, with no limit on them and no fallback for unknown texts."""
        evidence = map(self._parent.evidence, chunks(texts))
        return np.concatenate([part.with_signs(part.from_words) for part in evidence])

    def matrix(self, texts: Sequence[str]) -> sparse.csr_array:
        """The usual features, times the parent's slope for each text's length."""
        slope = self._parent.slopes.take(lengths_of(self._featurizer, texts), mode="clip")
        return sparse.csr_array(self._space.transform(texts) * slope[:, None])

    def to_file(
        self,
        scale: float,
        shift: float,
        weights: Floats,
        labels: Labels,
        *,
        base_rate: float,
        min_coverage: float,
    ) -> ModelFile:
        old = self._old_weights
        keys, key_of = np.unique(
            np.concatenate([unpack_sorted(old["keys"]), self._space.keys]), return_inverse=True
        )
        scaled = scale * unpack(old["values"]).astype(np.float64)
        values = np.bincount(key_of, np.concatenate([scaled, weights])).astype(np.float16)
        lengths, slopes, offsets = self._parent.calibration
        shifted = LengthCalibration(lengths, slopes, [scale * one + shift for one in offsets])
        rest = {
            "sign_weight": float(scale * old["sign_weight"]),
            "base_rate": base_rate,
            "min_coverage": min_coverage,
        }
        return fit.draft(self._with_opinions(weights), keys, values, shifted, labels, rest)

    def _with_opinions(self, weights: Floats) -> Featurizer:
        featurizer, old = self._featurizer, self._featurizer.vocabulary
        if old.opinions is None:
            return featurizer
        moved = self.matrix([word.decode() for word in featurizer.words]) @ weights
        opinions = old.opinions | (abs(moved) > _OPINION_LOG_ODDS)
        vocabulary = Vocabulary(old.words, old.votes, opinions)
        return Featurizer(vocabulary, featurizer.settings, featurizer.idf)


def _with_words(featurizer: Featurizer, more: list[bytes]) -> Featurizer:
    """New words come last, so that the old ones keep their ids and with them their weights."""
    old = featurizer.vocabulary
    words = distinctly_coded(featurizer.words + more)
    added = (0, len(words) - len(featurizer.words))
    opinions = None if old.opinions is None else np.pad(old.opinions, added)
    idf = None if featurizer.idf is None else np.pad(featurizer.idf, added, "maximum")
    return Featurizer(Vocabulary(b" ".join(words), old.votes, opinions), featurizer.settings, idf)
