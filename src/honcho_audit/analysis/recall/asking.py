"""Makes the calls, then looks up the numbers in the answers."""

from logging import getLogger
from typing import get_args

from ...errors import AuditError
from ...settings.scope import UNSCOPED
from ...sources.honcho_api import Honcho, ServerTimeout
from ...text import Needle
from ...text.numbers import spellings, ungrounded_values
from ..audit import Audit
from ..matching import Kind, searches_for
from .probes import Attempt, Probe

DEFAULT_HTTP_TIMEOUT = 120.0
_MOST_VALUES = 100
log = getLogger(__name__)


def ask_all(honcho: Honcho, probes: list[Probe], timeout: float | None) -> AuditError | None:
    """Stops at the first failed call and returns it. The answers so far stay in the probes."""
    try:
        with honcho.http:
            for probe in probes:
                _ask(honcho, probe, timeout)
    except AuditError as error:
        return error
    return None


def _ask(honcho: Honcho, probe: Probe, timeout: float | None) -> None:
    question = probe.question
    # Waiting past the deadline shows by how much an answer is late.
    wait = timeout or (max(probe.deadline * 5, 10) if probe.deadline else DEFAULT_HTTP_TIMEOUT)
    log.info("Searching %s", probe.drawer)
    representation = honcho.representation(probe.drawer, question.ask, wait)
    probe.retrieved = Needle.of(question.expect).found_in(representation.text or "")
    # Levels take turns, so that a warming cache favours none of them.
    for number, level in enumerate(probe.levels * question.repeat, 1):
        log.info("Asking %s at %s (%d)", probe.drawer, level, number)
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
        searches = (search.within(**scope) for search in searches_for(audit, needles, 1, **scope))
        unstored = {
            value
            for value, search in zip(values, searches, strict=True)
            if not any(search.hits(kind).total for kind in get_args(Kind))
        }
        for attempt in probe.attempts:
            attempt.unstored_values = [v for v in stated_values(probe, attempt) if v in unstored]
