"""What `audit clients` finds in the clients' own files. `audit check` does not run these."""

from collections.abc import Sequence
from functools import partial
from typing import Any

from ..concerns import AuditCommand
from ..findings import Check, Finding, Found
from ..honcho import Client
from ..records import grouped
from ..states import Severity, Stage
from ..text import duration, listed
from . import unread_drawer

_client_check = partial(Check, command="clients")
LEVEL_MISMATCH = _client_check(
    "level-mismatch",
    70,
    Stage.RECALL,
    Severity.WARNING,
    heuristic=True,
    expects="each client asks at one level",
)
LEVEL_CAPPED = _client_check(
    "level-capped",
    71,
    Stage.RECALL,
    Severity.WARNING,
    expects="chat runs at the level that was chosen",
)
SHORT_TIMEOUT = _client_check(
    "short-timeout",
    72,
    Stage.RECALL,
    Severity.WARNING,
    heuristic=True,
    expects="a hook waits long enough for an answer",
)
CAPTURE_BLOCKED = _client_check(
    "capture-blocked",
    69,
    Stage.CAPTURE,
    Severity.WARNING,
    expects="the host lets its plugin see the conversation",
)
USUAL_ANSWER_SECONDS = 15
_WAIT_LONGER = (
    "Set a longer timeout in that file, or turn recallSync off. Measure with "
    "`audit recall --deadline`."
)


def _finding(check: Check, client: Client, message: str, count: int = 1, **details: Any) -> Finding:
    rows, more = [("file", str(client.path))], AuditCommand(("explain", check.id))
    return check.finding(
        client.workspace, [client.name], message, count, rows=rows, more=more, **details
    )


def file_findings(clients: Sequence[Client], reference: str) -> Found:
    standard = next((c for c in clients if c.agent == reference and c.reasoning_level), None)
    standard = standard or next((c for c in clients if c.kind == reference), None)
    # One setting blocks all of a file's agents.
    for blocked in grouped((c for c in clients if c.blocked), lambda c: c.path).values():
        message = "OpenClaw saves nothing: hooks.allowConversationAccess is not set."
        yield _finding(CAPTURE_BLOCKED, blocked[0], message, len(blocked))
    for client in clients:
        level = client.reasoning_level
        if level != client.chosen_level:
            message = f"{client.name} chose {client.chosen_level}, but is capped at {level}."
            yield _finding(LEVEL_CAPPED, client, message)
        if not (level and client.reads):
            continue
        usual = (standard.reasoning_level, standard.chosen_level) if standard else ()
        if standard and client.heuristic and level not in usual:
            message = (
                f"{client.name} asks at {level}, while {standard.name} chose "
                f"{standard.chosen_level}."
            )
            yield _finding(LEVEL_MISMATCH, client, message)
        if client.heuristic or client.waits_for_chat:
            yield from _short_timeout(client)


def _short_timeout(client: Client) -> Found:
    timeout, details = client.timeout_seconds, {} if client.heuristic else {"fix": _WAIT_LONGER}
    if client.hook_timeout and client.hook_timeout < (client.http_timeout or 0):
        who = client.name if client.heuristic else f"{client.name}'s recall"
        message = (
            f"{who} is stopped after {duration(client.hook_timeout)}, although it "
            f"waits {duration(client.http_timeout or 0)} for Honcho."
        )
        yield _finding(SHORT_TIMEOUT, client, message, 1, **details)
    elif timeout and timeout < USUAL_ANSWER_SECONDS:
        message = f"{client.name} waits only {duration(timeout)} for a chat answer."
        yield _finding(SHORT_TIMEOUT, client, message, 1, severity=Severity.INFO, **details)


def unread_by_files(clients: Sequence[Client]) -> Found:
    """Without a database: speakers that a client has derived and that no client asks about."""
    for client in clients:
        peers = dict.fromkeys(client.writes_as or client.users, "user")
        if client.agent:
            peers[client.agent] = "agent"
        near = [other for other in clients if other.may_be_in(client.workspace)]
        if any(other.may_read_anything for other in near):
            continue
        asked = {observed for other in near for _, observed in other.named_reads()}
        asked |= {observed for other in near for _, observed in other.named_cards()}
        derived = [p for p, role in peers.items() if client.flags.get((role, "observe_me"), True)]
        if client.stores and (unread := [peer for peer in derived if peer not in asked]):
            message = (
                f"By its file, {client.name} fills the drawer of {listed(unread)}, which none of "
                "these clients reads. A database would show how much is in it."
            )
            yield _finding(
                unread_drawer.CHECK, client, message, len(unread), severity=Severity.WARNING
            )
