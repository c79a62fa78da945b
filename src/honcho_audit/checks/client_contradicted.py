from collections import defaultdict
from collections.abc import Sequence
from datetime import datetime
from typing import Any

from ..analysis import Audit, session_groups_of
from ..concerns import AuditCommand
from ..findings import Check, Extent, Finding, Found, of_kind, rows_named
from ..honcho import Client, SessionGroup, sessions_of
from ..records import Record
from ..states import Need, Severity, Stage
from ..text import counted, listed, minute, named

CHECK = Check(
    "client-contradicted",
    73,
    Stage.DRAWER,
    Severity.WARNING,
    command="clients",
    also_in=["check"],
    needs=[Need.CLIENT_FILES],
    expects="the rows agree with the client's file",
)
_STOP_SAVING = (
    "Restart the client, or turn its Honcho plugin off: Hermes ignores saveMessages in 0.19 and "
    "under config schema 2. If you changed the file after that time, nothing is wrong with the "
    "client. What was stored stays until you remove it."
)
_KEEP_APART = (
    "Upgrade the client, or run each profile in a process of its own, and see that new turns "
    "arrive in the right workspace. Honcho cannot move a session, so these stay where they are; "
    "`audit export` saves a copy."
)


class Saved(Record):
    messages: int
    last_at: datetime
    last_session: str
    examples: list[str]


def find(audit: Audit) -> Found:
    clients, groups = audit.settings.clients, session_groups_of(audit).all
    yield from _other_settings(clients, groups)
    for client in clients:
        yield from _saved_anyway(audit, client, clients, groups)
        yield from _written_elsewhere(client, clients, groups)


def _finding(
    client: Client,
    workspace: str | None,
    message: str,
    count: int,
    rows: Sequence[tuple[str, str]] = (),
    **details: Any,
) -> Finding:
    details.setdefault("more", AuditCommand(("explain", CHECK.id)))
    rows = [("file", str(client.path)), *rows]
    return CHECK.finding(workspace, [client.name], message, count, rows=rows, **details)


def _saves_as(client: Client, workspace: str | None, agent: str | None) -> bool:
    may_be_agent = agent in (client.agent, *client.writes_as) or not client.understood
    place = client.may_be_in(workspace) and may_be_agent
    return place and client.stores and not client.opted_out


def _saved_anyway(
    audit: Audit, client: Client, clients: Sequence[Client], groups: list[SessionGroup]
) -> Found:
    place = (client.workspace, client.agent)
    if not client.opted_out or any(_saves_as(other, *place) for other in clients):
        return
    shared = (group for found in client.groups_by_user(groups).values() for group in found)
    if not (sessions := sessions_of([group for group in shared if not group.dormant])):
        return
    for row in audit.db.rows(
        "checks/client_contradicted", Saved, workspace=client.workspace, sessions=sessions
    ):
        yield _finding(
            client,
            client.workspace,
            f"{client.name}'s file says saveMessages false, but Honcho holds "
            f"{counted(row.messages, 'message')} of its sessions, the newest from "
            f"{minute(row.last_at)}.",
            row.messages,
            of_kind("message", row.examples),
            keys=[f"{client.name}: saveMessages"],
            extent=Extent(newest=row.last_at),
            heuristic=True,
            cost="What was meant to stay private is stored, derived and recalled.",
            fix=_STOP_SAVING,
            more=["messages", f"--session={row.last_session}"],
        )


def _written_elsewhere(
    client: Client, clients: Sequence[Client], groups: list[SessionGroup]
) -> Found:
    """Only in the workspace of another profile: one that no file names may be another machine's."""
    profiles = {other.workspace for other in clients if other.kind == client.kind}
    strays: dict[str, list[SessionGroup]] = defaultdict(list)
    if client.workspace and not client.heuristic:
        for group in groups:
            if group.workspace not in profiles - {client.workspace} or group.dormant:
                continue
            speakers = {member.peer for member in group.members if member.spoke}
            hosts = [other for other in clients if other.workspace in (None, group.workspace)]
            users = {user for host in hosts for user in host.users}
            # Profiles may share an agent's name. Then only the user tells them apart.
            shares_agent = any(client.agent in (host.agent, *host.writes_as) for host in hosts)
            by_user = speakers.intersection(client.users) and speakers.isdisjoint(users)
            if client.agent in speakers and (by_user or not shares_agent):
                strays[group.workspace].append(group)
    for workspace, found in strays.items():
        sessions = sessions_of(found)
        spoke = {member.peer for group in found for member in group.members if member.spoke}
        yield _finding(
            client,
            workspace,
            f"{client.name}'s file names workspace {client.workspace}, but "
            f"{listed(sorted(spoke & {client.agent or '', *client.users}))} wrote here, in "
            f"{named('session', sessions)}.",
            len(sessions),
            of_kind("session", sessions),
            keys=[f"{client.name}: workspace"],
            extent=rows_named(sessions),
            cost="The profile cannot recall these turns, and the other profile's searches can.",
            fix=_KEEP_APART,
            more=["messages", f"--session={sessions[0]}"],
        )


def _other_settings(clients: Sequence[Client], groups: list[SessionGroup]) -> Found:
    for client in clients:
        sessions: dict[tuple[str, str, bool], set[str]] = {}
        if client.stores:
            for user, shared in client.groups_by_user(groups).items():
                for group in (
                    group for group in shared if not group.dormant and not group.of_subagent
                ):
                    for (role, setting), wanted in client.flags.items():
                        member = group.member(user if role == "user" else client.agent or "")
                        if member and member.setting(setting).effective != wanted:
                            sessions.setdefault((member.peer, setting, wanted), set()).update(
                                group.sessions
                            )
        if sessions:
            parts = [
                f"{setting} {str(wanted).lower()} for {peer}, not so in "
                f"{named('session', sorted(names))}"
                for (peer, setting, wanted), names in sorted(sessions.items())
            ]
            odd = sorted(set().union(*sessions.values()))
            more = f"; and {len(parts) - 2:,} more" if parts[2:] else ""
            message = f"{client.name}'s file wants {'; '.join(parts[:2])}{more}."
            yield _finding(client, client.workspace, message, len(odd), extent=rows_named(odd))
