"""Files that the tests generate, and then hold equal to what is committed."""

import os
from pathlib import Path

ROOT = Path(__file__).parents[1]


def updating():
    return bool(os.getenv("HONCHO_AUDIT_TEST_UPDATE"))


def assert_current(path, text):
    if updating():
        path.write_text(text, encoding="utf-8")
    committed = path.read_text(encoding="utf-8") if path.exists() else ""
    assert text == committed, f"If {path.name} should change, run `nox -s generate`."
