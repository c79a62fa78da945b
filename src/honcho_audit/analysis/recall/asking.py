"""Makes the calls, then looks up the numbers in the answers and the messages that chat read."""

from dataclasses import replace
from logging import getLogger
from typing import get_args

from ...errors import AuditError
from ...honcho.retrieval import DERIVED, EXPLICIT, prefetch_size
from ...settings.scope import UNSCOPED
from ...sources.honcho_api import Honcho, ServerFault, ServerTimeout
from ...states import RecallEvidence
from ...text import Needle
from ...text.numbers import spellings, ungrounded_values
from ..audit import Audit
from ..matching import Kind, searches_for
from ..rows import Message
from .contexts import Context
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
    for width in probe.widths:
        rows = honcho.representation(probe.drawer, question.ask, width, wait)
        probe.searches[width] = Context(RecallEvidence.SEARCH, probe.index, rows, width)
        probe.returned.append((len(rows), min(width, probe.index.searchable)))
    # Levels take turns, so that a warming cache favours none of them.
    for number, level in enumerate(probe.levels * question.repeat, 1):
        log.info("Asking %s at %s (%d)", probe.drawer, level, number)
        try:
            reply = honcho.chat(probe.drawer, question.ask, level, wait)
        except ServerTimeout:
            if probe.deadline is None or wait < probe.deadline:
                raise
            probe.attempts.append(Attempt(level, None, wait, timed_out=True))
            continue
        attempt = Attempt(level, reply.text, reply.seconds)
        if read := reply.evidence:
            attempt.context = Context(
                RecallEvidence.CHAT, probe.index, read.conclusions, message_ids=read.message_ids
            )
        probe.attempts.append(attempt)
    for width in sorted({prefetch_size(a.level) for a in probe.attempts if a.context is None}):
        if _is_unclear(probe, probe.searches[width]):
            probe.searches[width] = _followed_up(honcho, probe, width, wait)


def _is_unclear(probe: Probe, search: Context) -> bool:
    if search.may_be_fallback or not probe.needles:
        return not search.is_whole
    return any(search.has(needle) is None for needle in probe.needles)


def follow_up_levels(probe: Probe) -> list[tuple[str, ...]]:
    return [(EXPLICIT,), DERIVED] if probe.index.has_derived else [(EXPLICIT,)]


def _followed_up(honcho: Honcho, probe: Probe, width: int, wait: float) -> Context:
    """Repeats chat's own searches. If Honcho refuses them, the first result stays unclear."""
    first, rows = probe.searches[width], []
    try:
        for levels in follow_up_levels(probe):
            probe.follow_ups += 1
            rows += honcho.nearest(probe.drawer, probe.question.ask, levels, width, wait)
    except ServerFault:
        return replace(first, rows=()) if first.may_be_fallback and not rows else first
    except AuditError:
        return first
    return Context(RecallEvidence.SEARCH, probe.index, rows)


def needs_look_up(probe: Probe) -> bool:
    return bool(_messages_read(probe)) or any(stated_values(probe, a) for a in probe.attempts)


def _messages_read(probe: Probe) -> set[str]:
    contexts = probe.contexts if probe.expected else []
    return {public_id for context in contexts for public_id in context.message_ids}


def mark_messages_read(audit: Audit, probes: list[Probe]) -> None:
    """Chat's evidence names messages without their text."""
    for probe in probes:
        if (needle := probe.expected) and (read := _messages_read(probe)):
            numbers = (_number_of(audit, public_id) for public_id in read)
            ids = [number for number in numbers if number is not None]
            rows = audit.db.rows("messages_by_id", Message, ids=ids)
            probe.expected_messages = {m.public_id for m in rows if needle.found_in(m.content)}


def _number_of(audit: Audit, public_id: str) -> int | None:
    found: dict[str, int | None] = audit.db.one("trace/by_id", dict, row_id=public_id, number=-1)
    return found["message"]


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
