"""The `lookahead` command."""

import sys

import typer

from lookahead.commands.check import check
from lookahead.commands.init import init
from lookahead.commands.recommend import recommend
from lookahead.errors import InputError

app = typer.Typer(no_args_is_help=True, add_completion=False, pretty_exceptions_enable=False)
for command in (init, check, recommend):
    app.command()(command)


@app.callback()
def lookahead() -> None:
    """Turn a tutoring system's answer logs into a policy that picks each pupil's next exercise."""


def main() -> None:
    try:
        app()
    except InputError as error:
        sys.exit(str(error))
