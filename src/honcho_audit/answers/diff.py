"""`audit diff`: did my fix work?"""

from collections import Counter
from collections.abc import Iterator, Mapping, Sequence
from datetime import datetime
from typing import Any

from ..analysis import Audit, drawers_of, require_rows, rooms_of, warnings_of
from ..baseline import against, baseline_of
from ..findings import Finding, Findings
from ..honcho import MEMBER_SETTINGS, Drawer, Room
from ..records import Inline, Record
from ..states import Movement, Standing
from ..text import minute
from .base import Answer
from .checking import checks_of, run_checks


class DrawerChange(Record):
    drawer: Inline[Drawer]
    before: int
    after: int
    change: Movement
    new_messages: int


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


class Side(Answer):
    """All that is compared of one side, so that its database can be closed."""

    drawers: Mapping[Drawer, int]
    rooms: Mapping[tuple[str, str], Room]
    messages: Mapping[tuple[str, str, str], int]


def side_of(audit: Audit) -> Side:
    require_rows(audit)
    findings, checks = run_checks(audit, checks_of("check"))
    talk = audit.db.stream("pipeline/settled_messages", dict[str, Any])
    return Side(
        {drawer: row.observations for drawer, row in drawers_of(audit).items()},
        {(room.workspace, name): room for room in rooms_of(audit).all for name in room.sessions},
        {(row["workspace"], row["session"], row["peer"]): row["messages"] for row in talk},
        findings=findings,
        checks=checks,
        warnings=warnings_of(audit),
        source=audit.db.label,
        scope=audit.scope,
    )


def diff_answer(before: Side, after: Side) -> DiffAnswer:
    judged = against(baseline_of(before.findings), after.findings)
    still = baseline_of(after.findings).keys()
    new = [finding for finding in judged if finding.baseline is not Standing.KNOWN]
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
        list(_drawer_changes(before, after)),
        list(_setting_changes(before, after)),
        findings=new,
        checks=[failed_before.get(check.id, check) for check in after.checks],
        scope=after.scope,
        source=f"{before.source} ({minute(before.scope.as_of)}) → {after.source}",
        warnings=warnings,
    )


def _drawer_changes(before: Side, after: Side) -> Iterator[DrawerChange]:
    # Messages that a drawer's observer was there to hear, whatever the settings made of them.
    heard: Counter[Drawer] = Counter()
    for (workspace, session, speaker), total in after.messages.items():
        added = total - before.messages.get((workspace, session, speaker), 0)
        sides = filter(None, (side.rooms.get((workspace, session)) for side in (before, after)))
        for observer in {member.peer for room in sides for member in room.members if member.active}:
            heard[Drawer(workspace, observer, speaker)] += max(0, added)
    for drawer in sorted({*before.drawers, *after.drawers}):
        old, new = before.drawers.get(drawer, 0), after.drawers.get(drawer, 0)
        change = Movement.STOPPED if heard[drawer] else Movement.IDLE
        if new != old:
            change = Movement.SHRANK if new < old else Movement.GREW if old else Movement.NEW
        yield DrawerChange(drawer, old, new, change, heard[drawer])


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
