"""Writing a file so that it is whole or left as it was, and never over an input of the run."""

import os
import secrets
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from contextvars import ContextVar
from pathlib import Path
from typing import TextIO

from .errors import UsageError, unwritable

STANDARD_INPUT = Path("-")
DRAFTS = ".honcho-audit-*.tmp"


class Inputs:
    """Every file that one run reads, or was told to read."""

    def __init__(self) -> None:
        self._identities: set[object] = set()

    def add(self, path: Path) -> None:
        self._identities.add(_identity(Path("/dev/stdin") if path == STANDARD_INPUT else path))

    def __contains__(self, path: Path) -> bool:
        return _identity(path) in self._identities and not path.is_char_device()


# Files are opened deep inside the readers. Each thread's run has a value of its own.
_inputs_of_this_run: ContextVar[Inputs | None] = ContextVar("inputs", default=None)


@contextmanager
def recording_inputs(inputs: Inputs) -> Iterator[None]:
    token = _inputs_of_this_run.set(inputs)
    try:
        yield
    finally:
        _inputs_of_this_run.reset(token)


def expanded(path: str) -> Path:
    """Leaves ~ as it is for a user without a home, where pathlib would raise."""
    return Path(os.path.expanduser(path))  # noqa: PTH111


def _identity(path: Path) -> object:
    """The same under every name, link and letter case."""
    try:
        status = path.stat()
    except OSError:
        return os.path.realpath(path)
    return status.st_dev, status.st_ino


def note_inputs(*paths: Path | None) -> None:
    if (inputs := _inputs_of_this_run.get()) is not None:
        for path in filter(None, paths):
            inputs.add(path)


def is_input(path: Path) -> bool:
    inputs = _inputs_of_this_run.get()
    return inputs is not None and path in inputs


def check_writable(path: Path) -> None:
    if path.is_dir() or not path.absolute().parent.is_dir():
        raise UsageError(f"Cannot write {path}.", "Name a file in a folder that exists.")
    if is_input(path):
        raise UsageError(f"{path} is an input of this run.", "Write to another file.")


@contextmanager
def replacing(path: Path, *, private: bool = False) -> Iterator[TextIO]:
    try:
        if path.exists() and not path.is_file():
            # A device or a pipe, such as /dev/stdout, cannot be replaced.
            with path.open("w", encoding="utf-8", newline="") as stream:
                yield stream
        else:
            yield from _through_draft(path.resolve(), private)
    except OSError as error:
        raise unwritable(path, error) from None


def _through_draft(path: Path, private: bool) -> Iterator[TextIO]:
    draft = path.with_name(DRAFTS.replace("*", secrets.token_hex(6)))
    try:
        draft.touch(0o600 if private else 0o666, exist_ok=False)
        with draft.open("w", encoding="utf-8", newline="") as stream:
            with suppress(FileNotFoundError):
                draft.chmod(path.stat().st_mode & (0o700 if private else 0o7777))
            yield stream
            stream.flush()
            os.fsync(stream.fileno())
        draft.replace(path)
    finally:
        draft.unlink(missing_ok=True)


def write_file(path: Path, text: str, *, private: bool = False) -> None:
    """A private file is for its owner only."""
    with replacing(path, private=private) as stream:
        stream.write(text)


def append_file(path: Path, text: str) -> None:
    try:
        with path.open("a", encoding="utf-8") as stream:
            stream.write(text)
    except OSError as error:
        raise unwritable(path, error) from None
