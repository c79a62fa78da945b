"""The shapes of real installs, each of which grows in its own direction with the messages."""

from dataclasses import dataclass
from pathlib import Path

from benchmarks.layout import create_indexes, create_tables

WORKSPACE = "app"
_FIRST_ID = 1_000_000
_PERSON = "CASE WHEN n % 2 = 0 THEN 'ada' ELSE 'hermes' END"
_NAME = "'user-' || translate(({})::text, '0123456789', 'bcdfgjklmp')"
_LOG_LINES = r"""CASE WHEN n % 2 = 0 THEN '' ELSE (
    SELECT string_agg(format(
      E'\n10:%s:07 DEBUG pool[%s] POST https://shop.example.org/v2/carts/%s?token_kind=a'
      || E' %s ms rev=%s'
      || E'\nlet token = store.readToken(request.headers["x-key"]); // ada@mill job-%s',
      k % 60, n + k, n * k, k * 3, md5(n || ' ' || k), k), '')
    FROM generate_series(1, {}) k) END"""
_OF_APP = f"workspace_name = '{WORKSPACE}'"


@dataclass(frozen=True)
class Shape:
    """SQL for the place and speaker of message n, and what is then done to the healthy rows."""

    workspace: str = f"'{WORKSPACE}'"
    session: str = "'main'"
    peer: str = _PERSON
    tail: str = "''"
    change: str = "SELECT"
    share: float = 1
    """Of the messages that the other shapes have."""


_USERS = {
    "session": "'chat-' || n / 4",
    "peer": _PERSON.replace(
        "'ada'", f"CASE WHEN n < 8 THEN 'ada' ELSE {_NAME.format('n / 4')} END"
    ),
}
_UNDERIVED = f"""
    DELETE FROM documents
    WHERE {_OF_APP} AND internal_metadata -> 'message_ids' -> 0 > '{_FIRST_ID + 40}';
    UPDATE queue SET {{}} WHERE id > {_FIRST_ID + 40}
"""
SHAPES = {
    "many users": Shape(**_USERS),
    "late observer": Shape(
        **_USERS,
        change=f"DELETE FROM documents WHERE {_OF_APP} AND observer <> observed;"
        f"DELETE FROM collections WHERE {_OF_APP} AND observer <> observed",
    ),
    "unobserved users with keys": Shape(
        **_USERS,
        tail="CASE WHEN n % 4 = 2 THEN ' My key is sk-' || md5(n::text) || 'XyZ' ELSE '' END",
        change=f"DELETE FROM documents WHERE {_OF_APP} AND observer <> observed;"
        f"UPDATE session_peers SET configuration = '{{}}' WHERE {_OF_APP}",
    ),
    "many workspaces": Shape(workspace=f"'{WORKSPACE}' || coalesce(nullif(n / 20, 0)::text, '')"),
    "one channel": Shape(
        peer="CASE WHEN n % 5 = 0 THEN 'hermes' WHEN n < 20 THEN 'ada' "
        f"ELSE {_NAME.format('n / 20')} END"
    ),
    "one session": Shape(),
    "flaky model": Shape(
        change=f"DELETE FROM documents WHERE {_OF_APP} "
        "AND (internal_metadata #>> '{message_ids, 0}')::int / 80 % 2 = 1"
    ),
    "long replies": Shape(tail=_LOG_LINES.format(130), share=0.1),
    "backlog": Shape(session="'chat-' || n / 20", change=_UNDERIVED.format("processed = false")),
    "queue errors": Shape(
        session="'chat-' || n / 20",
        change=_UNDERIVED.format("error = 'AuthenticationError at 0x' || left(md5(id::text), 9)"),
    ),
    "chain of deductions": Shape(
        change=f"""
        INSERT INTO documents (workspace_name, observer, observed, id, content, level,
            times_derived, sync_state, internal_metadata, source_ids, created_at)
        SELECT workspace_name, 'ada', 'ada', 'step-' || id, 'ada concludes: ' || content,
               'deductive', 1, 'synced', '{{"message_ids": []}}',
               jsonb_build_array(left(md5('ada' || id), 21), 'step-' || id - 2, 'step-' || id - 4),
               created_at + interval '5 seconds'
        FROM messages WHERE {_OF_APP} AND peer_name = 'ada'"""
    ),
}
SHORT_REPLIES = Shape(tail=_LOG_LINES.format(2), share=4.5)
"""The same kind of text as "long replies" has, and about as many bytes of it."""
_EARLIER = Shape(workspace="'earlier'", session="'old-' || n / 20")
_CITATIONS = """
    INSERT INTO conclusion_source_messages (workspace_name, conclusion_id, message_id)
    SELECT workspace_name, id,
           left(md5('message ' || (internal_metadata #>> '{message_ids, 0}')), 21)
    FROM documents WHERE level = 'explicit' AND workspace_name <> 'earlier';
    INSERT INTO document_sources (workspace_name, derived_id, source_id, position)
    SELECT workspace_name, id, premise, place
    FROM documents,
         jsonb_array_elements_text(nullif(source_ids, 'null')) WITH ORDINALITY p(premise, place)
"""


def _add(connection, shape, messages, first_id):
    connection.execute(
        f"CREATE TEMP TABLE turn AS SELECT {first_id} + n AS id, "
        f"({shape.workspace})::text AS workspace, ({shape.session})::text AS session, "
        f"{shape.peer} AS peer, ({shape.tail})::text AS tail "
        f"FROM generate_series(0::bigint, {round(messages * shape.share) - 1}) n"
    )
    connection.execute(Path(__file__).with_suffix(".sql").read_text())
    connection.execute(shape.change)


def build(database, release, shape, messages):
    """The statistics are left stale: they know only of a small, earlier workspace."""
    with database.connect(autocommit=True) as connection:
        connection.execute("SET jit = off")
        create_tables(connection, release, "text")
        create_indexes(connection, release)
        _add(connection, _EARLIER, 200, 100)
        connection.execute("ANALYZE")
        _add(connection, shape, messages, _FIRST_ID)
        if release == "3.6":
            connection.execute(_CITATIONS)


def commands(database, folder):
    """Every command that reads a database, with what makes it work hardest."""
    transcript = folder / "session.jsonl"
    transcript.write_text('{"type": "user", "message": {"content": "Order nothing at all."}}\n')
    lines = (
        *("check", "check --since 1d", "check --reader hermes", "config", "drawers"),
        *("drawers hermes", "messages", "pipeline", "plan", "plan --forget 0.8537", "memory"),
        *("trace 0.8537", "trace redeploy", "trace redeploy --limit 0", "grep redeploy --limit 0"),
        *("trace when-is-glaze-due", "recall --replay", "why", "why redeploy", "review"),
    )
    source = ["--dsn", database.dsn]
    named = {line: [*line.split(), *source] for line in lines}
    named["trace when-is-glaze-due"][1] = "when is the glaze due"
    named["export"] = ["export", folder / "export", *source]
    named["capture"] = ["capture", transcript, *source]
    named["diff"] = ["diff", database.dsn, database.dsn]
    return {name: [*words, "--as-of", "latest"] for name, words in named.items()}
