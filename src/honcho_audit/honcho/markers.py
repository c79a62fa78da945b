"""Text that Honcho's clients and their hosts generate, and that nobody said.

Each pattern wants the marker in its real position, since people who debug these clients mention
markers in passing. The patterns are Postgres regular expressions.
"""

from ..records import Record
from ..text import literal


class Marker(Record):
    kind: str
    pattern: str
    openings: tuple[str, ...] = ()
    fewest_sessions: int = 1
    fewest_repeats: int = 1


def _opening(kind: str, *openings: str, then: str = "", **guards: int) -> Marker:
    return Marker(kind, rf"^\s*(?:{'|'.join(map(literal, openings))}){then}", openings, **guards)


_LINE = r"(?:^|\n|<system-reminder>|hook (?:additional context|success): )[ \t]*"
_HEADINGS = (
    "User Representation|User Peer Card|AI Self-Representation|AI Identity Card"  # Hermes
    "|Honcho Memory System Active|HONCHO MEMORY ANCHOR"  # claude-honcho
    "|User Memory Context"  # OpenClaw
    "|Honcho Memory|Honcho Continuity"  # OpenCode
)
_HARNESS_TAGS = (
    "task-notification", "command-name", "command-message", "local-command-stdout",
    "local-command-caveat", "bash-stdout", "bash-stderr", "session-start-hook",
    "system-reminder", "summary", "active_memory_plugin",
)  # fmt: skip
RECALLED = "recalled memory"

# Every pattern without `openings` contains one of these, and each starts with one of the next.
HINTS = (
    "<memory-context>", "<honcho-memory", "Honcho Mem", "Honcho mem",
    "## User", "## AI ", "## Honcho", "## HONCHO", "(untrusted metadata)",
)  # fmt: skip
HINT_STARTS = ("<", "Honcho ", "## ", "(untrusted")
MARKERS = (
    Marker(RECALLED, r"<memory-context>\s*\[System note: [^]]*recalled memory context"),
    Marker(RECALLED, rf"{_LINE}\[(?:Honcho Memory for [^]\n]+\]:|Honcho memory\])\s*\S"),
    Marker(RECALLED, rf"{_LINE}\[[^]\n]+/Honcho Memory (?:Loaded|Anchor)\]"),
    Marker(
        RECALLED,
        rf"{_LINE}(?:## (?:{_HEADINGS})(?: \([^\n]*)?[ \r]*\n|Relevant Honcho memory:)\s*\S",
    ),
    Marker(RECALLED, rf"{_LINE}(?:# Honcho Memory|Honcho memory directives:)[ \r]*\n\s*\S"),
    Marker(RECALLED, rf"{_LINE}\[Honcho Memory \S+ user: [^]\n]+\]\s*\S"),  # Antigravity
    Marker(RECALLED, rf"{_LINE}<honcho-memory(?: [^>]*)?>(?:[ \r]*\n|.*</honcho-memory>)"),
    Marker(RECALLED, r'<honcho-memory peer="[^"]+">.{20,}</honcho-memory>'),
    # One import is what Hermes means to do.
    *(
        _opening("memory files", f"<{tag}>", then=rf"(?:[ \r]*\n|.*</{tag}>)", fewest_sessions=2)
        for tag in ("prior_memory_file", "ai_identity_seed", "prior_conversation_history")
    ),
    _opening(
        "skill text",
        "[IMPORTANT: The user has invoked the",
        "[SYSTEM: The user has invoked the",
        "Base directory for this skill:",
    ),
    _opening(
        "scheduled prompts",
        "[IMPORTANT: You are running as a scheduled",
        "[SYSTEM: You are running as a scheduled",
        "Read HEARTBEAT.md if it exists",
        "[Heartbeat \u2014 recurring instruction",
    ),
    _opening("scheduled prompts", "<<autonomous-loop", then=r"[a-z-]*>>\s*$"),
    # People write prompts too, but not the same one again and again.
    _opening(
        "scheduled prompts",
        "You are ",
        then=r"(?:Hermes|an? [^.\n]{0,40}(?:assistant|agent))",
        fewest_repeats=3,
    ),
    _opening("control tokens", "NO_REPLY", "HEARTBEAT_OK", "ANNOUNCE_SKIP", then=r"\s*$"),
    _opening(
        "notices",
        "System (untrusted)",
        "System: [",
        "[CONTEXT COMPACTION",
        "[CONTEXT SUMMARY]:",
        "[Request interrupted by user",
        "This session is being continued from a previous conversation",
    ),
    _opening("notices", "[Session ended] Reason: "),  # claude-honcho
    # Hermes, about background work. A question that follows on the same line is a person's.
    _opening(
        "notices",
        "[ASYNC DELEGATION",
        "[ASYNC COMPLETE",
        "[ASYNC BATCH COMPLETE",
        then=r"(?![^\n]*\][^\n]*[?\uff1f]\s*$)",
    ),
    _opening(
        "notices",
        "[PRIOR CONTEXT",
        "[Your active task list was preserved",
        "[IMPORTANT: Background process ",
        "[SYSTEM: Background process ",
        "A background subagent you dispatched earlier has finished.",
    ),
    _opening("notices", "A background fan-out of ", then=r"\d+ subagent\(s\) you dispatched"),
    # Hermes puts one such line in place of the reply.
    _opening(
        "interrupted turns",
        "Operation interrupted: ",
        "Operation interrupted during retry",
        then=r"[^\n]*(?:\)\.?|waiting for model response\.?)\s*$",
    ),
    _opening("notices", *(f"<{tag}>" for tag in _HARNESS_TAGS), then=r"(?:[ \r]*\n|.*</[a-z_-]+>)"),
    Marker("notices", r"\(untrusted metadata\):\s*(?:```|\{)"),
)
