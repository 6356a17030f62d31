from pathlib import Path
from typing import Annotated

import typer

from hitormiss.cli.printing import say, show
from hitormiss.cli.reading import Files, reads_files
from hitormiss.training.reading.options import ReadOptions


@reads_files
def index(
    files: Files,
    options: ReadOptions,
    out: Annotated[Path, typer.Option(metavar="DIR", help="The folder to write index.joblib in.")],
) -> None:
    """Index reviews, with or without labels, for POST /search/reviews."""
    from hitormiss.training.index import write

    path, card = write(files, out, options, say)
    show(f"Indexed {card['rows']['indexed']:,} distinct reviews by {card['words']:,} words.")
    show(f"Wrote {path}. Serve it with: hitormiss serve --models {out}")
