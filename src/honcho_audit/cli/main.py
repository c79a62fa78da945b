"""The entry point, and the one place where an error becomes a message and an exit code."""

import gc
import io
import os
import signal
import sys
from collections.abc import Sequence
from contextlib import suppress
from importlib import import_module
from itertools import pairwise
from typing import Annotated, NoReturn

import typer
from typer.core import TyperGroup

from .. import __version__
from ..errors import AuditError, UsageError
from ..files import inputs
from .command import Command, plain_flags
from .failure import print_failure, replace_reports
from .output import destinations, write_stdout
from .run import Run

COMMANDS = (
    *("drawers", "trace", "config", "memory", "check", "pipeline", "diff", "explain", "clients"),
    *("recall", "plan", "capture", "export", "grep", "messages", "demo", "init"),
)
INTERRUPTED, TERMINATED = 130, 143


class _Terminated(BaseException):
    """SIGTERM, as from a CI runner's time limit. Like Ctrl-C, it is no Exception."""


class StoppedBySignal(AuditError):
    def __init__(self, exit_code: int) -> None:
        super().__init__("The run was interrupted.")
        self.exit_code = exit_code


def load_command(name: str) -> Command:
    found: Command = getattr(import_module(f"honcho_audit.cli.commands.{name}"), name)
    return found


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


def build_app(arguments: Sequence[str] = (), runs: list[Run] | None = None) -> typer.Typer:
    app = typer.Typer(
        cls=plain_flags(TyperGroup),
        epilog="Example: audit demo\n\nExit codes: 0 clean, 1 findings or no match, 2 wrong usage, "
        "3 not completed.",
        context_settings={"help_option_names": ["-h", "--help"]},
        pretty_exceptions_enable=False,
        rich_markup_mode="markdown",
    )
    app.callback()(_root)
    # Loading every command would slow down each run.
    for name in [name for name in arguments[:1] if name in COMMANDS] or COMMANDS:
        load_command(name).add_to(app, [] if runs is None else runs)
    return app


def run(arguments: Sequence[str]) -> int:
    inputs.clear()
    runs: list[Run] = []
    try:
        return _invoked(arguments, runs)
    except AuditError as error:
        # Making a report must not change the exit code, whatever is wrong with the machine.
        with suppress(Exception):
            _replace_reports(arguments, runs, error)
        if not isinstance(error, StoppedBySignal):
            print_failure(error)
        return error.exit_code


def _invoked(arguments: Sequence[str], runs: list[Run]) -> int:
    """Whatever goes wrong leaves this as an AuditError."""
    try:
        code = build_app(arguments, runs)(list(arguments) or ["--help"], standalone_mode=False)
    except AuditError:
        raise
    except typer.TyperException as error:
        raise UsageError(
            error.format_message(), "See --help. Options go after the command."
        ) from None
    except (KeyboardInterrupt, typer.Abort):
        raise StoppedBySignal(INTERRUPTED) from None
    except _Terminated:
        raise StoppedBySignal(TERMINATED) from None
    except OSError as error:
        cause = f"The system refused a read or a write: {error.strerror or type(error).__name__}."
        raise AuditError(cause, "Check the disk's room and the files' rights.") from None
    except Exception as error:
        if os.getenv("HONCHO_AUDIT_DEBUG"):
            raise
        # Its text could hold a password or a stored row.
        raise AuditError(
            f"The audit stopped on a fault in honcho-audit itself ({type(error).__name__}).",
            "Please report it; HONCHO_AUDIT_DEBUG=1 shows the traceback.",
        ) from None
    if code == INTERRUPTED:
        raise StoppedBySignal(INTERRUPTED)
    return int(code or 0) if arguments else 2


def _replace_reports(arguments: Sequence[str], runs: list[Run], error: AuditError) -> None:
    if runs:
        (started,) = runs
        flags = {**started.flags, "json": None} if started.flags.get("format") else started.flags
        configured = started.settings.format if "settings" in vars(started) else None
        targets, knows_inputs = destinations(flags, configured), started.knows_inputs
    else:
        # The command line could not be parsed, so only its plainest outputs are known.
        named = [after for flag, after in pairwise(arguments) if flag in ("-o", "--output")]
        targets, knows_inputs = destinations({"outputs": named}, None), False
    replace_reports(arguments[0], error, targets, knows_inputs=knows_inputs)


def _terminate(*_: object) -> NoReturn:
    raise _Terminated


def main() -> NoReturn:
    for stream in (sys.stdout, sys.stderr):
        if isinstance(stream, io.TextIOWrapper):
            stream.reconfigure(encoding="utf-8", errors="backslashreplace")
    # Loading the libraries makes many objects and no garbage; collecting it is a fifth of start-up.
    gc.set_threshold(100_000)
    signal.signal(signal.SIGTERM, _terminate)
    code = run(sys.argv[1:])
    gc.freeze()
    sys.exit(code)
