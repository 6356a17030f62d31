import gc
import os
from inspect import Parameter, Signature
from typing import Annotated, Any

import typer
from pydantic import ValidationError
from pydantic.fields import FieldInfo

from hitormiss.models.errors import UserError
from hitormiss.service.settings import PREFIX, Settings


def serve(**options: Any) -> None:
    """Serve the models over HTTP. Set HITORMISS_API_KEYS to require a key."""
    given = {name: value for name, value in options.items() if value is not None}
    settings = _settings(**given)
    # Scoring needs no BLAS threads, and under a CPU quota they only fight. NumPy reads these once.
    for variable in ("OMP_NUM_THREADS", "OPENBLAS_NUM_THREADS", "MKL_NUM_THREADS"):
        os.environ.setdefault(variable, "1")
    gc.disable()  # Start-up makes many objects and no garbage. The server turns it back on.
    from hitormiss.service.server import run

    run.serve(settings)


def _settings(**given: Any) -> Settings:
    """The environment's settings, with `given` over them. A bad one raises UserError."""
    try:
        return Settings(**given)
    except ValidationError as error:
        first = error.errors()[0]
        message = first["msg"].removeprefix("Value error, ")
        for name in map(str, first["loc"][:1]):
            message = f"--{name.replace('_', '-')} (or {PREFIX}{name.upper()}): {message}"
        raise UserError(f"{message}.") from None


def _option(name: str, field: FieldInfo) -> Parameter:
    """An option that is None unless given, so that the environment can fill it in."""
    kind: Any = field.annotation if field.annotation in (int, float, bool) else str
    default = "none" if field.default in (None, ()) else field.default
    option = typer.Option(help=f"{field.description} [{PREFIX}{name.upper()}; default: {default}]")
    annotation = Annotated[kind | None, option]
    return Parameter(name, Parameter.KEYWORD_ONLY, default=None, annotation=annotation)


# Keys come only from the environment, since any user can read a command line.
serve.__signature__ = Signature(  # type: ignore[attr-defined]
    [_option(name, field) for name, field in Settings.model_fields.items() if name != "api_keys"]
)
