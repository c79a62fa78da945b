"""What a person typed, within a prompt that OpenClaw put together."""

import re
from dataclasses import replace

from .harness import injected, typed_and_injected
from .model import Entry

_LABEL = r"(?:⟦openclaw:ctx⟧|\(untrusted(?: metadata|, [^()\n]{1,60})\):)"
# A labelled line opens a fenced block, or else a paragraph.
_METADATA = re.compile(
    rf"^[^\n]{{1,200}}{_LABEL}\n(?:```json\n.*?(?:\n```|\Z)|.*?(?:\n\n|\Z))",
    re.DOTALL | re.MULTILINE,
)
_INTERNAL = re.compile(
    r"<<<BEGIN_OPENCLAW_INTERNAL_CONTEXT>>>.*?(?:<<<END_OPENCLAW_INTERNAL_CONTEXT>>>|\Z)"
    r"|^Context: ⟦openclaw:ctx⟧\n.*",
    re.DOTALL | re.MULTILINE,
)
_OVER_MEMORY = re.compile(
    r"(?m)^(?:Untrusted context \([^\n]*\)|Context):\n(?=<active_memory_plugin>)"
)
_EVENTS = re.compile(r"\A(?:System(?: \(untrusted\))?: \[[^\n]*\n*)+")
_STAMP = re.compile(r"\A\[[A-Z][a-z]{2} \d{4}-\d\d-\d\d \d\d:\d\d[^\]\n]*\] *")
_SENDER = re.compile(r'^Conversation info.*?"sender_id": *"?([^",\n}]+)', re.DOTALL)
_SKILL = re.compile(r'Use the "[^"\n]+" skill for this request\.(?:\s*User input:)?')
_MADE_UP = (
    "[OpenClaw ", "[Inter-session message]", "[cron:", "[Subagent Context]", "[System Message]",
    "Read HEARTBEAT.md", "A scheduled reminder has been triggered", "Pre-compaction memory flush",
    "A new session was started via /new or /reset",
)  # fmt: skip


def split_prompt(turn: Entry, *, by_a_person: bool) -> tuple[Entry | None, list[Entry]]:
    added = [*_INTERNAL.findall(turn.text), *_METADATA.findall(_INTERNAL.sub("", turn.text))]
    sent = _STAMP.sub("", _METADATA.sub("", _INTERNAL.sub("", turn.text)).strip())
    rest, blocks = typed_and_injected(replace(turn, text=_OVER_MEMORY.sub("", sent)))
    added += _EVENTS.findall(rest)
    typed = _STAMP.sub("", _EVENTS.sub("", rest))
    if not by_a_person or typed.startswith(_MADE_UP):
        added, typed = [*added, typed], ""
    if command := _SKILL.match(typed):
        typed = typed[command.end() :].strip()
    blocks += [injected(turn, text, "OpenClaw") for text in added if text.strip()]
    expected = turn.expected and "Queued messages from" not in typed
    prompt = turn.spoken("user", typed, expected=expected).sent_as(sent)
    if sender := next(filter(None, map(_SENDER.match, added)), None):
        prompt = replace(prompt, author=f"user {sender[1]}")
    return prompt if typed else None, blocks
