"""What became of each message, and what that rests on."""

from ...honcho import SessionGroup, error_class
from ...present.sentences.queue import work_status
from ...present.sentences.tracing import FateGrounds
from ...records import Record
from ...states import Fate
from ...text import safe_json
from ..audit import Audit
from ..deriver import work_units
from ..rows import Observation, QueuedMessage


class Case(Record):
    """One message, and all that is known about it."""

    message: QueuedMessage
    linked: list[Observation]
    group: SessionGroup | None

    @property
    def observers(self) -> list[str]:
        """Whose drawers it was meant for."""
        message, group = self.message, self.group
        if message.queued_at:
            return message.queued_for or [message.peer]
        return group.observers_of(message.peer) if group else [message.peer]

    @property
    def dreamt_away(self) -> bool:
        """Whether the deriver can have read it, and a dream removed what it probably gave."""
        message = self.message
        unread = message.pending_unit or message.error is not None or message.never_queued
        was_read = not (unread or message.imported)
        return bool(message.dreamt_away_at and was_read and (self.linked or self.observers))

    def evidence(self) -> dict[str, bool | str | None]:
        """As queries/state/fate.sql takes it."""
        # In a trace by id there is no text, and every linked observation counts.
        with_text = [row for row in self.linked if row.contains_text is not False]
        return {
            "kept": any(not row.deleted for row in with_text),
            "removed": any(row.deleted for row in with_text) or self.dreamt_away,
            "pending": bool(self.message.pending_unit),
            "failed": self.message.error is not None,
            "repeated": bool(self.message.repeat_of),
            "linked": any(not row.deleted for row in self.linked),
            "routed": bool(self.observers),
            "reasoning": not self.group or self.group.reasoning.effective,
            "unqueued": self.message.never_queued,
            "imported": self.message.imported,
        }


def fates_of(audit: Audit, cases: list[Case]) -> list[Fate]:
    evidence = safe_json([case.evidence() for case in cases])
    return list(map(Fate, audit.db.column("trace/fates", evidence=evidence))) if cases else []


def grounds_of(audit: Audit, case: Case) -> FateGrounds:
    message, status = case.message, None
    if message.pending_unit:
        for unit in work_units(audit):
            if unit.key == message.pending_unit:
                status = work_status(unit, audit.scope.as_of, audit.settings.thresholds)
                break
    return FateGrounds(
        speaker=message.peer,
        observers=case.observers,
        was_queued=bool(message.queued_at),
        was_cloned=message.cloned,
        was_imported=bool(message.imported),
        dreamt_away_at=message.dreamt_away_at if case.dreamt_away else None,
        work_status=status,
        error_class=error_class(message.error or ""),
        merged_into=message.repeat_of,
        reasoning_layer=case.group.reasoning.layer if case.group else None,
    )
