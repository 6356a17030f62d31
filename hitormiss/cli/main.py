"""The command's entry point."""

import sys
from collections import Counter
from collections.abc import Sequence
from importlib import import_module
from typing import Annotated, Any

import typer
from typer.core import TyperCommand

from hitormiss.cli.printing import say
from hitormiss.models.errors import UserError

# Each is a function of that name, in a module of that name.
COMMANDS = ("serve", "train", "score", "evaluate", "explore", "index")


class _Command(TyperCommand):
    """Refuses an option that is given twice. Typer would silently take the last."""

    def parse_args(self, ctx: Any, args: list[str]) -> list[str]:
        _, _, given = self.make_parser(ctx).parse_args(args.copy())
        for option, times in Counter(given).items():
            if times > 1 and not option.multiple:
                ctx.fail(f"{option.opts[0]} is given {times} times. Give it once.")
        return super().parse_args(ctx, args)


def _show_version(wanted: bool) -> None:
    if wanted:
        from importlib.metadata import version  # Slow to load.

        typer.echo(f"hitormiss {version('hitormiss')}")
        raise typer.Exit


def _options(
    _: Annotated[
        bool, typer.Option("--version", callback=_show_version, help="Show the version and exit.")
    ] = False,
) -> None:
    pass


def _app(commands: Sequence[str]) -> typer.Typer:
    app = typer.Typer(
        help="Will this NBA shot go in? Is this film review fresh?",
        callback=_options,
        no_args_is_help=True,
        add_completion=False,
        pretty_exceptions_enable=False,
        rich_markup_mode=None,
    )
    for name in commands:
        app.command(cls=_Command)(getattr(import_module(f"hitormiss.cli.{name}"), name))
    return app


def main() -> None:
    try:
        # Loading only the command that is run saves the others' imports.
        _app([name for name in sys.argv[1:2] if name in COMMANDS] or COMMANDS)()
    except UserError as error:
        say(f"Error: {error}")
    except OSError as error:
        say(f"Error: {error.filename}: {error.strerror}." if error.filename else f"Error: {error}")
    except ModuleNotFoundError as error:
        say(f"Error: this install can only serve; it lacks {error.name}. Run `pip install .`.")
    sys.exit(1)
