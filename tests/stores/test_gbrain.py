import pytest

from tests.other_stores import GBRAIN_TABLES
from tests.servers import READER_PASSWORD


@pytest.fixture
def brain(new_database):
    database = new_database()
    database.sql(GBRAIN_TABLES)
    database.sql("""
        INSERT INTO pages VALUES
          (1, 'zoo', 'Zoo', 'The walrus is Otto.', '- **2026-02-01** | A walrus came. [Source: Bo]',
           '2026-03-04 10:00Z', '{"author": "Ada"}', NULL),
          (2, 'gone', 'Gone', 'No walrus.', '', now(), '{}', now());
        INSERT INTO timeline_entries VALUES
          (1, '2026-02-01', 'chat', 'A walrus came.', '', NULL),
          (1, '2026-02-09', 'email', 'Weighed', 'the walrus.', NULL),
          (1, '2026-02-10', '', 'A deleted walrus event.', '', 2),
          (2, '2026-02-11', '', 'A deleted page''s walrus.', '', NULL)
    """)
    return database


def test_pages_and_timeline_through_a_role_that_can_only_read(grep, brain):
    rows = grep("walrus", brain.as_reader().dsn)["elsewhere"]
    assert [(row["time"][:10], row["author"], row["place"]) for row in rows] == [
        ("2026-02-01", "Bo", "page zoo, timeline line 1"),
        ("2026-02-09", None, "page zoo, timeline entry"),
        ("2026-03-04", "Ada", "page zoo, summary line 1"),
    ]


def test_facts_and_front_matter(grep, brain):
    brain.sql("""
        UPDATE pages SET frontmatter = '{"keeper": "Otto Lind"}';
        INSERT INTO facts VALUES (1, 'zoo', 'The walrus is Otto.', '2026-01-01', NULL),
          (2, NULL, 'Otto eats clams.', '2026-01-02', NULL), (3, NULL, 'Otto left.', now(), now())
    """)
    assert [row["place"] for row in grep("Otto", brain.dsn)["elsewhere"]] == [
        "fact 2",
        "page zoo, summary line 1",
        "page zoo, front matter line 1",
    ]


@pytest.mark.slow
def test_no_password_is_shown(audit, honcho, brain, settings):
    settings(f"also = [{brain.as_reader().dsn!r}]")
    for output in ("--json", "--show-sql", "--format=html"):
        result = audit(honcho, "trace", "walrus", output)
        assert "came." in result.text
        assert READER_PASSWORD not in result.text


@pytest.mark.parametrize(
    ("change", "says"),
    [
        ("ALTER TABLE pages ENABLE ROW LEVEL SECURITY", "BYPASSRLS"),
        ("ALTER TABLE timeline_entries ENABLE ROW LEVEL SECURITY", "BYPASSRLS"),
        ("ALTER TABLE facts ENABLE ROW LEVEL SECURITY", "BYPASSRLS"),
        ("DROP TABLE pages", "no GBrain pages"),
    ],
)
@pytest.mark.slow
def test_a_database_that_cannot_be_searched_is_no_clean_miss(audit, honcho, brain, change, says):
    dsn = brain.as_reader().dsn
    brain.sql(change)
    result = audit(honcho, "grep", "walrus", "--also", dsn)
    assert (result.code, says in result.text) == (3, True)


@pytest.mark.parametrize("dsn", ["postgresql://u:s3cr@t@h/db", "mysql://u:s3cr@h/db"])
def test_a_wrong_connection_string_is_not_repeated(audit, honcho, dsn):
    result = audit(honcho, "grep", "walrus", "--also", dsn)
    assert (result.code, "--also" in result.text, "s3cr" in result.text) == (2, True, False)
