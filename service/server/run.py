"""`hitormiss serve`: one worker in this process, or several under a supervisor."""

import ctypes
import gc
import logging.config
import multiprocessing
import os
import signal
import socket
import sys
import threading
from collections.abc import Callable
from contextlib import suppress
from functools import partial
from importlib.util import find_spec
from pathlib import Path
from tempfile import TemporaryDirectory

import uvicorn
from starlette.types import ASGIApp
from uvicorn.supervisors import Multiprocess

from hitormiss.models.errors import UserError
from hitormiss.service.monitoring import logs
from hitormiss.service.server.protocol import GuardedProtocol
from hitormiss.service.settings import Settings
from hitormiss.service.store import ModelStore

# Longer than load balancers keep an idle connection (commonly 60 s), so that they close it first.
_KEEP_ALIVE_SECONDS = 75
_WORKER_PATIENCE_SECONDS = 120  # On a busy core, a worker needs far more than uvicorn's 5 to start.
_SHUTDOWN_WORK_SECONDS = 30
_SWITCH_SECONDS = 0.0005  # While a batch runs on a thread, the event loop gets its turn this soon.
_YOUNG_OBJECTS = 20_000  # At the usual 700, the collector walks every request that is in hand.
_METRICS_FOLDER = "PROMETHEUS_MULTIPROC_DIR"


def serve(settings: Settings) -> None:
    logging.config.dictConfig(logs.CONFIG)
    if logs.is_tracing() and not find_spec("opentelemetry.sdk"):
        raise UserError(
            "An OpenTelemetry exporter is set, but its packages are missing. "
            "Install hitormiss with its `tracing` extra, or unset OTEL_EXPORTER_OTLP_ENDPOINT."
        )
    # An inherited folder may be missing, or hold another run's counts.
    os.environ.pop(_METRICS_FOLDER, None)
    if settings.workers == 1:
        app = _load(settings)
        with _listen(settings) as listener, suppress(KeyboardInterrupt):
            uvicorn.Server(_config(settings, lambda: app)).run([listener])
        return
    with TemporaryDirectory(prefix="hitormiss-") as shared:
        os.environ[_METRICS_FOLDER], last_good = shared, Path(shared, "models")
        ModelStore(settings.models, last_good)  # Fails here, once, with a plain message.
        gc.enable()
        with _listen(settings) as listener:
            Multiprocess(_config(settings, partial(_load, settings, last_good)), [listener]).run()


def _load(settings: Settings, last_good: Path | None = None) -> ASGIApp:
    # Imported late, because prometheus_client reads its variable when it is imported.
    from hitormiss.service.app import create_app

    if supervisor := multiprocessing.parent_process():
        threading.Thread(target=_stop_after, args=[supervisor.join], daemon=True).start()
    app = create_app(settings, last_good)
    with suppress(AttributeError, TypeError):  # Only glibc keeps the megabytes that loading freed.
        ctypes.CDLL(None).malloc_trim(0)
    gc.freeze()  # What is loaded now lives for good, so the collector need not walk it.
    gc.set_threshold(_YOUNG_OBJECTS)
    gc.enable()
    sys.setswitchinterval(_SWITCH_SECONDS)
    return app


def _stop_after(wait_for_supervisor: Callable[[], None]) -> None:
    """A supervisor that is killed cannot stop its workers, which would then keep the port."""
    wait_for_supervisor()
    signal.raise_signal(signal.SIGTERM)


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


def _config(settings: Settings, factory: Callable[[], ASGIApp]) -> uvicorn.Config:
    return uvicorn.Config(
        factory,
        factory=True,
        workers=settings.workers,
        http=GuardedProtocol,
        ws="none",
        lifespan="on",
        log_config=logs.CONFIG,
        access_log=False,
        proxy_headers=False,
        server_header=False,
        timeout_keep_alive=_KEEP_ALIVE_SECONDS,
        timeout_lame_duck=settings.drain_seconds,
        timeout_graceful_shutdown=round(settings.request_seconds) + _SHUTDOWN_WORK_SECONDS,
        timeout_worker_healthcheck=_WORKER_PATIENCE_SECONDS,
    )
