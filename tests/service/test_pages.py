import re

import pytest
from fastapi.testclient import TestClient

from hitormiss.service.app import create_app
from hitormiss.service.settings import Settings


@pytest.mark.parametrize("path", ["/", "/docs"])
def test_a_page_and_its_files_are_served_without_a_key(path):
    client = TestClient(create_app(Settings(api_keys=("secret",))))
    page = client.get(path)
    assert page.headers["content-type"].startswith("text/html")
    addresses = re.findall(r'<(?:link|script|img)\b[^>]*(?:href|src)="([^"]+)"', page.text)
    assert addresses
    for address in addresses:
        assert address.startswith("static/")
        assert client.get(f"/{address}").status_code == 200


@pytest.mark.parametrize("path", ["/", "/docs", "/static/index.html", "/static/icon.svg"])
def test_the_policy_allows_no_other_origin_and_no_inline_code(client, path):
    policy = client.get(path).headers["content-security-policy"]
    sources = {name: rest for name, *rest in map(str.split, policy.split(";"))}
    assert sources["default-src"] == ["'none'"]
    assert sources["script-src"] == sources["style-src"] == sources["connect-src"] == ["'self'"]


@pytest.mark.parametrize("path", ["/", "/static/js/main.js"])
def test_browsers_revalidate_a_file_without_fetching_it_again(client, path):
    first = client.get(path)
    assert first.headers["cache-control"] == "no-cache"
    assert client.get(path, headers={"If-None-Match": first.headers["etag"]}).status_code == 304


@pytest.mark.parametrize("name", ["missing.js", "js", "", "%2e%2e/app.py", "%00", "a" * 300])
def test_anything_but_a_static_file_is_the_usual_404(client, name):
    reply = client.get(f"/static/{name}")
    assert reply.status_code == 404
    assert reply.json()["detail"][0]["type"] == "http"


def test_pages_stay_out_of_the_api_document(client):
    assert not {"/", "/docs"} & client.get("/openapi.json").json()["paths"].keys()
