import threading
from http.server import BaseHTTPRequestHandler, HTTPServer

import httpx
from fastapi.testclient import TestClient
from opentelemetry.proto.collector.trace.v1.trace_service_pb2 import ExportTraceServiceRequest
from prometheus_client.parser import text_string_to_metric_families

from hitormiss.models.review.model import ReviewModel
from hitormiss.service.app import create_app
from hitormiss.service.monitoring import logs
from hitormiss.service.settings import Settings
from tests.servers import serving


def samples(exposition, name):
    families = text_string_to_metric_families(exposition)
    found = [sample for family in families for sample in family.samples if sample.name == name]
    return {tuple(value for _, value in sorted(one.labels.items())): one.value for one in found}


def test_metrics_count_requests_errors_versions_and_drift():
    client = TestClient(create_app(Settings()))
    client.post("/predict/review", json={"text": "superb"})
    model = client.post("/predict/review/batch", json={"texts": ["dull"] * 20 + ["qzx"]}).json()[
        "model"
    ]
    client.post("/predict/review", json={})
    client.get("/private-path")
    client.get("/models/private-name")

    exposition = client.get("/metrics").text
    assert samples(exposition, "hitormiss_requests_total") == {
        ("/predict/review", "200"): 1,
        ("/predict/review", "422"): 1,
        ("/predict/review/batch", "200"): 1,
        ("/models/{name}", "404"): 1,
        ("other", "404"): 1,
    }
    assert samples(exposition, "hitormiss_request_seconds_count")[("/predict/review",)] == 2
    assert samples(exposition, "hitormiss_model_info")[tuple(model.split("@"))] == 1
    probability = samples(exposition, "hitormiss_probability_bucket")
    assert [probability[edge, "review"] for edge in ("0.1", "0.7", "+Inf")] == [20, 21, 22]
    assert samples(exposition, "hitormiss_coverage_sum") == {("review",): 21}


def test_every_scrape_counts_all_workers():
    with serving(workers=2) as server:
        for _ in range(100):
            httpx.post(f"{server.url}/predict/shot", json={"x": 1, "y": 1}, verify=False)
        for _ in range(10):
            exposition = httpx.get(f"{server.url}/metrics", verify=False).text
            assert samples(exposition, "hitormiss_requests_total")["/predict/shot", "200"] == 100
            assert samples(exposition, "hitormiss_probability_count") == {("shot",): 100}


def test_logs_are_json_and_hold_no_text_or_key():
    with serving("--access-log", env={"HITORMISS_API_KEYS": "hush-key"}) as server:
        with httpx.Client(base_url=server.url, headers={"x-api-key": "hush-key"}) as client:
            good = client.post("/predict/review", json={"text": "hush good"})
            client.post("/predict/review", json={"hush": "hush"})
            client.get("/hush", headers={"x-api-key": "hush-wrong"})
            exposition = client.get("/metrics").text
        requests = server.events("request")[:3]
        assert [line["status"] for line in requests] == [200, 422, 401]
        assert requests[0]["request_id"] == good.headers["x-request-id"]
        assert "hush" not in server.log_file.read_text() + exposition


def test_a_fault_of_ours_is_logged_without_the_request(client, monkeypatch, caplog):
    def fail(self, columns, wanted):
        raise ValueError(columns)

    monkeypatch.setattr(ReviewModel, "answer", fail)
    text = "hush"
    reply = client.post("/predict/review", json={"text": text})
    line = logs.JsonFormatter().format(next(r for r in caplog.records if r.levelname == "ERROR"))
    assert (reply.status_code, "ValueError" in line) == (500, True)
    assert text not in line + reply.text


def test_traces_cover_fast_and_ordinary_routes_once_an_exporter_is_set():
    exports = []

    class Collector(BaseHTTPRequestHandler):
        def do_POST(self):
            exports.append(self.rfile.read(int(self.headers["content-length"])))
            self.send_response(200)
            self.end_headers()

    with HTTPServer(("127.0.0.1", 0), Collector) as collector:
        threading.Thread(target=collector.serve_forever, daemon=True).start()
        endpoint = f"http://127.0.0.1:{collector.server_port}"
        with serving(env={"OTEL_EXPORTER_OTLP_ENDPOINT": endpoint}) as server:
            httpx.post(f"{server.url}/predict/review", json={"text": "hush"})
            httpx.post(f"{server.url}/predict/shot", json={"x": "hush"})
            httpx.get(f"{server.url}/models/shot")
        collector.shutdown()

    names = {
        span.name
        for export in exports
        for resource in ExportTraceServiceRequest.FromString(export).resource_spans
        for scope in resource.scope_spans
        for span in scope.spans
    }
    assert {"POST /predict/review", "POST /predict/shot", "GET /models/{name}"} <= names
    assert b"hush" not in b"".join(exports)
