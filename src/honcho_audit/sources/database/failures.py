"""Postgres errors, retold as cause and remedy."""

import re

import psycopg

from ...errors import AuditError, ConnectionLostError, UsageError
from ..sandbox import in_a_sandbox
from .dsn import Target

ROW_SECURITY_REMEDY = (
    "Connect as a role with BYPASSRLS, or name the tenant with --tenant if the policies read "
    "app.tenant."
)


def connection_failure(error: psycopg.Error, target: Target) -> AuditError:
    usual = _usual_failure(error, target)
    was_answered = re.search("FATAL|no password supplied|service|local user", str(error))
    return usual if was_answered else in_a_sandbox(usual, f"Cannot connect to {target.address}")


def _usual_failure(error: psycopg.Error, target: Target) -> AuditError:
    text, host, user = str(error), target.value("host"), target.value("user")
    for signs, cause, remedy in (
        (
            "no password supplied",
            f"{target.address} wants a password.",
            "Put it in the connection string, PGPASSWORD or ~/.pgpass.",
        ),
        (
            "authentication failed",
            f"{target.address} refused the password for user {user}.",
            "Check the user and the password; in a URL, percent-encode @, / and %.",
        ),
        (
            "local user with ID|could not look up local user",
            "The connection names no user, and this process's user id has no name to use instead.",
            "Put the user in the connection string or PGUSER.",
        ),
        (
            "definition of service|service file",
            "The service that the connection string or PGSERVICE names is not defined.",
            "Define it in ~/.pg_service.conf, or unset PGSERVICE.",
        ),
        (
            "resolve host|translate host name",
            f"The host name {host} is not known on this machine.",
            "A docker-compose service name works only inside that network: use 127.0.0.1 and "
            "the published port, or run the audit in a container there.",
        ),
        (
            "Connection refused|No such file or directory",
            f"Connection refused: nothing is listening at {target.address}.",
            "Check that Postgres is running and that this port is published.",
        ),
        (
            "timeout expired|timed out",
            f"{target.address} did not answer in time.",
            "Check the host, the port and any firewall.",
        ),
        (
            'database ".*" does not exist|no such database',
            f"There is no {target.label}.",
            "Use the database name in Honcho's DB_CONNECTION_URI.",
        ),
    ):
        if re.search(signs, text):
            return AuditError(cause, remedy)
    detail = target.without_password(_first_line(error).rpartition("failed: ")[2])
    return AuditError(f"Cannot connect to {target.address}: {detail}.", "Check the connection.")


def query_failure(error: psycopg.Error, *, connected: bool) -> AuditError:
    state, text = error.sqlstate or "", _first_line(error)
    if "conflict with recovery" in text:
        return ConnectionLostError(
            "The standby cancelled the audit because of a recovery conflict.",
            "Run it again, or set hot_standby_feedback or raise max_standby_streaming_delay.",
        )
    if not connected or state.startswith(("08", "57P")):
        return ConnectionLostError(
            "The connection to Postgres was lost during the audit.",
            "Check the server and the network, then run it again.",
        )
    if state == "55P03":
        return AuditError(
            "Another session holds a lock on one of Honcho's tables.",
            "Wait for the migration or maintenance to end, then run it again.",
        )
    if state == "57014":
        cause = (
            "A query hit the statement timeout" if "timeout" in text else "A query was cancelled"
        )
        return AuditError(f"{cause}.", "Raise --timeout, or narrow the scope with -w or --since.")
    if state == "42501" and "row-level security" in text:
        return AuditError("Row-level security would hide rows from this role.", ROW_SECURITY_REMEDY)
    if state == "42501":
        return AuditError(
            f"This role lacks a grant: {text}.",
            "GRANT USAGE on Honcho's schema and SELECT on all tables in it.",
        )
    if state == "2201B":
        return UsageError(f"Postgres rejects the regex: {text}.", "Correct it, or drop --regex.")
    # Messages of class 22 quote the offending value, which may be stored text.
    detail = "a stored value has an unexpected form" if state.startswith("22") else text
    return AuditError(
        f"A query failed: {detail} (SQLSTATE {state or 'none'}).",
        "--show-sql prints the statement.",
    )


def _first_line(error: psycopg.Error) -> str:
    return (str(error).splitlines() or [type(error).__name__])[0].rstrip(".")
