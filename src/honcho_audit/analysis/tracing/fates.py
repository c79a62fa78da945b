"""What became of each message, and what that rests on."""

from ...honcho import Room, error_class
from ...records import Record
from ...states import Fate
from ...text import listed, minute, safe_json
from ..audit import Audit
from ..deriver import work_units
from ..rows import Observation, QueuedMessage


class Case(Record):
    """One message, and all that is known about it."""

    message: QueuedMessage
    linked: list[Observation]
    room: Room | None

    @property
    def observers(self) -> list[str]:
        """Whose drawers it was meant for."""
        message, room = self.message, self.room
        if message.queued_at:
            return message.queued_for or [message.peer]
        return room.observers_of(message.peer) if room else [message.peer]

    @property
    def basis(self) -> str:
        if self.message.queued_at:
            return "as Honcho recorded when the message came"
        return "by today's settings; Honcho keeps no record from then"

    @property
    def dreamt_away(self) -> bool:
        """Whether the deriver can have read it, and a dream removed what it probably gave."""
        message = self.message
        unread = message.pending_unit or message.error is not None or message.never_queued
        return bool(message.dreamt_away_at and not unread and (self.linked or self.observers))

    def evidence(self) -> dict[str, bool]:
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
            "reasoning": not self.room or self.room.reasoning.effective,
            "unqueued": self.message.never_queued,
        }


def fates_of(audit: Audit, cases: list[Case]) -> list[Fate]:
    evidence = safe_json([case.evidence() for case in cases])
    return list(map(Fate, audit.db.column("trace/fates", evidence=evidence))) if cases else []


def explain(audit: Audit, case: Case, fate: Fate) -> str:
    message, basis = case.message, case.basis
    match fate:
        case Fate.DERIVED:
            return f"Routed to {listed(case.observers) or 'nobody'} ({basis})."
        case Fate.DELETED if case.dreamt_away:
            return (
                f"Probably derived: at {minute(message.dreamt_away_at)} a dream removed an "
                "observation with this text, about this speaker and from this session."
            )
        case Fate.DELETED:
            return "It was derived, and the observation was then deleted."
        case Fate.PENDING:
            units = (unit for unit in work_units(audit) if unit.key == message.pending_unit)
            statuses = (unit.status(audit.scope.as_of, audit.settings.thresholds) for unit in units)
            return f"Its queue item is {next(statuses, 'waiting')}."
        case Fate.FAILED:
            cause = error_class(message.error or "")
            return f"Its queue item failed with {cause}, and is not tried again."
        case Fate.MERGED:
            return (
                f"Probably merged into the earlier observation {message.repeat_of}, which was "
                f"derived more than once. Merging leaves no proof. It was observed ({basis})."
            )
        case Fate.UNMATCHED:
            return (
                "The deriver read it and wrote observations, none with this text. It translates, "
                "rewords and drops detail, and the rows cannot tell which."
            )
        case Fate.REASONING_OFF if case.room:
            layer = case.room.reasoning.layer
            return (
                f"Reasoning is off for the {'server' if layer == 'default' else layer} ({basis})."
            )
        case Fate.NOT_OBSERVED:
            return f"{message.peer} has observe_me false ({basis})."
        case Fate.NOT_QUEUED if message.cloned:
            return "It was copied when its session was cloned, and Honcho derives no such copy."
        case Fate.NOT_QUEUED:
            return (
                "It has no queue item, while older ones survive. It was posted with reasoning off, "
                "the settings differed then, or queueing failed: the rows cannot tell which."
            )
    if message.queued_at:
        return f"It was processed, and no observation remains ({basis})."
    return (
        f"It should have been derived ({basis}). Nothing was drawn from it, it was posted with "
        "reasoning off, or the evidence has been cleaned up."
    )
