"""What is being served, and how it is doing."""

from typing import Any

from fastapi import Response
from fastapi.responses import PlainTextResponse
from prometheus_client import CONTENT_TYPE_PLAIN_0_0_4
from typing_extensions import TypedDict

from hitormiss.models.model import Model
from hitormiss.models.predictor import Predictor
from hitormiss.models.shot.model import ShotModel
from hitormiss.service.api import Api
from hitormiss.service.formats.replies import ModelId

NAME_IN_PATH = ("path", "name")


class Listed(TypedDict):
    name: str
    model: ModelId
    task: str
    description: str


class Listing(TypedDict):
    """`problems` names each file in the models folder that was refused, and says why."""

    models: list[Listed]
    problems: dict[str, str]


def _listed(model: Model) -> Listed:
    description = str(model.card.get("description", ""))
    return {"name": model.name, "model": model.id, "task": model.task, "description": description}


def add_to(api: Api) -> None:
    @api.get("/models", tags=["models"])
    async def list_models() -> Listing:
        """The models being served."""
        models = list(map(_listed, api.store.models.values()))
        return {"models": models, "problems": api.store.problems}

    @api.get("/models/{name}", tags=["models"])
    async def model_card(name: str) -> dict[str, Any]:
        """A model's data, split, settings, held-out metrics and calibration table."""
        model = api.store.get(name, Model, NAME_IN_PATH)
        return {**_listed(model), **model.card}

    @api.get("/models/{name}/fields", tags=["models"])
    async def model_fields(name: str) -> dict[str, Any]:
        """The fields that a model takes, with their ranges. A shot model adds its court."""
        return api.store.get(name, Predictor, NAME_IN_PATH).describe()  # type: ignore[type-abstract]

    @api.get("/models/{name}/roster", tags=["models"])
    async def model_roster(name: str) -> dict[str, list[str]]:
        """The names that a shot model knows. Players with the most shots come first."""
        roster = api.store.get(name, ShotModel, NAME_IN_PATH).featurizer.roster
        players = [player["name"] or player["id"] for player in roster.players]
        return {"shot_types": roster.shot_types, "positions": roster.positions, "players": players}

    @api.get("/health/live", tags=["operations"])
    async def live() -> dict[str, str]:
        return {"status": "live"}

    @api.get("/health/ready", tags=["operations"])
    async def ready() -> dict[str, str]:
        """The port opens only once every model is loaded, so any answer means ready."""
        return {"status": "ready"}

    @api.get("/metrics", response_class=PlainTextResponse, tags=["operations"])
    def metrics() -> Response:
        """Prometheus metrics, added up over all workers."""
        return Response(api.metrics.exposition(), media_type=CONTENT_TYPE_PLAIN_0_0_4)
