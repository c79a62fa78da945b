"""Each command gives the same answer with the least rights, through a pooler and on a standby."""

from datetime import timedelta

import pytest

from honcho_audit.cli.commands import COMMANDS
from honcho_audit.errors import AuditError
from honcho_audit.sources.database import snapshot
from honcho_audit.sources.database.dsn import Target
from tests.safety.commands import DATABASE_COMMANDS, WITHOUT_A_DATABASE

# PgBouncer sets application_name itself, for each client.
CONNECTION_STATE = """
    SELECT pg_backend_pid(), pg_my_temp_schema(), current_setting('app.tenant', true),
           (SELECT count(*) FROM pg_prepared_statements),
           (SELECT count(*) FROM pg_cursors WHERE name <> ''),
           (SELECT jsonb_object_agg(name, setting) - 'application_name' FROM pg_settings)
"""


@pytest.fixture
def answers(audit, command_line):
    def of_every_command(database):
        outputs = {}
        for name in DATABASE_COMMANDS:
            result = audit(*command_line(name, database))
            assert result.code in (0, 1) and result.out, (name, result.text)
            outputs[name] = result.out.replace(f":{database.keywords['port']}", ":PORT")
        return outputs

    return of_every_command


def test_no_command_is_left_out():
    listed = {line.split()[0] for line in DATABASE_COMMANDS.values()}
    assert listed | WITHOUT_A_DATABASE == set(COMMANDS)


@pytest.mark.parametrize(("postgres", "sample"), [(15, None), (18, "default")], indirect=True)
@pytest.mark.slow
def test_select_only_pooled_and_standby(empty, sample, answers, through_pooler, on_standby):
    reader = empty.load(sample.dump()).as_reader()
    empty.sql(f"REVOKE TEMPORARY ON DATABASE {empty.keywords['dbname']} FROM PUBLIC")
    expected = answers(empty)
    assert answers(reader) == expected

    pooled = through_pooler(reader)
    untouched = pooled.sql(CONNECTION_STATE)
    assert answers(pooled) == expected
    assert pooled.sql(CONNECTION_STATE) == untouched

    replica = on_standby(reader)
    assert replica.sql("SELECT pg_is_in_recovery()") == [(True,)]
    assert answers(replica) == expected


@pytest.mark.parametrize(
    "write", ["DELETE FROM public.kept RETURNING 1", "CREATE TEMPORARY TABLE made ()"]
)
@pytest.mark.slow
def test_the_transaction_refuses_a_write_by_a_superuser(empty, monkeypatch, write):
    empty.sql("CREATE TABLE kept AS SELECT 1 AS id")
    with snapshot.open_snapshot(Target(empty.keywords), timedelta(0)) as db:
        monkeypatch.setattr(snapshot, "compose", lambda statement, *_: statement)
        assert db.value("SHOW is_superuser") == "on"
        with pytest.raises(AuditError, match="read-only transaction"):
            db.column(write)
    assert empty.sql("SELECT id FROM kept") == [(1,)]


@pytest.mark.slow
def test_a_wrong_password_is_named_but_not_printed(postgres, audit, command_line):
    refused = postgres.admin.changed(password="plainlywrong")
    for name in DATABASE_COMMANDS:
        result = audit(*command_line(name, refused))
        assert result.code == 3, name
        assert "refused the password" in result.text, name
        assert "plainlywrong" not in result.text, name
