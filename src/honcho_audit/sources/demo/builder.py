"""Writes Honcho-shaped rows as a plain dump, which then loads like any other."""

import base64
import hashlib
import json
from collections import Counter
from dataclasses import dataclass, field
from datetime import UTC, datetime, timedelta
from itertools import product
from typing import Any

from ..database.tables import CORE_TABLES, TABLES, column_type

Row = dict[str, Any]

AGENT = {"observe_me": False, "observe_others": True}
USER = {"observe_me": True, "observe_others": False}
UNSET = {"observe_me": None, "observe_others": None}

_TABLES_3_0 = (*CORE_TABLES, "alembic_version", "message_embeddings", "active_queue_sessions")
_COPY_ESCAPES = str.maketrans({"\\": r"\\", "\n": r"\n", "\r": r"\r", "\t": r"\t"})


@dataclass
class Sample:
    """Each row is stamped with a clock that moves forward as rows are added."""

    workspace: str
    now: datetime = datetime(2026, 3, 9, 9, 0, tzinfo=UTC)
    tenant: str | None = None
    """With a tenant, the tables have the shape of 3.6; without, of 3.0."""
    tables: dict[str, list[Row]] = field(default_factory=lambda: {name: [] for name in TABLES})
    _known: dict[tuple[object, ...], Row] = field(default_factory=dict)
    _turns: Counter[tuple[str, str]] = field(default_factory=Counter)

    def wait(self, **length: float) -> None:
        self.now += timedelta(**length)

    def add(self, table: str, **columns: Any) -> Row:
        shared: Row = {
            "tenant_id": self.tenant,
            "workspace_name": self.workspace,
            "created_at": self.now,
        }
        row: Row = shared | {"configuration": {}, "metadata": {}, "internal_metadata": {}} | columns
        self.tables[table].append(row)
        return row

    def once(self, table: str, **key: str) -> Row:
        identity = (self.tenant, self.workspace, table, *key.values())
        if identity not in self._known:
            self._known[identity] = self.add(table, **key)
        return self._known[identity]

    def new_id(self, table: str) -> str:
        digest = hashlib.sha256(f"{table} {len(self.tables[table])}".encode()).digest()
        return base64.urlsafe_b64encode(digest).decode()[:21]

    def session(self, name: str, members: dict[str, Any], **columns: Any) -> Row:
        self.once("workspaces", name=self.workspace)
        for peer, configuration in members.items():
            self.once("peers", name=peer)
            membership = self.once("session_peers", session_name=name, peer_name=peer)
            membership |= {"configuration": configuration, "joined_at": self.now}
        row = self.once("sessions", name=name)
        row |= {"id": self.new_id("sessions"), "is_active": True} | columns
        return row

    def say(self, session: str, peer: str, text: str, **columns: Any) -> Row:
        self.wait(seconds=20)
        self._turns[self.workspace, session] += 1
        place = {"session_name": session, "peer_name": peer}
        values = {
            "id": len(self.tables["messages"]) + 1,
            "public_id": self.new_id("messages"),
            "content": text,
            "token_count": len(text) // 4 + 1,
            "seq_in_session": self._turns[self.workspace, session],
        }
        message = self.add("messages", **place | values | columns)
        synced = {"sync_state": "synced", "sync_attempts": 0}
        self.add("message_embeddings", message_id=message["public_id"], **place | synced)
        return message

    def enqueue(self, message: Row, observers: list[str], **columns: Any) -> Row:
        session, peer = message["session_name"], message["peer_name"]
        values = {
            "id": len(self.tables["queue"]) + 1,
            "message_id": message["id"],
            "task_type": "representation",
            "work_unit_key": f"representation:{self.workspace}:{session}:{peer}",
            "payload": {"observed": peer, "observers": observers, "session_name": session},
            "processed": True,
            "tenant_id": None,
        }
        return self.add("queue", **values | columns)

    def heartbeat(self, **columns: Any) -> Row:
        values = {"id": len(self.tables["queue"]) + 1, "task_type": "reconciler", "processed": True}
        values |= {"work_unit_key": "reconciler:sync_vectors", "payload": {}}
        return self.add("queue", workspace_name=None, tenant_id=None, **values | columns)

    def purge(self) -> None:
        """Honcho's cleanup of successful queue items, which leaves an item of its own."""
        queue = self.tables["queue"]
        queue[:] = [row for row in queue if not row["processed"] or row.get("error")]
        for number, row in enumerate(queue, 1):
            row["id"] = number
        self.heartbeat(work_unit_key="reconciler:cleanup_queue")

    def clone(self, session: str, name: str) -> None:
        def rows(table: str) -> list[Row]:
            place = (self.workspace, session)
            return [
                r for r in self.tables[table] if (r["workspace_name"], r["session_name"]) == place
            ]

        self.session(
            name, {row["peer_name"]: row["configuration"] for row in rows("session_peers")}
        )
        for row in rows("messages"):
            ids = {"id": len(self.tables["messages"]) + 1, "public_id": self.new_id("messages")}
            self.add("messages", **row | ids | {"session_name": name, "created_at": self.now})
            self._turns[self.workspace, name] += 1

    def join_scope(self, session: str, scope: str, state: str = "completed") -> list[Row]:
        """The copies that Honcho makes of what the speakers' own drawers have from the session."""
        peer = f"scope.{scope}"
        self.session(session, {peer: AGENT})
        stored = self.once("peers", name=peer)["internal_metadata"]
        stored.setdefault("backfill_status", {})[session] = {"state": state}
        copies = []
        for row in list(self.tables["documents"]) if state == "completed" else ():
            place = (row["workspace_name"], row.get("session_name"), row["observer"], row["level"])
            if place == (self.workspace, session, row["observed"], "explicit"):
                link = row["internal_metadata"] | {"copied_from": row["id"]}
                columns = {"session_name": session, "internal_metadata": link}
                copies.append(self.note(peer, row["observed"], row["content"], **columns))
        return copies

    def note(self, observer: str, observed: str, text: str, **columns: Any) -> Row:
        """An observation as the API writes it."""
        self.once("collections", observer=observer, observed=observed)
        values = {"id": self.new_id("documents"), "content": text, "level": "explicit"}
        counters = {"times_derived": 1, "sync_state": "synced", "sync_attempts": 0}
        drawer = {"observer": observer, "observed": observed}
        return self.add("documents", **drawer | values | counters | columns)

    def derive(
        self, batch: list[Row], text: str, *others: str, after: float = 5, **columns: Any
    ) -> list[Row]:
        """An observation in the speaker's own drawer, and a copy for each other observer."""
        self.wait(seconds=after)
        speaker = batch[0]["peer_name"]
        link = {
            "session_name": batch[0]["session_name"],
            "internal_metadata": {"message_ids": [message["id"] for message in batch]},
        }
        return [self.note(name, speaker, text, **link | columns) for name in (speaker, *others)]

    def cite(self, copies: list[Row], *messages: Row) -> None:
        for row, message in product(copies, messages):
            link = {"conclusion_id": row["id"], "message_id": message["public_id"]}
            self.add("conclusion_source_messages", **link)

    def deduce(self, premises: list[Row], text: str, **columns: Any) -> Row:
        values = {
            "level": "deductive",
            "source_ids": [premise["id"] for premise in premises],
            "internal_metadata": {"message_ids": []},
        }
        return self.note(premises[0]["observer"], premises[0]["observed"], text, **values | columns)

    def dream(self, observer: str, observed: str) -> None:
        drawer = (self.workspace, observer, observed, "explicit")
        count = sum(
            (row["workspace_name"], row["observer"], row["observed"], row["level"]) == drawer
            for row in self.tables["documents"]
        )
        dream = {"last_dream_at": self.now.isoformat(), "last_dream_document_count": count}
        collection = self.once("collections", observer=observer, observed=observed)
        collection["internal_metadata"] = {"dream": dream}

    def dream_run(self, observer: str, observed: str, status: str = "completed") -> Row:
        values = {"id": self.new_id("dream_runs"), "status": status, "started_at": self.now}
        return self.add("dream_runs", observer=observer, observed=observed, **values)

    def dream_away(self, observation: Row, replacement: Row | None = None) -> Row:
        """A dream of 3.6 removes it. Honcho drops the row itself a few minutes later."""
        observation["deleted_at"] = self.now
        return self.add(
            "dream_run_changes",
            id=len(self.tables["dream_run_changes"]) + 1,
            run_id=self.dream_run(observation["observer"], observation["observed"])["id"],
            kind="removed",
            conclusion_id=observation["id"],
            replaced_by=replacement["id"] if replacement else None,
            **{name: observation.get(name) for name in ("level", "content", "session_name")},
        )

    def card(self, observer: str, observed: str, entries: Any) -> None:
        slot = "peer_card" if observer == observed else f"{observed}_peer_card"
        self.once("peers", name=observer)["internal_metadata"][slot] = entries

    def summary(self, session: str, text: str) -> None:
        short = {"content": text, "created_at": self.now.isoformat()}
        summaries = {"summaries": {"honcho_chat_summary_short": short}}
        self.once("sessions", name=session)["internal_metadata"] = summaries

    def columns(self, table: str) -> list[str]:
        later = {"tenant_id"} if table == "documents" else {"tenant_id", "deleted_at"}
        return [name for name in TABLES[table] if self.tenant or name not in later]

    def dump(self, schema: str = "public") -> bytes:
        revision = [{"version_num": "4f9c2a7e8d31" if self.tenant else "e4eba9cfaa6f"}]
        lines = ["-- PostgreSQL database dump"]
        for table in TABLES if self.tenant else _TABLES_3_0:
            columns = self.columns(table)
            lines.append(f"COPY {schema}.{table} ({', '.join(columns)}) FROM stdin;")
            for row in self.tables[table] or (revision if table == "alembic_version" else []):
                lines.append("\t".join(_field(table, name, row.get(name)) for name in columns))
            lines.append(r"\.")
        return "\n".join([*lines, "-- PostgreSQL database dump complete", ""]).encode()


def _field(table: str, column: str, value: object) -> str:
    if column_type(table, column) == "jsonb":
        # Like Honcho, this stores None as JSON null rather than SQL NULL.
        value = json.dumps(value, ensure_ascii=False)
    return r"\N" if value is None else str(value).translate(_COPY_ESCAPES)
