"""What an analyst would write: `fit TASK MODEL FILES...`, then `score TASK MODEL OUT FILES...`.

It does less than hitormiss: it checks nothing, escapes nothing, and holds each file in memory.
"""

import sys

import joblib
import numpy as np
import pandas as pd

LABELS = {"review": ("rotten", "fresh"), "shot": ("miss", "make")}


def features(task: str, rows: pd.DataFrame) -> pd.DataFrame | pd.Series:
    if task == "review":
        return rows["movie_review_blurb"].fillna("")
    named = rows[["ACTION_TYPE", "POSITION", "PLAYER_ID", "QUARTER", "LOC_X", "LOC_Y"]]
    return named.assign(
        distance=np.hypot(rows["LOC_X"], rows["LOC_Y"] - 5.25),
        seconds=60 * rows["MINS_LEFT"] + rows["SECS_LEFT"],
    )


def outcomes(task: str, rows: pd.DataFrame) -> pd.Series:
    return rows["critic_meter_score"] == "fresh" if task == "review" else rows["SHOT_MADE"]


def head(count: str, file: str, out: str) -> None:
    pd.read_csv(file, nrows=int(count), dtype=str).to_csv(out, index=False)


def fit(task: str, model: str, *files: str) -> None:
    from sklearn.compose import make_column_transformer
    from sklearn.feature_extraction.text import CountVectorizer
    from sklearn.linear_model import LogisticRegression
    from sklearn.naive_bayes import MultinomialNB
    from sklearn.pipeline import make_pipeline
    from sklearn.preprocessing import OneHotEncoder, StandardScaler

    rows = pd.concat(map(pd.read_csv, files)).sample(100_000, random_state=0)
    if task == "review":
        pipeline = make_pipeline(CountVectorizer(ngram_range=(1, 2), min_df=2), MultinomialNB())
    else:
        named = (OneHotEncoder(handle_unknown="ignore"), ["ACTION_TYPE", "POSITION", "PLAYER_ID"])
        pipeline = make_pipeline(
            make_column_transformer(named, remainder=StandardScaler()),
            LogisticRegression(max_iter=500),
        )
    joblib.dump(pipeline.fit(features(task, rows), outcomes(task, rows)), model)


def score(task: str, model: str, out: str, *files: str) -> None:
    pipeline, (negative, positive) = joblib.load(model), LABELS[task]
    for number, file in enumerate(files):
        rows = pd.read_csv(file)
        probability = pipeline.predict_proba(features(task, rows))[:, 1]
        rows["predicted_label"] = np.where(probability >= 0.5, positive, negative)
        rows[f"p_{positive}"] = probability
        rows.to_csv(out, mode="a" if number else "w", header=not number, index=False)


def evaluate(task: str, model: str, file: str) -> None:
    from sklearn import metrics

    rows = pd.read_csv(file)
    probability = joblib.load(model).predict_proba(features(task, rows))[:, 1]
    for measure in (metrics.log_loss, metrics.brier_score_loss, metrics.roc_auc_score):
        print(measure(outcomes(task, rows), probability))
    print(metrics.confusion_matrix(outcomes(task, rows), probability >= 0.5))


if __name__ == "__main__":
    commands = {"head": head, "fit": fit, "score": score, "evaluate": evaluate}
    commands[sys.argv[1]](*sys.argv[2:])
