"""No test may see what an earlier one left in a database."""

from tests.examples import healthy
from tests.servers import Database


def contents(database):
    tables = database.sql("SELECT tablename FROM pg_tables WHERE schemaname = 'public'")
    return {name: database.sql(f"SELECT t::text FROM {name} t") for (name,) in tables}


def test_a_refilled_database_equals_a_new_one(sample_databases, new_database):
    earlier, later = healthy(), healthy()
    earlier.heartbeat()
    later.say("chat", "ada", "A line,\n\\.\nand 가 after it.")
    with sample_databases.holding(earlier) as first:
        pass
    with sample_databases.holding(later) as second:
        assert second.dsn == first.dsn
        assert contents(Database(second.keywords)) == contents(new_database().load(later.dump()))


def test_a_database_that_a_test_changed_is_not_used_again(sample_databases, sample):
    with sample_databases.holding(sample) as first:
        first.sql("DELETE FROM messages")
    with sample_databases.holding(sample) as second:
        assert second.sql("SELECT count(*) FROM messages") == [(2,)]
