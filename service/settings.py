from dataclasses import dataclass, field
from pathlib import Path

MIB = 2**20


@dataclass(frozen=True)
class Settings:
    host: str = "127.0.0.1"
    port: int = 8000
    workers: int = 1
    models: Path | None = None
    reload_seconds: float = 1
    api_keys: tuple[str, ...] = field(default=(), repr=False)
    cors_origins: tuple[str, ...] = ()
    access_log: bool = False
    drain_seconds: int = 0

    max_body_bytes: int = 16 * MIB
    max_batch_items: int = 10_000
    max_text_characters: int = 100_000
    max_depth: int = 16
    request_seconds: float = 30
    max_requests_in_flight: int = 1024
    max_bytes_in_flight: int = 128 * MIB

    # A folder that the workers of one server share. The server sets it, not the operator.
    shared_folder: Path | None = None
