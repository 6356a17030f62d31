"""Fits a peer's models in its own environment and folder, from training.json."""

import json
import sys
from importlib.util import find_spec
from pathlib import Path

import joblib
import numpy as np
from common import FIELDS, NAMED, ShotEncoder
from sklearn.feature_extraction.text import CountVectorizer
from sklearn.linear_model import LogisticRegression
from sklearn.naive_bayes import MultinomialNB
from sklearn.pipeline import make_pipeline

training = json.loads(Path(sys.argv[1]).read_text())
shots, made = {field: training["shots"][field] for field in FIELDS}, np.array(training["made"])
rates = {}
for field in NAMED:
    names, name_of = np.unique(shots[field], return_inverse=True)
    shrunk = (np.bincount(name_of, made) + 0.47 * 50) / (np.bincount(name_of) + 50)
    rates[field] = dict(zip(names.tolist(), shrunk.tolist(), strict=True))
Path("rates.json").write_text(json.dumps(rates))

shot, unnamed_shot = (
    LogisticRegression(solver="newton-cholesky").fit(ShotEncoder()(columns).astype(float), made)
    for columns in (shots, {field: shots[field] for field in FIELDS if field not in NAMED})
)
review = make_pipeline(CountVectorizer(ngram_range=(1, 2), min_df=2), MultinomialNB())
review.fit(training["texts"], training["fresh"])
joblib.dump({"shot": shot, "unnamed_shot": unnamed_shot, "review": review}, "models.joblib")

if find_spec("skl2onnx"):
    from skl2onnx import to_onnx
    from skl2onnx.common.data_types import FloatTensorType, StringTensorType

    no_zipmap = {kind: {"zipmap": False} for kind in (LogisticRegression, MultinomialNB)}
    for name, model, tensor, options in (
        ("shot", shot, FloatTensorType([None, 8]), {}),
        ("review", review, StringTensorType([None]), {CountVectorizer: {"locale": "C.UTF-8"}}),
    ):
        graph = to_onnx(model, initial_types=[("input", tensor)], options=options | no_zipmap)
        Path(f"{name}.onnx").write_bytes(graph.SerializeToString())
