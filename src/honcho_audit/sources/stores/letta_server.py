"""A Letta server's archival passages, messages and blocks, from its own Postgres."""

from collections.abc import Iterator, Mapping
from datetime import datetime
from typing import Any

from ...errors import AuditError
from ...records import Record
from ...text import listed
from ..database.snapshot import Snapshot
from .letta_messages import SUBAGENT_TAG, turns_in
from .model import Entry, StoreAgent

_COLUMNS = {
    "agents": "id name agent_type is_deleted",
    "agents_tags": "agent_id tag",
    "archives": "id is_deleted",
    "archives_agents": "archive_id agent_id",
    "archival_passages": "id archive_id text created_at is_deleted",
    "block": "id label value updated_at is_deleted",
    "blocks_agents": "block_id agent_id",
    "messages": "id agent_id role name text content tool_calls sequence_id created_at is_deleted",
}
# These are handed another agent's conversation as their prompt.
_BACKGROUND_TYPES = ["sleeptime_agent", "voice_sleeptime_agent"]
# A message can hold images.
_MESSAGES_AT_ONCE = 50


class LettaSchema(Record):
    schema: str
    columns: list[str]
    sees_every_row: bool


class _LettaAgent(Record):
    id: str
    name: str | None
    talks_to_people: bool


class _LettaOwners(Record):
    id: str
    agent_ids: list[str]


class _LettaPassage(Record):
    id: str
    archive_id: str
    text: str
    created_at: datetime | None


class _LettaBlock(Record):
    id: str
    label: str
    text: str
    updated_at: datetime | None


def schemas_in(db: Snapshot) -> list[LettaSchema]:
    return db.rows("letta/tables", LettaSchema, tables=list(_COLUMNS))


def read_server(db: Snapshot, schemas: list[LettaSchema]) -> Iterator[Entry]:
    for schema in schemas:
        _require_readable(schema)
        db.schema = schema.schema
        rows = db.rows("letta/agents", _LettaAgent, types=_BACKGROUND_TYPES, tag=SUBAGENT_TAG)
        agents = {row.id: StoreAgent(row.id, row.name) for row in rows}
        owners = {
            row.id: tuple(agents[key] for key in row.agent_ids if key in agents)
            for row in db.pages("letta/owners", _LettaOwners)
        }
        yield from _notes(db, owners)
        yield from _messages(db, {row.id: agents[row.id] for row in rows if row.talks_to_people})


def _require_readable(schema: LettaSchema) -> None:
    needed = (f"{table}.{name}" for table, names in _COLUMNS.items() for name in names.split())
    if missing := [column for column in needed if column not in schema.columns]:
        raise AuditError(
            f"Letta's tables in schema {schema.schema} are not those of its 0.16: they lack "
            f"{listed(missing)}.",
            "Upgrade that server, or export its agents as .af files and name those.",
        )
    if not schema.sees_every_row:
        raise AuditError(
            f"This role cannot read every row in schema {schema.schema}.",
            "Connect as Letta's own role, or as one with SELECT and BYPASSRLS.",
        )


def _notes(db: Snapshot, owners: Mapping[str, tuple[StoreAgent, ...]]) -> Iterator[Entry]:
    for passage in db.pages("letta/passages", _LettaPassage):
        place, agents = f"archival {passage.id}", owners.get(passage.archive_id, ())
        yield Entry(passage.text, place, time=passage.created_at, agents=agents)
    for block in db.pages("letta/blocks", _LettaBlock):
        place, agents = f"block {block.label} ({block.id})", owners.get(block.id, ())
        yield Entry(block.text, place, None, block.updated_at, None, "last change", agents=agents)


def _messages(db: Snapshot, agents: Mapping[str, StoreAgent]) -> Iterator[Entry]:
    for message in db.pages("letta/messages", dict[str, Any], page_rows=_MESSAGES_AT_ONCE):
        if agent := agents.get(message["agent_id"]):
            blank = Entry("", message["id"], time=message["created_at"], agents=(agent,))
            yield from turns_in(message, blank)
