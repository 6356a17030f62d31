"""Logs as one JSON object a line, on standard error. No request text or key is ever passed here."""

import json
import logging
import os
import traceback
from datetime import UTC, datetime
from typing import Any

_log = logging.getLogger("hitormiss")
_EXPORTER_SETTINGS = ("OTEL_EXPORTER_OTLP_ENDPOINT", "OTEL_EXPORTER_OTLP_TRACES_ENDPOINT")


def is_tracing() -> bool:
    return any(os.environ.get(name) for name in _EXPORTER_SETTINGS)


def info(event: str, **fields: object) -> None:
    _log.info(event, extra={"fields": fields})


def error(event: str, cause: BaseException | None = None, **fields: object) -> None:
    _log.error(event, exc_info=cause, extra={"fields": fields})


class JsonFormatter(logging.Formatter):
    def format(self, record: logging.LogRecord) -> str:
        line = {
            "time": datetime.fromtimestamp(record.created, UTC).isoformat(timespec="milliseconds"),
            "level": record.levelname.lower(),
            "event": record.getMessage(),
            **getattr(record, "fields", {}),
        }
        if record.exc_info and record.exc_info[1]:
            # An exception's message may quote the request, so only its type and place are kept.
            line["exception"] = type(record.exc_info[1]).__name__
            line["traceback"] = traceback.format_tb(record.exc_info[2])
        return json.dumps(line)


CONFIG: dict[str, Any] = {
    "version": 1,
    "disable_existing_loggers": False,
    "formatters": {"json": {"()": JsonFormatter}},
    "handlers": {"stderr": {"class": "logging.StreamHandler", "formatter": "json"}},
    "root": {"handlers": ["stderr"], "level": "WARNING"},
    "loggers": {"hitormiss": {"level": "INFO"}, "uvicorn": {"level": "INFO"}},
}
