import re

import pytest
from fastapi.testclient import TestClient

from hitormiss.service.app import create_app
from hitormiss.service.settings import Settings

OPEN = {"/health/live", "/health/ready", "/v2/health/live", "/v2/health/ready"}
SHOT = {"x": 25, "y": 10}


@pytest.fixture(scope="module")
def locked():
    return TestClient(create_app(Settings(api_keys=("first-key", "second-key"))))


def test_every_route_but_health_and_the_pages_needs_a_key(locked):
    paths = locked.get("/openapi.json").json()["paths"]
    assert len(paths) > 20
    for path, operations in paths.items():
        for method, operation in operations.items():
            status = locked.request(method, re.sub("{.*?}", "shot", path)).status_code
            assert (status, "security" in operation) == (
                (200, False) if path in OPEN else (401, True)
            )
    assert locked.get("/static/../models").status_code in (401, 404)
    assert locked.get("/static/%2e%2e/models").status_code in (401, 404)


@pytest.mark.parametrize(
    ("headers", "status"),
    [
        ({"authorization": "Bearer first-key"}, 200),
        ({"authorization": "bearer second-key"}, 200),
        ({"x-api-key": "second-key"}, 200),
        ({"authorization": "Basic first-key"}, 401),
        ({"authorization": "Bearer first"}, 401),
        ({"x-api-key": ""}, 401),
        ({"x-api-key": b"\xed\xa0\x80"}, 401),
    ],
)
def test_keys(locked, headers, status):
    assert locked.post("/predict/shot", json=SHOT, headers=headers).status_code == status


def test_cors_is_off_unless_origins_are_named(client):
    origin = {"origin": "https://example.com"}
    assert "access-control-allow-origin" not in client.get("/models", headers=origin).headers
    allowing = TestClient(create_app(Settings(cors_origins=("https://example.com",))))
    reply = allowing.post("/predict/shot", json=SHOT, headers=origin)
    assert reply.headers["access-control-allow-origin"] == "https://example.com"


@pytest.mark.parametrize("path", ["/predict/shot", "/predict/review", "/missing"])
def test_a_request_id_is_echoed_only_if_it_is_safe(client, path):
    def echoed(given):
        return client.post(path, json=SHOT, headers={"x-request-id": given}).headers["x-request-id"]

    assert echoed("abc-123") == "abc-123"
    made = [echoed(given) for given in ("<b>", "a" * 65, b"\xed\xa0\x80", "")]
    assert len(set(made)) == 4
    assert all(re.fullmatch("[0-9a-f-]+", one) for one in made)
