"""What became of one message, and what that rests on."""

from dataclasses import dataclass

from honcho_audit.audit import Audit
from honcho_audit.honcho.queueing import error_class
from honcho_audit.honcho.routing import Room
from honcho_audit.text.words import listed
from honcho_audit.tracing.rows import Observation, QueuedMessage

BY_QUEUE = "by its queue row"
BY_SETTINGS = "by today's settings; no queue row survives"


@dataclass(frozen=True)
class Fate:
    name: str
    explanation: str


def observers_of(message: QueuedMessage, room: Room | None) -> tuple[list[str], str]:
    """Whose drawers the message was meant for, and how that is known."""
    if message.queued_at:
        return message.queued_for or [message.peer], BY_QUEUE
    return room.observers_of(message.peer) if room else [message.peer], BY_SETTINGS


def fate_of(
    audit: Audit, message: QueuedMessage, linked: list[Observation], room: Room | None
) -> Fate:
    # In a trace by id there is no text, and every linked observation counts.
    with_text = [row for row in linked if row.contains_text is not False]
    observers, basis = observers_of(message, room)
    if any(not row.deleted for row in with_text):
        return Fate("derived", f"Routed to {listed(observers) or 'nobody'} ({basis}).")
    if with_text:
        return Fate("deleted", "It was derived, and the observation was then deleted.")
    if message.pending_unit:
        units = (unit for unit in audit.work_units if unit.key == message.pending_unit)
        status = next((u.status(audit.as_of, audit.settings.thresholds) for u in units), "waiting")
        return Fate("pending", f"Its queue item is {status}.")
    if message.error is not None:
        cause = error_class(message.error)
        return Fate("failed", f"Its queue item failed with {cause}, and is not tried again.")
    if observers and message.repeat_of:
        return Fate(
            "merged",
            f"Probably merged into the earlier observation {message.repeat_of}, which was derived "
            f"more than once. Dedup leaves no proof; routing is {basis}.",
        )
    if any(not row.deleted for row in linked):
        return Fate(
            "unmatched",
            "Its batch gave observations, none with this text. The deriver translates, rewords "
            "and drops detail, and the rows cannot tell which.",
        )
    if room and not observers:
        if not room.reasoning.value:
            layer = room.reasoning.layer.replace("default", "server")
            return Fate("reasoning_off", f"Reasoning is off for the {layer} ({basis}).")
        return Fate("not_observed", f"{message.peer} has observe_me false ({basis}).")
    if message.queued_at:
        return Fate("no_observation", f"It was processed, and no observation remains ({basis}).")
    return Fate(
        "no_observation",
        f"It should have been derived ({basis}). Nothing was drawn from it, or the evidence has "
        "been cleaned up.",
    )
