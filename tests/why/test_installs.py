"""Whole installs that real Honcho servers wrote. They are kept outside the repository."""

import json
from contextlib import ExitStack
from functools import cache

import pytest

from honcho_audit.sources.database.dump_file import open_dump
from tests.corpus import FOLDER

INSTALLS = FOLDER / "installs"
CASES = [
    pytest.param(path.name.removesuffix(".expected.json"), case, id=case["workspace"])
    for path in sorted(INSTALLS.glob("*.expected.json"))
    for case in json.loads(path.read_text())["cases"]
]
pytestmark = pytest.mark.slow


@pytest.fixture(scope="module")
def loaded(server):
    def load(name):
        with open_dump(INSTALLS / f"{name}.dump") as script:
            return stack.enter_context(server.scratch()).load(script.read())

    with ExitStack() as stack:
        yield cache(load)


@pytest.mark.parametrize(("name", "case"), CASES)
def test_the_right_stage_leads(why, loaded, name, case):
    workspace = case["workspace"]
    scope = ["-w", workspace, "--as-of", case["as_of"]]
    files = ["--from", INSTALLS / f"{name}-files" / workspace]
    found = why(loaded(name), case.get("complaint", ""), *files, *scope)
    if case["stages"]:
        assert found["stage"] in case["stages"], found["headline"]
        assert found.state(found["stage"]) in ("broken", case["state"])
    else:
        assert list(found.off.values()) in ([], ["odd"]), found["headline"]
    if name.startswith("real"):
        assert [f["check"] for f in found["findings"] if f["severity"] == "error"] == []
