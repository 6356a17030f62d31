"""A whole training run: from files, or the public data, to a model file."""

from collections.abc import Sequence
from dataclasses import dataclass
from pathlib import Path

from threadpoolctl import threadpool_limits

from models import catalog, modelfile
from models.errors import UserError
from models.review.features import Scheme
from training import result
from training.atomic import refuse_to_overwrite
from training.progress import Say
from training.reading import dataset
from training.reading.options import ReadOptions
from training.review import train as review
from training.review.estimators import Kind
from training.shot import train as shot
from training.shot.fit import Solver
from training.sources import PUBLIC_DATA


@dataclass(frozen=True)
class Plan:
    task: dataset.Task
    out: Path
    name: str | None = None
    kind: Kind | None = None
    features: Scheme | None = None
    solver: Solver | None = None
    report: bool = False

    def __post_init__(self) -> None:
        if self.task == "shot" and (self.features or self.kind not in (None, "logistic")):
            raise UserError("--kind and --features are for reviews. Leave them out for shots.")
        if self.task == "review" and self.solver not in (None, "scikit-learn"):
            raise UserError("--solver is for shots. Leave it out for reviews.")
        if self.name is not None and not modelfile.NAME.fullmatch(self.name):
            raise UserError(f"Choose another --name. A model's name has {modelfile.NAME_RULE}.")
        if catalog.SHIPPED_TASKS.get(self.path.stem, self.task) != self.task:
            raise UserError(
                f"{self.name} is the name of another task's model. Choose another --name."
            )

    @property
    def path(self) -> Path:
        usual = "review-nb" if self.kind == "naive-bayes" else self.task
        return self.out / f"{self.name or usual}{modelfile.SUFFIX}"

    @property
    def report_path(self) -> Path:
        return self.path.with_suffix(".html")


def train(plan: Plan, paths: Sequence[Path], options: ReadOptions, say: Say) -> result.Trained:
    plan.out.mkdir(parents=True, exist_ok=True)  # A bad folder should fail before the long part.
    if plan.report:
        refuse_to_overwrite(plan.report_path, list(paths))
    data = dataset.load(plan.task, paths or PUBLIC_DATA[plan.task].download(say), options, say)
    # Threads would add in an order of their own, and the weights would differ between machines.
    with threadpool_limits(1):
        if plan.task == "shot":
            trained = shot.train(data, options.positive, say, plan.solver or "scikit-learn")
        else:
            trained = review.train(data, options.positive, plan.kind or "nbsvm", plan.features, say)
    result.save(trained.contents, plan.path)
    return trained
