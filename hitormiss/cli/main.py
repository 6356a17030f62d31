import sys
from collections import Counter
from typing import Annotated, Any

import typer
from typer.core import TyperCommand

from hitormiss.cli import evaluate, explore, index, score, serve, train
from hitormiss.cli.printing import say
from hitormiss.models.errors import UserError


class _Command(TyperCommand):
    """Refuses an option that is given twice. Typer would silently take the last."""

    def parse_args(self, ctx: Any, args: list[str]) -> list[str]:
        _, _, given = self.make_parser(ctx).parse_args(args.copy())
        for option, times in Counter(given).items():
            if times > 1 and not option.multiple:
                ctx.fail(f"{option.opts[0]} is given {times} times. Give it once.")
        return super().parse_args(ctx, args)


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
    app.command(cls=_Command)(command)


def _show_version(wanted: bool) -> None:
    if wanted:
        from importlib.metadata import version  # Slow to load.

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
