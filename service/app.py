"""The service as an ASGI app: `uvicorn hitormiss.service.app:app`, or `create_app()`."""

from functools import cache
from pathlib import Path

from hitormiss.models import catalog
from hitormiss.service.api import Api
from hitormiss.service.routes import inference_protocol, pages, reviews, status
from hitormiss.service.routes.predictions import TaskRoutes
from hitormiss.service.settings import Settings

app: Api  # Made when it is first asked for, so that importing `create_app` loads no model.


def create_app(settings: Settings | None = None, last_good: Path | None = None) -> Api:
    """The service, with its models loaded. A missing or damaged model file raises UserError.

    Without `settings`, they are read from the environment. ModelStore explains `last_good`.
    """
    api = Api(settings or Settings(), last_good)
    tasks = {name: TaskRoutes(api, task.model) for name, task in catalog.TASKS.items()}
    reviews.add_to(api, tasks["review"])
    for routes in (status, inference_protocol, pages):
        routes.add_to(api)
    return api


@cache
def __getattr__(name: str) -> Api:
    if name != "app":
        raise AttributeError(f"module {__name__!r} has no attribute {name!r}")
    return create_app()
