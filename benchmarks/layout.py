"""Empty tables with the columns that the audit reads, indexed on what Honcho indexes."""

from honcho_audit.sources.database.tables import TABLES, column_type
from honcho_audit.sources.demo.builder import Sample

REVISIONS = {"3.0": "e4eba9cfaa6f", "3.6": "4f9c2a7e8d31"}
_LATER_TABLES = {
    *("tenants", "document_sources", "conclusion_source_messages", "queue_item_batches"),
    *("dream_runs", "dream_run_changes", "ingest_records"),
}
# The indexes on one column matter most: under stale statistics the planner takes them for narrow.
_SINGLE = {
    "messages": "created_at peer_name workspace_name",
    "documents": "observed observer session_name workspace_name sync_state",
    "message_embeddings": "message_id peer_name session_name sync_state workspace_name",
    "collections": "created_at observed observer workspace_name",
    "queue": "id created_at processed workspace_name",
    "sessions": "workspace_name",
    "peers": "workspace_name",
}
# From 3.6 each of these starts with the tenant.
_KEYS = {
    "workspaces": ["name"],
    "peers": ["name, workspace_name"],
    "sessions": ["name, workspace_name"],
    "session_peers": ["workspace_name, session_name, peer_name"],
    "collections": ["observer, observed, workspace_name"],
    "messages": ["id", "public_id", "workspace_name, session_name, seq_in_session"],
    "documents": ["id"],
}
_SHARED = [
    *("documents USING gin (source_ids)", "documents (deleted_at) WHERE deleted_at IS NOT NULL"),
    *("queue (work_unit_key, processed, id)", "queue (message_id) WHERE message_id IS NOT NULL"),
]
_OTHERS = {
    "3.0": ["messages (session_name, id) INCLUDE (created_at)", "documents (created_at)"],
    "3.6": [
        "messages (tenant_id, workspace_name, peer_name, created_at)",
        "messages (tenant_id, workspace_name, session_name, id) INCLUDE (created_at, token_count)",
        "documents (tenant_id, workspace_name, session_name)",
        "documents (tenant_id, observer, observed, workspace_name, created_at)",
        "documents (tenant_id, workspace_name, created_at, id) WHERE deleted_at IS NULL",
        "documents (tenant_id, id) "
        "WHERE source_ids IS NOT NULL OR internal_metadata ?| '{source_ids, premise_ids}'",
        "document_sources (tenant_id, derived_id, source_id)",
        "document_sources (source_id, workspace_name)",
        "conclusion_source_messages (tenant_id, conclusion_id, message_id)",
        "conclusion_source_messages (message_id, workspace_name)",
        "session_peers (tenant_id, workspace_name, peer_name, session_name)",
        *(f"{table} (tenant_id, workspace_name, created_at)" for table in ("sessions", "peers")),
    ],
}
_FOR_TEXT = {
    "3.0": ["messages USING gin (to_tsvector('english', content))"],
    "3.6": [
        "messages USING gin (tenant_id, workspace_name, to_tsvector('english', content))",
        "messages USING gin (tenant_id, workspace_name, content gin_trgm_ops)",
    ],
}


def create_tables(connection, release, vector_type):
    layout = Sample("bench", tenant="default" if release == "3.6" else None)
    for table in TABLES.keys() - (set() if layout.tenant else _LATER_TABLES):
        columns = [
            f"{name} {vector_type if name == 'embedding' else column_type(table, name)}"
            + " DEFAULT 'default'" * (name == "tenant_id")
            for name in layout.columns(table)
        ]
        connection.execute(
            f"CREATE TABLE {table} ({', '.join(columns)}) WITH (autovacuum_enabled = false)"
        )
    connection.execute("INSERT INTO alembic_version VALUES (%s)", [REVISIONS[release]])


def create_indexes(connection, release, *, for_text=False):
    tenant = "tenant_id, " * (release == "3.6")
    for table, keys in _KEYS.items():
        for key in keys:
            connection.execute(f"CREATE UNIQUE INDEX ON {table} ({tenant}{key})")
    if for_text:
        connection.execute("CREATE EXTENSION pg_trgm; CREATE EXTENSION btree_gin")
    single = [f"{table} ({name})" for table, names in _SINGLE.items() for name in names.split()]
    for index in (*single, *_SHARED, *_OTHERS[release], *_FOR_TEXT[release] * for_text):
        connection.execute(f"CREATE INDEX ON {index}")
