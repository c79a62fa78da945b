"""`audit capture`: which turns of a transcript reached Honcho, and how its recall hook fared."""

from collections.abc import Iterator, Sequence
from dataclasses import replace
from pathlib import Path

from honcho_audit.audit import Audit
from honcho_audit.capture.comparison import Capture
from honcho_audit.capture.pairing import Outcome
from honcho_audit.errors import AuditError
from honcho_audit.report import (
    Block,
    CheckResult,
    Column,
    Finding,
    Heading,
    Paragraph,
    Record,
    Report,
    Severity,
    Table,
    cut_list,
    worst_tone,
)
from honcho_audit.text.words import counted, listed
from honcho_audit.views.common import cut_note
from honcho_audit.views.elsewhere import (
    COLUMNS,
    hit_event,
    hit_record,
    unreadable_records,
    unreadable_sentence,
)
from honcho_audit.views.grep import DEFAULT_LIMIT

SCREEN_ROWS = 5
# What happened to the turn, and what to do.
FAULTS = {
    "lost": (
        "never arrived",
        "Check the client's saving hook and its timeout; backfill these turns.",
    ),
    "cut": (
        "arrived cut short",
        "Upgrade the client: claude-honcho 0.2.2 cuts at 3,000 characters.",
    ),
    "twice": ("arrived twice", "Check that one hook saves each turn, and upgrade the client."),
    "wrong_peer": ("arrived under the wrong peer", "Give the user and the agent a peer each."),
}
HOOK_OUTCOMES = ("delivered", "empty", "failed", "timed_out")


def capture_report(audit: Audit, paths: Sequence[Path], *, injected: bool, full: bool) -> Report:
    capture = Capture(audit, audit.settings.limit_or(DEFAULT_LIMIT), full)
    capture.compare(paths)
    unread = unreadable_sentence(capture.unreadable) if capture.unreadable else ""
    if not capture.turns:
        raise AuditError(
            f"No turn was found to compare. {unread}".strip(),
            "Name Claude Code's .jsonl transcripts or Hermes's state.db, or widen --since.",
        )
    if capture.newer_than_source:
        late = counted(capture.newer_than_source, "lost turn")
        audit.warnings.append(f"Newer than the database's rows, so perhaps not lost: {late}.")
    findings = list(_findings(capture))
    turns = [
        {"fault": name, **hit_record(hit), "messages": [row.public_id for row in outcome.messages]}
        for name in FAULTS
        for hit, outcome in capture.faults[name]
    ]
    counts = {name: capture.counts[name] for name in ("arrived", "left_out", *FAULTS)}
    faults = [f"{counts[name]:,} {FAULTS[name][0]}" for name in FAULTS if counts[name]]
    total = f"{counted(capture.turns, 'turn')} in {counted(capture.files, 'file')}"
    lists = {"turns": cut_list(len(turns), sum(counts[name] for name in FAULTS))}
    data: Record = {"total": capture.turns, "counts": counts, "turns": turns, "lists": lists}
    data["hooks"] = [
        {"hook": h, **{o: runs[o] for o in HOOK_OUTCOMES}}
        for h, runs in sorted(capture.hooks.items())
    ]
    data["unreadable"] = unreadable_records(capture.unreadable)
    if injected:
        data["injected"] = list(map(hit_record, capture.injected))
        lists["injected"] = cut_list(len(capture.injected), capture.counts["injected"])
    outcome = CheckResult("capture", "found" if findings else "passed")
    return Report(
        "capture",
        f"Of {total}, {listed(faults, 4)}." if faults else f"No turn was lost, of {total}.",
        worst_tone(findings) if findings else "good",
        [*_blocks(capture, data["hooks"], injected), *(Paragraph(f.fix, "Next") for f in findings)],
        data,
        csv_columns=("fault", *COLUMNS, "place", "messages", "excerpt"),
        csv_rows=turns,
        findings=findings,
        checks=[outcome, *[CheckResult("transcripts", "errored", unread)] * bool(unread)],
    )


def _findings(capture: Capture) -> Iterator[Finding]:
    workspace = capture.audit.settings.workspace
    for name, (what, fix) in FAULTS.items():
        if count := capture.counts[name]:
            severity = Severity.ERROR if name == "lost" else Severity.WARNING
            places = tuple(f"{hit.path}, {hit.entry.place}" for hit, _ in capture.faults[name][:5])
            message = f"{counted(count, 'turn')} {what}."
            yield Finding(
                "capture",
                severity,
                workspace,
                name,
                message,
                count,
                fix,
                evidence=places,
                heuristic=True,
            )
    for hook, runs in sorted(capture.hooks.items()):
        if missed := runs["failed"] + runs["timed_out"]:
            message = f"{hook} failed or timed out in {missed:,} of {counted(runs.total(), 'run')}."
            fix = "Raise the hook's timeout, and measure the answer with `audit recall --deadline`."
            yield Finding("capture", Severity.WARNING, workspace, hook, message, missed, fix)


def _detail(outcome: Outcome) -> list[str]:
    stored = listed(f"{row.public_id} ({row.peer})" for row in outcome.messages)
    kept = f", with {outcome.messages[0].share:.0%} of the text" if outcome.name == "cut" else ""
    return [f"Stored as {stored}{kept}."] if stored else []


def _blocks(capture: Capture, hooks: list[Record], injected: bool) -> Iterator[Block]:
    most = capture.audit.settings.limit_or(SCREEN_ROWS)
    for name, (what, _) in FAULTS.items():
        if shown := capture.faults[name][:most]:
            yield Heading(what.capitalize())
            for hit, outcome in shown:
                notes = [f"{hit.path}, {hit.entry.place}", *_detail(outcome)]
                yield replace(hit_event(hit), notes=notes)
            yield from cut_note(len(shown), capture.counts[name], "turns")
    if hooks:
        yield Heading("Recall hooks")
        titles = [Column(name.replace("_", " "), True) for name in HOOK_OUTCOMES]
        yield Table((Column("hook"), *titles), [tuple(row.values()) for row in hooks])
    if injected:
        yield Heading("Injected into the conversation")
        yield from map(hit_event, capture.injected)
        yield from cut_note(len(capture.injected), capture.counts["injected"], "injections")
    if left_out := capture.counts["left_out"]:
        yield Paragraph(
            f"Left out by the client's design: {counted(left_out, 'turn')}.", tone="quiet"
        )
