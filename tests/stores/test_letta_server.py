import pytest

from tests.other_stores import GBRAIN_TABLES, LETTA_TABLES
from tests.servers import READER_PASSWORD


@pytest.fixture
def letta(new_database):
    database = new_database()
    database.sql(LETTA_TABLES)
    database.sql(r"""
        INSERT INTO agents VALUES ('a1', 'Keeper', 'letta_v1_agent', false),
          ('a2', 'Sleeper', 'sleeptime_agent', false), ('a3', 'Gone', NULL, true),
          ('a4', 'Helper', NULL, false);
        INSERT INTO agents_tags VALUES ('a4', 'role:subagent'), ('a1', 'zoo');
        INSERT INTO archives VALUES ('r1', false), ('r2', true);
        INSERT INTO archives_agents VALUES ('r1', 'a1'), ('r1', 'a3'), ('r2', 'a1');
        INSERT INTO archival_passages VALUES ('p1', 'r1', 'A walrus dives.', '2026-02-01Z', false),
          ('p2', 'r1', 'Deleted walrus.', now(), true), ('p3', 'r2', 'Its walrus.', now(), false);
        INSERT INTO block VALUES ('b1', 'human', 'Has a walrus.', '2026-02-02Z', false),
          ('b2', 'human', 'Deleted walrus.', now(), true),
          ('b3', 'zoo', 'Nobody''s walrus.', '2026-02-03Z', false);
        INSERT INTO blocks_agents VALUES ('b1', 'a1'), ('b1', 'a2'), ('b2', 'a1');
        INSERT INTO messages VALUES
          ('m1', 'a1', 'user', '[{"type": "text", "text": "My walrus."}, {"text": "\u0000"}]',
           '2026-02-04Z', false, NULL, NULL),
          ('m2', 'a1', 'assistant', '[]', '2026-02-05Z', false, NULL,
           '[{"function": {"name": "send_message", "arguments": "{\"message\": \"A walrus!\"}"}}]'),
          ('m3', 'a1', 'user', NULL, '2026-02-06Z', false,
           '{"type": "user_message", "message": "Old walrus."}', NULL),
          ('m4', 'a1', 'approval', '[{"text": "Feed a walrus?"}]', '2026-02-07Z', false, '', NULL);
        INSERT INTO messages (id, agent_id, role, is_deleted, text) VALUES
          ('m5', 'a1', 'system', false, 'walrus'), ('m6', 'a1', 'tool', false, 'walrus'),
          ('m7', 'a1', 'user', true, 'walrus'), ('m8', 'a2', 'user', false, 'walrus'),
          ('m9', 'a3', 'user', false, 'walrus'), ('m10', 'a4', 'user', false, 'walrus'),
          ('m11', 'a1', 'user', false, '{"type": "system_alert", "message": "walrus"}')
    """)
    return database


def test_live_rows_through_a_role_that_can_only_read(grep, letta):
    document = grep("walrus", letta.as_reader().dsn)
    assert document["stores"] == [{"store": "Letta database", "files": 1, "matches": 7}]
    assert [
        (row["place"], row["kind"], row["author"], [a["name"] for a in row.get("agents", [])])
        for row in document["elsewhere"]
    ] == [
        ("archival p1", "note", None, ["Keeper"]),
        ("block human (b1)", "note", None, ["Keeper", "Sleeper"]),
        ("block zoo (b3)", "note", None, []),
        ("m1", "speech", "user", ["Keeper"]),
        ("m2", "speech", "assistant", ["Keeper"]),
        ("m3", "speech", "user", ["Keeper"]),
        ("m4", "speech", "assistant", ["Keeper"]),
    ]


@pytest.mark.slow
def test_the_tables_choose_the_readers(grep, letta):
    letta.sql(GBRAIN_TABLES)
    document = grep("walrus", letta.dsn)
    assert [row["reason"] for row in document["unreadable"]] == ["an empty GBrain database"]
    letta.sql("INSERT INTO pages (slug, title) VALUES ('zoo', 'The walrus')")
    stores = grep("walrus", letta.dsn)["stores"]
    assert {row["store"]: row["matches"] for row in stores} == {
        "GBrain database": 1,
        "Letta database": 7,
    }


@pytest.mark.slow
def test_no_password_is_shown(audit, honcho, letta):
    result = audit(honcho, "trace", "walrus", "--show-sql", "--also", letta.as_reader().dsn)
    assert "dives." in result.text
    assert READER_PASSWORD not in result.text


@pytest.mark.slow
@pytest.mark.parametrize(
    ("change", "says"),
    [
        ("ALTER TABLE messages ENABLE ROW LEVEL SECURITY", "BYPASSRLS"),
        ("ALTER TABLE messages DROP content", "messages.content"),
        ("ALTER TABLE archival_passages RENAME TO agent_passages", "archival_passages.id"),
        ("DROP TABLE block", "no Letta tables"),
    ],
)
def test_a_database_that_cannot_be_searched_is_no_clean_miss(audit, honcho, letta, change, says):
    dsn = letta.as_reader().dsn
    letta.sql(change)
    result = audit(honcho, "grep", "walrus", "--also", dsn)
    assert (result.code, says in " ".join(result.text.split())) == (3, True)
