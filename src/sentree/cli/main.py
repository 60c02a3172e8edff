"""The `sentree` command. Command modules import nothing heavy until they run, so that --help is quick."""

import os
import sys
from typing import Annotated, NoReturn

import typer

from sentree import __version__
from sentree.cli.score import score
from sentree.core.errors import SentreeError

app = typer.Typer(
    add_completion=False,
    no_args_is_help=True,
    pretty_exceptions_enable=False,
    rich_markup_mode=None,
    context_settings={"help_option_names": ["-h", "--help"]},
)
app.command()(score)


def _show_version(asked: bool) -> None:
    if asked:
        print(f"sentree {__version__}")
        raise typer.Exit


@app.callback()
def _sentree(
    version: Annotated[
        bool, typer.Option("--version", callback=_show_version, help="Show the version.")
    ] = False,
) -> None:
    """Sentiment for every phrase of a text, on its parse tree."""


def main() -> NoReturn:
    """Run a command. A user's mistake exits with 2 and one line; Ctrl-C and a closed pipe are quiet."""
    try:
        status = app(prog_name="sentree", standalone_mode=False)
        sys.stdout.flush()
    except (KeyboardInterrupt, typer.Abort):
        status = 130
    except BrokenPipeError:
        os.dup2(os.open(os.devnull, os.O_WRONLY), sys.stdout.fileno())  # Or Python complains as it exits.
        status = 141
    except SentreeError as error:
        print(f"sentree: {error}", file=sys.stderr)
        status = 2
    sys.exit(status)
