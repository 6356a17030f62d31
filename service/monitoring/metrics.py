"""Prometheus metrics. Every label comes from the routes or the operator's files, never a caller."""

import os
from collections.abc import Iterator
from functools import cache

from prometheus_client import CollectorRegistry, Counter, Histogram, generate_latest
from prometheus_client.core import GaugeMetricFamily, Metric
from prometheus_client.multiprocess import MultiProcessCollector
from prometheus_client.registry import Collector

from hitormiss.models.answers import Answers
from hitormiss.models.predictor import Predictor
from hitormiss.service.monitoring.histogram import TENTHS, ShareHistogram
from hitormiss.service.store import ModelStore

_SECONDS = (0.0005, 0.001, 0.0025, 0.005, 0.01, 0.025, 0.05, 0.1, 0.25, 0.5, 1, 2.5, 10)


class _Versions(Collector):
    """Read from the store at each scrape, so that a replaced version leaves no series behind."""

    def __init__(self, store: ModelStore) -> None:
        self._store = store

    def collect(self) -> Iterator[Metric]:
        labels = ["model", "version"]
        serving = GaugeMetricFamily("hitormiss_model_info", "The models served.", labels=labels)
        for model in self._store.models.values():
            serving.add_metric([model.name, model.checksum], 1)
        yield serving
        refused = len(self._store.problems)
        yield GaugeMetricFamily("hitormiss_model_problems", "Model files refused.", refused)


class Metrics:
    def __init__(self, store: ModelStore) -> None:
        self._registry = CollectorRegistry()
        self._registry.register(_Versions(store))
        own: CollectorRegistry | None = self._registry
        if "PROMETHEUS_MULTIPROC_DIR" in os.environ:
            # Each worker counts in a file of its own, and a scrape adds up all the files.
            MultiProcessCollector(self._registry)  # type: ignore[no-untyped-call]
            own = None

        def shares(name: str, meaning: str) -> ShareHistogram:
            return ShareHistogram(name, meaning, ["model"], registry=own, buckets=TENTHS)

        requests = Counter("hitormiss_requests", "Requests.", ["route", "status"], registry=own)
        latency = Histogram(
            "hitormiss_request_seconds", "Time to reply.", ["route"], registry=own, buckets=_SECONDS
        )
        probability = shares("hitormiss_probability", "Predicted probability of the first label.")
        coverage = shares("hitormiss_coverage", "Share of a text's words that the model knows.")
        # Finding a series by its labels costs more than counting in it.
        self._requests, self._latency = cache(requests.labels), cache(latency.labels)
        self._probability, self._coverage = cache(probability.labels), cache(coverage.labels)

    def count_request(self, route: str, status: int, seconds: float) -> None:
        self._requests(route, status).inc()
        self._latency(route).observe(seconds)

    def count_predictions(self, model: Predictor, answers: Answers) -> None:
        self._probability(model.name).observe_all(answers["probabilities"][model.labels[0]])
        if "coverage" in answers:
            self._coverage(model.name).observe_all(answers["coverage"])

    def exposition(self) -> bytes:
        return generate_latest(self._registry)
