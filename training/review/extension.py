"""A trained model with room for new words and weights, from which a model of its own is made."""

from collections.abc import Sequence

import numpy as np
from scipy import sparse

from hitormiss.models.arrays import Flags, Floats, Keys, pack, unpack, unpack_sorted
from hitormiss.models.modelfile import ModelFile
from hitormiss.models.review.features import Featurizer, chunks
from hitormiss.models.review.lengths import LengthCalibration
from hitormiss.models.review.model import ReviewModel
from hitormiss.models.review.scorer import Scorer
from hitormiss.models.review.vocabulary import Vocabulary
from hitormiss.training.reading.labels import Labels
from hitormiss.training.review import fit
from hitormiss.training.review.correction import Correction, Design
from hitormiss.training.review.lengths import lengths_of
from hitormiss.training.review.matrix import (
    MOST_WORDS,
    FeatureSpace,
    commonest_words,
    distinctly_coded,
    document_counts,
)

_MOST_COLUMNS = 300_000  # Beyond this, the rarest features keep the parent's weight.
_OPINION_LOG_ODDS = 0.3  # A word that the new weights move this far is a word of opinion.


class Extension:
    def __init__(self, parent: ReviewModel, texts: Sequence[str], outcome: Flags) -> None:
        """`texts` give the new words, and the features that get a column in `design`."""
        self._labels, self._words = Labels(*parent.labels), commonest_words(texts)[:MOST_WORDS]
        self._featurizer = _with_words(parent.featurizer, self._words)
        self._parent = Scorer(parent.contents | {"features": self._featurizer.to_contents()})
        old = parent.contents["weights"]
        self._old_keys, self._old_values = unpack_sorted(old["keys"]), unpack(old["values"])
        self._sign_weight = old["sign_weight"]

        space, matrix = FeatureSpace.fit(self._featurizer, texts)
        self._is_used = np.isin(self._old_keys, space.keys, assume_unique=True, kind="sort")
        too_rare = np.sort(document_counts(matrix))[:-_MOST_COLUMNS].max(initial=0)
        self._space, matrix = space.frequent(matrix, too_rare + 1)

        evidence = map(self._parent.evidence, chunks(texts))
        log_odds = np.concatenate([part.with_signs(part.from_words) for part in evidence])
        parent_weights = np.zeros(len(self._space.keys))
        _, old_at, new_at = np.intersect1d(self._old_keys, self._space.keys, True, True)
        parent_weights[new_at] = self._old_values[old_at]
        self.design = Design(log_odds, self._sloped(matrix, texts), outcome, parent_weights)

    def _sloped(self, matrix: sparse.csr_array, texts: Sequence[str]) -> sparse.csr_array:
        """The features times the parent's slope for each text's length, as they are scored."""
        slope = self._parent.slopes.take(lengths_of(self._featurizer, texts), mode="clip")
        return sparse.csr_array(matrix * slope[:, None])

    def to_file(
        self, correction: Correction, fallback: dict[str, float], *, whole: bool = True
    ) -> ModelFile:
        """`fallback` holds the min_coverage and base_rate of `unknown` texts.

        Without `whole` the file is quick to make, and right for this extension's own texts alone.
        """
        scale, shift, weights = correction
        kept = slice(None) if whole else self._is_used
        keys: Keys = np.concatenate([self._old_keys[kept], self._space.keys])
        keys, key_of = np.unique(keys, return_inverse=True)
        scaled = scale * self._old_values[kept].astype(np.float64)
        values = np.bincount(key_of, np.concatenate([scaled, weights])).astype(np.float16)
        calibration = _corrected(self._parent.calibration, scale, shift)
        rest = {"sign_weight": float(scale * self._sign_weight)} | fallback
        return fit.draft(
            self._with_opinions(weights), keys, values, calibration, self._labels, rest
        )

    def _with_opinions(self, weights: Floats) -> Featurizer:
        featurizer, old = self._featurizer, self._featurizer.vocabulary
        if old.opinions is None:
            return featurizer
        texts = [word.decode() for word in self._words]
        moved = abs(self._sloped(self._space.transform(texts), texts) @ weights)
        learned = {self._words[at] for at in np.flatnonzero(moved > _OPINION_LOG_ODDS)}
        opinions = old.opinions | np.array([word in learned for word in featurizer.words])
        vocabulary = Vocabulary(old.words, old.votes, opinions)
        return Featurizer(vocabulary, featurizer.settings, featurizer.idf)


def relabelled(model: ReviewModel, labels: Labels, *, is_flipped: bool) -> ReviewModel:
    """The same model under other labels. If flipped, its second label becomes the positive one."""
    contents, old_labels = model.contents, model.labels[:: -1 if is_flipped else 1]
    top_words = {
        new: contents["top_words"][old] for new, old in zip(labels, old_labels, strict=True)
    }
    contents = contents | {"labels": list(labels), "top_words": top_words}
    if is_flipped:
        weights = contents["weights"]
        contents["weights"] = weights | {
            "values": pack(-unpack(weights["values"])),
            "sign_weight": -weights["sign_weight"],
            "base_rate": 1 - weights["base_rate"],
        }
        contents["calibration"] = _corrected(model.scorer.calibration, -1, 0).to_contents()
    return ReviewModel(ModelFile(model.name, "", contents))


def _corrected(calibration: LengthCalibration, scale: float, shift: float) -> LengthCalibration:
    return calibration._replace(offsets=[scale * offset + shift for offset in calibration.offsets])


def _with_words(featurizer: Featurizer, more: list[bytes]) -> Featurizer:
    """New words come last, so that the old ones keep their ids and with them their weights."""
    old = featurizer.vocabulary
    words = distinctly_coded(featurizer.words + more)
    added = (0, len(words) - len(featurizer.words))
    opinions = None if old.opinions is None else np.pad(old.opinions, added)
    idf = None if featurizer.idf is None else np.pad(featurizer.idf, added, "maximum")
    return Featurizer(Vocabulary(b" ".join(words), old.votes, opinions), featurizer.settings, idf)
