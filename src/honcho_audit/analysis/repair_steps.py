"""The steps of a repair plan, in the order in which to take them."""

import json
import shlex
from collections.abc import Iterator, Sequence
from datetime import datetime
from itertools import pairwise

from ..findings import Findings
from ..honcho import Change, Drawer, InDrawer, merged, route
from ..records import Record, ScreenOnly, by_workspace, columns, grouped
from ..text import counted, listed, mask, named, safe_json
from .audit import Audit
from .drawers import size_of
from .readers import readers_of
from .rooms import comparison_of, rooms_of

MOST_COPIES = 20_000
_END_OF_ROWS = "END_OF_CONCLUSIONS"
MOST_ASKS = 10
_TARGETS = ("workspaces", "observers", "speakers")


class Step(Record):
    title: str
    will: list[str]
    will_not: list[str]
    commands: ScreenOnly[Sequence[str]] = ()
    """Empty for a step that the user takes by hand."""


class Missing(InDrawer):
    content: str
    session: str | None
    was_member: bool
    created_at: datetime
    total: int


def plan_steps(audit: Audit, faults: Findings) -> tuple[list[Step], list[str]]:
    """With warnings."""
    changes = merged(change for fault in faults for change in fault.repair.changes)
    late = (drawer for fault in faults for drawer in fault.repair.copy_into)
    targets = sorted({*late, *_drawers_opened_by(audit, changes)})
    asks = [drawer for fault in faults for drawer in fault.repair.ask]
    steps = [*_reading_steps(audit, asks, targets), *map(_setting_step, changes)]
    rows, warnings = _missing_copies(audit, targets), []
    for drawer, missing in grouped(rows, lambda row: row.drawer).items():
        steps.append(_copying_step(drawer, missing, reveal=audit.settings.reveal))
    if rows and rows[0].total > len(rows):
        warnings.append(
            f"The plan copies {len(rows):,} of {rows[0].total:,} observations. Run it, then make "
            "another, or use --limit 0."
        )
    for fault in (fault for fault in faults if not any(fault.repair)):
        title = f"By hand: {fault.check} in workspace {fault.workspace}"
        steps.append(Step(title, [fault.message, fault.fix, f"See: {fault.more}"], []))
    return steps, warnings


def _drawers_opened_by(audit: Audit, changes: list[Change]) -> Iterator[Drawer]:
    rooms = {(room.workspace, room.sessions[0]): room for room in rooms_of(audit).all}
    for change in (change for change in changes if change.setting == "observe_others"):
        for room in filter(None, (rooms.get((change.workspace, s)) for s in change.sessions)):
            for member in room.participants:
                if member.peer != change.peer and room.observers_of(member.peer):
                    yield Drawer(change.workspace, change.peer, member.peer)


def _reading_steps(audit: Audit, unread: list[Drawer], targets: list[Drawer]) -> Iterator[Step]:
    readers, to_ask, to_fill = readers_of(audit), by_workspace(unread), by_workspace(targets)
    for workspace in sorted({*to_ask, *to_fill}):
        crossed, read = to_fill.get(workspace, []), readers.in_workspace(workspace)
        wanted = to_ask.get(workspace) or crossed[:3]
        asks = [
            f"Make it ask {drawer.chat_call} ({size_of(audit, drawer):,} observations now)"
            + (", as it does." if drawer in readers.drawers else ".")
            for drawer in dict.fromkeys([*read, *wanted])
        ]
        if len(asks) > MOST_ASKS:
            asks[MOST_ASKS:] = [f"And {len(asks) - MOST_ASKS:,} more; `audit check` lists them."]
        own = [Drawer(workspace, drawer.observed, drawer.observed) for drawer in crossed]
        pairs = list(zip(crossed, own, strict=True)) or list(pairwise(wanted[:2]))
        traps = [
            f"Asking {asked.observer} without a target drops {lost.observed}'s "
            f"{counted(size_of(audit, lost), 'observation')}: that call reads {asked.observer}'s "
            "own drawer only."
            for asked, lost in pairs[:3]
            if lost not in readers.drawers
        ]
        traps += [f"After the copy below, {d.chat_call} has them too." for d in crossed[:1]]
        client = listed(readers.clients(read)) or "the client"
        title = f"By hand: have {client} read every drawer it needs in workspace {workspace}"
        yield Step(title, asks, ["This changes nothing in Honcho.", *traps])


def _setting_step(change: Change) -> Step:
    calls = list(map(change.call, change.sessions))
    sets = f"Sets {change.setting} in {named('session', change.sessions)}."
    kept = f" {change.peer}'s observe_me is kept, so its own drawer keeps growing."
    return Step(
        f"{change.purpose}, in workspace {change.workspace}",
        [sets if change.setting == "observe_me" else sets + kept],
        [change.will_not],
        [f"call {call.method} {shlex.quote(call.path)} {call.shell_body}" for call in calls],
    )


def _missing_copies(audit: Audit, targets: list[Drawer]) -> list[Missing]:
    if not targets:
        return []
    agents, roles = rooms_of(audit).agents(), comparison_of(audit).roles
    agents |= {
        (name, p) for name in roles for p, role in roles[name].items() if role.kind == "agent"
    }
    # A fellow user gets only what was said in sessions that it belongs to.
    everything = [d[:2] in agents or d in readers_of(audit).drawers for d in targets]
    values = {"everything": everything, "limit": audit.settings.limit_or(MOST_COPIES)}
    return audit.db.rows("missing_copies", Missing, **values, **columns(targets, *_TARGETS))


def _copying_step(drawer: Drawer, missing: list[Missing], *, reveal: bool) -> Step:
    pair = {"observer_id": drawer.observer, "observed_id": drawer.observed}
    lines = [
        line
        for row in missing
        for line in [safe_json({"content": row.content, "session_id": row.session, **pair})]
        if reveal or (mask(row.content) == row.content and mask(line) == line)
    ]
    will = ["Lists the drawer, then posts only the text that it lacks. Each costs one embedding."]
    if outside := sum(not row.was_member for row in missing):
        will.append(
            f"Of these, {outside:,} come from outside {drawer.observer}'s sessions; plan with -s "
            "to leave them out."
        )
    will_not = [
        "The copies get today's date and no link to their messages. Deductions are not copied."
    ]
    if withheld := len(missing) - len(lines):
        will_not.append(f"Left out, as they hold credentials: {withheld:,}.")
    arguments = shlex.join([route(drawer.workspace, "conclusions"), json.dumps({"filters": pair})])
    return Step(
        f"Copy {counted(len(lines), 'observation')} into {drawer}, in workspace {drawer.workspace}",
        will,
        will_not,
        # The quoted delimiter keeps the shell from reading the rows, and no JSON line can equal it.
        [f"copy_missing {arguments} <<'{_END_OF_ROWS}'", *lines, _END_OF_ROWS],
    )
