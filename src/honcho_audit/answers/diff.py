"""`audit diff`: did my fix work?"""

from collections import Counter
from collections.abc import Iterator, Mapping, Sequence
from datetime import datetime
from typing import Any

from ..analysis import Audit, DrawerStats, drawers_of, require_rows, rooms_of, warnings_of
from ..baseline import against, baseline_of
from ..checks import lost_observations
from ..findings import Finding, Findings
from ..honcho import MEMBER_SETTINGS, Drawer, Room
from ..records import Inline, Record, grouped
from ..states import Movement, Standing
from ..text import minute
from .base import Answer
from .check import RecallCover, recall_cover
from .checking import checks_of, run_checks

LOSS = lost_observations.CHECK.id


class DrawerChange(Record):
    drawer: Inline[Drawer]
    before: int
    after: int
    change: Movement
    new_messages: int
    lost: int
    """Of those before, however many came since."""


class SettingChange(Record):
    workspace: str
    session: str
    peer: str | None
    setting: str
    before: bool
    after: bool


class Origin(Record):
    source: str
    as_of: datetime


class DiffAnswer(Answer):
    before: Origin
    fixed: list[Finding]
    """Those that were ignored too."""
    new: Findings
    remaining: Findings
    drawers: Sequence[DrawerChange]
    settings: Sequence[SettingChange]
    recall: Inline[RecallCover]


class Side(Answer):
    """All that is compared of one side, so that its database can be closed."""

    drawers: Mapping[Drawer, DrawerStats]
    kept: Mapping[Drawer, int]
    """How many of the other side's observations are still here."""
    recall: RecallCover
    rooms: Mapping[tuple[str, str], Room]
    messages: Mapping[tuple[str, str, str], int]


def side_of(audit: Audit, before: Side | None = None) -> Side:
    require_rows(audit)
    findings, checks = run_checks(audit, checks_of("check"))
    talk = audit.db.stream("pipeline/settled_messages", dict[str, Any])
    return Side(
        drawers_of(audit),
        _still_there(audit, before) if before else {},
        recall_cover(audit, checks),
        {(room.workspace, name): room for room in rooms_of(audit).all for name in room.sessions},
        {(row["workspace"], row["session"], row["peer"]): row["messages"] for row in talk},
        findings=findings,
        checks=checks,
        warnings=warnings_of(audit),
        source=audit.db.label,
        scope=audit.scope,
    )


def _still_there(audit: Audit, before: Side) -> dict[Drawer, int]:
    newest = max((row.last_at for row in before.drawers.values() if row.last_at), default=None)
    rows = audit.db.stream("drawers", DrawerStats, since=before.scope.since, until=newest)
    return {row.drawer: row.observations for row in rows}


def _losses(before: Side, after: Side, changes: list[DrawerChange]) -> list[Finding]:
    shared = before.drawers.keys() & after.drawers.keys()
    dreamt = {d for d in shared if before.drawers[d].dream != after.drawers[d].dream}
    lost = {row.drawer: row.lost for row in changes if row.lost}
    return list(lost_observations.find(lost, {row.drawer: row.before for row in changes}, dreamt))


def diff_answer(before: Side, after: Side) -> DiffAnswer:
    changes = list(_drawer_changes(before, after))
    losses = _losses(before, after, changes)
    judged = against(baseline_of(before.findings), after.findings)
    still = baseline_of(after.findings).keys()
    new = losses + [finding for finding in judged if finding.baseline is not Standing.KNOWN]
    # A check that did not run has not shown anything to be fixed.
    ran = {check.id for check in after.checks if check.ran}
    failed_before = {check.id: check for check in before.errored}
    warnings = list(dict.fromkeys([*before.warnings, *after.warnings]))
    if before.scope.as_of > after.scope.as_of:
        warnings.append("BEFORE is newer than AFTER. Are the two the wrong way round?")
    return DiffAnswer(
        Origin(before.source, before.scope.as_of),
        [f for f in before.findings if f.check in ran and still.isdisjoint(baseline_of([f]))],
        new,
        [finding for finding in judged if finding.baseline is Standing.KNOWN],
        changes,
        list(_setting_changes(before, after)),
        after.recall,
        findings=new,
        checks=[
            *(failed_before.get(check.id, check) for check in after.checks),
            lost_observations.CHECK.result(losses),
        ],
        scope=after.scope,
        source=f"{before.source} ({minute(before.scope.as_of)}) → {after.source}",
        warnings=warnings,
    )


def _drawer_changes(before: Side, after: Side) -> Iterator[DrawerChange]:
    # Messages that a drawer's observer was there to hear, whatever the settings made of them.
    heard: Counter[Drawer] = Counter()
    drawers = sorted({*before.drawers, *after.drawers})
    about = grouped(drawers, lambda drawer: (drawer.workspace, drawer.observed))
    for (workspace, session, speaker), total in after.messages.items():
        added = total - before.messages.get((workspace, session, speaker), 0)
        rooms = [room for s in (before, after) if (room := s.rooms.get((workspace, session)))]
        for drawer in about.get((workspace, speaker), ()) if added > 0 else ():
            seats = (room.member(drawer.observer) for room in rooms)
            heard[drawer] += added * any(member and member.active for member in seats)
    for drawer in drawers:
        old, new = (
            s.drawers[drawer].observations if drawer in s.drawers else 0 for s in (before, after)
        )
        change = Movement.STOPPED if heard[drawer] else Movement.IDLE
        if new != old:
            change = Movement.SHRANK if new < old else Movement.GREW if old else Movement.NEW
        lost = max(0, old - after.kept.get(drawer, 0))
        yield DrawerChange(drawer, old, new, change, heard[drawer], lost)


def _settings_in(room: Room) -> dict[tuple[str | None, str], bool]:
    values: dict[tuple[str | None, str], bool] = {(None, "reasoning"): room.reasoning.effective}
    values[None, "dreams"] = room.feature("dream", "enabled")
    for member in room.members:
        values[member.peer, "member"] = member.active
        values |= {(member.peer, name): member.setting(name).effective for name in MEMBER_SETTINGS}
    return values


def _setting_changes(before: Side, after: Side) -> Iterator[SettingChange]:
    for workspace, session in sorted(before.rooms.keys() & after.rooms.keys()):
        old, new = (_settings_in(side.rooms[workspace, session]) for side in (before, after))
        for peer, setting in {**old, **new}:
            default = False if setting == "member" else None
            was, now = old.get((peer, setting), default), new.get((peer, setting), default)
            if was is not None and now is not None and was != now:
                yield SettingChange(workspace, session, peer, setting, was, now)
