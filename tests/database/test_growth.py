"""No query's work may grow faster than the rows, though the statistics know nothing of them."""

from collections import Counter
from pathlib import Path

import pytest

from benchmarks import shapes
from honcho_audit.sources.database.snapshot import Snapshot
from tests.work import counting_work

pytestmark = pytest.mark.slow
MESSAGES, GROWTH = 160, 4
CASES = [
    ("3.0", "many users", ["check", "pipeline", "trace redeploy --limit 0", "export"]),
    ("3.6", "many users", ["check", "trace 0.8537", "trace redeploy", "recall --replay"]),
    ("3.0", "late observer", ["check --reader hermes", "plan"]),
    ("3.6", "unobserved users with keys", ["check --since 1d", "plan --forget 0.8537"]),
    ("3.6", "many workspaces", ["check", "drawers", "why redeploy"]),
    ("3.0", "many workspaces", ["check", "trace redeploy"]),
    ("3.0", "one channel", ["config", "diff"]),
    ("3.0", "one session", ["trace redeploy --limit 0", "grep redeploy --limit 0"]),
    ("3.6", "flaky model", ["check", "pipeline", "why"]),
    ("3.6", "one session", ["review"]),
    ("3.0", "many users", ["review"]),
    ("3.0", "backlog", ["check", "pipeline"]),
    ("3.6", "queue errors", ["check", "plan"]),
    ("3.0", "chain of deductions", ["check", "plan --forget 0.8537", "trace 0.8537"]),
]
# Each runs once for every item of a list that is capped, and these sizes do not reach the cap.
CAPPED = {"checks/stale_card", "meaning/later_observations"}


@pytest.fixture
def outgrowing(audit, new_database):
    """The queries whose work grew too fast, with their work at both sizes."""

    def work_of(release, shape, messages, names):
        database, folder = new_database(), Path(str(messages))
        folder.mkdir()
        shapes.build(database, release, shapes.SHAPES[shape], messages)
        commands, found = shapes.commands(database, folder), Counter()
        for name in names:
            with counting_work() as work:
                result = audit(*commands[name])
            assert result.code in (0, 1) or "vector" in result.text, result.text
            found.update({(name, query): work[query] for query in work.keys() - CAPPED})
        return found

    def compare(release, shape, names):
        small, large = (work_of(release, shape, n, names) for n in (MESSAGES, MESSAGES * GROWTH))
        # A query that only the larger size needs may still read each row a few times.
        allowed = {key: 1.5 * GROWTH * small[key] + 4 * GROWTH * MESSAGES for key in large}
        return {key: (small[key], large[key]) for key in large if large[key] > allowed[key]}

    return compare


@pytest.mark.parametrize(("release", "shape", "names"), CASES)
def test_work_grows_with_the_rows(outgrowing, release, shape, names):
    assert outgrowing(release, shape, names) == {}


def test_nested_loops_would_be_noticed(outgrowing, monkeypatch):
    set_local, loops = Snapshot.set_local, {"enable_nestloop": "on", "enable_hashjoin": "off"}
    monkeypatch.setattr(Snapshot, "set_local", lambda db, **given: set_local(db, **given | loops))
    assert ("config", "session_groups") in outgrowing("3.0", "many users", ["config"])


def test_fresh_statistics_on_a_small_table_cause_no_walk_through_a_session(audit, new_database):
    database = new_database()
    shapes.build(database, "3.0", shapes.SHAPES["one session"], 2000)
    database.sql("ANALYZE")
    with counting_work() as work:
        for line in ("trace redeploy", "trace glaze-due-when", "grep redeploy -C 2", "check"):
            audit(*line.split(), "--dsn", database.dsn)
    for query in ("meaning/spans", "meaning/neighbours", "messages_by_id"):
        assert 0 < work[query] < 50 * 2000, query
