"""`audit capture`: which turns of a transcript reached Honcho, and how its recall hook fared."""

from collections.abc import Mapping, Sequence
from pathlib import Path

from ..analysis import Audit, quoter_of
from ..analysis.apart import set_apart
from ..analysis.capture.comparison import Capture, FaultyTurn
from ..analysis.capture.hook_runs import Durations, Runs
from ..analysis.elsewhere import Hit
from ..checks import capture as capture_check
from ..checks.unfinished import TRANSCRIPTS
from ..errors import AuditError
from ..present.sentences import gaps
from ..records import IfAny, Inline, Record, ScreenOnly
from ..sources.stores.model import Unreadable
from ..states import FAULTY_ARRIVALS, Arrival, HookEnd
from ..traits import Distinction
from .base import DEFAULT_LIMIT, Answer, cut
from .elsewhere import unread_warnings


class CommandRow(Record):
    command: str | None
    """Null for the runs whose record does not name it."""
    runs: Inline[Mapping[HookEnd, int]]
    durations: Durations | None


class HookRow(Record):
    hook: str
    runs: Inline[Mapping[HookEnd, int]]
    durations: Durations | None
    commands: Sequence[CommandRow]


class CaptureAnswer(Answer):
    total: int
    counts: Mapping[Arrival, int]
    turns: Sequence[FaultyTurn]
    hooks: Sequence[HookRow]
    prompts_without_a_hook: int
    """In Claude Code projects where no prompt hook ever left a record."""
    unreadable: Sequence[Unreadable]
    injected: IfAny[Sequence[Hit]]
    files: ScreenOnly[int]
    lost_prompts: ScreenOnly[Distinction]
    """What sets the typed turns that never arrived apart from the others."""


def _hook_row(capture: Capture, hook: str, runs: Runs) -> HookRow:
    def ends(runs: Runs) -> dict[HookEnd, int]:
        return {end: runs.ends[end] for end in HookEnd}

    commands = [
        CommandRow(name and quoter_of(capture.audit).whole(name), ends(own), own.durations)
        for name, own in capture.hooks.by_command(hook).items()
    ]
    return HookRow(hook, ends(runs), runs.durations, commands)


def capture_answer(audit: Audit, paths: Sequence[Path], *, injected: bool) -> CaptureAnswer:
    capture = Capture(audit, audit.settings.limit_or(DEFAULT_LIMIT))
    capture.compare(paths)
    unread = unread_warnings(capture.unreadable)
    if not capture.turns:
        raise AuditError(
            " ".join(["No turn was found to compare.", *unread]),
            "Name the transcripts of Claude Code, Codex, Hermes, Letta Code, OpenClaw or "
            "OpenCode, or widen --since.",
        )
    findings, counts = list(capture_check.find(capture)), capture.counts
    turns = sorted(capture.faults, key=lambda turn: list(Arrival).index(turn.fault))
    hooks = [_hook_row(capture, hook, runs) for hook, runs in capture.hooks.by_event.items()]
    lists = {"turns": cut(turns, sum(counts[fault] for fault in FAULTY_ARRIVALS))}
    if injected:
        lists["injected"] = cut(capture.injected, capture.injections)
    warnings = [gaps.saving_is_off(client, count) for client, count in capture.not_saved.items()]
    if audit.scope.peer:
        warnings.append(gaps.TRANSCRIPTS_ARE_NOT_NARROWED)
    if capture.newer_than_source:
        warnings.append(gaps.newer_than_the_rows(capture.newer_than_source))
    return CaptureAnswer(
        total=capture.turns,
        counts={arrival: counts[arrival] for arrival in Arrival},
        turns=turns,
        hooks=hooks,
        prompts_without_a_hook=capture.hooks.prompts_without_a_hook,
        unreadable=capture.unreadable,
        injected=capture.injected if injected else None,
        files=capture.files,
        lost_prompts=set_apart(
            [turn.traits for turn in capture.typed if turn.lost],
            [turn.traits for turn in capture.typed if not turn.lost],
        ),
        findings=findings,
        checks=[capture_check.CHECK.result(findings), *(TRANSCRIPTS.result([], u) for u in unread)],
        lists=lists,
        warnings=warnings,
    )
