import gc
import os
from pathlib import Path
from typing import Annotated, Any

import typer

from hitormiss.models.errors import UserError
from hitormiss.service.settings import Settings

_DEFAULT = Settings()


def _setting(name: str, meaning: str, **limits: Any) -> Any:
    return typer.Option(envvar=f"HITORMISS_{name}", help=meaning, **limits)


def _listed(values: str) -> tuple[str, ...]:
    return tuple(values.replace(",", " ").split())


def serve(
    host: Annotated[str, _setting("HOST", "The address to listen on.")] = _DEFAULT.host,
    port: Annotated[int, _setting("PORT", "0 picks a free one.", min=0, max=65535)] = _DEFAULT.port,
    workers: Annotated[int, _setting("WORKERS", "Processes.", min=1)] = _DEFAULT.workers,
    models: Annotated[
        Path | None, _setting("MODELS", "A folder of model files, watched for changes.")
    ] = None,
    reload_seconds: Annotated[
        float, _setting("RELOAD_SECONDS", "How often that folder is checked.", min=0.01)
    ] = _DEFAULT.reload_seconds,
    cors_origins: Annotated[
        str, _setting("CORS_ORIGINS", "Web origins that may call, separated by commas.")
    ] = "",
    access_log: Annotated[
        bool, _setting("ACCESS_LOG", "Log every request, not just the refused ones.")
    ] = _DEFAULT.access_log,
    drain_seconds: Annotated[
        int, _setting("DRAIN_SECONDS", "How long to keep answering after SIGTERM.", min=0)
    ] = _DEFAULT.drain_seconds,
    max_body_bytes: Annotated[
        int, _setting("MAX_BODY_BYTES", "Beyond it, 413.", min=1)
    ] = _DEFAULT.max_body_bytes,
    max_batch_items: Annotated[
        int, _setting("MAX_BATCH_ITEMS", "Beyond it, 422.", min=1)
    ] = _DEFAULT.max_batch_items,
    max_text_characters: Annotated[
        int, _setting("MAX_TEXT_CHARACTERS", "Beyond it, 422.", min=1)
    ] = _DEFAULT.max_text_characters,
    max_depth: Annotated[
        int, _setting("MAX_DEPTH", "JSON nesting. Beyond it, 422.", min=5, max=200)
    ] = _DEFAULT.max_depth,
    request_seconds: Annotated[
        float, _setting("REQUEST_SECONDS", "Time to send a request. Beyond it, 408.", min=0.01)
    ] = _DEFAULT.request_seconds,
    max_requests_in_flight: Annotated[
        int, _setting("MAX_REQUESTS_IN_FLIGHT", "For each worker. Beyond it, 503.", min=1)
    ] = _DEFAULT.max_requests_in_flight,
    max_bytes_in_flight: Annotated[
        int, _setting("MAX_BYTES_IN_FLIGHT", "For each worker. Beyond it, 503.", min=1)
    ] = _DEFAULT.max_bytes_in_flight,
) -> None:
    """Serve the models over HTTP. Set HITORMISS_API_KEYS to require a key."""
    given: dict[str, Any] = dict(locals())
    # Keys come only from the environment, since any user can read a command line.
    keys = os.environ.get("HITORMISS_API_KEYS")
    if keys is not None and not _listed(keys):
        raise UserError("HITORMISS_API_KEYS is set but holds no key. Give it keys, or unset it.")
    given |= {"api_keys": _listed(keys or ""), "cors_origins": _listed(cors_origins)}

    # Scoring needs no BLAS threads, and under a CPU quota they only fight. NumPy reads these once.
    for variable in ("OMP_NUM_THREADS", "OPENBLAS_NUM_THREADS", "MKL_NUM_THREADS"):
        os.environ.setdefault(variable, "1")
    gc.disable()  # Start-up makes many objects and no garbage. The server turns it back on.
    from hitormiss.service import server

    server.serve(Settings(**given))
