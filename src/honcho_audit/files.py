"""Writing a file so that it is either whole or left as it was."""

import os
import secrets
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from pathlib import Path
from typing import TextIO

from honcho_audit.errors import AuditError


@contextmanager
def replacing(path: Path) -> Iterator[TextIO]:
    try:
        if path.exists() and not path.is_file():
            # A device or a pipe, such as /dev/stdout, cannot be replaced.
            with path.open("w", encoding="utf-8", newline="") as stream:
                yield stream
        else:
            yield from _through_draft(path.resolve())
    except OSError as error:
        raise _unwritable(path, error) from None


def _unwritable(path: Path, error: OSError) -> AuditError:
    return AuditError(
        f"Cannot write {path}: {error.strerror}.", "Check the folder, its rights and its room."
    )


def _through_draft(path: Path) -> Iterator[TextIO]:
    draft = path.with_name(f".honcho-audit-{secrets.token_hex(6)}.tmp")
    try:
        with draft.open("x", encoding="utf-8", newline="") as stream:
            with suppress(FileNotFoundError):
                draft.chmod(path.stat().st_mode)
            yield stream
            stream.flush()
            os.fsync(stream.fileno())
        draft.replace(path)
    finally:
        draft.unlink(missing_ok=True)


def write_file(path: Path, text: str) -> None:
    with replacing(path) as stream:
        stream.write(text)


def append_file(path: Path, text: str) -> None:
    try:
        with path.open("a", encoding="utf-8") as stream:
            stream.write(text)
    except OSError as error:
        raise _unwritable(path, error) from None
