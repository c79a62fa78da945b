"""`audit config`: who observes whom, and how that differs from the reference agent."""

from collections import defaultdict
from collections.abc import Iterator

from honcho_audit.audit import Audit
from honcho_audit.checks.repairs import change_for
from honcho_audit.checks.runner import ROUTING_CHECKS, run_checks
from honcho_audit.honcho.comparison import Comparison
from honcho_audit.honcho.roles import Role
from honcho_audit.honcho.routing import MEMBER_SETTINGS, Member, Room, Setting, sessions_of
from honcho_audit.report import (
    Block,
    Cell,
    Column,
    Finding,
    FindingList,
    Heading,
    Paragraph,
    Record,
    Report,
    Severity,
    Table,
    cut_list,
    worst_tone,
)
from honcho_audit.text.words import counted, listed, named
from honcho_audit.views.common import cut_note
from honcho_audit.views.config_repairs import repair_blocks

SCREEN_SETUPS = 6
SCREEN_WORKSPACES = 6


def config_report(audit: Audit) -> Report:
    if not any(room.participants for room in audit.all_rooms):
        audit.require_rows()
    comparison = audit.comparison
    findings, checks = run_checks(audit, ROUTING_CHECKS)
    troubled = {finding.workspace for finding in findings}
    workspaces = sorted(audit.rooms, key=lambda name: name not in troubled)
    on_screen = workspaces[: audit.settings.limit_or(SCREEN_WORKSPACES)]
    blocks: list[Block] = [FindingList(brief=True)]
    for workspace in on_screen:
        blocks += _workspace_blocks(audit, workspace)
    blocks += cut_note(len(on_screen), len(workspaces), "workspaces")
    blocks += repair_blocks(audit)
    blocks += _not_compared(comparison)
    lists = {"routes": route_records(audit), "differences": _difference_records(comparison)}
    shown = {name: rows[: audit.settings.limit_or(None)] for name, rows in lists.items()}
    return Report(
        "config",
        _headline(audit, findings),
        worst_tone(findings),
        blocks,
        data={
            **shown,
            "roles": [
                {"workspace": workspace, "peer": peer, "role": role.kind, "basis": role.basis}
                for workspace, roles in comparison.roles.items()
                for peer, role in sorted(roles.items())
            ],
            "not_compared": comparison.not_compared,
            "lists": {name: cut_list(len(shown[name]), len(lists[name])) for name in lists},
        },
        csv_columns=("workspace", "session", "speaker", "observers", "reasoning", *MEMBER_SETTINGS),
        csv_rows=[
            route | {name: setting["effective"] for name, setting in route["settings"].items()}
            for route in shown["routes"]
        ],
        findings=findings,
        checks=checks,
    )


def route_records(audit: Audit) -> list[Record]:
    records = []
    for room in audit.all_rooms:
        for member in room.participants:
            if audit.settings.peer not in (None, member.peer):
                continue
            settings = {name: member.setting(name) for name in MEMBER_SETTINGS}
            shared = {
                "speaker": member.peer,
                "observers": room.observers_of(member.peer),
                "settings": {
                    name: {"stored": s.stored, "effective": s.value, "layer": s.layer}
                    for name, s in (settings | {"reasoning": room.reasoning}).items()
                },
            }
            records += [
                {"workspace": room.workspace, "session": s, **shared} for s in room.sessions
            ]
    return sorted(records, key=lambda row: (row["workspace"], row["session"], row["speaker"]))


def _difference_records(comparison: Comparison) -> list[Record]:
    records = []
    for difference in comparison.differences:
        change, setting = change_for(difference), difference.member.setting(difference.setting)
        records += [
            {
                "workspace": change.workspace,
                "session": session,
                "peer": change.peer,
                "setting": change.setting,
                "value": setting.value,
                "reference_value": change.value,
                "stored": setting.stored,
                "layer": setting.layer,
                "role": difference.role.kind,
                "role_basis": difference.role.basis,
                "severity": difference.severity,
                "repair": change.call(session).curl if change.advisable else None,
                "note": change.will_not,
            }
            for session in difference.room.sessions
        ]
    return sorted(records, key=lambda r: (r["workspace"], r["session"], r["peer"], r["setting"]))


def _headline(audit: Audit, findings: list[Finding]) -> str:
    comparison = audit.comparison
    if lacking := [d for d in comparison.differences if d.severity != Severity.INFO]:
        agents = sorted({difference.member.peer for difference in lacking})
        verb = "lacks" if len(agents) == 1 else "lack"
        return f"{listed(agents)} {verb} observe_others, which {lacking[0].standard.peer} has."
    sessions = counted(len(sessions_of(audit.all_rooms)), "session")
    if findings:
        return f"Found in {sessions}: {listed(dict.fromkeys(f.check for f in findings))}."
    if not comparison.compared:
        return f"No fault in the settings of {sessions}. Nothing was compared with a reference."
    return f"No fault in the settings of {sessions}."


def _role_of(comparison: Comparison, workspace: str, member: Member) -> str:
    role = comparison.roles.get(workspace, {}).get(member.peer, Role("undecided", "named"))
    if role.basis == "reference":
        return "reference"
    return "-" if role.kind == "undecided" else role.kind + "?" * (role.basis == "inferred")


def _shown(setting: Setting) -> str:
    return f"{'yes' if setting.value else 'no'} ({setting.layer})"


def _workspace_blocks(audit: Audit, workspace: str) -> Iterator[Block]:
    comparison = audit.comparison
    differing = {(id(d.room), d.member.peer) for d in comparison.differences}

    def seat(room: Room, member: Member) -> tuple[str, ...]:
        role = "scope" if member.is_scope else _role_of(comparison, workspace, member)
        mark = "differs" * ((id(room), member.peer) in differing)
        return role, _shown(member.observe_me), _shown(member.observe_others), mark

    # Sessions fold by their settings, whoever sits in them.
    setups: dict[tuple[object, ...], list[Room]] = defaultdict(list)
    for room in audit.rooms[workspace]:
        seats = sorted({seat(room, member) for member in room.members if member.active})
        setups[room.reasoning.value or room.reasoning.layer, *seats].append(room)
    ordered = sorted(
        setups.values(),
        key=lambda rooms: (
            not any((id(r), m.peer) in differing for r in rooms for m in r.members),
            -len(sessions_of(rooms)),
        ),
    )
    shown = ordered[: audit.settings.limit_or(SCREEN_SETUPS)]
    for rooms in shown:
        yield Heading(f"workspace {workspace} · {named('session', sessions_of(rooms))}")
        if not rooms[0].reasoning.value:
            layer = rooms[0].reasoning.layer.replace("default", "DERIVER_ENABLED")
            yield Paragraph(f"Reasoning is off ({layer}), so nothing is derived.")
        seated: dict[tuple[str, ...], list[tuple[Room, Member]]] = defaultdict(list)
        for room in rooms:
            for member in room.members:
                if member.active:
                    seated[seat(room, member)].append((room, member))
        if seated:
            titles = ("peer", "role", *MEMBER_SETTINGS, "")
            yield Table(
                (*map(Column, titles), Column("who observes it", detail=True)),
                [_seat_cells(cells, sitters) for cells, sitters in sorted(seated.items())],
            )
    yield from cut_note(len(shown), len(ordered), "kinds of session")


def _seat_cells(seat: tuple[str, ...], sitters: list[tuple[Room, Member]]) -> list[Cell]:
    peers = sorted({member.peer for _, member in sitters})
    routes = [(member.peer, room.observers_of(member.peer)) for room, member in sitters]
    others = sorted({name for peer, names in routes for name in names if name != peer})
    if not routes[0][1]:
        route = "observed by nobody"
    else:
        route = f"observed by {listed(['itself', *others], 4)}" + " only" * (not others)
    if len(peers) > 1:
        return [counted(len(peers), "peer"), *seat, f"{listed(peers)}: each {route}"]
    return [peers[0], *seat, route]


def _not_compared(comparison: Comparison) -> Iterator[Block]:
    legend = "In brackets: the layer that decides; (default) means that null or nothing is stored."
    inferred = any(r.basis == "inferred" for rs in comparison.roles.values() for r in rs.values())
    legend += " A role with ? is inferred; --agent names the agents." * inferred
    yield Paragraph(legend, tone="quiet")
    by_reason: dict[str, list[str]] = defaultdict(list)
    for workspace, reason in comparison.not_compared.items():
        by_reason[reason].append(workspace)
    for reason, workspaces in by_reason.items():
        yield Paragraph(f"Not compared: {named('workspace', workspaces)} ({reason}).", tone="quiet")
    undecided = sorted(
        {
            p
            for roles in comparison.roles.values()
            for p, r in roles.items()
            if r.kind == "undecided"
        }
    )
    if undecided:
        yield Paragraph(f"Undecided, as the signs conflict: {listed(undecided)}.", tone="quiet")
