from pathlib import Path

import pytest


class Diagnosis(dict):
    @property
    def off(self):
        """Each stage that is broken or odd, with its state."""
        states = {row["stage"]: row["state"] for row in self["stages"]}
        return {stage: state for stage, state in states.items() if state in ("broken", "odd")}

    def state(self, stage):
        return next(row["state"] for row in self["stages"] if row["stage"] == stage)

    @property
    def lead(self):
        return next(row for row in self["stages"] if row["stage"] == self["stage"])["balances"][0]


@pytest.fixture
def why(audit):
    """Runs it on the folder `files`, if a test wrote one."""

    def run(source, *arguments, code=None):
        files = ["--from", "files"] if Path("files").exists() else []
        found = Diagnosis(audit(source, "why", "--json", *files, *arguments).json)
        errors = [check for check in found["checks"] if check["outcome"] == "errored"]
        assert bool(errors) == (code == 3), errors
        assert code in (None, found["exit_code"]), found["headline"]
        return found

    return run
