"""Letta Code's local conversations, whose records have the same outline as OpenClaw's."""

import json
from base64 import urlsafe_b64encode
from collections.abc import Iterator
from contextlib import suppress
from dataclasses import replace
from itertools import islice
from pathlib import Path
from typing import Any

from ...files import note_inputs
from ...honcho import dig
from ...text import stored_time
from .jsonl import records
from .letta_messages import SUBAGENT_TAG, turns_in
from .model import NO_TEXT, Entry, Item, StoreAgent, Unreadable
from .turns import Exchanges

_FORMATS = ("pi-session-entry-jsonl", "pi-ai-message-jsonl")
_TELLING_RECORDS = 5
_MAX_SIDE_FILE_BYTES = 2**20


def wrote(path: Path, first: dict[str, Any]) -> bool:
    """`first` is a record of the file. Its header alone could be either program's."""
    if first.get("type") != "session":
        return _agent_id(_message_in(first)) is not None
    manifest = _side_file(path.with_name("manifest.json"))
    if path.name == "messages.jsonl" and dig(manifest, "message_format") in _FORMATS:
        return True
    opening = (item for item in islice(records(path), _TELLING_RECORDS) if isinstance(item, tuple))
    return any(_agent_id(_message_in(record)) for _, record in opening)


def read_conversation(path: Path) -> Iterator[Item]:
    exchanges, started = Exchanges(), None
    agents: dict[str | None, tuple[str | None, bool]] = {None: (None, False)}
    for item in records(path):
        if isinstance(item, Unreadable):
            yield item
        elif (record := item[1]).get("type") == "session":
            started = stored_time(record.get("timestamp"))
            yield NO_TEXT
        elif message := _message_in(record):
            yield NO_TEXT
            agent_id = _agent_id(message)
            if agent_id and agent_id not in agents:
                about = _side_file(file := _agent_file(path, agent_id))
                agents[agent_id] = _name_and_kind(about)
                if about == {}:
                    yield Unreadable(file, "damaged, so a subagent's prompts may count as typed")
            name, is_subagent = agents[agent_id]
            if is_subagent or dig(message, "metadata", "compaction"):
                continue
            time = stored_time(dig(message, "metadata", "created_at") or record.get("timestamp"))
            blank = Entry(
                "",
                f"line {item[0]}",
                time=time,
                conversation=str(dig(message, "metadata", "conversation_id") or path.parent.name),
                # A fork's copies get new ids, and keep these.
                record_id=f"{time} {message['role']} {message.get('otid')}" if time else None,
                agents=(StoreAgent(agent_id, name),) if agent_id else (),
            )
            is_a_copy = bool(time and started and time < started)
            yield from _read(message, blank, exchanges, expected=not is_a_copy)
    yield from exchanges.end_turn()


def _read(
    message: dict[str, Any], blank: Entry, exchanges: Exchanges, *, expected: bool
) -> Iterator[Entry]:
    for turn in turns_in(message, blank):
        if turn.kind != "speech":
            yield turn
        elif turn.role == "user":
            yield from exchanges.prompt(replace(turn, expected=expected))
        else:
            finished = message.get("stopReason") not in ("error", "aborted", "toolUse")
            answers = finished and exchanges.waiting is not None
            yield from exchanges.reply(replace(turn, expected=expected and answers))
            if finished and answers:
                # What follows without a typed prompt answers a schedule or a finished task.
                yield from exchanges.end_turn()


def _message_in(record: dict[str, Any]) -> dict[str, Any]:
    """In the older format, the record is the message."""
    message = record.get("message") if record.get("type") == "message" else record
    return message if isinstance(message, dict) and {"role", "content"} <= message.keys() else {}


def _agent_id(message: dict[str, Any]) -> str | None:
    metadata = message.get("metadata")
    if isinstance(metadata, dict) and {"agent_id", "conversation_id"} <= metadata.keys():
        return str(metadata["agent_id"] or "") or None
    return None


def _agent_file(conversation: Path, agent_id: str) -> Path:
    stem = urlsafe_b64encode(agent_id.encode(errors="replace")).decode().rstrip("=")
    return conversation.resolve().parent.parent.parent / "agents" / f"{stem}.json"


def _name_and_kind(agent: object) -> tuple[str | None, bool]:
    """The agent's name, and whether it is a subagent."""
    name, tags = dig(agent, "name"), dig(agent, "tags")
    return name if isinstance(name, str) else None, isinstance(tags, list) and SUBAGENT_TAG in tags


def _side_file(path: Path) -> dict[str, Any] | None:
    """None if it is absent, as beside a copied conversation, and empty if it cannot be read."""
    with suppress(OSError, ValueError, RecursionError):
        if not path.is_file():
            return None
        note_inputs(path)
        if path.stat().st_size <= _MAX_SIDE_FILE_BYTES:
            document = json.loads(path.read_bytes())
            return document if isinstance(document, dict) else {}
    return {}
