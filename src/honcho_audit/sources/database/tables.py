"""The columns that the audit reads, and the types that a loaded dump gives them."""

from collections.abc import Collection

from ...states import Need

_SHARED = "tenant_id workspace_name"
_SETTINGS = "configuration metadata internal_metadata created_at deleted_at"
_VECTOR = "embedding sync_state sync_attempts"

TABLES: dict[str, list[str]] = {
    table: columns.split()
    for table, columns in {
        "alembic_version": "version_num",
        "tenants": "tenant_id derivation_paused",
        "workspaces": f"tenant_id name {_SETTINGS}",
        "peers": f"{_SHARED} name {_SETTINGS}",
        "sessions": f"{_SHARED} id name is_active {_SETTINGS}",
        "session_peers": f"{_SHARED} session_name peer_name configuration joined_at left_at",
        "messages": f"{_SHARED} id public_id session_name peer_name content token_count "
        "seq_in_session metadata created_at deleted_at",
        "message_embeddings": f"{_SHARED} id message_id session_name peer_name created_at "
        f"{_VECTOR}",
        "collections": f"{_SHARED} observer observed internal_metadata created_at",
        "documents": f"{_SHARED} id observer observed session_name content level times_derived "
        f"source_ids internal_metadata created_at deleted_at {_VECTOR}",
        "document_sources": f"{_SHARED} derived_id source_id position",
        "conclusion_source_messages": f"{_SHARED} conclusion_id message_id",
        "queue": f"{_SHARED} id message_id task_type work_unit_key payload processed error "
        "created_at",
        "queue_item_batches": "tenant_id work_unit_key pending_count",
        "active_queue_sessions": "tenant_id work_unit_key last_updated",
        "ingest_records": f"{_SHARED} message_public_id derivation reasoning_disabled created_at",
        "dream_runs": f"{_SHARED} id observer observed status started_at",
        "dream_run_changes": f"{_SHARED} id run_id kind conclusion_id level content session_name "
        "replaced_by peer_card_before peer_card_after created_at",
    }.items()
}
CORE_TABLES = (
    "workspaces", "peers", "sessions", "session_peers",
    "messages", "collections", "documents", "queue",
)  # fmt: skip
VECTOR_TABLES = {Need.OBSERVATION_VECTORS: "documents", Need.MESSAGE_VECTORS: "message_embeddings"}
ALL_VECTORS = tuple(VECTOR_TABLES.values())
INDEXES = {
    "messages": (
        "id", "public_id", "workspace_name, session_name, id",
        "workspace_name, session_name, seq_in_session",
    ),
    "documents": ("id", "session_name", "created_at"),
    "message_embeddings": ("message_id",),
    "queue": ("message_id",),
    "document_sources": ("derived_id",),
    "conclusion_source_messages": ("conclusion_id", "message_id"),
}  # fmt: skip

_TYPES = {
    **dict.fromkeys(("configuration", "metadata", "internal_metadata"), "jsonb"),
    **dict.fromkeys(("payload", "source_ids", "peer_card_before", "peer_card_after"), "jsonb"),
    **dict.fromkeys(("is_active", "processed", "derivation_paused"), "boolean"),
    "reasoning_disabled": "boolean",
    **dict.fromkeys(("token_count", "times_derived", "sync_attempts", "position"), "integer"),
    **dict.fromkeys(("messages.id", "queue.id", "queue.message_id", "seq_in_session"), "bigint"),
    "message_embeddings.id": "bigint",
    "pending_count": "integer",
    "last_updated": "timestamptz",
}


def column_type(table: str, column: str, *, vectors: Collection[str] = ALL_VECTORS) -> str:
    if column not in TABLES[table] or (column == "embedding" and table not in vectors):
        # This type keeps one byte of any text, so embeddings take no room and NULL stays NULL.
        return '"char"'
    fallback = "timestamptz" if column.endswith("_at") else "text"
    return _TYPES.get(f"{table}.{column}") or _TYPES.get(column, fallback)


def is_honcho(tables: Collection[str]) -> bool:
    """Other applications have `messages` or `documents` too, but not these together."""
    found = set(tables)
    return (
        found >= {"workspaces", "peers"}
        or found >= {"session_peers"}
        or found >= {"apps", "collections", "active_queue_sessions"}
    )
