"""`audit diff`: did my fix work?"""

from collections import Counter, defaultdict
from collections.abc import Iterator
from dataclasses import dataclass
from datetime import datetime
from typing import Any

from honcho_audit.audit import Audit
from honcho_audit.baseline import against, baseline_of, fingerprint
from honcho_audit.checks.runner import all_checks, run_checks
from honcho_audit.honcho.drawer import Drawer
from honcho_audit.honcho.routing import MEMBER_SETTINGS, Room
from honcho_audit.report import (
    Block,
    CheckResult,
    Column,
    Finding,
    FindingList,
    Heading,
    Paragraph,
    Record,
    Report,
    Severity,
    Table,
    worst_tone,
)
from honcho_audit.text.words import counted, listed, minute, named
from honcho_audit.views.common import cut_note

SCREEN_ROWS = 15


@dataclass(frozen=True)
class State:
    """All that is compared of one side, so that its database can be closed."""

    source: str
    as_of: datetime
    warnings: list[str]
    drawers: dict[Drawer, int]
    rooms: dict[tuple[str, str], Room]
    messages: dict[tuple[str, str, str], int]
    findings: list[Finding]
    checks: list[CheckResult]


def state_of(audit: Audit) -> State:
    audit.require_rows()
    findings, checks = run_checks(audit, all_checks())
    talk = audit.db.stream("pipeline/settled_messages", dict[str, Any])
    return State(
        audit.source,
        audit.as_of,
        audit.warnings,
        {drawer: row.observations for drawer, row in audit.drawers.items()},
        {(room.workspace, name): room for room in audit.all_rooms for name in room.sessions},
        {(row["workspace"], row["session"], row["peer"]): row["messages"] for row in talk},
        findings,
        checks,
    )


def diff_report(before: State, after: State, limit: int | None) -> Report:
    known, still = baseline_of(before.findings), baseline_of(after.findings)
    judged = [against(known, finding) for finding in after.findings]
    fresh = [finding for finding in judged if finding.baseline != "known"]
    remaining = [finding for finding in judged if finding.baseline == "known"]
    # A check that did not run has not shown anything to be fixed.
    ran = {check.id for check in after.checks if check.outcome in ("passed", "found")}
    fixed = [f for f in before.findings if fingerprint(f) not in still and f.check in ran]
    drawers, settings = _drawer_changes(before, after), _setting_changes(before, after)
    failed_before = {check.id: check for check in before.checks if check.outcome == "errored"}
    warnings = list(dict.fromkeys([*before.warnings, *after.warnings]))
    if before.as_of > after.as_of:
        warnings.append("BEFORE is newer than AFTER. Are the two the wrong way round?")
    blocks: list[Block] = [FindingList()]
    for label, findings in (("Fixed", fixed), ("Still", remaining)):
        blocks += [Paragraph(f"{f.check} in {f.workspace}: {f.subject}", label) for f in findings]
    return Report(
        "diff",
        _headline(fixed, fresh, remaining, drawers),
        worst_tone(judged) if judged else "good",
        [*blocks, *_drawer_blocks(drawers, limit), *_setting_blocks(settings, limit)],
        data={
            "before": {"source": before.source, "as_of": before.as_of},
            "fixed": fixed,
            "new": fresh,
            "remaining": remaining,
            "drawers": drawers,
            "settings": settings,
        },
        csv_columns=(*Drawer._fields, "before", "after", "change", "new_messages"),
        csv_rows=drawers,
        findings=fresh,
        checks=[failed_before.get(check.id, check) for check in after.checks],
        as_of=after.as_of,
        source=f"{before.source} ({minute(before.as_of)}) → {after.source}",
        warnings=warnings,
    )


def _headline(
    fixed: list[Finding], fresh: list[Finding], remaining: list[Finding], drawers: list[Record]
) -> str:
    parts = [
        f"{label}: {listed(checks)}."
        for label, findings in (("Fixed", fixed), ("New or grown", fresh), ("Still", remaining))
        if (checks := list(dict.fromkeys(f.check for f in findings if f.severity != Severity.INFO)))
    ]
    if stopped := sum(row["change"] == "stopped" for row in drawers):
        parts.append(f"{counted(stopped, 'drawer')} stopped growing.")
    return " ".join(parts) or "No fault before or after."


def _drawer_changes(before: State, after: State) -> list[Record]:
    # Messages that a drawer's observer was there to hear, whatever the settings made of them.
    heard: Counter[Drawer] = Counter()
    for (workspace, session, speaker), total in after.messages.items():
        added = total - before.messages.get((workspace, session, speaker), 0)
        sides = filter(None, (side.rooms.get((workspace, session)) for side in (before, after)))
        for observer in {member.peer for room in sides for member in room.members if member.active}:
            heard[Drawer(workspace, observer, speaker)] += max(0, added)
    records = []
    for drawer in sorted({*before.drawers, *after.drawers}):
        old, new = before.drawers.get(drawer, 0), after.drawers.get(drawer, 0)
        change = "stopped" if heard[drawer] else "idle"
        if new != old:
            change = "shrank" if new < old else "grew" if old else "new"
        counts = {"before": old, "after": new, "change": change, "new_messages": heard[drawer]}
        records.append(drawer._asdict() | counts)
    return records


def _settings_in(room: Room) -> dict[tuple[str | None, str], bool]:
    values: dict[tuple[str | None, str], bool] = {(None, "reasoning"): room.reasoning.value}
    values[None, "dreams"] = room.feature("dream", "enabled")
    for member in room.members:
        values[member.peer, "member"] = member.active
        values |= {(member.peer, name): member.setting(name).value for name in MEMBER_SETTINGS}
    return values


def _setting_changes(before: State, after: State) -> list[Record]:
    records = []
    for workspace, session in sorted(before.rooms.keys() & after.rooms.keys()):
        old, new = (_settings_in(side.rooms[workspace, session]) for side in (before, after))
        for peer, setting in {**old, **new}:
            default = False if setting == "member" else None
            was, now = old.get((peer, setting), default), new.get((peer, setting), default)
            if was != now and None not in (was, now):
                place = {"workspace": workspace, "session": session, "peer": peer}
                records.append({**place, "setting": setting, "before": was, "after": now})
    return records


def _drawer_blocks(drawers: list[Record], limit: int | None) -> Iterator[Block]:
    changed = [row for row in drawers if row["change"] != "idle"]
    shown = sorted(changed, key=lambda row: row["change"] != "stopped")[:limit]
    for workspace in dict.fromkeys(row["workspace"] for row in shown):
        yield Heading(f"Drawers in workspace {workspace}")
        yield Table(
            (
                *map(Column, ("observer", "about")),
                Column("before", True),
                Column("after", True),
                Column(""),
            ),
            [
                (row["observer"], row["observed"], row["before"], row["after"], _change(row))
                for row in shown
                if row["workspace"] == workspace
            ],
        )
    yield from cut_note(len(shown), len(changed), "changed drawers")
    if idle := len(drawers) - len(changed):
        yield Paragraph(f"Unchanged, with no new talk: {counted(idle, 'drawer')}.", tone="quiet")


def _change(row: Record) -> str:
    if row["change"] == "stopped":
        return f"stopped, despite {counted(row['new_messages'], 'new message')}"
    return f"{row['change']} {row['after'] - row['before']:+,}"


def _setting_blocks(settings: list[Record], limit: int | None) -> Iterator[Block]:
    sessions: dict[str, list[str]] = defaultdict(list)
    for row in settings:
        change = f"{row['setting']} {str(row['before']).lower()} → {str(row['after']).lower()}"
        sessions[f"{'/'.join(filter(None, (row['workspace'], row['peer'])))}: {change}"].append(
            row["session"]
        )
    yield Heading("Settings" if settings else "No effective setting changed.")
    shown = list(sessions)[:limit]
    yield from (Paragraph(f"{change}, in {named('session', sessions[change])}") for change in shown)
    yield from cut_note(len(shown), len(sessions), "changes")
