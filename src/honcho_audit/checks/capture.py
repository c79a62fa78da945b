from collections import Counter
from typing import TYPE_CHECKING

from ..concerns import AuditCommand
from ..findings import Check, Found
from ..states import FAULTY_ARRIVALS, Arrival, HookEnd, Severity, Stage
from ..text import counted

if TYPE_CHECKING:
    from ..analysis.capture.comparison import Capture

CHECK = Check("capture", 80, Stage.CAPTURE, Severity.ERROR, heuristic=True, command="capture")
_EXPLAIN = AuditCommand(("explain", CHECK.id))
_WARNINGS = {
    Arrival.CUT: "Upgrade the client: claude-honcho 0.2.2 cuts at 3,000 characters.",
    Arrival.TWICE: "Check that one hook saves each turn, and upgrade the client.",
    Arrival.WRONG_PEER: "Give the user and the agent a peer each.",
}
_MISSES = (HookEnd.FAILED, HookEnd.BLOCKED, HookEnd.TIMED_OUT)
_HOOK_FAULTS = {
    HookEnd.FAILED: ("failed", "Run the hook by hand to see its error."),
    HookEnd.BLOCKED: (
        "blocked the prompt",
        "A hook that exits with 2 blocks the prompt, so a recall hook never should.",
    ),
    HookEnd.TIMED_OUT: (
        "timed out",
        "Raise the hook's timeout, and measure the answer with `audit recall --deadline`.",
    ),
    HookEnd.CUT: (
        "was cut to a preview",
        "Have the hook print less: of a long output, only the first 2 KB reach the model.",
    ),
}


def find(capture: "Capture") -> Found:
    workspace = capture.audit.scope.workspace
    for arrival, what in FAULTY_ARRIVALS.items():
        if count := capture.counts[arrival]:
            hits = (turn.entry for turn in capture.faults if turn.fault is arrival)
            message = f"{counted(count, 'turn')} {what}."
            yield CHECK.finding(
                workspace,
                [arrival],
                message,
                count,
                fix=_WARNINGS.get(arrival, ""),
                rows=[("", f"{hit.path}, {hit.place}") for hit in hits],
                severity=Severity.WARNING if arrival in _WARNINGS else Severity.ERROR,
                more=_EXPLAIN,
            )
    for hook, runs in capture.hooks.by_event.items():
        yield from _hook_findings(workspace, hook, runs.ends)


def _hook_findings(workspace: str | None, hook: str, runs: Counter[HookEnd]) -> Found:
    for ends, key in ((_MISSES, hook), ((HookEnd.CUT,), f"{hook} cut")):
        if seen := [end for end in ends if runs[end]]:
            count, total = sum(runs[end] for end in seen), counted(runs.total(), "run")
            what, fixes = zip(*map(_HOOK_FAULTS.__getitem__, seen), strict=True)
            message = f"{hook} {' or '.join(what)} in {count:,} of {total}."
            yield CHECK.finding(
                workspace,
                [hook],
                message,
                count,
                fix=" ".join(fixes),
                keys=[key],
                severity=Severity.WARNING,
                heuristic=False,
                more=_EXPLAIN,
            )
