"""Declares a command with its own options, the shared ones and an example."""

import inspect
from collections.abc import Callable, Sequence
from typing import Any

import typer
from typer.core import TyperCommand

from ..records import Record
from . import options
from .run import Run

Handler = Callable[..., int]
FIND, GATE, RECALL = "Find where memory went", "Check health and gate CI", "Audit recall and repair"
BEYOND, READ, START = "Beyond Honcho", "Read what is stored", "Get started"


def plain_flags(base: Any) -> Any:
    """Typer's class for a command or a group, without <bool> beside each flag."""

    def get_params(self: Any, context: Any) -> Any:
        parameters = base.get_params(self, context)
        for flag in (p for p in parameters if getattr(p, "is_flag", False)):
            flag.metavar = ""
        return parameters

    return type(base.__name__, (base,), {"get_params": get_params})


class Command(Record):
    """The handler takes a Run, then its own options, and returns the exit code."""

    handler: Handler
    panel: str
    examples: Sequence[str]
    shared: options.Group

    @property
    def name(self) -> str:
        return self.handler.__name__

    def add_to(self, app: typer.Typer, runs: list[Run]) -> None:
        """The run goes into `runs`, for whoever must clean up if it fails."""
        own = list(inspect.signature(self.handler).parameters.values())[1:]

        def invoke(**values: Any) -> None:
            arguments = {parameter.name: values.pop(parameter.name) for parameter in own}
            run = Run(self.name, values)
            runs.append(run)
            raise typer.Exit(self.handler(run, **arguments))

        parameters = [p.replace(kind=p.KEYWORD_ONLY) for p in (*own, *self.shared)]
        invoke.__signature__ = inspect.Signature(parameters)  # type: ignore[attr-defined]
        invoke.__annotations__ = {p.name: p.annotation for p in parameters}
        app.command(
            self.name,
            help=inspect.getdoc(self.handler),
            epilog="\n\n".join(f"Example: {example}" for example in self.examples),
            rich_help_panel=self.panel,
            cls=plain_flags(TyperCommand),
        )(invoke)


def command(
    panel: str, *examples: str, shared: options.Group = options.DATABASE
) -> Callable[[Handler], Command]:
    return lambda handler: Command(handler, panel, examples, shared)
