"""A failed run leaves the previous report or baseline as it was, and no draft beside it."""

import json
import resource
from pathlib import Path

import pytest

from honcho_audit.files import replacing
from tests.processes import start

EITHER_FILE = pytest.mark.parametrize("option", ["--output", "--write-baseline"])


def files():
    return {path.name: path.read_bytes() for path in Path().iterdir() if path.is_file()}


@pytest.fixture
def database(sample, load):
    sample.enqueue(sample.say("chat", "ada", "Lost."), ["ada"], error="ValueError: no")
    return load(sample)


def after_a_good_run(audit, database, option):
    assert audit(database, "check", option, "kept.json").code in (0, 1)
    assert b"queue-errors" in Path("kept.json").read_bytes()
    return files()


@EITHER_FILE
@pytest.mark.slow
def test_the_disk_fills_during_the_write(audit, database, option, monkeypatch):
    def allow_a_few_bytes():
        resource.setrlimit(resource.RLIMIT_FSIZE, (20, 20))

    before = after_a_good_run(audit, database, option)
    # Under the limit, Python would leave cut-off bytecode files.
    monkeypatch.setenv("PYTHONDONTWRITEBYTECODE", "1")
    arguments = ["check", "--dsn", database.dsn, option, "kept.json"]
    with start(*arguments, preexec_fn=allow_a_few_bytes) as process:
        _, err = process.communicate()
    assert process.returncode == 3
    assert "Cannot write kept.json" in err
    # Yesterday's report must not pass for today's. A baseline is an input, and stays.
    assert files() == ({} if option == "--output" else before)


@EITHER_FILE
@pytest.mark.slow
def test_the_database_cannot_be_audited(audit, database, option):
    before = after_a_good_run(audit, database, option)
    database.sql("DROP TABLE queue")
    assert audit(database, "check", option, "kept.json").code == 3
    if option == "--output":
        assert json.loads(files()["kept.json"])["exit_code"] == 3
    else:
        assert files() == before


@pytest.mark.slow
def test_an_incomplete_check_writes_no_baseline(audit, database):
    reader = database.as_reader()
    before = after_a_good_run(audit, reader, "--write-baseline")
    database.sql(f"REVOKE SELECT ON message_embeddings FROM {reader.keywords['user']}")
    database.sql("DELETE FROM queue")
    result = audit(reader, "check", "--write-baseline", "kept.json")
    assert result.code == 3
    assert "baseline was not written" in result.text
    assert files() == before


def test_ctrl_c_during_the_write(sample):
    Path("kept.json").write_text("good")
    with pytest.raises(KeyboardInterrupt), replacing(Path("kept.json")) as stream:
        stream.write("half")
        stream.flush()
        raise KeyboardInterrupt
    assert files() == {"kept.json": b"good"}
