"""Compression, zip and tar files, and standard input, around each of pg_dump's formats."""

import bz2
import gzip
import io
import lzma
import shutil
import subprocess
import tarfile
import zipfile
from pathlib import Path

import pytest

from honcho_audit.errors import AuditError
from honcho_audit.sources.database.dump_packing import zstd
from tests.dumps import messages, pg_dump, refusal, rows_in, said, script_of
from tests.processes import start


def zipped(data, others=("__MACOSX/._honcho.dump",)):
    with zipfile.ZipFile(packed := io.BytesIO(), "w", zipfile.ZIP_DEFLATED) as archive:
        archive.writestr("backups/honcho.dump", data)
        for name in others:
            archive.writestr(name, "x")
    return packed.getvalue()


def tarred(data, name="honcho.dump"):
    with tarfile.open(fileobj=(packed := io.BytesIO()), mode="w:gz") as archive:
        entry = tarfile.TarInfo(name)
        entry.size = len(data)
        archive.addfile(entry, io.BytesIO(data))
    return packed.getvalue()


PACKERS = {
    "gzip": gzip.compress,
    "bzip2": bz2.compress,
    "xz": lzma.compress,
    # With a checksum, as the zstd program writes it.
    "zstd": lambda data: zstd.compress(data, options={zstd.CompressionParameter.checksum_flag: 1}),
    "zip": zipped,
    "tar.gz": tarred,
}


@pytest.mark.parametrize("form", ["plain", "custom", "tar"])
@pytest.mark.slow
def test_each_packing_around_each_format(audit, sample, database, form):
    path = pg_dump(database, f"--format={form}")
    data, rows = path.read_bytes(), rows_in(script_of(path))
    for name, pack in PACKERS.items():
        path.write_bytes(pack(data))
        assert rows_in(script_of(path)) == rows, name
    assert messages(audit, path) == said(sample)


@pytest.mark.parametrize("packing", ["zip", "gztar"])
@pytest.mark.slow
def test_a_packed_directory(audit, sample, database, packing):
    path = shutil.make_archive("packed", packing, base_dir=pg_dump(database, "-Fd"))
    assert messages(audit, path) == said(sample)


@pytest.mark.parametrize(("form", "pack"), [("p", bytes), ("c", bytes), ("t", zipped)])
@pytest.mark.slow
def test_a_pipe(database, form, pack):
    data = pack(pg_dump(database, f"-F{form}").read_bytes())
    with start("messages", "--dump", "-", stdin=subprocess.PIPE, text=False) as process:
        screen, errors = process.communicate(data)
    assert (process.returncode, errors) == (0, b"")
    assert b"standard input" in screen and b"rye" in screen


@pytest.mark.slow
def test_a_redirected_file_is_read_and_never_replaced(database):
    path = pg_dump(database, "-Fc")
    for more, code in (([], 0), (["--json", "-o", path], 2)):
        with path.open() as file, start("drawers", "--dump", "-", *more, stdin=file) as process:
            process.communicate()
        assert process.returncode == code
    assert path.read_bytes().startswith(b"PGDMP")


@pytest.mark.parametrize("line", ["diff - -", "drawers --dump - --log -"])
@pytest.mark.slow
def test_standard_input_has_one_reader(audit, line):
    result = audit(*line.split())
    assert result.code == 2 and "named twice" in result.err


@pytest.mark.parametrize("packing", PACKERS)
@pytest.mark.slow
def test_no_cut_or_changed_byte_loses_rows_silently(database, packing):
    path = pg_dump(database)
    rows, packed = rows_in(path.read_bytes()), PACKERS[packing](path.read_bytes())
    for at in {*range(0, len(packed), 41), *range(60), *range(len(packed) - 170, len(packed))}:
        changed = packed[:at] + bytes([packed[at] ^ 0x55]) + packed[at + 1 :]
        for data in (packed[:at], changed):
            path.write_bytes(data)
            try:
                assert rows_in(script_of(path)) == rows, at
            except AuditError as error:
                assert error.remedy


@pytest.mark.parametrize("form", ["custom", "tar"])
@pytest.mark.slow
def test_an_archive_cut_anywhere_is_whole_or_refused(database, form):
    path = pg_dump(database, f"--format={form}")
    data, rows, refused = path.read_bytes(), rows_in(script_of(path)), 0
    for size in range(600, len(data), len(data) // 150):
        path.write_bytes(data[:size])
        try:
            assert rows_in(script_of(path)) == rows, size
        except AuditError as error:
            assert "truncated" in error.cause
            refused += 1
    assert refused > 100


@pytest.mark.parametrize("options", [["-Z0"], ["-Z0", "--inserts"], [], ["--inserts"]])
@pytest.mark.slow
def test_a_directory_with_a_file_cut_or_missing(database, options):
    folder = pg_dump(database, "-Fd", *options)
    rows = rows_in(script_of(folder))
    path = max(folder.glob("[0-9]*"), key=lambda path: path.stat().st_size)
    data = path.read_bytes()
    for size in (0, 1, 5, 20, data.find(b"\n") + 1, len(data) // 2, len(data) - 9):
        path.write_bytes(data[:size])
        try:
            assert rows_in(script_of(folder)) == rows, size
        except AuditError as error:
            assert "truncated" in error.cause
    path.unlink()
    with pytest.raises(AuditError, match="truncated"):
        script_of(folder)


@pytest.mark.parametrize("form", ["custom", "tar", "directory"])
@pytest.mark.slow
def test_an_archive_from_a_newer_pg_dump(audit, database, form):
    path = pg_dump(database, f"--format={form}")
    header = path / "toc.dat" if path.is_dir() else path
    header.write_bytes(header.read_bytes().replace(b"PGDMP\x01\x10", b"PGDMP\x01\x11", 1))
    error = refusal(audit, path)
    assert "newer pg_dump" in error and "damaged" not in error


@pytest.mark.parametrize(
    ("change", "words"),
    [
        (lambda data: zipped(data, ["other.dump"]), "it has backups/honcho.dump and other.dump"),
        (lambda data: gzip.compress(data.decode().encode("utf-16")), "UTF-16"),
        (lambda data: b"\x04\x22\x4d\x18" + data, "compressed with lz4"),
        (lambda data: tarred(tarred(tarred(data))), "more than 4 times"),
    ],
)
def test_a_refusal_names_its_cause(sample, change, words):
    Path("dump").write_bytes(change(sample.dump()))
    with pytest.raises(AuditError, match=words):
        script_of("dump")


def test_a_member_does_not_choose_where_it_is_written(sample, tmp_path):
    Path("dump").write_bytes(tarred(sample.dump(), str(tmp_path / "elsewhere")))
    assert script_of("dump") == sample.dump()
    assert not Path("elsewhere").exists()
