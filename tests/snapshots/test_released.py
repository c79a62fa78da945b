"""The flags and JSON keys of a release must stay. Its list is never rewritten."""

import json
from pathlib import Path

import pytest
from typer.main import get_command

from honcho_audit.cli.parsing import build_app

FOLDER = Path(__file__).parent
RELEASED = json.loads((FOLDER / "released-bc85b8d.json").read_text())


def key_paths(value, prefix=""):
    if isinstance(value, dict):
        for key, item in value.items():
            yield from (prefix + key, *key_paths(item, f"{prefix}{key}."))
    elif isinstance(value, list):
        yield from (path for item in value for path in key_paths(item, prefix))


@pytest.mark.parametrize("name", RELEASED)
def test_no_flag_or_key_is_gone(name):
    parameters = get_command(build_app([name], print)).commands[name].params
    assert set(RELEASED[name]["flags"].split()) <= {flag for p in parameters for flag in p.opts}
    documents = [json.loads(path.read_text()) for path in FOLDER.glob("expected/*.json")]
    keys = set(key_paths([document for document in documents if document["command"] == name]))
    assert set(RELEASED[name]["keys"].split(", ")) <= keys | {""}
