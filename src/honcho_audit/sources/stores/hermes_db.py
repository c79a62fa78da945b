"""Hermes's state.db."""

import json
import re
from collections.abc import Iterator
from contextlib import suppress
from dataclasses import replace
from itertools import groupby
from pathlib import Path
from typing import Any

from .harness import injected, typed_and_injected
from .model import NO_TEXT, Entry, Item, epoch_time, text_blocks
from .sqlite import opened, row_of

TABLES = {"sessions", "messages"}
_SUMMARIES = ("[CONTEXT COMPACTION", "[CONTEXT SUMMARY]:", "[PRIOR CONTEXT")
_AFTER_SUMMARY = re.compile(r"--- END OF CONTEXT SUMMARY[^\n]*")
_MADE_UP_OPENINGS = (
    "[IMPORTANT: ", "[SYSTEM:", "[System note:", "[Your active task list", "[Heartbeat",
    "[ASYNC DELEGATION", "[ASYNC COMPLETE", "[ASYNC BATCH COMPLETE",
    "[Group chat:", "[Discussion:", "A background subagent you dispatched",
    "You've reached the maximum number of tool-calling iterations",
    "Continue from the compressed conversation context above",
    "You just executed tool calls but returned an empty response",
)  # fmt: skip
_MADE_UP = re.compile(
    "|".join([*map(re.escape, _MADE_UP_OPENINGS), r"A background fan-out of \d+ subagent"]),
    re.IGNORECASE,
)
_SKILL = re.compile(r"\[(?:IMPORTANT|SYSTEM): The user has invoked the ")
_BEFORE_TYPED = re.compile(
    r"\A(?:.*?\n\[New message\]\n|(?:"
    r'\[Replying to(?: your previous message)?: ".*?"\]\n\n'
    r"|\[(?:System note:|Note: model was just switched|Triggering message id:|Voice channel now:"
    r"|The user (?:sent|attached) an? (?:image|video|audio|(?:text )?document)"
    r"|If you need a closer look|You can examine it).*?\](?:\n\n|\n(?=\[)|\Z)"
    r")+)",
    re.DOTALL,
)
_SOURCES_WITHOUT_A_PERSON = ("cron", "subagent")


def read_state(path: Path) -> Iterator[Item]:
    with opened(path) as database:
        # Older databases lack some columns, so rows are read whole.
        cursor = database.execute("SELECT * FROM messages ORDER BY session_id, id")
        if not {"role", "content", "timestamp"} <= {column[0] for column in cursor.description}:
            return
        for session_id, rows in groupby(map(dict, cursor), lambda row: row["session_id"]):
            for turn in _session(row_of(database, "sessions", "id", session_id), rows):
                yield from (NO_TEXT, turn)


def _session(session: dict[str, Any], rows: Iterator[dict[str, Any]]) -> Iterator[Entry]:
    prompt: Entry | None = None
    for row, turn in _turns(session, rows):
        if turn.role == "user":
            # Honcho gets a prompt only once its turn has ended in a reply.
            if prompt:
                yield replace(prompt, expected=False)
            prompt, blocks = _prompt(session, row, turn)
            yield from blocks
        elif row.get("display_kind") == "hidden":
            continue
        elif row.get("tool_calls") not in (None, "", "[]") or "interrupt" in str(
            row.get("finish_reason")
        ):
            yield replace(turn, expected=False)
        else:
            yield from (prompt, turn) if prompt else [replace(turn, expected=False)]
            prompt = None
    if prompt:
        yield replace(prompt, expected=False)


def _turns(
    session: dict[str, Any], rows: Iterator[dict[str, Any]]
) -> Iterator[tuple[dict[str, Any], Entry]]:
    saved = session.get("source") not in (*_SOURCES_WITHOUT_A_PERSON, "tool")
    compacted: set[int] = set()
    for row in rows:
        text, role = _text(row.get("content")).strip(), row.get("role")
        if row.get("_compressed_summary") or text.startswith(_SUMMARIES):
            # The turn that follows a summary may share its row.
            text = "".join(_AFTER_SUMMARY.split(text, 1)[1:]).strip()
        # Compaction writes the turns that it keeps a second time.
        key = hash((role, text, row.get("timestamp") if len(text) < 20 else None))
        if role not in ("user", "assistant") or not text or key in compacted:
            continue
        if row.get("compacted"):
            compacted.add(key)
        undone = row.get("active") == 0 and not row.get("compacted")
        place, time = f"row {row.get('id')}", epoch_time(row.get("timestamp"))
        blank = Entry("", place, time=time, conversation=str(row["session_id"]))
        yield row, blank.spoken(role, text, expected=saved and not undone)


def _prompt(
    session: dict[str, Any], row: dict[str, Any], turn: Entry
) -> tuple[Entry | None, list[Entry]]:
    """What a person typed, if anything, and what Hermes added."""
    whole, blocks = typed_and_injected(turn)
    if sent := _text(row.get("api_content")):
        blocks = typed_and_injected(replace(turn, text=sent))[1]
    if (source := session.get("source")) in _SOURCES_WITHOUT_A_PERSON:
        return None, [*blocks, injected(turn, whole, source)]
    if _SKILL.match(whole):
        typed, turn = _after_skill_command(whole), replace(turn, expected=False)
    elif row.get("display_kind") == "hidden" or _MADE_UP.match(_BEFORE_TYPED.sub("", whole, 1)):
        return None, [*blocks, injected(turn, whole, "Hermes")]
    elif added := _BEFORE_TYPED.match(whole):
        typed, blocks = whole[added.end() :], [*blocks, injected(turn, added[0], "Hermes")]
    else:
        typed = whole
    author = f"user {session['user_id']}" if session.get("user_id") else "user"
    return replace(turn, text=typed, author=author).sent_as(whole) if typed else None, blocks


def _after_skill_command(prompt: str) -> str:
    """It comes before a bundle's skills, and after a single one."""
    if " skill bundle," in prompt.partition("\n")[0]:
        return prompt.partition("\nUser instruction: ")[2].partition("\n\n[Loaded as part")[0]
    _, found, typed = prompt.rpartition("instruction alongside the skill invocation: ")
    return typed.partition("\n\n[Runtime note:")[0] if found else ""


def _text(content: object) -> str:
    if isinstance(content, str) and content.startswith("\0json:"):
        with suppress(ValueError):
            content = json.loads(content.removeprefix("\0json:"))
    return "\n".join(text_blocks(content))
