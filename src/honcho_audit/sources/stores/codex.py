"""Codex's sessions, which it calls rollouts."""

import re
from collections.abc import Iterator
from dataclasses import replace
from pathlib import Path
from typing import Any

from ...honcho import dig
from ...text import stored_time
from .harness import injected, typed_and_injected
from .jsonl import records
from .model import NO_TEXT, Entry, Item, Unreadable, text_blocks
from .turns import Exchanges

_TYPES = ("session_meta", "response_item", "event_msg", "turn_context", "compacted")
_AGENTS_FILE = re.compile(r"# (\S+) instructions\b[^\n]*\s*<INSTRUCTIONS>|<user_instructions>")
# For releases that do not label their blocks. A person may well open a prompt with <b> or <div>.
_TAGGED = re.compile(r"<(skill|[a-z]+[_ ][a-z_ ]+?)(?: \w+=[^<>]*)?>(.*)</\1>\Z", re.DOTALL)
_BOOKKEEPING = (
    "<environment_context>", "<turn_aborted>", "<user_shell_command>", "<skill>",
    "<subagent_notification>", "Another language model started to solve this problem",
    "Warning: apply_patch was requested via", "Warning: The maximum number of unified exec",
)  # fmt: skip
_IMAGE_WRAPPER = re.compile(r"</?image\b[^<>]*>")
_EDITOR_CONTEXT = re.compile(
    r"\A# (?:Context from my IDE setup|Files mentioned by the user):.*\n## My request for Codex:",
    re.DOTALL,
)


def is_record(record: dict[str, Any]) -> bool:
    return record.get("type") in _TYPES and isinstance(record.get("payload"), dict)


def read_session(path: Path) -> Iterator[Item]:
    exchanges, session = Exchanges(), None
    for item in records(path):
        if isinstance(item, Unreadable):
            yield item
        elif is_record(record := item[1]):
            yield NO_TEXT
            if session is None:
                session = record["payload"] if record["type"] == "session_meta" else {}
            # A subagent's prompts are another agent's, or copies of its parent's.
            if dig(session, "source", "subagent"):
                return
            blank = Entry(
                "",
                f"line {item[0]}",
                time=stored_time(record.get("timestamp")),
                conversation=str(session.get("id") or path.stem),
                record_id=str(record["payload"].get("id") or "") or None,
            )
            yield from _read(record, blank, exchanges)
    yield from exchanges.end_turn()


def _read(record: dict[str, Any], blank: Entry, exchanges: Exchanges) -> Iterator[Entry]:
    payload = record["payload"]
    kind, role = (record["type"], payload.get("type")), payload.get("role")
    if record["type"] == "compacted":
        # The model's summary was stored just before, as if it were a reply.
        exchanges.replies.take_back_if_in(str(payload.get("message")))
    elif kind == ("event_msg", "turn_aborted"):
        yield from exchanges.end_turn(expected=False)
    elif kind != ("response_item", "message"):
        return
    elif role == "user":
        yield from _prompt(payload, blank, exchanges)
    elif role == "developer":
        yield from _from_hooks(payload, blank)
    elif role == "assistant" and (text := "\n\n".join(text_blocks(payload.get("content")))):
        last_word = payload.get("phase") != "commentary"
        if not dig(record, "metadata", "compaction_output"):
            yield from exchanges.reply(blank.spoken(role, text, expected=last_word))


def _labelled_blocks(message: dict[str, Any]) -> Iterator[tuple[str | None, str]]:
    content = message.get("content")
    blocks = content if isinstance(content, list) else [content]
    labels = dig(message, "internal_chat_message_metadata_passthrough", "content_item_kinds")
    if not isinstance(labels, list) or len(labels) != len(blocks):
        labels = [None] * len(blocks)
    for label, block in zip(labels, blocks, strict=True):
        known = str(label) if label not in (None, "unknown") else None
        yield from ((known, text.strip()) for text in text_blocks([block]))


def _prompt(message: dict[str, Any], blank: Entry, exchanges: Exchanges) -> Iterator[Entry]:
    sent = []
    for label, text in _labelled_blocks(message):
        if named := label != "user.text" and _AGENTS_FILE.match(text):
            yield injected(blank, text, named[1] or "AGENTS.md")
        elif not (label or "").startswith("user.") and (tagged := _TAGGED.match(text)):
            if not text.startswith(_BOOKKEEPING) and (not label or tagged[1] == "hook_prompt"):
                yield injected(blank, tagged[2], tagged[1])
        elif label.startswith("user.") if label else not text.startswith(_BOOKKEEPING):
            sent.append(text)
    words = "\n".join(text for text in sent if not _IMAGE_WRAPPER.fullmatch(text))
    typed, blocks = typed_and_injected(replace(blank, text=_EDITOR_CONTEXT.sub("", words)))
    yield from blocks
    if typed:
        yield from exchanges.prompt(blank.spoken("user", typed).sent_as("\n".join(sent)))


def _from_hooks(message: dict[str, Any], blank: Entry) -> Iterator[Entry]:
    """Codex's own instructions are in tags. What a hook adds comes as it was printed."""
    for _, text in _labelled_blocks(message):
        if not _TAGGED.match(text):
            yield injected(blank, text, "developer message")
