import pytest

from honcho_audit.sources.demo.builder import USER
from tests.schemas import only_3_6


def assert_refused(result, code, *words):
    assert (result.code, result.out) == (code, "")
    for word in words:
        assert word in result.err


def total(result):
    return sum(row["observations"] for row in result.json["drawers"])


def test_a_database_without_honcho(audit, new_database):
    database = new_database()
    database.sql("CREATE TABLE messages (id int); CREATE TABLE documents (id int)")
    assert_refused(audit(database, "drawers"), 3, "no Honcho tables", "DB_CONNECTION_URI")


def test_an_old_release_is_refused_and_a_newer_one_is_audited(audit, sample, load):
    database = load(sample)
    database.sql("UPDATE alembic_version SET version_num = 'ffffffffffff'")
    result = audit(database, "drawers", "--json")
    assert (result.code, total(result)) == (0, 2)
    assert "ffffffffffff" in result.err and "ffffffffffff" in result.json["warnings"][0]
    database.sql("ALTER TABLE documents DROP source_ids")
    assert_refused(audit(database, "drawers"), 3, "2.x", "3.0 to 3.6")


def test_several_schemas(audit, sample, new_database):
    database = new_database().load(sample.dump('"Odd :""name%"'))
    sample.note("ada", "ada", "One more.")
    database.load(sample.dump("second"))
    assert_refused(audit(database, "drawers"), 2, "second", "--schema")
    assert total(audit(database, "drawers", "--json", "--schema", 'Odd :"name%')) == 2
    assert total(audit(database, "drawers", "--json", "--schema", "second")) == 3
    assert_refused(audit(database, "drawers", "--schema", "third"), 3, "second")


@pytest.fixture
def two_tenants(sample):
    sample.enqueue(sample.say("chat", "ada", "A walrus."), ["ada"], error="OddError: x")
    sample.tenant = "other"
    sample.session("chat", {"ada": USER})
    sample.derive([sample.say("chat", "ada", "A walrus.", id=1)], "ada saw a walrus.")
    return sample


@only_3_6
def test_tenants_are_never_mixed(audit, two_tenants, load):
    database = load(two_tenants)
    assert_refused(audit(database, "drawers"), 2, "default and other", "--tenant")
    assert_refused(audit(database, "drawers", "--tenant", "othr"), 3, "Did you mean other?")
    assert total(audit(database, "drawers", "--json", "--tenant", "other")) == 1
    trace = audit(database, "trace", "walrus", "--json", "--tenant", "default").json
    assert [message["fate"] for message in trace["messages"]] == ["no_observation"]
    assert "Unattributed queue rows, left out: 1" in trace["warnings"][0]


@only_3_6
def test_row_security_is_refused_unless_it_is_by_tenant(audit, two_tenants, load):
    database = load(two_tenants)
    reader = database.as_reader()
    database.sql("ALTER TABLE documents ENABLE ROW LEVEL SECURITY")
    assert_refused(audit(reader, "drawers", "--tenant", "other"), 3, "Row-level", "BYPASSRLS")
    database.sql("CREATE POLICY p ON documents USING (tenant_id = current_setting('app.tenant'))")
    assert_refused(audit(reader, "drawers"), 3, "Row-level")
    assert total(audit(reader, "drawers", "--json", "--tenant", "other")) == 1


@only_3_6
@pytest.mark.parametrize(("table", "name"), [("sessions", "side"), ("peers", "bob")])
def test_a_tombstone_hides_what_hangs_on_it(audit, sample, table, name):
    sample.session("side", {"bob": USER})
    sample.derive([sample.say("side", "bob", "A walrus.")], "bob saw a walrus.")
    sample.once(table, name=name)["deleted_at"] = sample.now
    assert audit(sample, "trace", "walrus", "--json").json["verdict"] == "not_found"


def test_a_missing_grant(audit, sample, load):
    database = load(sample)
    reader = database.as_reader()
    database.sql(f"REVOKE SELECT ON documents FROM {reader.keywords['user']}")
    assert_refused(audit(reader, "drawers"), 3, "documents", "GRANT")


@pytest.mark.parametrize(
    ("arguments", "words"),
    [
        (["-w", "hom"], "Did you mean home?"),
        (["-s", "Chat"], "Did you mean chat?"),
        (["-p", "zed"], "Known: ada, bot."),
        (["--reader", "adaa"], "Did you mean ada?"),
        (["--agent", "bott"], "Did you mean bot?"),
        (["--since", "2030-01-01"], "nothing to audit"),
    ],
)
@pytest.mark.slow
def test_an_unknown_or_empty_scope(audit, sample, arguments, words):
    assert_refused(audit(sample, "drawers", *arguments), 3, words)


@only_3_6
def test_a_revision_after_3_6_that_changes_nothing_we_read_is_known(audit, sample):
    sample.add("alembic_version", version_num="0e32bf9d5a22")
    assert audit(sample, "drawers", "--json").json["warnings"] == []
