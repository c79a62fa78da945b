"""An agent's sandbox may forbid sockets, which the libraries report as almost anything."""

import os
import socket

from ..errors import AuditError

_REMEDY = (
    "Have the user approve this command outside it, or allow it for good, with its own name in "
    'place of why. Codex: prefix_rule(pattern=["audit", "why"], decision="allow") in '
    "~/.codex/rules/default.rules, which fits only a line without ~, pipes or redirections. "
    'Claude Code: "audit why *" in sandbox.excludedCommands.'
)
# These say so themselves, and may give a process a network of its own in which nothing listens.
_SIGNS = ("CODEX_SANDBOX_NETWORK_DISABLED", "SANDBOX_RUNTIME")


def _can_listen() -> bool:
    """On a socket of our own, which reaches nothing."""
    try:
        with socket.create_server(("127.0.0.1", 0)):
            return True
    except OSError as error:
        return not isinstance(error, PermissionError)


def in_a_sandbox(usual: AuditError, what: str) -> AuditError:
    """For a connection that has failed: the sandbox if that is the cause, or else `usual`."""
    if not _can_listen():
        return AuditError(f"{what}: this process runs in a sandbox that forbids sockets.", _REMEDY)
    if any(map(os.getenv, _SIGNS)):
        cause = f"{what}, probably because this process runs in a sandbox that forbids sockets."
        return AuditError(f"{cause} {usual.cause}", _REMEDY)
    return usual
