"""Running the app under uvicorn, in one process or several."""

import gc
import logging.config
import os
import socket
import sys
from contextlib import suppress
from dataclasses import replace
from functools import partial
from importlib.util import find_spec
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import Any

import uvicorn
from uvicorn.supervisors import Multiprocess

from hitormiss.models.errors import UserError
from hitormiss.service import logs
from hitormiss.service.app import create_app
from hitormiss.service.application import Application, is_tracing
from hitormiss.service.protocol import GuardedProtocol
from hitormiss.service.settings import Settings
from hitormiss.service.store import ModelStore

# Longer than load balancers keep an idle connection (commonly 60 s), so that they close it first.
_KEEP_ALIVE_SECONDS = 75


def serve(settings: Settings) -> None:
    logging.config.dictConfig(logs.CONFIG)
    if is_tracing() and not find_spec("opentelemetry.sdk"):
        raise UserError(
            "An OpenTelemetry exporter is set, but its packages are missing. "
            "Install hitormiss with its `tracing` extra, or unset OTEL_EXPORTER_OTLP_ENDPOINT."
        )
    if settings.workers == 1:
        app = _worker_app(settings)
        with _listen(settings) as listener, suppress(KeyboardInterrupt):
            uvicorn.Server(_config(settings, lambda: app)).run([listener])
        return
    with TemporaryDirectory(prefix="hitormiss-") as name:
        shared = Path(name)
        for folder in ("models", "metrics"):
            (shared / folder).mkdir()
        ModelStore(settings.models, shared / "models")  # Fails here, once, with a plain message.
        os.environ["PROMETHEUS_MULTIPROC_DIR"] = str(shared / "metrics")
        gc.enable()
        factory = partial(_worker_app, replace(settings, shared_folder=shared))
        with _listen(settings) as listener:
            Multiprocess(_config(settings, factory), [listener]).run()


def _worker_app(settings: Settings) -> Application:
    app = create_app(settings)
    # What is loaded now lives for good; the collector need not walk it on every pass.
    gc.freeze()
    gc.enable()
    # While a batch runs on a thread, the event loop gets its turn this soon.
    sys.setswitchinterval(0.0005)
    return app


def _listen(settings: Settings) -> socket.socket:
    family = socket.AF_INET6 if ":" in settings.host else socket.AF_INET
    try:
        listener = socket.create_server((settings.host, settings.port), family=family, backlog=2048)
    except OSError as error:
        raise UserError(
            f"Cannot listen on {settings.host} port {settings.port}: {error.strerror}. "
            "Choose another --port or --host."
        ) from error
    # Connections inherit this. Without it, a reply's second packet waits 40 ms for an ACK.
    listener.setsockopt(socket.IPPROTO_TCP, socket.TCP_NODELAY, 1)
    host = f"[{settings.host}]" if family == socket.AF_INET6 else settings.host
    logs.info("listening", url=f"http://{host}:{listener.getsockname()[1]}")
    return listener


def _config(settings: Settings, factory: Any) -> uvicorn.Config:
    protocol: Any = partial(GuardedProtocol, seconds=settings.request_seconds)
    return uvicorn.Config(
        factory,
        factory=True,
        workers=settings.workers,
        http=protocol,
        ws="none",
        lifespan="on",
        log_config=logs.CONFIG,
        access_log=False,
        proxy_headers=False,
        server_header=False,
        timeout_keep_alive=_KEEP_ALIVE_SECONDS,
        timeout_lame_duck=settings.drain_seconds,
        timeout_graceful_shutdown=round(settings.request_seconds) + 30,
    )
