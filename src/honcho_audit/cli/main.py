"""The entry point, and the one place where an error becomes a message and an exit code."""

import gc
import io
import os
import sys
from collections.abc import Sequence
from importlib import import_module
from typing import Annotated, NoReturn

import typer
from typer.core import TyperGroup

from .. import __version__
from ..errors import AuditError
from ..files import inputs
from ..text import mask, mask_strictly, visible
from .command import Command, plain_flags
from .output import write_stdout

COMMANDS = (
    *("drawers", "trace", "config", "memory", "check", "pipeline", "diff", "explain", "clients"),
    *("recall", "plan", "capture", "export", "grep", "messages", "demo", "init"),
)
INTERRUPTED = 130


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


def build_app(arguments: Sequence[str] = ()) -> typer.Typer:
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
        load_command(name).add_to(app)
    return app


def run(arguments: Sequence[str]) -> int:
    inputs.clear()
    try:
        code = build_app(arguments)(list(arguments) or ["--help"], standalone_mode=False)
        return int(code or 0) if arguments else 2
    except AuditError as error:
        return _fail(error.cause, error.remedy, error.exit_code)
    except typer.TyperException as error:
        return _fail(error.format_message(), "See --help. Options go after the command.", 2)
    except (KeyboardInterrupt, typer.Abort):
        return INTERRUPTED
    except OSError as error:
        cause = f"The system refused a read or a write: {error.strerror or type(error).__name__}."
        return _fail(cause, "Check the disk's room and the files' rights.", 3)
    except Exception as error:
        if os.getenv("HONCHO_AUDIT_DEBUG"):
            raise
        # Its text could hold a password or a stored row.
        return _fail(
            f"The audit stopped on a fault in honcho-audit itself ({type(error).__name__}).",
            "Please report it; HONCHO_AUDIT_DEBUG=1 shows the traceback.",
            3,
        )


def _fail(cause: str, remedy: str, code: int) -> int:
    for line in filter(None, (f"error: {mask_strictly(cause)}", mask(remedy))):
        print(visible(line), file=sys.stderr)
    return code


def main() -> NoReturn:
    for stream in (sys.stdout, sys.stderr):
        if isinstance(stream, io.TextIOWrapper):
            stream.reconfigure(encoding="utf-8", errors="backslashreplace")
    # Loading the libraries makes many objects and no garbage; collecting it is a fifth of start-up.
    gc.set_threshold(100_000)
    code = run(sys.argv[1:])
    gc.freeze()
    sys.exit(code)
