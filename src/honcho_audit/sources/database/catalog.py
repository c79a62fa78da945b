"""Finds Honcho in a database: its schema, its release and the tenant to audit."""

from collections import defaultdict

from ...errors import AuditError, EmptyScopeError, UsageError, suggest
from ...honcho.releases import BEFORE_3_0, RELEASES, SUPPORTED
from ...records import Record
from ...text import listed
from .failures import ROW_SECURITY_REMEDY
from .snapshot import Snapshot
from .tables import CORE_TABLES, TABLES, is_honcho

_SINCE_3_0 = {"documents.deleted_at", "documents.source_ids", "documents.sync_state"}
_DREAM_HISTORY = {
    "readable.dream_runs",
    "readable.dream_run_changes",
    "dream_run_changes.replaced_by",
}
_INGEST = {
    f"ingest_records.{column}"
    for column in ("message_public_id", "derivation", "reasoning_disabled", "created_at")
}


class Relation(Record):
    schema: str
    name: str
    columns: list[str]
    has_other_vectors: bool
    readable: bool
    row_security: bool
    tenant_policy: bool


def attach_honcho(db: Snapshot, schema: str | None, tenant: str | None) -> list[str]:
    """Points the snapshot at one Honcho and one tenant. Returns warnings."""
    schemas: dict[str, dict[str, Relation]] = defaultdict(dict)
    for relation in db.rows("catalog", Relation, tables=[*TABLES, "apps"]):
        schemas[relation.schema][relation.name] = relation
    db.schema = _choose_schema([name for name in schemas if is_honcho(schemas[name])], schema)
    tables = schemas[db.schema]
    for table in tables.values():
        db.facts |= {table.name, *(f"{table.name}.{column}" for column in table.columns)}
        if table.readable:
            db.facts.add(f"readable.{table.name}")
    if "documents.embedding" in db.facts:
        # Unlike the column's own fact, this one holds where no vector is to be read.
        db.facts.add("vector_column")
    if not any(table.has_other_vectors for table in tables.values()):
        db.facts.add("pgvector")
    warnings = _check_release(db, tables)
    warnings += _pass_row_security(db, tables, tenant)
    warnings += _choose_tenant(db, tenant)
    if "sessions.deleted_at" in db.facts and db.value("any_tombstone"):
        db.facts.add("tombstones")
    if db.facts >= _DREAM_HISTORY:
        db.facts.add("dream_history")
    if db.facts >= {*_INGEST, "readable.ingest_records"}:
        db.facts.add("ingest")
    elif "ingest_records" in db.facts:
        warnings.append(
            "ingest_records may not be read by this role, or has other columns than expected. "
            "Imports whose derivation was deferred will look as if they gave nothing."
        )
    return warnings


def _choose_schema(candidates: list[str], wanted: str | None) -> str:
    if not candidates:
        raise AuditError(
            "This database holds no Honcho tables.",
            "Use the database in Honcho's DB_CONNECTION_URI, after Honcho has run its migrations.",
        )
    if wanted is None and len(candidates) > 1:
        raise UsageError(
            f"Several schemas hold Honcho: {listed(candidates, 8)}.", "Choose one with --schema."
        )
    if wanted is not None and wanted not in candidates:
        raise AuditError(
            f"Schema {wanted} holds no Honcho tables.",
            f"They are in {listed(candidates, 8)}: correct --schema, DB_SCHEMA or ?schema=.",
        )
    return wanted or candidates[0]


def _check_release(db: Snapshot, tables: dict[str, Relation]) -> list[str]:
    revisions = db.column("revision") if "readable.alembic_version" in db.facts else []
    missing = sorted(set(CORE_TABLES) - set(tables))
    lacks_columns = "documents" in tables and not db.facts >= _SINCE_3_0
    if lacks_columns or BEFORE_3_0.intersection(revisions) or ("apps" in tables and missing):
        raise AuditError(
            f"This database is from Honcho 2.x or earlier; {SUPPORTED} is supported.",
            "Upgrade Honcho, which migrates the rows, then audit it.",
        )
    if missing:
        raise AuditError(
            f"Honcho's tables are incomplete here: no {listed(missing, 8)}.",
            "Finish Honcho's migrations, or dump the whole database, with all its rows.",
        )
    if revisions and all(revision in RELEASES for revision in revisions):
        return []
    which = f"revision {listed(revisions)} is unknown" if revisions else "revision is not readable"
    return [
        f"Honcho's schema {which}, and may be newer than {SUPPORTED}. It is audited by the "
        "columns that it has; rules that changed since are not known."
    ]


def _pass_row_security(db: Snapshot, tables: dict[str, Relation], tenant: str | None) -> list[str]:
    guarded = [table for table in tables.values() if table.row_security]
    if not guarded:
        return []
    if tenant is None or not all(table.tenant_policy for table in guarded):
        raise AuditError(
            f"Row-level security would hide rows of {listed(t.name for t in guarded)}.",
            ROW_SECURITY_REMEDY,
        )
    db.set_local(row_security="on", **{"app.tenant": tenant})
    db.facts.add("row_security")
    return [f"Row-level security applies: only rows that it shows to tenant {tenant} were read."]


def _choose_tenant(db: Snapshot, wanted: str | None) -> list[str]:
    if "workspaces.tenant_id" not in db.facts:
        if wanted is not None:
            raise UsageError("This Honcho is older than 3.6 and has no tenants.", "Drop --tenant.")
        return []
    tenants = db.column("tenants")
    if wanted is None and len(tenants) > 1:
        raise UsageError(
            f"This database holds several tenants: {listed(tenants, 8)}.",
            "Choose one with --tenant.",
        )
    if wanted is not None and wanted not in tenants:
        raise EmptyScopeError(f"Tenant {wanted} has no workspace.", suggest(wanted, tenants))
    db.values["tenant"] = wanted or next(iter(tenants), "")
    if "queue.tenant_id" in db.facts and (len(tenants) > 1 or "row_security" in db.facts):
        db.facts.add("shared_queue")
        if unattributed := db.value("unattributed_queue"):
            return [
                f"Unattributed queue rows, left out: {unattributed:,}. They name no tenant, and "
                "several tenants have a workspace of their name."
            ]
    return []
