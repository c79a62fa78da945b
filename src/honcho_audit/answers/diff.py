"""`audit diff`: did my fix work?"""

from collections import Counter
from collections.abc import Iterator, Mapping, Sequence
from datetime import datetime
from functools import cache
from typing import Any, NamedTuple

from ..analysis import Audit, DrawerStats, require_rows, rooms_of, warnings_of
from ..baseline import against, baseline_of
from ..checks import lost_observations
from ..findings import Finding, Findings
from ..honcho import Drawer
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


class Size(NamedTuple):
    observations: int
    dreamt: str | None


class Seat(NamedTuple):
    """Equal seats are one object, since a large install has few kinds."""

    member: bool
    observe_me: bool
    observe_others: bool


class Seating(NamedTuple):
    reasoning: bool
    dreams: bool
    seats: Mapping[str, Seat]


class Side(Answer):
    """All that is compared of one side, so that its database can be closed."""

    drawers: Mapping[Drawer, Size]
    newest: datetime | None
    lost: Mapping[Drawer, int]
    """How many of the other side's observations are no longer here."""
    recall: RecallCover
    rooms: Mapping[tuple[str, str], Seating]
    messages: Mapping[tuple[str, str, str], int]
    """By workspace, session and speaker: how many more than the other side has, if any."""


def side_of(audit: Audit, before: Side | None = None) -> Side:
    require_rows(audit)
    findings, checks = run_checks(audit, checks_of("check"))
    drawers, newest = _sizes(audit)
    return Side(
        drawers,
        newest,
        _lost_since(audit, before) if before else {},
        recall_cover(audit, checks),
        dict(_seatings(audit)),
        dict(_added(audit, before.messages if before else {})),
        findings=findings,
        checks=checks,
        warnings=warnings_of(audit),
        source=audit.db.label,
        scope=audit.scope,
    )


def _sizes(audit: Audit) -> tuple[dict[Drawer, Size], datetime | None]:
    """With the time of the newest observation."""
    sizes, newest = {}, None
    for row in audit.db.stream("drawers", DrawerStats):
        sizes[row.drawer] = Size(row.observations, row.dreamt)
        newest = max(filter(None, (newest, row.last_at)), default=None)
    return sizes, newest


def _seatings(audit: Audit) -> Iterator[tuple[tuple[str, str], Seating]]:
    seat = cache(Seat)
    for room in rooms_of(audit).all:
        seats = {
            m.peer: seat(m.active, m.observe_me.effective, m.observe_others.effective)
            for m in room.members
        }
        seating = Seating(room.reasoning.effective, room.feature("dream", "enabled"), seats)
        yield from (((room.workspace, session), seating) for session in room.sessions)


def _lost_since(audit: Audit, before: Side) -> dict[Drawer, int]:
    lost = Counter({drawer: size.observations for drawer, size in before.drawers.items()})
    rows = audit.db.stream("drawers", DrawerStats, since=before.scope.since, until=before.newest)
    for row in rows:
        lost[row.drawer] -= row.observations
    return +lost


def _added(
    audit: Audit, earlier: Mapping[tuple[str, str, str], int]
) -> Iterator[tuple[tuple[str, str, str], int]]:
    for row in audit.db.stream("pipeline/settled_messages", dict[str, Any]):
        place = (row["workspace"], row["session"], row["peer"])
        if (added := row["messages"] - earlier.get(place, 0)) > 0:
            yield place, added


def _losses(before: Side, after: Side, changes: list[DrawerChange]) -> list[Finding]:
    shared = before.drawers.keys() & after.drawers.keys()
    dreamt = {d for d in shared if before.drawers[d].dreamt != after.drawers[d].dreamt}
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
    for (workspace, session, speaker), added in after.messages.items():
        rooms = [room for s in (before, after) if (room := s.rooms.get((workspace, session)))]
        for drawer in about.get((workspace, speaker), ()):
            seats = (room.seats.get(drawer.observer) for room in rooms)
            heard[drawer] += added * any(seat and seat.member for seat in seats)
    for drawer in drawers:
        old, new = (
            s.drawers[drawer].observations if drawer in s.drawers else 0 for s in (before, after)
        )
        change = Movement.STOPPED if heard[drawer] else Movement.IDLE
        if new != old:
            change = Movement.SHRANK if new < old else Movement.GREW if old else Movement.NEW
        yield DrawerChange(drawer, old, new, change, heard[drawer], after.lost.get(drawer, 0))


def _settings_in(room: Seating) -> dict[tuple[str | None, str], bool]:
    values: dict[tuple[str | None, str], bool] = {(None, "reasoning"): room.reasoning}
    values[None, "dreams"] = room.dreams
    for peer, seat in room.seats.items():
        values |= {(peer, name): value for name, value in seat._asdict().items()}
    return values


def _setting_changes(before: Side, after: Side) -> Iterator[SettingChange]:
    for workspace, session in sorted(before.rooms.keys() & after.rooms.keys()):
        old, new = (_settings_in(side.rooms[workspace, session]) for side in (before, after))
        for peer, setting in {**old, **new}:
            default = False if setting == "member" else None
            was, now = old.get((peer, setting), default), new.get((peer, setting), default)
            if was is not None and now is not None and was != now:
                yield SettingChange(workspace, session, peer, setting, was, now)
