"""What is being served, and how it is doing."""

from typing import Annotated, Any

from fastapi import Path, Response
from fastapi.responses import PlainTextResponse
from prometheus_client import CONTENT_TYPE_PLAIN_0_0_4
from typing_extensions import TypedDict

from hitormiss.models.model import Model
from hitormiss.models.predictor import Predictor
from hitormiss.models.shot.model import ShotModel
from hitormiss.service.application import Application
from hitormiss.service.schemas import ModelId
from hitormiss.service.together import Reply

NamedModel = Annotated[str, Path(examples=["shot"])]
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


class Roster(TypedDict):
    shot_types: list[str]
    positions: list[str]
    players: list[str]


class Health(TypedDict):
    status: str


def _listed(model: Model) -> Listed:
    description = str(model.card.get("description", ""))
    return {"name": model.name, "model": model.id, "task": model.task, "description": description}


def add_to(app: Application) -> None:
    @app.get("/models", tags=["models"])
    async def list_models() -> Listing:
        models = list(map(_listed, app.store.models.values()))
        return {"models": models, "problems": app.store.problems}

    @app.get("/models/{name}", tags=["models"])
    async def model_card(name: NamedModel) -> dict[str, Any]:
        """A model's data, split, settings, held-out metrics and calibration table."""
        model = app.store.get(name, Model, NAME_IN_PATH)
        return {**_listed(model), **model.card}

    @app.get("/models/{name}/fields", tags=["models"])
    async def model_fields(name: NamedModel) -> dict[str, Any]:
        """The fields that a model takes, with their ranges. A shot model adds its court."""
        return app.store.get(name, Predictor, NAME_IN_PATH).describe()  # type: ignore[type-abstract]

    @app.get("/models/{name}/roster", response_model=Roster, tags=["models"])
    async def model_roster(name: NamedModel) -> Reply:
        """The names that a shot model knows. Players with the most shots come first."""
        roster = app.store.get(name, ShotModel, NAME_IN_PATH).featurizer.roster
        players = [player["name"] or player["id"] for player in roster.players]
        return roster.to_contents() | {"players": players}

    @app.get("/health/live", tags=["operations"])
    async def live() -> Health:
        return {"status": "live"}

    @app.get("/health/ready", tags=["operations"])
    async def ready() -> Health:
        """The port opens only once every model is loaded, so any answer means ready."""
        return {"status": "ready"}

    @app.get("/metrics", response_class=PlainTextResponse, tags=["operations"])
    def metrics() -> Response:
        """Prometheus metrics, added up over all workers."""
        return Response(app.metrics.exposition(), media_type=CONTENT_TYPE_PLAIN_0_0_4)
