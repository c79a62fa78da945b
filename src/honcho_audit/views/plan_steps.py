"""The steps of a repair plan, in the order in which to take them."""

import json
import shlex
from collections import defaultdict
from collections.abc import Iterator
from dataclasses import dataclass, field
from datetime import datetime
from itertools import pairwise

from honcho_audit.audit import Audit
from honcho_audit.checks.observer_gap import gaps
from honcho_audit.checks.repairs import Change, needed_changes
from honcho_audit.checks.split_drawer import split_drawers
from honcho_audit.checks.unread_drawer import unread_peers
from honcho_audit.honcho.api import route
from honcho_audit.honcho.drawer import Drawer, InDrawer
from honcho_audit.honcho.roles import looks_like_agent
from honcho_audit.report import Finding
from honcho_audit.text.credentials import mask
from honcho_audit.text.safety import safe_json
from honcho_audit.text.words import counted, listed, named

MOST_COPIES = 20_000
_END_OF_ROWS = "END_OF_CONCLUSIONS"
_SETTING_CHECKS = ("reference-mismatch", "nobody-observed", "config-drift")


@dataclass(frozen=True)
class Step:
    title: str
    will: list[str]
    will_not: list[str]
    commands: list[str] = field(default_factory=list)
    """Empty for a step that the user takes by hand."""


@dataclass(frozen=True)
class Missing(InDrawer):
    content: str
    session: str | None
    was_member: bool
    created_at: datetime
    total: int


def plan_steps(audit: Audit, findings: list[Finding]) -> list[Step]:
    found = {(finding.check, finding.workspace) for finding in findings}
    changes = {
        change: sessions
        for change, sessions in needed_changes(audit).items()
        if any((check, change.workspace) in found for check in _SETTING_CHECKS)
    }
    late = [gap.drawer for gap in gaps(audit) if ("observer-gap", gap.workspace) in found]
    targets = sorted({*late, *_drawers_opened_by(audit, changes)})
    steps = [*_reading_steps(audit, found, targets)]
    steps += [_setting_step(change, sessions) for change, sessions in changes.items()]
    steps += _copying_steps(audit, targets)
    answered = {"split-drawer", "unread-drawer", "observer-gap", *_SETTING_CHECKS}
    for finding in findings:
        if finding.check not in answered or not steps:
            title = f"By hand: {finding.check} in workspace {finding.workspace}"
            steps.append(Step(title, [finding.message, finding.fix, f"See: {finding.more}"], []))
    return steps


def _drawers_opened_by(audit: Audit, changes: dict[Change, list[str]]) -> Iterator[Drawer]:
    for change, sessions in changes.items():
        for room in audit.rooms[change.workspace] if change.setting == "observe_others" else ():
            if room.sessions[0] in sessions:
                for member in room.participants:
                    if member.peer != change.peer and room.observers_of(member.peer):
                        yield Drawer(change.workspace, change.peer, member.peer)


def _reading_steps(
    audit: Audit, found: set[tuple[str, str | None]], targets: list[Drawer]
) -> Iterator[Step]:
    unread = [row.drawer for row in unread_peers(audit)] if audit.readers else []
    for workspace in audit.rooms:
        wanted = split_drawers(audit, workspace) * (("split-drawer", workspace) in found)
        wanted += [
            d for d in unread if d.workspace == workspace and ("unread-drawer", workspace) in found
        ]
        crossed = [drawer for drawer in targets if drawer.workspace == workspace]
        if not wanted:
            crossed = crossed[:3]
            wanted = crossed
        if not wanted:
            continue
        read = [drawer for drawer in audit.readers if drawer.workspace == workspace]
        clients = sorted({r.client for d in read for r in audit.readers[d] if r.client})
        asks = [
            f"ask {drawer.chat_call} ({audit.size_of(drawer):,} observations now)"
            + ", as it does" * (drawer in read)
            for drawer in list(dict.fromkeys([*read, *wanted]))[:10]
        ]
        own = [Drawer(workspace, drawer.observed, drawer.observed) for drawer in crossed]
        pairs = list(zip(crossed, own, strict=True)) or list(pairwise(wanted[:2]))
        traps = [
            f"Asking {asked.observer} without a target drops {lost.observed}'s "
            f"{counted(audit.size_of(lost), 'observation')}: that call reads {asked.observer}'s "
            "own "
            "drawer only."
            for asked, lost in pairs[:3]
        ]
        traps += [f"After the copy below, {d.chat_call} has them too." for d in crossed[:1]]
        yield Step(
            f"By hand: have {listed(clients) or 'the client'} read every drawer it needs in "
            f"workspace {workspace}",
            [f"Make it {ask}." for ask in asks],
            ["This changes nothing in Honcho.", *traps],
        )


def _setting_step(change: Change, sessions: list[str]) -> Step:
    calls = [change.call(session) for session in sessions]
    kept = f" {change.peer}'s observe_me is kept, so its own drawer keeps growing."
    return Step(
        f"{change.purpose}, in workspace {change.workspace}",
        [
            f"Sets {change.setting} in {named('session', sessions)}."
            + kept * (change.setting != "observe_me")
        ],
        [change.will_not],
        [f"call {call.method} {shlex.quote(call.path)} {call.shell_body}" for call in calls],
    )


def _copying_steps(audit: Audit, targets: list[Drawer]) -> Iterator[Step]:
    if not targets:
        return
    agents = {
        (r.workspace, m.peer) for r in audit.all_rooms for m in r.members if looks_like_agent(m)
    }
    roles = audit.comparison.roles
    agents |= {
        (name, p) for name in roles for p, role in roles[name].items() if role.kind == "agent"
    }
    rows = audit.db.rows(
        "missing_copies",
        Missing,
        workspaces=[drawer.workspace for drawer in targets],
        observers=[drawer.observer for drawer in targets],
        speakers=[drawer.observed for drawer in targets],
        # A fellow user gets only what was said in sessions that it belongs to.
        everything=[drawer[:2] in agents or drawer in audit.readers for drawer in targets],
        limit=audit.settings.limit_or(MOST_COPIES),
    )
    if rows and rows[0].total > len(rows):
        audit.warnings.append(
            f"The plan copies {len(rows):,} of {rows[0].total:,} observations. Run it, then make "
            "another, or use --limit 0."
        )
    by_drawer: dict[Drawer, list[Missing]] = defaultdict(list)
    for row in rows:
        by_drawer[row.drawer].append(row)
    for drawer, missing in by_drawer.items():
        yield _copying_step(drawer, missing, reveal=audit.settings.reveal)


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
            f"Of these, {outside:,} come from outside {drawer.observer}'s sessions; plan with "
            "-s to "
            "leave them out."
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
