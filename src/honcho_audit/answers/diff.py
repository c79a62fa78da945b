"""`audit diff`: did my fix work?"""

from collections import Counter
from collections.abc import Iterator, Sequence
from datetime import datetime

from ..baseline import against, baseline_of
from ..checks import lost_observations
from ..findings import Finding, Findings
from ..honcho import Drawer
from ..present.sentences import gaps
from ..records import Inline, Record, grouped
from ..states import Movement, Standing
from ..text import minute
from .base import Answer
from .check import RecallCover
from .diff_side import Seating, Side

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


def _losses(before: Side, after: Side, changes: list[DrawerChange]) -> list[Finding]:
    shared = before.drawers.keys() & after.drawers.keys()
    dreamt = {d for d in shared if before.drawers[d].dream_mark != after.drawers[d].dream_mark}
    lost = {row.drawer: row.lost for row in changes if row.lost}
    had, unscoped = {row.drawer: row.before for row in changes}, _unscoped(before, after)
    return [
        *lost_observations.find(lost, had, dreamt, unscoped),
        *lost_observations.lost_cards(before.cards, after.cards),
    ]


def _unscoped(before: Side, after: Side) -> Counter[Drawer]:
    """How many observations of each scope's drawer Honcho removes for the sessions that left it."""
    removed: Counter[Drawer] = Counter()
    shrunk = set()
    for (drawer, session), count in before.scoped.items():
        # A session that is gone altogether was deleted, which is a loss like any other.
        group = after.groups.get((drawer.workspace, session)) if session else None
        seat = group and group.seats.get(drawer.observer)
        if group and not (seat and seat.member):
            shrunk.add(drawer)
            removed[drawer] += count - after.scoped.get((drawer, session), 0)
    # Deductions that rested on them go too.
    for drawer in shrunk:
        key = (drawer, None)
        removed[drawer] += max(0, before.scoped.get(key, 0) - after.scoped.get(key, 0))
    return +removed


def diff_answer(before: Side, after: Side) -> DiffAnswer:
    changes = list(_drawer_changes(before, after))
    losses = _losses(before, after, changes)
    judged = against(baseline_of(before.findings), after.findings)
    still = baseline_of(after.findings).keys()
    new = losses + [finding for finding in judged if finding.baseline is not Standing.KNOWN]
    # A check that did not read every row has not shown anything to be fixed.
    ran = {check.id for check in after.checks if check.read_all}
    failed_before = {check.id: check for check in before.errored}
    warnings = list(dict.fromkeys([*before.warnings, *after.warnings]))
    if before.scope.as_of > after.scope.as_of:
        warnings.append(gaps.SIDES_MAY_BE_SWAPPED)
    return DiffAnswer(
        before=Origin(before.source, before.scope.as_of),
        fixed=[f for f in before.findings if f.check in ran and still.isdisjoint(baseline_of([f]))],
        new=new,
        remaining=[finding for finding in judged if finding.baseline is Standing.KNOWN],
        drawers=changes,
        settings=list(_setting_changes(before, after)),
        recall=after.recall,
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
        groups = [group for s in (before, after) if (group := s.groups.get((workspace, session)))]
        for drawer in about.get((workspace, speaker), ()):
            seats = (group.seats.get(drawer.observer) for group in groups)
            heard[drawer] += added * any(seat and seat.member for seat in seats)
    for drawer in drawers:
        old, new = (
            s.drawers[drawer].observations if drawer in s.drawers else 0 for s in (before, after)
        )
        change = Movement.STOPPED if heard[drawer] else Movement.IDLE
        if new != old:
            change = Movement.SHRANK if new < old else Movement.GREW if old else Movement.NEW
        yield DrawerChange(
            drawer=drawer,
            before=old,
            after=new,
            change=change,
            new_messages=heard[drawer],
            lost=after.lost.get(drawer, 0),
        )


def _settings_in(group: Seating) -> dict[tuple[str | None, str], bool]:
    values: dict[tuple[str | None, str], bool] = {(None, "reasoning"): group.reasoning}
    values[None, "dreams"] = group.dreams
    for peer, seat in group.seats.items():
        values |= {(peer, name): value for name, value in seat._asdict().items()}
    return values


def _setting_changes(before: Side, after: Side) -> Iterator[SettingChange]:
    for workspace, session in sorted(before.groups.keys() & after.groups.keys()):
        old, new = (_settings_in(side.groups[workspace, session]) for side in (before, after))
        for peer, setting in {**old, **new}:
            default = False if setting == "member" else None
            was, now = old.get((peer, setting), default), new.get((peer, setting), default)
            if was is not None and now is not None and was != now:
                yield SettingChange(
                    workspace=workspace,
                    session=session,
                    peer=peer,
                    setting=setting,
                    before=was,
                    after=now,
                )
