"""Will this NBA shot go in? Is this film review fresh?

Each name is imported when it is first used, so that predicting loads no training library.
"""

from importlib import import_module
from typing import TYPE_CHECKING

if TYPE_CHECKING:
    from hitormiss.client import Client, ServiceError
    from hitormiss.estimators import ReviewClassifier, ShotClassifier
    from hitormiss.library import evaluate, score, train
    from hitormiss.models.catalog import load, register_task
    from hitormiss.models.errors import UserError
else:
    _MODULES = {
        "client": ("Client", "ServiceError"),
        "estimators": ("ReviewClassifier", "ShotClassifier"),
        "library": ("evaluate", "score", "train"),
        "models.catalog": ("load", "register_task"),
        "models.errors": ("UserError",),
    }

    def __getattr__(name: str) -> object:
        if name == "__version__":
            return import_module("importlib.metadata").version(__name__)
        for module, names in _MODULES.items():
            if name in names:
                return getattr(import_module(f"{__name__}.{module}"), name)
        raise AttributeError(f"module {__name__!r} has no attribute {name!r}")

    def __dir__() -> list[str]:
        return __all__


__all__ = [
    "Client",
    "ReviewClassifier",
    "ServiceError",
    "ShotClassifier",
    "UserError",
    "evaluate",
    "load",
    "register_task",
    "score",
    "train",
]
