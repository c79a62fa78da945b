"""Opens a dump of any format as the plain text that pg_dump would have written."""

import gzip
import io
import os
import signal
import subprocess
import tempfile
import zlib
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import IO, cast

from ...errors import AuditError, UsageError
from ...files import note_inputs
from .embedded import install_directory

REDUMP = "Dump it again with pg_dump -Fc; under Docker, use `docker exec` without -t."
_BUFFER = 2**20


@contextmanager
def open_dump(path: Path) -> Iterator[IO[bytes]]:
    note_inputs(path, *path.glob("*.dat*"))
    if path.is_dir():
        if not (path / "toc.dat").is_file():
            raise UsageError(f"{path} is a folder, but not a pg_dump directory.", "Name the dump.")
        with _restored(path) as script:
            yield script
        return
    try:
        file = path.open("rb", buffering=_BUFFER)
    except OSError as error:
        raise UsageError(f"Cannot read {path}: {error.strerror}.", "Check the path.") from None
    with file:
        head = cast(io.BufferedReader, file).peek(512)
        if _is_archive(head):
            if not path.is_file():
                raise UsageError("An archive cannot be read from a pipe.", "Save it to a file.")
            with _restored(path) as script:
                yield script
        elif head.startswith(b"\x1f\x8b"):
            with _unzipped(file) as script:
                yield script
        elif head.startswith((b"\x28\xb5\x2f\xfd", b"\x04\x22\x4d\x18")):
            raise AuditError(f"{path} is compressed with zstd or lz4.", "Unpack it first.")
        elif head.startswith((b"\xff\xfe", b"\xfe\xff")):
            raise AuditError(
                f"{path} is UTF-16, as PowerShell's > writes it.", "Dump it again with pg_dump -f."
            )
        else:
            yield file


def _is_archive(head: bytes) -> bool:
    return head.startswith(b"PGDMP") or head[257:262] == b"ustar"


@contextmanager
def _unzipped(file: IO[bytes]) -> Iterator[IO[bytes]]:
    try:
        with io.BufferedReader(gzip.GzipFile(fileobj=file), _BUFFER) as script:
            if _is_archive(script.peek(512)):
                raise AuditError(
                    "This is a pg_dump archive inside gzip.", "Run gunzip on it first."
                )
            yield script
    except (EOFError, gzip.BadGzipFile, zlib.error):
        raise AuditError("The gzipped dump is truncated or damaged.", REDUMP) from None


@contextmanager
def _restored(path: Path) -> Iterator[IO[bytes]]:
    """pg_restore only prints here. It has no connection, so nothing in the archive runs."""
    command: list[str | Path] = [
        install_directory() / "bin" / "pg_restore",
        "--data-only",
        "-f",
        "-",
        path.absolute(),
    ]
    with (
        tempfile.TemporaryFile() as errors,
        subprocess.Popen(
            command,
            stdin=subprocess.DEVNULL,
            stdout=subprocess.PIPE,
            stderr=errors,
            bufsize=_BUFFER,
            env={"LC_ALL": "C", "PATH": os.defpath},
        ) as process,
    ):
        assert process.stdout is not None
        try:
            yield process.stdout
        except AuditError:
            # If pg_restore gave up first, its complaint is the real cause.
            process.stdout.close()
            if process.wait() in (0, -signal.SIGPIPE):
                raise
        if process.wait() != 0:
            errors.seek(0)
            raise _archive_failure(errors.read(2000).decode(errors="replace"))


def _archive_failure(complaint: str) -> AuditError:
    if "does not support compression" in complaint or "compression method" in complaint:
        return AuditError("The archive uses lz4 or zstd.", "Dump it again with the default gzip.")
    reason = complaint.strip().rpartition("error: ")[2].partition("\n")[0] or "it is unreadable"
    return AuditError(f"The dump is truncated, damaged or not from pg_dump ({reason}).", REDUMP)
