import numpy as np
import pytest
from sklearn import metrics as reference

from hitormiss.training.metrics import Measures, bootstrap_interval

ROWS = 2000
generator = np.random.default_rng(0)
PROBABILITY = generator.uniform(0.01, 0.99, ROWS).round(2)
OUTCOME = generator.random(ROWS) < PROBABILITY**2


def width(measures, group, metric="accuracy"):
    low, high = bootstrap_interval(measures.values()[metric], measures.resampled(group)[metric])
    return high - low


def test_measures_match_scikit_learns():
    measures = Measures(PROBABILITY, OUTCOME)
    values = measures.values()
    assert values.pop("calibration_error") == pytest.approx(1 / 6, abs=0.02)  # The mean of p - p^2.
    assert values == pytest.approx(
        {
            "accuracy": reference.accuracy_score(OUTCOME, PROBABILITY >= 0.5),
            "log_loss": reference.log_loss(OUTCOME, PROBABILITY),
            "brier": reference.brier_score_loss(OUTCOME, PROBABILITY),
            "auc": reference.roc_auc_score(OUTCOME, PROBABILITY),
        }
    )
    confusion = reference.confusion_matrix(OUTCOME, PROBABILITY >= 0.5, labels=[True, False])
    assert measures.confusion() == confusion.tolist()


@pytest.mark.parametrize("label", [True, False])
def test_one_outcome_has_no_auc(label):
    assert "auc" not in Measures(PROBABILITY, np.full(ROWS, label)).values()


def test_an_interval_is_as_wide_as_theory_says_and_copies_in_a_group_do_not_narrow_it():
    accuracy = Measures(PROBABILITY, OUTCOME).values()["accuracy"]
    expected = pytest.approx(2 * 1.96 * np.sqrt(accuracy * (1 - accuracy) / ROWS), rel=0.2)
    assert width(Measures(PROBABILITY, OUTCOME), np.arange(ROWS)) == expected
    copies = Measures(np.tile(PROBABILITY, 4), np.tile(OUTCOME, 4))
    assert width(copies, np.tile(np.arange(ROWS), 4)) == expected
