"""`audit capture`: which turns of a transcript reached Honcho, and how its recall hook fared."""

from collections.abc import Mapping, Sequence
from pathlib import Path

from ..analysis import Audit
from ..analysis.capture.comparison import Capture, Turn
from ..analysis.capture.hook_runs import Durations
from ..analysis.elsewhere import Hit
from ..checks import capture as capture_check
from ..checks.unfinished import TRANSCRIPTS
from ..errors import AuditError
from ..records import IfAny, Inline, Record, ScreenOnly
from ..sources.stores.model import Unreadable
from ..states import FAULTY_ARRIVALS, Arrival, HookEnd
from ..text import counted
from .base import DEFAULT_LIMIT, Answer, cut
from .elsewhere import unread_warnings


class HookRow(Record):
    hook: str
    runs: Inline[Mapping[HookEnd, int]]
    durations: Durations | None


class CaptureAnswer(Answer):
    total: int
    counts: Mapping[Arrival, int]
    turns: Sequence[Turn]
    hooks: Sequence[HookRow]
    prompts_without_a_hook: int
    """In Claude Code projects where no prompt hook ever left a record."""
    unreadable: Sequence[Unreadable]
    injected: IfAny[Sequence[Hit]]
    files: ScreenOnly[int]


def capture_answer(audit: Audit, paths: Sequence[Path], *, injected: bool) -> CaptureAnswer:
    capture = Capture(audit, audit.settings.limit_or(DEFAULT_LIMIT))
    capture.compare(paths)
    unread = unread_warnings(capture.unreadable)
    if not capture.turns:
        raise AuditError(
            " ".join(["No turn was found to compare.", *unread]),
            "Name the transcripts of Claude Code, Codex, Hermes, OpenClaw or OpenCode, or widen "
            "--since.",
        )
    findings, counts = list(capture_check.find(capture)), capture.counts
    turns = sorted(capture.faults, key=lambda turn: list(Arrival).index(turn.fault))
    hooks = [
        HookRow(hook, {end: runs[end] for end in HookEnd}, capture.hooks.durations(hook))
        for hook, runs in capture.hooks.counts.items()
    ]
    lists = {"turns": cut(turns, sum(counts[fault] for fault in FAULTY_ARRIVALS))}
    lists |= {"injected": cut(capture.injected, capture.injections)} if injected else {}
    late = counted(capture.newer_than_source, "lost turn")
    warnings = [
        f"Not counted as lost, since {client}'s file now says saveMessages false: "
        f"{counted(count, 'turn')}."
        for client, count in capture.not_saved.items()
    ]
    if capture.newer_than_source:
        warnings.append(f"Newer than the database's rows, so perhaps not lost: {late}.")
    return CaptureAnswer(
        capture.turns,
        {arrival: counts[arrival] for arrival in Arrival},
        turns,
        hooks,
        capture.hooks.prompts_without_a_hook,
        capture.unreadable,
        capture.injected if injected else None,
        capture.files,
        findings=findings,
        checks=[capture_check.CHECK.result(findings), *(TRANSCRIPTS.result([], u) for u in unread)],
        lists=lists,
        warnings=warnings,
    )
