from hitormiss.models.shot import court
from hitormiss.models.shot.features import Shots
from hitormiss.models.shot.model import CONTRIBUTORS, ShotModel
from hitormiss.service import quick, schemas
from hitormiss.service.application import Application
from hitormiss.service.columns import as_shots, of_shots
from hitormiss.service.replies import off_court, shot_reply, to_court
from hitormiss.service.schemas import FrameName, ModelName, Shot, ShotBatch
from hitormiss.service.together import Reply, Together, one_by_one


def _in_court_frame(shot: Shot, frame: str) -> Shot:
    x, y = shot["x"], shot["y"]
    shot["x"], shot["y"] = court.FRAMES[frame].to_court(x, y)
    if not court.on_court(shot["x"], shot["y"]):
        raise off_court(x, y, frame, lambda field: ["body", field])
    return shot


def add_to(app: Application) -> None:
    def predict_each(model: ShotModel, items: list[Shot]) -> list[Reply]:
        shots = as_shots(of_shots(items))
        return one_by_one(shot_reply(model, shots, model.scores(shots), app.metrics))

    def explain_each(model: ShotModel, items: list[Shot]) -> list[Reply]:
        shots = as_shots(of_shots(items))
        scores = model.scores(shots)
        replies = one_by_one(shot_reply(model, shots, scores, app.metrics))
        return [
            reply
            | {"bias": model.bias, "contributions": dict(zip(CONTRIBUTORS, parts, strict=True))}
            for reply, parts in zip(
                replies, model.contributions(scores.shots).tolist(), strict=True
            )
        ]

    @app.lean_post("/predict/shot", schemas.ShotReply, "shots")
    def predict_shot(body: Shot, model: ModelName = "shot", frame: FrameName = "court") -> Together:
        """The chance that a shot goes in. Only `x` and `y` are required."""
        return Together(predict_each, app.store.get(model, ShotModel), _in_court_frame(body, frame))

    @app.lean_post("/predict/shot/batch", schemas.ShotBatchReply, "shots", quick=quick.shot_batch)
    def predict_shots(
        body: ShotBatch, model: ModelName = "shot", frame: FrameName = "court"
    ) -> Reply:
        """The single reply's keys, with a list in place of each value, in input order."""
        chosen = app.store.get(model, ShotModel)
        given: ShotBatch | Shots = body  # Already in columns, if it came the quick way.
        shots = given if isinstance(given, Shots) else as_shots(of_shots(body["shots"]))
        app.limits.check_batch(shots.x, ["body", "shots"])
        shots = to_court(shots, frame, lambda at, field: ["body", "shots", at, field])
        return shot_reply(chosen, shots, chosen.scores(shots), app.metrics)

    @app.lean_post("/explain/shot", schemas.ShotExplanation, "shots")
    def explain_shot(body: Shot, model: ModelName = "shot", frame: FrameName = "court") -> Together:
        """The prediction, and how far each field, added in turn, moves its log-odds."""
        return Together(explain_each, app.store.get(model, ShotModel), _in_court_frame(body, frame))
