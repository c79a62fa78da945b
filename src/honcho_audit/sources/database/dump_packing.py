"""Takes the compression and the zip or tar file off a dump. Each is known by its first bytes."""

import bz2
import errno
import gzip
import io
import lzma
import re
import sys
import tarfile
import tempfile
import zipfile
import zlib
from collections.abc import Callable, Iterable, Iterator
from contextlib import contextmanager
from functools import partial
from itertools import chain
from pathlib import Path, PurePosixPath
from typing import IO, Any

from ...errors import AuditError
from ...text import listed
from . import dump_limits as limits
from .dump_archive import Chunks, require_intact_lines, restored_file, restored_folder, restored_tar

if sys.version_info >= (3, 14):
    from compression import zstd
else:
    from backports import zstd

Member = tuple[str, IO[bytes]]

_HEAD = 512
_SIGNATURES = {
    "gzip": rb"\x1f\x8b",
    "bzip2": rb"BZh[1-9]",
    "xz": rb"\xfd7zXZ\0",
    # pzstd starts with a frame that is skipped.
    "zstd": rb"\x28\xb5\x2f\xfd|[\x50-\x5f]\x2a\x4d\x18",
    "zip": rb"PK\x03\x04",
    # pg_dump's own tar starts with toc.dat. Any other was made around a dump.
    "archive": rb"PGDMP|toc\.dat\0",
    "tar": rb"(?s:.{257})ustar(?:\0|  \0)",
    "lz4": rb"\x04\x22\x4d\x18",
    "7-Zip": rb"7z\xbc\xaf",
    "UTF-16": rb"\xff\xfe|\xfe\xff|\0?(?:[\t-~]\0){4}",
}
_DECOMPRESSORS: dict[str, Callable[[IO[bytes]], Any]] = {
    "gzip": gzip.open,
    "bzip2": bz2.open,
    "xz": lzma.open,
    # The window of `zstd --long`.
    "zstd": partial(zstd.open, options={zstd.DecompressionParameter.window_log_max: 31}),
}
_DAMAGE = (
    EOFError,
    OSError,
    zlib.error,
    lzma.LZMAError,
    zstd.ZstdError,
    tarfile.TarError,
    zipfile.BadZipFile,
    NotImplementedError,
    ValueError,
)
# What macOS and Windows add to a folder that they pack.
_CLUTTER = re.compile(r"(?:^|/)(?:__MACOSX/|\._|\.DS_Store$|Thumbs\.db$)")
_OF_A_DIRECTORY = re.compile(r"toc\.dat|\d+\.dat(?:\.\w+)?|blobs?(?:_\d+)?\.(?:toc|dat)(?:\.\w+)?")


class Unpacker:
    def __init__(self, scratch: Path | None) -> None:
        self._scratch = scratch
        self._packed = 0
        self._layers = 0

    def script(self, file: IO[bytes]) -> Chunks:
        """The dump's plain text."""
        chunks = self._counted(file)
        yield from self._opened(chunks, file if file.seekable() and not file.tell() else None)

    def _opened(self, chunks: Iterator[bytes], file: IO[bytes] | None = None) -> Chunks:
        """`file` has the same bytes, for the formats that are read out of order."""
        head = b""
        while len(head) < _HEAD and (chunk := next(chunks, b"")):
            head += chunk
        if not head:
            raise AuditError("The dump is empty.", "Check that pg_dump ran without an error.")
        chunks = chain([head], chunks)
        kind = next((kind for kind, sign in _SIGNATURES.items() if re.match(sign, head)), None)
        if kind is None:
            yield from chunks
            return
        self._layers += kind != "archive"
        if self._layers > limits.MAX_LAYERS:
            cause = f"The dump is packed more than {limits.MAX_LAYERS} times over."
            raise AuditError(cause, "Unpack it first.")
        if kind in _DECOMPRESSORS:
            unpacked = _chunks(_DECOMPRESSORS[kind](as_file(chunks)))
            yield from self._opened(self._limited(kind, unpacked))
        elif kind == "archive":
            restored = restored_file if head.startswith(b"PGDMP") else restored_tar
            with self._on_disk(chunks, file) as archive:
                require_intact_lines(archive)
                yield from self._limited(kind, restored(archive))
        elif kind == "zip":
            with self._on_disk(chunks, file) as archive:
                yield from self._unzipped(archive)
        elif kind == "tar":
            yield from self._extracted(kind, _tar_members(chunks))
        elif kind == "UTF-16":
            raise AuditError(
                "The dump is UTF-16, as PowerShell's > writes it.", "Dump it again with pg_dump -f."
            )
        else:
            raise AuditError(f"The dump is compressed with {kind}.", "Unpack it first.")

    def _counted(self, file: IO[bytes]) -> Chunks:
        # In small steps, since each byte read ahead allows a thousand more to be unpacked.
        while chunk := file.read(2**15):
            self._packed += len(chunk)
            limits.check_size(self._packed, self._packed)
            yield chunk

    def _limited(self, kind: str, chunks: Iterator[bytes], size: int = 0) -> Chunks:
        """Each layer is held against the size of the outermost, so ratios do not multiply."""
        with _damage_named(kind):
            for chunk in chunks:
                size += len(chunk)
                limits.check_size(size, self._packed)
                yield chunk

    @contextmanager
    def _on_disk(self, chunks: Iterator[bytes], file: IO[bytes] | None) -> Iterator[IO[bytes]]:
        if file:
            self._packed = file.seek(0, io.SEEK_END)
            yield file
            return
        with tempfile.TemporaryFile(dir=self._scratch) as copy:
            copy.writelines(chunks)
            copy.flush()
            yield copy

    def _unzipped(self, file: IO[bytes]) -> Chunks:
        with _damage_named("zip"), zipfile.ZipFile(file) as archive:
            _check_files(len(archive.infolist()))
            entries = [e for e in archive.infolist() if _is_content(e.filename)]
            limits.check_size(sum(entry.file_size for entry in entries), self._packed)
            members = ((entry.filename, _zip_member(archive, entry)) for entry in entries)
            if len(entries) == 1 and not entries[0].filename.endswith("toc.dat"):
                yield from self._opened(self._limited("zip", _chunks(next(members)[1])))
            else:
                yield from self._extracted("zip", members)

    def _extracted(self, kind: str, members: Iterable[Member]) -> Chunks:
        """A directory dump, or a single file. No member chooses where it is written."""
        with tempfile.TemporaryDirectory(dir=self._scratch) as place, _damage_named(kind):
            folder, size = Path(place), 0
            names: list[str] = []
            for name, member in members:
                names.append(name)
                base = PurePosixPath(name.replace("\\", "/")).name
                path = folder / (base if _OF_A_DIRECTORY.fullmatch(base) else f"file {len(names)}")
                if path.exists():
                    raise _not_one_dump(kind, names)
                with path.open("xb") as copy:
                    copy.writelines(self._limited(kind, _chunks(member), size))
                    size += copy.tell()
            if (folder / "toc.dat").exists():
                yield from self._limited(kind, restored_folder(folder))
            elif len(names) == 1:
                with path.open("rb") as file:
                    yield from self._opened(_chunks(file))
            else:
                raise _not_one_dump(kind, names)


def _check_files(count: int) -> None:
    if count > limits.MAX_FILES:
        raise limits.too_many("files", f"{limits.MAX_FILES:,}")


def _is_content(name: str) -> bool:
    return not name.endswith(("/", "\\")) and not _CLUTTER.search(name)


def _zip_member(archive: zipfile.ZipFile, entry: zipfile.ZipInfo) -> IO[bytes]:
    if entry.flag_bits & 1:
        raise AuditError("The zip file is encrypted.", "Unpack it first.")
    # zipfile unpacks its other methods without a bound on memory.
    if entry.compress_type not in (zipfile.ZIP_STORED, zipfile.ZIP_DEFLATED):
        raise AuditError("The zip file uses a method other than deflate.", "Unpack it first.")
    return archive.open(entry)


def _tar_members(chunks: Iterator[bytes]) -> Iterator[Member]:
    with tarfile.open(fileobj=as_file(chunks), mode="r|") as archive:
        for number, entry in enumerate(archive, 1):
            _check_files(number)
            if entry.isfile() and _is_content(entry.name) and (file := archive.extractfile(entry)):
                yield entry.name, file
    # A compressor's checksum comes after the last member.
    for _ in chunks:
        pass


def _not_one_dump(kind: str, names: list[str]) -> AuditError:
    return AuditError(
        f"The {kind} file must hold one dump and nothing else: it has "
        f"{listed(names, 5) or 'no files'}.",
        "Unpack it, and name the dump to audit.",
    )


@contextmanager
def _damage_named(kind: str) -> Iterator[None]:
    try:
        yield
    except _DAMAGE as error:
        # Bad data is an OSError without a number in gzip and bz2, and a bad seek in zipfile.
        if getattr(error, "errno", None) not in (None, errno.EINVAL):
            raise
        cause = f"The {kind} file around the dump is truncated or damaged."
        raise AuditError(cause, "Copy it again, or make a new dump.") from None


def _chunks(file: IO[bytes]) -> Iterator[bytes]:
    return iter(partial(file.read, limits.CHUNK), b"")


def as_file(chunks: Iterator[bytes]) -> IO[bytes]:
    return io.BufferedReader(_ChunkFile(chunks))


class _ChunkFile(io.RawIOBase):
    def __init__(self, chunks: Iterator[bytes]) -> None:
        self._chunks, self._rest = chunks, memoryview(b"")

    def readable(self) -> bool:
        return True

    def readinto(self, buffer: Any) -> int:
        rest = self._rest or memoryview(next(self._chunks, b""))
        size = min(len(buffer), len(rest))
        buffer[:size], self._rest = rest[:size], rest[size:]
        return size
