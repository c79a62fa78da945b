"""The user's own command, which reads a page and prints verdicts. No shell is involved."""

import os
import shlex
import shutil
import signal
import subprocess
import time
from contextlib import suppress
from datetime import timedelta
from pathlib import Path
from tempfile import TemporaryFile
from typing import IO

from ..errors import AuditError, UsageError
from ..files import expanded
from ..records import Record
from ..settings.merge import DSN_VARIABLES
from ..text import duration

MOST_OUTPUT_BYTES = 10**6
# Stored text may talk an agent into using them.
_WITHHELD = (*DSN_VARIABLES, "PGPASSWORD", "HONCHO_API_KEY")
_SHELL_WORDS = {"|", "||", "&&", ";", "<", ">", ">>", "2>&1", "2>/dev/null"}


class JudgeError(Exception):
    def __init__(self, reason: str, last_words: str = "") -> None:
        super().__init__(reason)
        self.last_words = last_words
        """The end of what it printed, which may quote the page."""


class Judge(Record):
    words: list[str]
    timeout: timedelta

    @property
    def name(self) -> str:
        """Without its arguments, which may hold a key."""
        return Path(self.words[0]).name

    def ask(self, page: str) -> str:
        # With files in place of pipes, neither side can block the other.
        with TemporaryFile() as given, TemporaryFile() as output, TemporaryFile() as errors:
            given.write(page.encode())
            given.seek(0)
            try:
                process = subprocess.Popen(
                    self.words,
                    stdin=given,
                    stdout=output,
                    stderr=errors,
                    env={name: v for name, v in os.environ.items() if name not in _WITHHELD},
                    start_new_session=True,
                )
            except OSError as error:
                raise JudgeError(f"It could not be started: {error.strerror}.") from None
            try:
                code = self._wait(process, [output, errors])
            finally:
                if process.poll() is None:
                    _stop(process)
            if code:
                said = _text_of(errors).strip() or _text_of(output).strip()
                raise JudgeError(f"It ended with exit code {code}.", said.rpartition("\n")[2])
            return _text_of(output)

    def _wait(self, process: "subprocess.Popen[bytes]", files: list[IO[bytes]]) -> int:
        start, seconds = time.monotonic(), self.timeout.total_seconds()
        while True:
            with suppress(subprocess.TimeoutExpired):
                process.wait(0.1)
            if any(os.fstat(file.fileno()).st_size > MOST_OUTPUT_BYTES for file in files):
                raise JudgeError("It printed over 1 MB.")
            if process.returncode is not None:
                return process.returncode
            if seconds and time.monotonic() - start > seconds:
                raise JudgeError(f"It gave no answer within the --timeout of {duration(seconds)}.")


def _stop(process: "subprocess.Popen[bytes]") -> None:
    """With whatever it has started."""
    if hasattr(os, "killpg"):
        os.killpg(process.pid, signal.SIGKILL)
    process.kill()
    process.wait()


def _text_of(file: IO[bytes]) -> str:
    file.seek(0)
    return file.read(MOST_OUTPUT_BYTES).decode(errors="replace")


def judge_named(command: str, timeout: timedelta) -> Judge:
    try:
        words = shlex.split(command)
    except ValueError:
        raise UsageError("--judge has a quote that is not closed.", "Close it.") from None
    if not words:
        raise UsageError("--judge is empty.", 'Name a command, as in --judge "claude -p".')
    if "=" in words[0] or _SHELL_WORDS.intersection(words):
        raise UsageError(
            "--judge runs one command, without a shell.",
            "Put pipes, redirections and variables in a script, and name that.",
        )
    words = [str(expanded(word)) if word.startswith("~/") else word for word in words]
    if not shutil.which(words[0]):
        raise AuditError(
            f"The judge {words[0]} was not found, or cannot be run.",
            "Name a program on the PATH, or give its path.",
        )
    return Judge(words, timeout)
