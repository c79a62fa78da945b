"""Files that were once misread. Like the corpus, they are kept outside the repository."""

import sqlite3
from contextlib import closing

import pytest

from tests.corpus import FOLDER

CASES = FOLDER.parent / "cases/files"
pytestmark = pytest.mark.skipif(not CASES.is_dir(), reason=f"no cases at {CASES}")


@pytest.mark.parametrize(
    ("case", "text", "expected"),
    [
        ("beads-closer/issues.jsonl", "wedging table", [(None, "2026")]),
        ("codex-as-claude/rollout-1.jsonl", "wedging table", [("user", "2026-03-01T10:00:01Z")]),
        ("dated-heading/ines.md", "wedging table", [(None, "2025-03-15")]),
        ("letta-reminder/a.af", "wedging table", []),
        ("letta-reminder/a.af", "cordierite", [(None, "")]),
        ("openclaw-promoted/.openclaw", "wedging table", [(None, "2026-02-10")]),
        ("openclaw-promoted/.openclaw", "0.812", []),
        ("org-entry-stamps/*.org", "wedging table", [("potterbot", "2026-02-")]),
        ("org-entry-stamps/*.org", "cordierite", [("clerkbot@laptop", "2026-03-0")]),
        ("slash-arguments/s.jsonl", "wedging table", [("user", "2026-03-01T10:00:00Z")]),
        ("spilled-output/projects", "cone twelve", []),
    ],
)
@pytest.mark.slow
def test_a_search(grep, case, text, expected):
    document = grep(text, *CASES.glob(case))
    assert document["stores"]
    for row, (author, time) in zip(document["elsewhere"], expected, strict=True):
        assert (row["author"], (row["time"] or "")[: len(time)]) == (author, time)


def test_a_hidden_row_of_hermes(grep):
    with closing(sqlite3.connect("state.db")) as database:
        database.executescript((CASES / "hermes-hidden/make.sql").read_text())
    document = grep("wedging table", "state.db")
    assert (document["elsewhere"], len(document["injected"])) == ([], 1)


@pytest.mark.parametrize(
    ("case", "runs"),
    [
        ("hook-empty-uncounted/s.jsonl", {"delivered": 1, "empty": 2, "blocked": 1}),
        ("hook-json-stdout/s.jsonl", {"delivered": 1, "empty": 1}),
        ("spilled-output/projects", {"cut": 1}),
    ],
)
def test_hook_runs(audit, honcho, case, runs):
    (row,) = audit(honcho, "capture", CASES / case, "--json").json["hooks"]
    assert {end: count for end, count in row.items() if isinstance(count, int) and count} == runs
