"""Standard output and error, which may be closed or full."""

import os
import sys

from ..errors import AuditError, unwritable


def write_stderr(line: str) -> None:
    """With nowhere left to complain, the exit code must still be the run's own."""
    try:
        if sys.stderr:
            print(line, file=sys.stderr, flush=True)
    except OSError:
        os.dup2(os.open(os.devnull, os.O_WRONLY), sys.stderr.fileno())


def write_stdout(text: str) -> None:
    if not sys.stdout:
        raise AuditError("Standard output is closed.", "Name a file with -o.")
    try:
        sys.stdout.write(text)
        sys.stdout.flush()
    except OSError as error:
        # Python would complain again when it flushes at exit.
        os.dup2(os.open(os.devnull, os.O_WRONLY), sys.stdout.fileno())
        # After a closed pipe, the reader has what it wanted.
        if not isinstance(error, BrokenPipeError):
            raise unwritable("standard output", error) from None
