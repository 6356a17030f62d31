"""API keys."""

import hashlib
import hmac
from collections.abc import Mapping, Sequence

from hitormiss.service.errors import ApiError

STATIC_PREFIX = "/static/"
_OPEN_PATHS = frozenset(
    {"/", "/docs", "/openapi.json", "/health/live", "/health/ready"}
    | {"/v2/health/live", "/v2/health/ready"}
)


def needs_key(path: str) -> bool:
    return path not in _OPEN_PATHS and not path.startswith(STATIC_PREFIX)


def check_key(headers: Mapping[bytes, bytes], keys: Sequence[str]) -> None:
    scheme, _, token = headers.get(b"authorization", b"").partition(b" ")
    given = headers.get(b"x-api-key") or (token.strip() if scheme.lower() == b"bearer" else b"")
    # Digests are all one length, so comparing them does not tell a key's length either.
    digest = hashlib.sha256(given).digest()
    if not sum(hmac.compare_digest(digest, hashlib.sha256(key.encode()).digest()) for key in keys):
        message = "Send a valid key, as `Authorization: Bearer KEY` or `X-API-Key: KEY`."
        raise ApiError(401, "no_key", ["header", "authorization"], message)
