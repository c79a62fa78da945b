"""The entry point, and the one place where an error becomes a message and an exit code."""

import gc
import io
import os
import signal
import sys
from collections.abc import Sequence
from contextlib import suppress
from dataclasses import dataclass
from itertools import pairwise
from typing import TYPE_CHECKING, Any, NoReturn

from .. import __version__
from ..errors import AuditError
from .commands import COMMANDS
from .help import help_for
from .streams import write_stderr, write_stdout

if TYPE_CHECKING:
    from ..service.outputs import RunFiles

INTERRUPTED = 130
# The shell sets one of these, and gives no arguments.
_COMPLETION_VARIABLES = ("_AUDIT_COMPLETE", "_HONCHO_AUDIT_COMPLETE")


class _Terminated(BaseException):
    """By a CI runner's time limit, or a dropped connection. Like Ctrl-C, it is no Exception."""


class StoppedBySignal(AuditError):
    def __init__(self, exit_code: int) -> None:
        super().__init__("The run was interrupted.")
        self.exit_code = exit_code


@dataclass
class _Invocation:
    """Its imports are late, so that --help and --version need none of them."""

    arguments: Sequence[str]
    options: dict[str, Any] | None = None
    files: "RunFiles | None" = None

    def call_and_print(self, command: str, options: dict[str, Any]) -> int:
        from ..service.outputs import RunFiles, destinations
        from ..service.run import Request, run
        from .output import progress, write_report

        self.options, self.files = options, RunFiles()
        with progress(quiet=bool(options.get("show_sql"))):
            report = run(Request(command, options), self.files, tell=write_stderr)
        write_report(report, destinations(options, self.files.configured_format))
        return report.answer.exit_code

    def fail(self, error: AuditError) -> None:
        from .failure import print_failure, replace_reports

        options = self.options
        if options is None:
            # The command line could not be parsed, so only its plainest outputs are known.
            pairs = pairwise(self.arguments)
            options = {"outputs": [after for flag, after in pairs if flag in ("-o", "--output")]}
        # Making a report must not change the exit code, whatever is wrong with the machine.
        with suppress(Exception):
            replace_reports(self.arguments[0], error, options, self.files)
        if not isinstance(error, StoppedBySignal):
            print_failure(error)


def run(arguments: Sequence[str]) -> int:
    invocation = _Invocation(arguments)
    try:
        return _invoked(invocation)
    except AuditError as error:
        invocation.fail(error)
        return error.exit_code


def _dispatched(invocation: _Invocation) -> int:
    """What needs no parser is answered without loading one."""
    match invocation.arguments:
        case ["--version", *_]:
            write_stdout(f"honcho-audit {__version__}\n")
        case [] if not any(map(os.getenv, _COMPLETION_VARIABLES)):
            write_stdout(help_for(None))
            return 2
        case ["-h" | "--help"]:
            write_stdout(help_for(None))
        case [command, "-h" | "--help"] if command in COMMANDS:
            write_stdout(help_for(command))
        case arguments:
            from .parsing import parse_and_call

            return parse_and_call(arguments, invocation.call_and_print)
    return 0


def _invoked(invocation: _Invocation) -> int:
    """Whatever goes wrong leaves this as an AuditError."""
    try:
        code = _dispatched(invocation)
    except AuditError:
        raise
    except KeyboardInterrupt:
        raise StoppedBySignal(INTERRUPTED) from None
    except _Terminated as stop:
        raise StoppedBySignal(128 + stop.args[0]) from None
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
    return code


def _terminate(number: int, _: object) -> NoReturn:
    raise _Terminated(number)


def main() -> NoReturn:
    for stream in (sys.stdout, sys.stderr):
        if isinstance(stream, io.TextIOWrapper):
            stream.reconfigure(encoding="utf-8", errors="backslashreplace")
    # Loading the libraries makes many objects and no garbage; collecting it is a fifth of start-up.
    gc.set_threshold(100_000)
    signal.signal(signal.SIGTERM, _terminate)
    # Under nohup it is ignored, and Windows has none.
    if hasattr(signal, "SIGHUP") and signal.getsignal(signal.SIGHUP) is signal.SIG_DFL:
        signal.signal(signal.SIGHUP, _terminate)
    code = run(sys.argv[1:])
    gc.freeze()
    sys.exit(code)
