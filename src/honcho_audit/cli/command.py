"""Declares a command with its own options, the shared ones and an example."""

import inspect
from collections.abc import Callable, Sequence
from dataclasses import dataclass
from typing import Any

import typer

from honcho_audit.cli import options

Handler = Callable[..., int]


@dataclass(frozen=True)
class Command:
    """The handler takes a Run, then its own options, and returns the exit code."""

    handler: Handler
    panel: str
    examples: Sequence[str]
    shared: Sequence[Callable[..., None]]

    @property
    def name(self) -> str:
        return self.handler.__name__

    def add_to(self, app: typer.Typer) -> None:
        own = list(inspect.signature(self.handler).parameters.values())[1:]
        shared = [p for group in self.shared for p in inspect.signature(group).parameters.values()]

        def invoke(**values: Any) -> None:
            from honcho_audit.cli.run import Run

            arguments = {parameter.name: values.pop(parameter.name) for parameter in own}
            raise typer.Exit(self.handler(Run(values), **arguments))

        parameters = [p.replace(kind=p.KEYWORD_ONLY) for p in (*own, *shared)]
        invoke.__signature__ = inspect.Signature(parameters)  # type: ignore[attr-defined]
        invoke.__annotations__ = {p.name: p.annotation for p in parameters}
        app.command(
            self.name,
            help=inspect.getdoc(self.handler),
            epilog="\n\n".join(f"Example: {example}" for example in self.examples),
            rich_help_panel=self.panel,
        )(invoke)


def command(
    panel: str, *examples: str, shared: Sequence[Callable[..., None]] = options.DATABASE
) -> Callable[[Handler], Command]:
    return lambda handler: Command(handler, panel, examples, shared)
