"""What a search matches depends on neither the database's locale nor its indexes."""

import pytest

from tests.processes import eventually
from tests.text import test_matching

# With no other way into the table, the planner takes the trigram index wherever it can.
ONLY_TRIGRAMS = """
    CREATE EXTENSION pg_trgm;
    DROP INDEX messages_id_idx, messages_public_id_idx, messages_workspace_name_session_name_id_idx;
    CREATE INDEX trigrams ON messages USING gin (content gin_trgm_ops);
    ALTER DATABASE {dbname} SET enable_seqscan = off
"""
CLIENTS = "SELECT pid FROM pg_stat_activity WHERE datname = %s"
TRIGRAM_SCANS = "SELECT idx_scan FROM pg_stat_user_indexes WHERE indexrelname = 'trigrams'"


@pytest.mark.parametrize("sample", ["default"], indirect=True)
@pytest.mark.parametrize(
    ("postgres", "locale", "indexed"),
    [(15, "C", False), (18, "en_US.utf8", False), (18, "C", True), (15, "en_US.utf8", True)],
    indirect=["postgres"],
)
def test_matches_follow_the_plain_definition(postgres, sample, monkeypatch, locale, indexed):
    if indexed:
        # Only terms with a run of ASCII letters or digits go to the index.
        monkeypatch.setattr(
            test_matching, "ALPHABET", [*test_matching.ALPHABET, *"aAeEtT0158" * 12]
        )

    def load(sample):
        database.load(sample.dump())
        if indexed:
            database.sql(ONLY_TRIGRAMS.format(**database.keywords))
        return database

    with postgres.admin.scratch(f"LOCALE '{locale}'") as database:
        test_matching.assert_postgres_agrees(load, sample, seed=f"{locale} {indexed}")
        if indexed:
            # A backend reports its statistics as it exits.
            eventually(lambda: not postgres.admin.sql(CLIENTS, [database.keywords["dbname"]]))
            assert database.sql(TRIGRAM_SCANS)[0][0] >= 5
