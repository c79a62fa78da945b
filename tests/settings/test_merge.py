from pathlib import Path

import pytest

from honcho_audit.errors import UsageError
from honcho_audit.honcho.thresholds import Threshold
from honcho_audit.settings.merge import merge_settings


def write(name, text, windows=False):
    Path(name).write_bytes(("\ufeff" + text.replace("\n", "\r\n") if windows else text).encode())
    return Path(name)


def test_flag_then_environment_then_file(monkeypatch):
    write("honcho-audit.toml", 'dsn = "host=file"\nworkspace = "file"\n')
    monkeypatch.setenv("PGHOST", "libpq")
    assert merge_settings({}).source.dsn == "host=file"
    monkeypatch.setenv("DB_CONNECTION_URI", "host=honcho")
    monkeypatch.setenv("HONCHO_AUDIT_DSN", "host=ours")
    monkeypatch.setenv("HONCHO_WORKSPACE_ID", "variable")
    assert (merge_settings({}).source.dsn, merge_settings({}).workspace) == (
        "host=ours",
        "variable",
    )
    settings = merge_settings({"dsn": "host=flag", "workspace": "flag"})
    assert (settings.source.dsn, settings.workspace) == ("host=flag", "flag")


@pytest.mark.parametrize("windows", [False, True])
def test_honchos_own_files(windows):
    env = 'DB_SCHEMA=mem # ours\nexport DB_CONNECTION_URI="host=db"\n# DREAM_ENABLED=false\n'
    toml = "[deriver]\nFLUSH_ENABLED = true\n[dream]\nDOCUMENT_THRESHOLD = 9\n"
    files = {
        "env_file": write(".env", env + "DREAM_DOCUMENT_THRESHOLD=7\n", windows),
        "honcho_config": write("config.toml", toml, windows),
    }
    settings = merge_settings(files)
    assert (settings.source.dsn, settings.schema) == ("host=db", "mem")
    thresholds = settings.thresholds
    assert (thresholds.flush_enabled, thresholds.dream_documents) == (True, 7)
    assert thresholds.described()["dream_enabled"] == Threshold(True, "default")


def test_a_file_from_a_windows_editor_reads_the_same():
    text = 'readers = ["a:b"]\nsince = 2026-01-02\n[honcho]\nbatch_tokens = 9\n'
    clean = merge_settings({"settings": write("a.toml", text)})
    assert clean.thresholds.batch_tokens == 9
    assert merge_settings({"settings": write("a.toml", text, windows=True)}) == clean


@pytest.mark.parametrize(
    ("text", "words"),
    [
        ('workspce = "a"', "unknown key workspce. Did you mean workspace?"),
        ("[honcho]\nbatch_token = 1", "honcho.batch_token"),
        ('[honcho]\nworkspace = "a"', "Move it above"),
        ("workspace = 7", "workspace must be text"),
        ('\nworkspace = "a', "not valid TOML"),
        ("format_version = 2", "later release"),
    ],
)
def test_a_mistake_in_the_file_is_named(text, words):
    with pytest.raises(UsageError) as raised:
        merge_settings({"settings": write("a.toml", text)})
    assert words in str(raised.value)
