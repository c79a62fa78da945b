"""The steps of a repair plan, in the order in which to take them."""

import json
from collections.abc import Iterator
from itertools import pairwise

from ...findings import Findings
from ...honcho import CLEAN_FIRST, Change, Drawer, Repair, merged
from ...records import by_workspace, grouped
from ...text import counted, listed, named
from ..audit import Audit
from ..drawers import size_of
from ..readers import readers_of
from ..rooms import rooms_of
from .advice import Feasible, feasible
from .copies import Distrust, copying_steps
from .step import Step, action

MOST_ASKS = 10


def plan_steps(audit: Audit, faults: Findings, distrust: Distrust) -> tuple[list[Step], list[str]]:
    """With warnings."""
    changes = feasible(audit, merged(change for fault in faults for change in fault.repair.changes))
    late = (drawer for fault in faults for drawer in fault.repair.copy_into)
    targets = sorted({*late, *_drawers_opened_by(audit, [entry.change for entry in changes])})
    asks = [fault.repair for fault in faults if fault.repair.ask]
    copies, warnings = copying_steps(audit, targets, distrust)
    steps = [*_reading_steps(audit, asks, targets), *map(_setting_step, changes), *copies]
    for fault in (fault for fault in faults if not any(fault.repair)):
        title = f"By hand: {fault.check} in workspace {fault.workspace}"
        steps.append(Step(title, [fault.message, fault.fix, f"See: {fault.more}"], []))
    return steps, warnings


def _drawers_opened_by(audit: Audit, changes: list[Change]) -> Iterator[Drawer]:
    rooms = {(room.workspace, s): room for room in rooms_of(audit).all for s in room.sessions}
    for change in (change for change in changes if change.setting == "observe_others"):
        changed = filter(None, (rooms.get((change.workspace, s)) for s in change.sessions))
        for room in {id(room): room for room in changed}.values():
            for member in room.participants:
                if member.peer != change.peer and room.observers_of(member.peer):
                    yield Drawer(change.workspace, change.peer, member.peer)


def _reading_steps(audit: Audit, unread: list[Repair], targets: list[Drawer]) -> Iterator[Step]:
    readers, to_fill = readers_of(audit), by_workspace(targets)
    to_ask = grouped(unread, lambda repair: repair.ask[0].workspace)
    for workspace in sorted({*to_ask, *to_fill}):
        crossed, read = to_fill.get(workspace, []), readers.in_workspace(workspace)
        repairs = to_ask.get(workspace, [])
        wanted = [drawer for repair in repairs for drawer in repair.ask] or crossed[:3]
        asks = [
            f"Make it ask {drawer.chat_call} ({counted(size_of(audit, drawer), 'observation')} now)"
            + (", as it does." if readers.surely_reads(drawer) else ".")
            for drawer in dict.fromkeys([*filter(readers.surely_reads, read), *wanted])
        ]
        if len(asks) > MOST_ASKS:
            asks[MOST_ASKS:] = [f"And {len(asks) - MOST_ASKS:,} more; `audit check` lists them."]
        asks = [*dict.fromkeys(r.by_plugin for r in repairs if r.by_plugin), *asks]
        own = [Drawer(workspace, drawer.observed, drawer.observed) for drawer in crossed]
        pairs = list(zip(crossed, own, strict=True)) or list(pairwise(wanted[:2]))
        traps = [
            f"Asking {asked.observer} without a target drops {lost.observed}'s "
            f"{counted(size_of(audit, lost), 'observation')}: that call reads {asked.observer}'s "
            "own drawer only."
            for asked, lost in pairs[:3]
            if not readers.surely_reads(lost)
        ]
        traps += [f"After the copy below, {d.chat_call} has them too." for d in crossed[:1]]
        client = listed(readers.clients(read)) or "the client"
        title = f"By hand: have {client} read every drawer it needs in workspace {workspace}"
        yield Step(title, asks, ["This changes nothing in Honcho.", CLEAN_FIRST, *traps])


def _setting_step(entry: Feasible) -> Step:
    change = entry.change
    title = f"{change.purpose}, in workspace {change.workspace}"
    if not change.sessions:
        return Step(f"By hand: {title}", [], entry.notes)
    sets = f"Sets {change.setting} in {named('session', change.sessions)}."
    kept = f" {change.peer}'s observe_me is kept, so its own drawer keeps growing."
    calls = map(change.call, change.sessions)
    return Step(
        title,
        [sets if change.setting == "observe_me" else sets + kept],
        [change.will_not, *entry.notes],
        [action("put", call.path, json.dumps(call.body)) for call in calls],
    )
