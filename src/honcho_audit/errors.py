"""The failures that a user can act on. Each names its cause and a remedy."""

from collections.abc import Collection, Iterable
from difflib import get_close_matches


class AuditError(Exception):
    """The audit could not be completed."""

    exit_code = 3

    def __init__(self, cause: str, remedy: str = "") -> None:
        super().__init__(f"{cause} {remedy}".strip())
        self.cause = cause
        self.remedy = remedy


class UsageError(AuditError):
    """The command line or a settings file is wrong."""

    exit_code = 2


class EmptyScopeError(AuditError):
    """The scope names something that the database lacks, or holds no rows."""


class RunStoppedError(AuditError):
    """Nothing more can be done in this run, so no other check is tried."""


class ConnectionLostError(RunStoppedError):
    """The transaction is gone, so no further query can run."""


def unwritable(place: object, error: OSError) -> AuditError:
    return AuditError(
        f"Cannot write {place}: {error.strerror}.", "Check the folder, its rights and its room."
    )


def suggest(name: str, known: Iterable[str]) -> str:
    """A sentence that offers the nearest known names, or else the first few."""
    by_lower = {candidate.lower(): candidate for candidate in sorted(known)}
    near = get_close_matches(name.lower(), by_lower, n=3)
    if near:
        return f"Did you mean {' or '.join(by_lower[match] for match in near)}?"
    if not by_lower:
        return "There are none."
    more = ", ..." if len(by_lower) > 8 else "."
    return f"Known: {', '.join(list(by_lower.values())[:8])}{more}"


def one_of(value: str, choices: Collection[str], option: str) -> str:
    if value not in choices:
        raise UsageError(f"{option} does not take {value!r}.", suggest(value, choices))
    return value
