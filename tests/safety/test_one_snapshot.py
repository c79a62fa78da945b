"""A report describes one moment, however much is written while it is made."""

import pytest

from honcho_audit.sources.database import snapshot
from tests.safety.commands import DATABASE_COMMANDS

pytestmark = pytest.mark.slow
ONE_MORE_OF_EACH = """
    INSERT INTO messages
    SELECT (jsonb_populate_record(m, jsonb_build_object(
        'id', (SELECT max(id) + 1 FROM messages), 'public_id', gen_random_uuid()))).*
    FROM messages m WHERE id = 1;
    INSERT INTO documents
    SELECT (jsonb_populate_record(d, jsonb_build_object('id', gen_random_uuid()))).*
    FROM documents d WHERE observer = 'bot' LIMIT 1
"""
# diff reads its two sides one after the other, on purpose.
ONE_SIDED = [name for name in DATABASE_COMMANDS if name != "diff"]


@pytest.mark.parametrize(("postgres", "sample"), [(18, "default")], indirect=True)
def test_rows_inserted_between_queries_are_not_seen(
    empty, sample, audit, command_line, monkeypatch
):
    database, compose = empty.load(sample.dump()), snapshot.compose

    def insert_then_compose(query, *rest):
        # set_local is the statement that takes the snapshot.
        if query != "set_local":
            writer.execute(ONE_MORE_OF_EACH)
        return compose(query, *rest)

    at_first = audit(*command_line("drawers", database))
    with database.connect(autocommit=True) as writer:
        for name in ONE_SIDED:
            at_rest = audit(*command_line(name, database))
            assert at_rest.code in (0, 1), name
            with monkeypatch.context() as patch:
                patch.setattr(snapshot, "compose", insert_then_compose)
                assert audit(*command_line(name, database)) == at_rest, name
    assert audit(*command_line("drawers", database)) != at_first
