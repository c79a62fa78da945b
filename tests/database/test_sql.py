"""The guards in our SQL files, and every query on every shape of Honcho's schema."""

import shlex
from pathlib import Path

import pytest

from honcho_audit.sources.database import sql
from honcho_audit.sources.demo.builder import UNSET
from tests.examples import EXAMPLES, converse, healthy
from tests.examples.base import write_search_hook
from tests.generated import ROOT
from tests.log.writing import compact, request, write_log
from tests.other_stores import GBRAIN_TABLES, LETTA_TABLES, OLD_GBRAIN_TABLES
from tests.vectors import add_replayable_prompt

QUERIES = {
    str(path.relative_to(ROOT / "queries").with_suffix("")): path.read_text()
    for path in ROOT.glob("queries/**/*.sql")
}


@pytest.mark.parametrize(
    "text",
    [
        "SELECT 1\nWHERE true -- if mesages.tenant_id",
        "SELECT 1\nWHERE true -- if messages.tenantid",
        "SELECT 1\nWHERE session = :session -- if :sesion",
        "SELECT 1\nWHERE true -- iff tombstones",
        "SELECT 1\nWHERE true -- if tombstones, that is",
        "SELECT 1\n-- If tombstones\nWHERE true\n-- end",
        "SELECT 1\n-- fi tombstones\nWHERE true\n-- end",
        "SELECT 1\n-- if tombstones\nWHERE true",
        "SELECT 1\n-- if tombstones\nWHERE true\n-- endif",
        "SELECT 1\n-- if tombstones\nWHERE true -- end",
        "SELECT 1\n-- end",
        "-- if tombstones\n-- if :unbound\nSELECT 1\n-- end\n-- end",
    ],
)
def test_an_unknown_or_unbalanced_guard_is_an_error(text):
    with pytest.raises(sql.GuardError, match=r"queries/odd\.sql"):
        sql.parse("odd", text)


def test_guards_nest():
    text = "-- switches :quick\nA\n-- if queue\nB -- unless :quick\n-- end\nC"
    assert sql.parse("x", text) == [("A", {}), ("B", {"queue": True, ":quick": False}), ("C", {})]


def _drop(*names):
    tables = ", ".join(name for name in names if "." not in name)
    columns = [name.split(".") for name in names if "." in name]
    return [f"DROP TABLE {tables}", *(f"ALTER TABLE {t} DROP COLUMN {c}" for t, c in columns)]


_OLDER = ("dream_runs", "dream_run_changes", "tenants", "queue_item_batches", "ingest_records")
_TENANT_IDS = [
    f"{t}.tenant_id" for t, cs in sql.TABLES.items() if "tenant_id" in cs and t not in _OLDER
]
_TOMBSTONES = [f"{table}.deleted_at" for table in ("workspaces", "peers", "sessions", "messages")]
# Each shape is the one before it, changed by these statements.
SHAPES = {
    "3.6": [],
    "3.6 with tenants and tombstones": [
        "INSERT INTO workspaces (tenant_id, name) VALUES ('other', 'home')",
        "UPDATE sessions SET deleted_at = created_at WHERE name = 'odd'",
    ],
    "3.6 with pgvector": [
        "CREATE EXTENSION vector",
        "ALTER TABLE documents ALTER embedding TYPE vector USING '[1,2]'",
        "ALTER TABLE message_embeddings ALTER embedding TYPE vector USING '[1,2]'",
    ],
    "3.5": ["DELETE FROM workspaces WHERE tenant_id = 'other'", *_drop(*_OLDER, *_TENANT_IDS)],
    "3.2": _drop("conclusion_source_messages", *_TOMBSTONES),
    "3.0": _drop("document_sources"),
    "3.0 without optional tables": _drop(
        "message_embeddings", "active_queue_sessions", "documents.embedding"
    ),
}
_SCOPE = "-w home -s chat -p ada --since 2020-01-01 --until 2030-01-01"
LINES = [
    *("why rye --expect 1520 -v", f"why rye {_SCOPE}"),
    *("drawers --by day", "drawers ada --by day", "drawers ada", "messages", "export {folder}"),
    *("trace rye 7", "trace 호밀", "trace x", "trace --regex ry.", "trace Hello --limit 1"),
    *(
        "trace Noted --limit 1",
        "trace early",
        "trace --id 1",
        "trace --id={observation}",
        "trace 1520",
        "trace 0.15",
        "trace bread",
        "trace 'rye loaves'",
        "trace 31.5",
        "trace Philippa",
    ),
    *("grep rye -C 1 --in all", "capture session.jsonl", "plan --reference bot", "pipeline"),
    *("plan --forget-id={observation}", "plan --forget Philippa", "trace hunter22"),
    *("export {folder} -p ada", "check --only secret-stored -s chat", "trace 'Quiet now'"),
    *("trace rye --client search.sh", "trace hunter22 -s chat"),
    *("trace 27.5 -s chat", "grep rye -C 1 -p ada"),
    *("plan --forget rye", "trace rye --reader ada", "memory", "memory ada"),
    "memory --since 2020-01-01",
    *(
        "review",
        "review ada",
        "review --fine={observation}",
        "plan --forget rye --keep={observation}",
    ),
    *("check --reader ada --max-latency 1s --settings facts.toml", "drawers -w nowhere"),
    *("check --client honcho.json", "trace mills", "trace Count", "trace rests"),
    *("recall Which? --expect 1520 --reader ada --dry-run --url http://127.0.0.1:1",),
    *(f"{line} {_SCOPE}" for line in ("check --reader ada", "grep rye --in all", "pipeline")),
    *(f"check --only capture-stopped --as-of 2026-04-01 {scope}" for scope in ("", _SCOPE)),
    *(f"capture session.jsonl {_SCOPE}", "drawers --log honcho.log", "grep rye --also {brain}"),
]


@pytest.mark.slow
def test_every_query_runs_on_every_shape(audit, load, new_database, monkeypatch):
    sample = healthy("default")
    for check in (
        "config-drift",
        "observer-gap",
        "ungrounded-value",
        "dangling-premise",
        "ungrounded-card",
        "capture",
        "relayed-message",
        "double-dream",
    ):
        EXAMPLES[check](sample, True)
    converse(sample, "code", {"ada": UNSET, "coder": UNSET})
    sample.enqueue(sample.say("chat", "ada", "Lost."), ["ada"], error="E", tenant_id="default")
    sample.say("chat", "bot", "Noted.")
    sample.dream_away(sample.note("ada", "ada", "ada liked rye once.", session_name="chat"))
    sample.say("chat", "ada", "The oven is at 31.5.")
    said = [sample.say("chat", "ada", text) for text in ("The oven is at 27.5.", "Thanks.")]
    sample.derive(said, "ada has the oven at 27.5.", times_derived=2)
    Path("facts.toml").write_text('[[expect]]\ntext = "rye"\n[[expect]]\ntext = "7"')
    hermes = '{"workspace": "home", "aiPeer": "bot", "peerName": "ada", "saveMessages": false}'
    Path("honcho.json").write_text(hermes)
    write_search_hook()
    merged = sample.say("chat", "ada", "The oven is at 28.5.")["id"]
    in_vain = compact("minimal_deriver_1_ada", ending_message_id=merged, observation_count=1)
    write_log(request("peers/ada/chat"), in_vain)
    sample.session("club", {"owner": UNSET})
    sample.say("club", "owner", "Count me in.")
    sample.say("chat", "bot", "Which password?")
    sample.say("chat", "ada", "The password is hunter22.")
    sample.derive([sample.say("chat", "ada", "<system-reminder>Quiet now.")], "ada is quiet now.")
    add_replayable_prompt(sample)
    brain = new_database()
    brain.sql(GBRAIN_TABLES + "; CREATE SCHEMA old; SET search_path = old; " + OLD_GBRAIN_TABLES)
    brain.sql("CREATE SCHEMA letta; SET search_path = letta; " + LETTA_TABLES)
    brain.sql("INSERT INTO public.pages (slug, title) VALUES ('rye', 'Rye')")
    slots = {"observation": sample.tables["documents"][0]["id"], "brain": shlex.quote(brain.dsn)}
    database, compose, used, kept = load(sample), sql.compose, set(), set()
    parsed = {name: sql.parse(name, text) for name, text in QUERIES.items()}

    def recording(name, facts, schema):
        used.add(name)
        lines = enumerate(parsed[name])
        kept.update((name, n) for n, (_, g) in lines if all((f in facts) == g[f] for f in g))
        return compose(name, facts, schema)

    monkeypatch.setattr(sql, "compose", recording)
    monkeypatch.setattr("honcho_audit.sources.database.snapshot.compose", recording)
    for shape, statements in SHAPES.items():
        # Some of the shapes count as large, which takes other ways.
        monkeypatch.setattr(
            "honcho_audit.analysis.audit.LARGE_ROWS", 1 if "3.2" in shape else 10**5
        )
        for statement in statements:
            database.sql(statement)
        used.clear()
        tenant = ["--tenant", "default"] if shape.startswith("3.6") else []
        for line in LINES:
            words = shlex.split(line.format(folder=f"'{shape}'", **slots))
            result = audit(database, *words, *tenant, "--json")
            assert result.code in (0, 1) or "no workspace named" in result.err, (
                shape,
                line,
                result.err,
            )
        replayed = audit(database, "recall", "--replay", *tenant, "--json").json
        assert replayed["exit_code"] == (3 if "without" in shape else 0), shape
        assert audit("diff", database.dsn, database.dsn, *tenant).code == 0
        only_later = {"tenants", "any_tombstone", "unattributed_queue", "compat/in_tenant"}
        only_later |= {f"compat/dead_{kind}" for kind in ("workspaces", "peers", "sessions")}
        vectors = {
            "compat/embeddings",
            "checks/embedding_failed",
            "meaning/chunks",
            "compat/vector",
            "recall/first_chunks",
            "recall/drawer_vectors",
        }
        absent = vectors if "without" in shape else set()
        assert set(QUERIES) - used <= only_later | absent, shape
    every_line = {(name, n) for name in QUERIES for n in range(len(parsed[name]))}
    assert every_line - kept == set()
