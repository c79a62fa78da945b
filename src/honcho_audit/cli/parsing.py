"""From the words of a command line to a command and its options. It loads nothing but Typer."""

import inspect
from collections.abc import Callable, Sequence
from typing import Annotated, Any

import typer
from typer.core import TyperCommand, TyperGroup

from .. import __version__
from .commands import COMMANDS
from .streams import write_stdout

Chosen = Callable[[str, dict[str, Any]], int]
"""Gets the command and its options, and gives the exit code."""


def _print_version(wanted: bool) -> None:
    if wanted:
        write_stdout(f"honcho-audit {__version__}\n")
        raise typer.Exit


def _root(
    version: Annotated[
        bool,
        typer.Option("--version", callback=_print_version, is_eager=True, help="Show the version."),
    ] = False,
) -> None:
    """Find the stage at which Honcho lost a fact: capture, queue, deriver, drawer or recall.

    It reads Honcho's Postgres and never writes to it. Options go after the command.
    """


def _with_plain_flags(base: Any) -> Any:
    """Typer's class for a command or a group, without <bool> beside each flag."""

    def get_params(self: Any, context: Any) -> Any:
        parameters = base.get_params(self, context)
        for flag in (p for p in parameters if getattr(p, "is_flag", False)):
            flag.metavar = ""
        return parameters

    return type(base.__name__, (base,), {"get_params": get_params})


def build_app(arguments: Sequence[str], chosen: Chosen) -> typer.Typer:
    app = typer.Typer(
        cls=_with_plain_flags(TyperGroup),
        epilog="Example: audit demo\n\nExit codes: 0 clean, 1 findings or no match, 2 wrong usage, "
        "3 not completed.",
        context_settings={"help_option_names": ["-h", "--help"]},
        pretty_exceptions_enable=False,
        rich_markup_mode="markdown",
    )
    app.callback()(_root)
    for name in COMMANDS:
        # Typer takes longer to read every command's options than to start.
        _add_command(app, name, chosen, with_options=name in arguments)
    return app


def _add_command(app: typer.Typer, name: str, chosen: Chosen, *, with_options: bool) -> None:
    def invoke(**options: Any) -> None:
        raise typer.Exit(chosen(name, options))

    command = COMMANDS[name]
    parameters = command.parameters if with_options else []
    invoke.__signature__ = inspect.Signature(parameters)  # type: ignore[attr-defined]
    invoke.__annotations__ = {parameter.name: parameter.annotation for parameter in parameters}
    app.command(
        name,
        help=command.help,
        epilog="\n\n".join(f"Example: {example}" for example in command.examples),
        rich_help_panel=command.group,
        cls=_with_plain_flags(TyperCommand),
    )(invoke)
