"""The service's settings. Each is an environment variable and an option of `hitormiss serve`."""

import os
from pathlib import Path
from typing import Annotated, Any, Self

from pydantic import BeforeValidator, Field, ValidationError, model_validator
from pydantic_settings import BaseSettings, NoDecode, SettingsConfigDict

from hitormiss.models.errors import UserError

KIB, MIB = 2**10, 2**20
PREFIX = "HITORMISS_"


def _split(value: Any) -> Any:
    return value.replace(",", " ").split() if isinstance(value, str) else value


Words = Annotated[tuple[str, ...], NoDecode, BeforeValidator(_split)]


class Settings(BaseSettings):
    model_config = SettingsConfigDict(env_prefix=PREFIX, env_ignore_empty=True, frozen=True)

    host: str = Field("127.0.0.1", description="The address to listen on.")
    port: int = Field(8000, ge=0, le=65535, description="0 picks a free one.")
    workers: int = Field(1, ge=1, description="Processes.")
    models: Path | None = Field(None, description="A folder of model files, watched for changes.")
    reload_seconds: float = Field(1, ge=0.01, description="How often that folder is checked.")
    api_keys: Words = Field((), repr=False)
    cors_origins: Words = Field((), description="Web origins that may call, separated by commas.")
    access_log: bool = Field(False, description="Log every request, not just the refused ones.")
    drain_seconds: int = Field(0, ge=0, description="How long to keep answering after SIGTERM.")

    max_body_bytes: int = Field(16 * MIB, ge=1, description="Beyond it, 413.")
    max_batch_items: int = Field(10_000, ge=1, description="Beyond it, 422.")
    max_text_characters: int = Field(100_000, ge=1, description="Beyond it, 422.")
    max_depth: int = Field(16, ge=5, le=200, description="JSON nesting. Beyond it, 422.")
    request_seconds: float = Field(30, ge=0.01, description="To send a request. Beyond it, 408.")
    max_requests_in_flight: int = Field(1024, ge=1, description="A worker's. Beyond it, 503.")
    max_bytes_in_flight: int = Field(128 * MIB, ge=1, description="A worker's. Beyond it, 503.")

    @model_validator(mode="after")
    def _refuse_empty_keys(self) -> Self:
        # A secret that failed to load must not leave the service open.
        if f"{PREFIX}API_KEYS" in os.environ and not self.api_keys:
            raise UserError(f"{PREFIX}API_KEYS is set but holds no key. Give it keys, or unset it")
        return self


def read_settings(**given: Any) -> Settings:
    """The environment's settings, with `given` over them. A bad one raises UserError."""
    try:
        return Settings(**given)
    except ValidationError as error:
        first = error.errors()[0]
        message = first["msg"].removeprefix("Value error, ")
        for name in map(str, first["loc"][:1]):
            message = f"--{name.replace('_', '-')} (or {PREFIX}{name.upper()}): {message}"
        raise UserError(f"{message}.") from None
