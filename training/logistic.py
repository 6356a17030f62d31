"""scikit-learn's logistic regression, asked for in one way whatever its version."""

from typing import Any

from sklearn.linear_model import LogisticRegression


def logistic_regression(strength: float = 1, **options: Any) -> LogisticRegression:
    """`strength` is C, the inverse of the ridge penalty. From 1.10 the penalty itself is given."""
    if "alpha" in LogisticRegression().get_params():
        return LogisticRegression(alpha=1 / strength, **options)
    return LogisticRegression(C=strength, **options)
