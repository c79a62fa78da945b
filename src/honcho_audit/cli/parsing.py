"""From the words of a command line to a command and its options."""

from collections.abc import Callable, Sequence
from inspect import Parameter, Signature
from typing import Annotated, Any

import typer
from typer.core import TyperCommand, TyperGroup

from ..errors import UsageError
from .commands import COMMANDS
from .help import help_for
from .options import Option

Chosen = Callable[[str, dict[str, Any]], int]
"""Gets the command and its options, and gives the exit code."""


class _PlainHelpGroup(TyperGroup):
    def get_help(self, ctx: Any) -> str:
        return help_for(None).rstrip()


class _PlainHelpCommand(TyperCommand):
    def get_help(self, ctx: Any) -> str:
        return help_for(self.name).rstrip()


def parse_and_call(arguments: Sequence[str], chosen: Chosen) -> int:
    try:
        return int(build_app(arguments, chosen)(list(arguments), standalone_mode=False) or 0)
    except typer.TyperException as error:
        cause = error.format_message().replace("Value error, ", "")
        raise UsageError(cause, "See --help. Options go after the command.") from None
    except typer.Abort:
        raise KeyboardInterrupt from None


def build_app(arguments: Sequence[str], chosen: Chosen) -> typer.Typer:
    app = typer.Typer(
        cls=_PlainHelpGroup,
        context_settings={"help_option_names": ["-h", "--help"]},
        pretty_exceptions_enable=False,
        rich_markup_mode=None,
    )
    # Without a callback, Typer would take a single command for the whole program.
    app.callback()(lambda: None)
    # Reading every command's options takes longer than starting. Shell completion gives no words.
    for name in [word for word in arguments[:1] if word in COMMANDS] or COMMANDS:
        _add_command(app, name, chosen)
    return app


def _add_command(app: typer.Typer, name: str, chosen: Chosen) -> None:
    def invoke(**options: Any) -> None:
        raise typer.Exit(chosen(name, options))

    parameters = [_parameter(option) for option in COMMANDS[name].options]
    invoke.__signature__ = Signature(parameters)  # type: ignore[attr-defined]
    invoke.__annotations__ = {parameter.name: parameter.annotation for parameter in parameters}
    app.command(name, help=COMMANDS[name].help, cls=_PlainHelpCommand)(invoke)


def _parameter(option: Option) -> Parameter:
    if option.flags:
        least, most = option.bounds or (None, None)
        declaration = typer.Option(*option.flags, help=option.help, min=least, max=most)
    else:
        declaration = typer.Argument(metavar=option.usage, help=option.help)
    return Parameter(
        option.name,
        Parameter.KEYWORD_ONLY,
        default=Parameter.empty if option.required else option.default,
        annotation=Annotated[option.kind, declaration],
    )
