"""What a repair plan does: which drawers to ask, settings to change and observations to copy."""

from collections.abc import Iterator, Mapping, Sequence
from itertools import pairwise

from ...findings import Findings
from ...honcho import Change, Drawer, Repair, merged
from ...records import Record, by_workspace, grouped
from ..audit import Audit
from ..drawers import size_of
from ..readers import readers_of
from ..session_groups import session_groups_of
from .advice import Feasible, feasible, holds_judged_rows
from .copies import Copies, Distrust, copies_into


class DrawersToAsk(Record):
    workspace: str
    clients: Sequence[str]
    sizes: Mapping[Drawer, int]
    """Of those to ask, in order, and of those in `dropped`."""
    wanted: Sequence[Drawer]
    already_asked: Sequence[Drawer]
    by_plugins: Sequence[str]
    dropped: Sequence[tuple[Drawer, Drawer]]
    """Asking the first one's observer without a target loses the second."""
    filled: Sequence[Drawer]
    """Those that this plan copies into."""
    holds_judged_rows: bool


class Repairs(Record):
    reading: list[DrawersToAsk]
    settings: list[Feasible]
    copies: Copies
    by_hand: Findings


def repairs_for(audit: Audit, faults: Findings, distrust: Distrust) -> Repairs:
    changes = feasible(audit, merged(change for fault in faults for change in fault.repair.changes))
    late = (drawer for fault in faults for drawer in fault.repair.copy_into)
    targets = sorted({*late, *_drawers_opened_by(audit, [entry.change for entry in changes])})
    asks = [fault.repair for fault in faults if fault.repair.ask]
    return Repairs(
        reading=list(_drawers_to_ask(audit, asks, targets)),
        settings=changes,
        copies=copies_into(audit, targets, distrust),
        by_hand=[fault for fault in faults if not any(fault.repair)],
    )


def _drawers_opened_by(audit: Audit, changes: list[Change]) -> Iterator[Drawer]:
    groups = {
        (group.workspace, s): group
        for group in session_groups_of(audit).all
        for s in group.sessions
    }
    for change in (change for change in changes if change.setting == "observe_others"):
        changed = filter(None, (groups.get((change.workspace, s)) for s in change.sessions))
        for group in {id(group): group for group in changed}.values():
            for member in group.participants:
                if member.peer != change.peer and group.observers_of(member.peer):
                    yield Drawer(change.workspace, change.peer, member.peer)


def _drawers_to_ask(
    audit: Audit, unread: list[Repair], targets: list[Drawer]
) -> Iterator[DrawersToAsk]:
    readers, to_fill = readers_of(audit), by_workspace(targets)
    to_ask = grouped(unread, lambda repair: repair.ask[0].workspace)
    for workspace in sorted({*to_ask, *to_fill}):
        filled, read = to_fill.get(workspace, []), readers.in_workspace(workspace)
        repairs = to_ask.get(workspace, [])
        lacking = [drawer for repair in repairs for drawer in repair.ask] or filled[:3]
        already_asked = list(filter(readers.surely_reads, read))
        wanted = list(dict.fromkeys([*already_asked, *lacking]))
        pairs = [(d, Drawer(workspace, d.observed, d.observed)) for d in filled[:3]]
        pairs = pairs or list(pairwise(lacking[:2]))
        dropped = [(asked, lost) for asked, lost in pairs if not readers.surely_reads(lost)]
        yield DrawersToAsk(
            workspace=workspace,
            clients=readers.clients(read),
            sizes={d: size_of(audit, d) for d in [*wanted, *(lost for _, lost in dropped)]},
            wanted=wanted,
            already_asked=already_asked,
            by_plugins=list(dict.fromkeys(r.by_plugin for r in repairs if r.by_plugin)),
            dropped=dropped,
            filled=filled,
            holds_judged_rows=holds_judged_rows(audit, wanted),
        )
