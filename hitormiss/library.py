"""What the commands do, for Python callers.

`data` is a path, a list of paths, or a pandas or Polars DataFrame. `reading` takes the commands'
options for reading files, such as `text_column` and `frame`. `progress`, such as `print`, is told
what the command would write on standard error.
"""

from collections.abc import Sequence
from os import PathLike
from typing import Any, overload

from hitormiss.models.catalog import ModelChoice
from hitormiss.models.predictor import Predictor
from hitormiss.training import evaluation
from hitormiss.training.evaluation import Comparison, Evaluation
from hitormiss.training.progress import Say, silent
from hitormiss.training.reading.files import Data
from hitormiss.training.reading.options import KEYWORDS, ReadOptions
from hitormiss.training.scoring import score as scoring


def score(
    task: str,
    data: Data,
    *,
    model: ModelChoice | None = None,
    group_by: str | Sequence[str] | None = None,
    min_count: int | None = None,
    out: str | PathLike[str] | None = None,
    scheduler: str | None = None,
    progress: Say = silent,
    **reading: Any,
) -> Any:
    """Every row with its predictions, or with `group_by` one row a group.

    The result is the kind of DataFrame that was given, and Polars for paths. With `out`, rows are
    streamed to that file, and only a table of groups is also returned.
    """
    scored = scoring.score(
        task,
        data,
        ReadOptions.from_keywords(**reading),
        progress,
        out=out,
        model=model,
        group_by=group_by,
        min_count=min_count,
        scheduler=scheduler,
        warn=progress is not silent,
    )
    for warning in scored.warnings:
        progress(warning)
    return scored.table


@overload
def evaluate(
    task: str, data: Data, *, model: ModelChoice | None = ..., progress: Say = ..., **reading: Any
) -> Evaluation: ...
@overload
def evaluate(
    task: str, data: Data, *, model: list[ModelChoice], progress: Say = ..., **reading: Any
) -> Comparison: ...
def evaluate(
    task: str,
    data: Data,
    *,
    model: ModelChoice | list[ModelChoice] | None = None,
    progress: Say = silent,
    **reading: Any,
) -> Evaluation | Comparison:
    """Measure a model on labelled rows. A list of models is compared, with paired intervals."""
    return evaluation.evaluate(
        task, data, ReadOptions.from_keywords(**reading), progress, model=model
    )


def train(
    task: str,
    data: Data | None = None,
    *,
    out: str | PathLike[str] | None = None,
    name: str | None = None,
    report: bool = False,
    progress: Say = silent,
    **options: Any,
) -> Predictor:
    """A model of `data`, or of the public data. Its `card` holds its held-out results.

    Beside the reading options, it takes `start` (the command's `--from`), `kind` and `features`
    for reviews, and `start` and `solver` for shots. With `out`, it is also written in that folder.
    """
    from hitormiss.training import run  # Only training needs scikit-learn.

    reading = {keyword: options.pop(keyword) for keyword in KEYWORDS if keyword in options}
    read_options = ReadOptions.from_keywords(**reading)
    return run.train(
        task, data, read_options, progress, out=out, name=name, report=report, **options
    ).model
