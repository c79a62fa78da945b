"""What `audit clients` finds in the clients' own files. `audit check` does not run these."""

from collections.abc import Iterator, Sequence

from honcho_audit.checks import unread_drawer
from honcho_audit.checks.base import Check
from honcho_audit.honcho.client import Client
from honcho_audit.honcho.routing import Room
from honcho_audit.report import Finding, Severity
from honcho_audit.text.words import command, duration, listed, named

LEVEL_MISMATCH = Check(
    id="level-mismatch",
    rank=70,
    stage="recall",
    severity=Severity.WARNING,
    finds="A hook asks at another reasoning level than the reference agent.",
    cost="The same question gets a different answer, depending on which agent asks it.",
    fix="Set reasoning_level in the hook; it does not read the agent's file. Compare the levels "
    "with `audit recall --level` first, since a higher one is slower.",
    limits="A hook that sends no level runs at low.",
    heuristic=True,
)
LEVEL_CAPPED = Check(
    id="level-capped",
    rank=71,
    stage="recall",
    severity=Severity.WARNING,
    finds="Hermes runs at a lower reasoning level than the one chosen in its file.",
    cost="Automatic recall never gets the level that was chosen.",
    fix="Raise reasoningLevelCap, or set reasoningHeuristic to false.",
    limits="Follows Hermes 0.19.",
)
SHORT_TIMEOUT = Check(
    id="short-timeout",
    rank=72,
    stage="recall",
    severity=Severity.WARNING,
    finds="A hook that calls chat is stopped before its own HTTP timeout, or within 15 seconds.",
    cost="A late answer is dropped without a word, and the prompt goes on without memory.",
    fix="Raise the hook's timeout in settings.json, and measure with `audit recall --deadline`.",
    limits="Only a note unless the two timeouts disagree, since files cannot tell how long an "
    "answer takes.",
    heuristic=True,
)
CONTRADICTED = Check(
    id="client-contradicted",
    rank=73,
    stage="drawer",
    severity=Severity.WARNING,
    finds="A client's file asks for observation settings that its sessions do not have.",
    cost="The file looks right while Honcho goes by the sessions.",
    fix="Set the flag in each of those sessions. Joining again keeps a member's old flags.",
    limits="Needs a database. Sessions idle for 30 days and subagent sessions are left out.",
)
CLIENT_CHECKS = {c.id: c for c in (LEVEL_MISMATCH, LEVEL_CAPPED, SHORT_TIMEOUT, CONTRADICTED)}
USUAL_ANSWER_SECONDS = 15


def _finding(
    check: Check, client: Client, message: str, count: int = 1, severity: Severity | None = None
) -> Finding:
    path = str(client.path)
    return check.finding(
        client.workspace,
        client.name,
        message,
        count,
        severity=severity,
        evidence=[path],
        more=command("explain", check.id),
    )


def file_findings(clients: Sequence[Client], reference: str) -> Iterator[Finding]:
    standard = next((c for c in clients if c.agent == reference and c.reasoning_level), None)
    standard = standard or next((c for c in clients if c.kind == reference), None)
    for client in clients:
        level, timeout = client.reasoning_level, client.timeout_seconds
        if level != client.chosen_level:
            message = f"{client.name} chose {client.chosen_level}, but is capped at {level}."
            yield _finding(LEVEL_CAPPED, client, message)
        if not (client.heuristic and level and client.reads):
            continue
        if standard and level not in (standard.reasoning_level, standard.chosen_level):
            message = (
                f"{client.name} asks at {level}, while {standard.name} chose "
                f"{standard.chosen_level}."
            )
            yield _finding(LEVEL_MISMATCH, client, message)
        if client.hook_timeout and client.hook_timeout < (client.http_timeout or 0):
            message = (
                f"{client.name} is stopped after {duration(client.hook_timeout)}, although it "
                "waits "
                f"{duration(client.http_timeout or 0)} for Honcho."
            )
            yield _finding(SHORT_TIMEOUT, client, message)
        elif timeout and timeout < USUAL_ANSWER_SECONDS:
            message = f"{client.name} waits only {duration(timeout)} for a chat answer."
            yield _finding(SHORT_TIMEOUT, client, message, severity=Severity.INFO)


def unread_by_files(clients: Sequence[Client]) -> Iterator[Finding]:
    """Without a database: speakers that a client has derived and that no client asks about."""
    for client in clients:
        peers = dict.fromkeys(client.writes_as or client.users, "user")
        peers |= {client.agent: "agent"} if client.agent else {}
        asked = {
            observed
            for other in clients
            if None in (other.workspace, client.workspace) or other.workspace == client.workspace
            for _, observed in other.named_reads()
        }
        derived = [p for p, role in peers.items() if client.flags.get((role, "observe_me"), True)]
        if client.stores and (unread := [peer for peer in derived if peer not in asked]):
            message = (
                f"By its file, {client.name} fills the drawer of {listed(unread)}, which none of "
                "these clients reads. A database would show how much is in it."
            )
            yield _finding(unread_drawer.CHECK, client, message, len(unread), Severity.WARNING)


def contradictions(clients: Sequence[Client], rooms: list[Room]) -> Iterator[Finding]:
    for client in clients:
        sessions: dict[tuple[str, str, bool], set[str]] = {}
        for user, shared in client.rooms_by_user(rooms).items() if client.stores else ():
            for room in (room for room in shared if not room.dormant and not room.of_subagent):
                for (role, setting), wanted in client.flags.items():
                    member = room.member(user if role == "user" else client.agent or "")
                    if member and member.setting(setting).value != wanted:
                        sessions.setdefault((member.peer, setting, wanted), set()).update(
                            room.sessions
                        )
        if sessions:
            parts = [
                f"{setting} {str(wanted).lower()} for {peer}, not so in "
                f"{named('session', sorted(names))}"
                for (peer, setting, wanted), names in sorted(sessions.items())
            ]
            count = len(set().union(*sessions.values()))
            more = f"; and {len(parts) - 2:,} more" * (len(parts) > 2)
            yield _finding(
                CONTRADICTED,
                client,
                f"{client.name}'s file wants {'; '.join(parts[:2])}{more}.",
                count,
            )
