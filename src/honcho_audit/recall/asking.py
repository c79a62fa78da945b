"""Makes the calls, then looks up the numbers in the answers."""

from collections.abc import Callable

from honcho_audit.audit import UNSCOPED, Audit
from honcho_audit.errors import AuditError
from honcho_audit.recall.probes import Attempt, Probe
from honcho_audit.recall.server import Honcho, ServerTimeout
from honcho_audit.text.matching import Needle
from honcho_audit.text.numbers import spellings, ungrounded_values
from honcho_audit.tracing.search import KINDS, Search, candidate_rows

DEFAULT_HTTP_TIMEOUT = 120.0
_MOST_VALUES = 100


def ask_all(
    honcho: Honcho, probes: list[Probe], timeout: float | None, progress: Callable[[str], None]
) -> AuditError | None:
    """Stops at the first failed call and returns it. The answers so far stay in the probes."""
    try:
        with honcho.http:
            for probe in probes:
                _ask(honcho, probe, timeout, progress)
    except AuditError as error:
        return error
    return None


def _ask(
    honcho: Honcho, probe: Probe, timeout: float | None, progress: Callable[[str], None]
) -> None:
    question = probe.question
    # Waiting past the deadline shows by how much an answer is late.
    wait = timeout or (max(probe.deadline * 5, 10) if probe.deadline else DEFAULT_HTTP_TIMEOUT)
    progress(f"Asking for the representation of {probe.drawer}")
    representation = honcho.representation(probe.drawer, question.ask, wait)
    probe.retrieved = Needle.of(question.expect).found_in(representation.text or "")
    # Levels take turns, so that a warming cache favours none of them.
    for number, level in enumerate(probe.levels * question.repeat, 1):
        progress(f"Asking {probe.drawer} at {level} ({number})")
        try:
            reply = honcho.chat(probe.drawer, question.ask, level, wait)
            probe.attempts.append(Attempt(level, reply.text, reply.seconds))
        except ServerTimeout:
            if probe.deadline is None or wait < probe.deadline:
                raise
            probe.attempts.append(Attempt(level, None, wait, timed_out=True))


def stated_values(probe: Probe, attempt: Attempt) -> list[str]:
    values = ungrounded_values(attempt.answer or "", probe.question.ask, probe.drawer)
    return [value for value in dict.fromkeys(values) if len(value) < 100][:_MOST_VALUES]


def mark_unstored_values(audit: Audit, probes: list[Probe]) -> None:
    for probe in probes:
        values = {value for attempt in probe.attempts for value in stated_values(probe, attempt)}
        scope = UNSCOPED | {"workspace": probe.drawer.workspace}
        needles = [Needle.of(spellings(value)) for value in values]
        candidates = candidate_rows(audit, needles, **scope)
        searches = {
            value: Search(audit, needle, 1, scope | among)
            for value, needle, among in zip(values, needles, candidates, strict=True)
        }
        unstored = {value for value in values if not any(map(searches[value].total, KINDS))}
        for attempt in probe.attempts:
            attempt.unstored_values = [v for v in stated_values(probe, attempt) if v in unstored]
