"""How much work Postgres does for each query, in rows and buffers, which no load can change."""

from collections import Counter
from contextlib import contextmanager
from unittest.mock import patch

from sqlalchemy import text

from honcho_audit.sources.database.snapshot import Snapshot

_REMOVED = (
    "Rows Removed by Filter",
    "Rows Removed by Join Filter",
    "Rows Removed by Index Recheck",
)


def _rows(node):
    # The planner knows a table's size, and reads a small one whole. Buffers count a large one.
    removed = 0 if node["Node Type"] == "Seq Scan" else sum(node.get(key, 0) for key in _REMOVED)
    own = (node["Actual Rows"] + removed) * node["Actual Loops"]
    return own + sum(map(_rows, node.get("Plans", ())))


@contextmanager
def counting_work(on_plan=lambda *_: None):
    """Every query is run once more, under EXPLAIN, with the settings that it really has."""
    work, statement_of = Counter(), Snapshot._statement

    def counted(db, query, values):
        statement, values = statement_of(db, query, values)
        if query not in ("set_local", "catalog"):
            explain = text(f"EXPLAIN (ANALYZE, BUFFERS, TIMING OFF, FORMAT JSON) {statement.text}")
            with db._translated():
                plan = db.connection.execute(explain, values).scalar()[0]["Plan"]
            work[query] += _rows(plan) + plan["Shared Hit Blocks"] + plan["Shared Read Blocks"]
            on_plan(query, plan)
        return statement, values

    with patch.object(Snapshot, "_statement", counted):
        yield work
