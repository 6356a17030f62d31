"""The classifiers that `train --compare` tries on shots."""

import polars as pl
from sklearn.compose import make_column_transformer
from sklearn.linear_model import LogisticRegression
from sklearn.preprocessing import OneHotEncoder, StandardScaler

from hitormiss.models.shot.court import geometry
from hitormiss.models.shot.layout import NOT_GIVEN
from hitormiss.training.alternatives import (
    Alternative,
    Contest,
    gaussian_classifier,
    least_squares,
    linear_svm,
    random_forest,
)


def contest(train: pl.DataFrame, test: pl.DataFrame) -> Contest:
    def plain(rows: pl.DataFrame) -> pl.DataFrame:
        place = geometry(rows["x"].to_numpy(), rows["y"].to_numpy())
        return rows.select(
            "x",
            "y",
            pl.col("period", "seconds_left").fill_null(NOT_GIVEN),
            pl.col("shot_type", "position").fill_null(""),
            distance=place.distance,
            off_centre=abs(place.angle),
            zone=place.zone,
        )

    encoder = make_column_transformer(
        (StandardScaler(), ["x", "y", "distance", "off_centre", "period", "seconds_left"]),
        (
            OneHotEncoder(handle_unknown="ignore", max_categories=60, sparse_output=False),
            ["zone", "shot_type", "position"],
        ),
    )
    alternatives = [
        Alternative("Least squares", least_squares()),
        Alternative("Gaussian classifier, x and y only", gaussian_classifier(), columns=slice(2)),
        Alternative("Logistic regression", LogisticRegression(solver="newton-cholesky")),
        Alternative("Linear SVM", linear_svm()),
        Alternative("Random forest", random_forest(leaf_rows=25), 100_000),
    ]
    features = "the location, shot type, position and clock as plain columns, but no player"
    return Contest(
        encoder.fit_transform(plain(train)),
        encoder.transform(plain(test)),
        alternatives,
        features,
    )
