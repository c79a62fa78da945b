"""Honcho's own schema, with its vector and text indexes, on each supported Postgres."""

import pytest

from tests.corpus import ANSWERS, needs_corpus, restore

pytestmark = pytest.mark.slow


def counts(drawers):
    return {
        (row["workspace"], row["observer"], row["observed"]): row["observations"]
        for row in drawers
        if row["observations"]
    }


@needs_corpus
@pytest.mark.parametrize("name", ["incident", "faults-3.6"])
def test_the_drawers_of_a_whole_restore(with_pgvector, audit, name):
    reader = restore(name, with_pgvector, whole=True)
    assert reader.sql("SELECT 1 FROM pg_indexes WHERE indexdef LIKE '%hnsw%'")
    drawers = audit(reader, "drawers", "--json").json["drawers"]
    assert counts(drawers) == counts(ANSWERS[name]["drawers"])
    checks = audit(reader, "check", "--json").json["checks"]
    assert [check for check in checks if check["outcome"] == "errored"] == []
