"""Prints pg_dump's custom, tar and directory formats as plain text, with pg_restore."""

import os
import re
import subprocess
import tarfile
import tempfile
from collections.abc import Generator
from itertools import islice
from pathlib import Path
from typing import IO

from ...errors import AuditError
from .dump_limits import CHUNK, MAX_FILES, REDUMP, several, too_many, truncated
from .embedded import install_directory

Chunks = Generator[bytes, None, None]

# The schema says which table a partition belongs to, and names the columns of an INSERT.
_OPTIONS = ("--section=pre-data", "--section=data", "--no-owner", "--no-comments", "--file=-")
# Version, sizes of numbers, format. No stored text can hold the zero byte.
_HEADER = re.compile(rb"PGDMP\x01.\x00[\x04\x08]{2}[\x01\x03]", re.DOTALL)
_HEADER_BYTES = 11
_FIRST_ENTRY = re.compile(rb"SET client_encoding = '\w+';(\r*)\n")


def require_intact_lines(file: IO[bytes]) -> None:
    """A terminal turns each LF into CR LF. pg_restore may then crash, or see an empty archive."""
    file.seek(0)
    if (entry := _FIRST_ENTRY.search(file.read(CHUNK))) and entry[1]:
        raise AuditError("The dump is damaged: its line endings were changed to CR LF.", REDUMP)


def restored_file(file: IO[bytes]) -> Chunks:
    # pg_restore would print only the first, which after `pg_dump >>` is the oldest.
    file.seek(0)
    headers, carried = 0, b""
    while chunk := file.read(CHUNK):
        headers += len(_HEADER.findall(carried + chunk))
        carried = chunk[1 - _HEADER_BYTES :]
    if headers > 1:
        raise several("dumps")
    # A buffered file's own seek may leave the descriptor where it is.
    os.lseek(file.fileno(), 0, os.SEEK_SET)
    yield from _restored(file.fileno())


def restored_tar(file: IO[bytes]) -> Chunks:
    # pg_restore never stops looking for the end of a member that was cut.
    file.seek(0)
    try:
        with tarfile.open(fileobj=file, mode="r:") as archive:
            if next(islice(archive, MAX_FILES, None), None):
                raise too_many("files", f"{MAX_FILES:,}")
    except tarfile.TarError:
        raise truncated("it ends within a member of its tar file") from None
    yield from restored_file(file)


def restored_folder(folder: Path) -> Chunks:
    # pg_restore prints an uncompressed table as it is, without noticing that it was cut.
    for path in folder.glob("[0-9]*.dat*"):
        with path.open("rb") as file:
            size = file.seek(0, os.SEEK_END)
            file.seek(max(0, size - 2))
            if size < 2 or (path.suffix == ".dat" and file.read() != b"\n\n"):
                raise truncated(f"its file {path.name} is cut short")
    yield from _restored(subprocess.DEVNULL, folder.absolute())


def _restored(stdin: int, *folder: Path) -> Chunks:
    """pg_restore only prints here. It has no connection, so nothing in the archive runs."""
    with (
        tempfile.TemporaryFile() as errors,
        subprocess.Popen(
            [install_directory() / "bin" / "pg_restore", *_OPTIONS, *folder],
            stdin=stdin,
            stdout=subprocess.PIPE,
            stderr=errors,
            env={"LC_ALL": "C", "PATH": os.defpath},
        ) as process,
    ):
        assert process.stdout is not None
        try:
            # A short chunk is the last, and the cause of a failure must come before its effects.
            while len(chunk := process.stdout.read(CHUNK)) == CHUNK:
                yield chunk
            if process.wait() != 0:
                errors.seek(0)
                raise _failure(errors.read(2000).decode(errors="replace"))
            if chunk:
                yield chunk
        finally:
            process.kill()


def _failure(complaint: str) -> AuditError:
    if newer := re.search(r"unsupported version \(([1-9]\.\d+)\) in file header", complaint):
        return AuditError(
            f"The archive is from a newer pg_dump than this audit reads (format {newer[1]}).",
            "Upgrade honcho-audit, or pipe that release's `pg_restore -f - FILE` into --dump -.",
        )
    if "does not support compression" in complaint or "compression method" in complaint:
        return AuditError(
            "The archive was made with pg_dump's own lz4 or zstd compression.",
            "Pipe `pg_restore -f - FILE` into --dump -, or dump it again without --compress.",
        )
    reason = complaint.strip().rpartition("error: ")[2].partition("\n")[0] or "it is unreadable"
    return AuditError(f"The dump is truncated, damaged or not from pg_dump ({reason}).", REDUMP)
