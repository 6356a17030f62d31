"""Training from a parent: measure it, its adaptation and a model from nothing. Keep the best."""

from typing import cast

import polars as pl

from hitormiss.models.arrays import Floats
from hitormiss.models.catalog import ModelChoice
from hitormiss.models.logistic import sigmoid
from hitormiss.models.modelfile import Contents
from hitormiss.models.review.model import ReviewModel
from hitormiss.models.review.scorer import UNKNOWN
from hitormiss.models.review.signs import direction
from hitormiss.training import candidates, overlap, result
from hitormiss.training.candidates import ADAPTED, FROM_NOTHING, PARENT, Candidate
from hitormiss.training.metrics import Measures
from hitormiss.training.progress import Say
from hitormiss.training.reading import labels as labelling
from hitormiss.training.reading.dataset import Dataset
from hitormiss.training.review import top_words
from hitormiss.training.review import train as from_nothing
from hitormiss.training.review.adapter import Adapter
from hitormiss.training.review.extension import relabelled

# Labels such as 1 and 0 are taken for opinions if the parent ranks them this well, either way up.
_OPINION_AUC = 0.65
_AUC_ROWS = 2000
# A model that learned a little of other languages would give verdicts on them.
_IS_NATIVE = ~pl.col("is_foreign")
# From nothing, validation chooses two settings and a calibration. The adaptation's strength counts
# for less than one number, since it is an average that is held close to the parent.
_TUNED = {ADAPTED: 0.25, FROM_NOTHING: 5}
_REFITTED = "; then refitted on all rows"


def train(
    data: Dataset, positive: str | None, start: ModelChoice | None, say: Say
) -> result.Trained:
    """With no `start`, opinions start from the shipped model, and topics from nothing."""
    labels = labelling.discover(data.rows["label"], positive)
    default = "review" if all(map(labelling.is_known, labels)) else candidates.NO_PARENT
    original = cast(ReviewModel | None, candidates.resolve(start, "review", default))
    if original:
        say("First, a model from nothing")
    nothing = from_nothing.train(data, positive, "nbsvm", None, say)
    if original is None:
        return nothing
    agreement = _agreement(original, labels, nothing.train)
    if start is None and max(agreement, 1 - agreement) < _OPINION_AUC:
        say("The labels do not follow the texts' opinions, so the shipped model is of no use")
        return nothing
    parent = relabelled(original, labels, is_flipped=agreement < 0.5)
    rows = candidates.mark_new(original, from_nothing.prepare(data, positive)[0], say)
    to_learn = rows.join(nothing.test, "text", "anti", maintain_order="left").filter("is_new")
    adapter = None
    if candidates.can_adapt(to_learn.filter(_IS_NATIVE)):
        say(f"Adapting it to {len(to_learn):,} texts")
        adapter = Adapter(parent, to_learn.filter(_IS_NATIVE))
    choice = candidates.choose(original, *_held_out(parent, adapter, nothing, rows))

    learned, counts = nothing.train, {"validation": nothing.card["rows"].get("validation", 0)}
    if choice.name == ADAPTED:
        learned, counts = to_learn, {}
    counts["repeats_dropped"] = len(data.rows) - len(rows)
    card = nothing.card | choice.card
    card |= result.card("review", labels, data, learned, choice.test, **counts)
    if adapter and choice.name == ADAPTED:
        say("Refitting the adaptation on all new texts")
        card = _derived_card(card, adapter.model, original, choice.test)
        contents = _adapted(adapter, original, rows.filter("is_new"), card)
    elif choice.name == PARENT:
        contents = _as_it_is(parent, original, _derived_card(card, parent, original, choice.test))
    else:
        contents = nothing.contents | {"card": card}
    return result.Trained(contents, nothing.train, choice.test)


def _held_out(
    parent: ReviewModel, adapter: Adapter | None, nothing: result.Trained, rows: pl.DataFrame
) -> tuple[dict[str, Candidate], pl.DataFrame, pl.DataFrame]:
    """The candidates, then the validation rows and the test rows that all of them have scored."""
    marks = rows.select("text", "is_new")
    validation = _joined(cast(pl.DataFrame, nothing.validation), marks)
    if adapter:
        validation = _joined(validation, adapter.out_of_fold)
    test = _joined(nothing.test, marks)
    scored = {PARENT: Candidate(_probability(parent, validation), _probability(parent, test))}
    if adapter:
        scored[ADAPTED] = Candidate(
            validation["adapted"].to_numpy(), _probability(adapter.model, test), _TUNED[ADAPTED]
        )
    scored[FROM_NOTHING] = Candidate(
        validation["probability"].to_numpy(), test["probability"].to_numpy(), _TUNED[FROM_NOTHING]
    )
    return scored, validation, test


def _derived_card(
    card: Contents, model: ReviewModel, original: ReviewModel, test: pl.DataFrame
) -> Contents:
    """`card` without what is true only of the model from nothing."""
    verdicts = model.scores(test["text"].to_list()).verdict
    return {key: value for key, value in card.items() if key != "search"} | {
        "kind": original.card["kind"],
        "split": card["split"].removesuffix(_REFITTED),
        "unknown_share": round(float((verdicts == UNKNOWN).mean()), 5),
    }


def _as_it_is(parent: ReviewModel, original: ReviewModel, card: Contents) -> Contents:
    card = card | {
        "description": f"{original.id} as it is. Learning from these rows did not improve on it.",
        "settings": original.card["settings"],
        "base_rate": round(parent.contents["weights"]["base_rate"], 5),
    }
    return parent.contents | {"card": card, "fingerprints": overlap.inherited(original)}


def _adapted(
    adapter: Adapter, original: ReviewModel, rows: pl.DataFrame, card: Contents
) -> Contents:
    model, settings = adapter.refitted(rows.filter(_IS_NATIVE))
    card = card | {
        "description": f"{original.id}, adapted to these rows by a logistic fit on its log-odds "
        "and the texts' words and phrases.",
        "split": card["split"] + _REFITTED,
        "settings": settings,
    }
    return model.contents | {
        "card": card,
        "top_words": top_words.choose(model, rows),
        "fingerprints": overlap.fingerprints("review", rows, original),
    }


def _agreement(parent: ReviewModel, labels: labelling.Labels, rows: pl.DataFrame) -> float:
    """How surely the two positive labels mean the same, from 0 to 1: by name, or else the AUC."""
    if set(labels) == set(parent.labels):
        return float(labels.positive == parent.labels[0])
    if same_way := direction(*labels) * direction(*parent.labels):
        return float(same_way > 0)
    sample = rows.group_by("outcome", maintain_order=True).head(_AUC_ROWS // 2)
    return Measures(_probability(parent, sample), sample["outcome"].to_numpy()).values()["auc"]


def _probability(model: ReviewModel, rows: pl.DataFrame) -> Floats:
    return sigmoid(model.scores(rows["text"].to_list()).log_odds)


def _joined(rows: pl.DataFrame, more: pl.DataFrame) -> pl.DataFrame:
    """The rows whose texts are in both. No text is repeated."""
    return rows.join(more, "text", maintain_order="left")
