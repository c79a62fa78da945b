from dataclasses import replace

from ..analysis.capture.comparison import Capture
from ..findings import Check, Found
from ..states import FAULTY_ARRIVALS, Arrival, HookEnd, Severity, Stage
from ..text import counted

CHECK = Check("capture", 80, Stage.CAPTURE, Severity.ERROR, heuristic=True, command="capture")
_WARNINGS = {
    Arrival.CUT: "Upgrade the client: claude-honcho 0.2.2 cuts at 3,000 characters.",
    Arrival.TWICE: "Check that one hook saves each turn, and upgrade the client.",
    Arrival.WRONG_PEER: "Give the user and the agent a peer each.",
}


def find(capture: Capture) -> Found:
    workspace = capture.audit.scope.workspace
    for arrival, what in FAULTY_ARRIVALS.items():
        if count := capture.counts[arrival]:
            hits = (turn.entry for turn in capture.faults if turn.fault is arrival)
            rows, fix = (
                [("", f"{hit.path}, {hit.place}") for hit in hits],
                _WARNINGS.get(arrival, ""),
            )
            message = f"{counted(count, 'turn')} {what}."
            found = CHECK.finding(workspace, [arrival], message, count, fix=fix, rows=rows)
            yield replace(found, severity=Severity.WARNING) if arrival in _WARNINGS else found
    for hook, runs in sorted(capture.hooks.items()):
        if missed := runs[HookEnd.FAILED] + runs[HookEnd.TIMED_OUT]:
            message = f"{hook} failed or timed out in {missed:,} of {counted(runs.total(), 'run')}."
            fix = "Raise the hook's timeout, and measure the answer with `audit recall --deadline`."
            found = CHECK.finding(workspace, [hook], message, missed, fix=fix)
            yield replace(found, severity=Severity.WARNING, heuristic=False)
