import sys
from importlib.metadata import version
from typing import Annotated

import typer

from hitormiss.cli import evaluate, explore, index, score, serve, train
from hitormiss.cli.printing import say
from hitormiss.models.errors import UserError

app = typer.Typer(
    help="Will this NBA shot go in? Is this film review fresh?",
    no_args_is_help=True,
    add_completion=False,
    pretty_exceptions_enable=False,
    rich_markup_mode=None,
)
for command in (
    serve.serve,
    train.train,
    score.score,
    evaluate.evaluate,
    explore.explore,
    index.index,
):
    app.command()(command)


def _show_version(wanted: bool) -> None:
    if wanted:
        typer.echo(f"hitormiss {version('hitormiss')}")
        raise typer.Exit


@app.callback()
def _options(
    _: Annotated[
        bool, typer.Option("--version", callback=_show_version, help="Show the version and exit.")
    ] = False,
) -> None:
    pass


def main() -> None:
    try:
        app()
    except UserError as error:
        say(f"Error: {error}")
    except OSError as error:
        say(f"Error: {error.filename}: {error.strerror}." if error.filename else f"Error: {error}")
    except ModuleNotFoundError as error:
        say(f"Error: this install can only serve; it lacks {error.name}. Run `pip install .`.")
    sys.exit(1)
