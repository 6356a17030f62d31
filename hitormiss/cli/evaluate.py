from hitormiss.cli.printing import say, show, show_metrics, show_table
from hitormiss.cli.reading import Files, ModelChoice, Task, reads_files
from hitormiss.training.reading.options import ReadOptions


@reads_files
def evaluate(task: Task, files: Files, options: ReadOptions, model: ModelChoice = None) -> None:
    """Measure a model on labelled files."""
    from hitormiss.models import catalog
    from hitormiss.training import evaluation
    from hitormiss.training.reading import dataset

    chosen = catalog.load(model or task, task)
    found = evaluation.evaluate(chosen, dataset.load(task, files, options, say), options.positive)

    show(f"{chosen.id} on {found.rows:,} rows")
    if found.in_sample:
        show(f"This result is in-sample: {found.in_sample}. Expect worse on new data.")
    show()
    show_metrics(
        {
            "Model": found.values,
            "95% interval": found.intervals,
            "Base rate": found.base_rate_values,
        }
    )
    show(f"Intervals are from a bootstrap over {found.resampled}.")
    if found.unknown:
        show(f"{found.unknown:,} texts were unknown, and count at the base rate.")
    show()
    counts = [
        [f"Actually {label}", *(f"{count:,}" for count in row)]
        for label, row in zip(chosen.labels, found.confusion, strict=True)
    ]
    show_table([["Confusion matrix", *(f"Predicted {label}" for label in chosen.labels)], *counts])
