"""The service's settings. Each is an environment variable and an option of `hitormiss serve`."""

import os
from pathlib import Path
from typing import Annotated, Any, Self

from pydantic import BeforeValidator, Field, model_validator
from pydantic_settings import BaseSettings, NoDecode, SettingsConfigDict

KIB, MIB = 2**10, 2**20
PREFIX = "HITORMISS_"


def _split(value: Any) -> Any:
    return value.replace(",", " ").split() if isinstance(value, str) else value


Words = Annotated[tuple[str, ...], NoDecode, BeforeValidator(_split)]


class Settings(BaseSettings):
    model_config = SettingsConfigDict(
        env_prefix=PREFIX, env_ignore_empty=True, frozen=True, hide_input_in_errors=True
    )

    host: str = Field(default="127.0.0.1", description="The address to listen on.")
    port: int = Field(default=8000, ge=0, le=65535, description="0 picks a free one.")
    workers: int = Field(default=1, ge=1, description="Processes.")
    models: Path | None = Field(default=None, description="A folder of model files to watch.")
    reload_seconds: float = Field(default=1, ge=0.01, description="How often it is checked.")
    api_keys: Words = Field(default=(), repr=False)
    cors_origins: Words = Field(default=(), description="Web origins that may call: a,b,c.")
    access_log: bool = Field(default=False, description="Log the successful requests too.")
    drain_seconds: int = Field(default=0, ge=0, description="To keep answering after SIGTERM.")

    max_body_bytes: int = Field(default=16 * MIB, ge=1, description="Beyond it, 413.")
    max_batch_items: int = Field(default=10_000, ge=1, description="Beyond it, 422.")
    max_text_characters: int = Field(default=100_000, ge=1, description="Beyond it, 422.")
    max_depth: int = Field(default=16, ge=5, le=200, description="Of JSON. Beyond it, 422.")
    request_seconds: float = Field(default=30, ge=0.01, description="To send a request, or 408.")
    max_requests_in_flight: int = Field(default=1024, ge=1, description="Beyond it, 503.")
    max_bytes_in_flight: int = Field(default=64 * MIB, ge=1, description="Beyond it, 503.")

    @model_validator(mode="after")
    def _refuse_empty_keys(self) -> Self:
        # A secret that failed to load must not leave the service open.
        if f"{PREFIX}API_KEYS" in os.environ and not self.api_keys:
            raise ValueError(f"{PREFIX}API_KEYS is set but holds no key. Give it keys, or unset it")
        return self
