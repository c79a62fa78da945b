"""What became of a message, and why a peer has no copy of it."""

from datetime import datetime

from ...honcho import Layer
from ...records import Record
from ...states import Fate, NoLatency
from ...text import listed, minute

NO_LATENCY = {
    NoLatency.DREAMT: "a dream concluded it",
    NoLatency.POSTED: "it was written through the API",
    NoLatency.UNSAID: "none of the messages behind it has the text",
    NoLatency.CITED_LATER: "dedup added this citation later",
    NoLatency.COPIED: "it was copied into a scope, not derived",
    NoLatency.BACKDATED: "the client backdated the message",
    NoLatency.POSTDATED: "the client postdated the message",
}


class FateGrounds(Record):
    """What a message's fate rests on."""

    speaker: str
    observers: list[str]
    was_queued: bool
    was_cloned: bool
    was_imported: bool
    dreamt_away_at: datetime | None
    work_status: str | None
    error_class: str
    merged_into: str | None
    reasoning_layer: Layer | None


def _basis(was_queued: bool) -> str:
    if was_queued:
        return "as Honcho recorded when the message came"
    return "by today's settings; Honcho keeps no record from then"


def explanation(fate: Fate, grounds: FateGrounds) -> str:
    basis = _basis(grounds.was_queued)
    match fate:
        case Fate.DERIVED:
            return f"Routed to {listed(grounds.observers) or 'nobody'} ({basis})."
        case Fate.DELETED if grounds.dreamt_away_at:
            return (
                f"Probably derived: at {minute(grounds.dreamt_away_at)} a dream removed an "
                "observation with this text, about this speaker and from this session."
            )
        case Fate.DELETED:
            return "It was derived, and the observation was then deleted."
        case Fate.DEFERRED:
            return "It was imported with its derivation deferred, so the deriver has not read it."
        case Fate.PENDING if grounds.was_imported:
            return "It was imported, and Honcho has yet to queue it."
        case Fate.REASONING_OFF if grounds.was_imported:
            return "It was imported with reasoning off."
        case Fate.PENDING:
            return f"Its queue item is {grounds.work_status or 'waiting'}."
        case Fate.FAILED:
            return f"Its queue item failed with {grounds.error_class}, and is not tried again."
        case Fate.MERGED:
            return (
                f"Probably merged into the earlier observation {grounds.merged_into}, which was "
                f"derived more than once. Merging leaves no proof. It was observed ({basis})."
            )
        case Fate.UNMATCHED:
            return (
                "The deriver read it and wrote observations, none with this text. It translates, "
                "rewords and drops detail, and the rows cannot tell which."
            )
        case Fate.REASONING_OFF if layer := grounds.reasoning_layer:
            where = "server" if layer == "default" else layer
            return f"Reasoning is off for the {where} ({basis})."
        case Fate.NOT_OBSERVED:
            return f"{grounds.speaker} has observe_me false ({basis})."
        case Fate.NOT_QUEUED if grounds.was_cloned:
            return "It was copied when its session was cloned, and Honcho derives no such copy."
        case Fate.NOT_QUEUED:
            return (
                "It has no queue item, while older ones survive. It was posted with reasoning off, "
                "the settings differed then, or queueing failed: the rows cannot tell which."
            )
    if grounds.was_queued:
        return f"It was processed, and no observation remains ({basis})."
    return (
        f"It should have been derived ({basis}). Nothing was drawn from it, it was posted with "
        "reasoning off, or the evidence has been cleaned up."
    )


def why_no_copy(peer: str, grounds: FateGrounds) -> str:
    speaker, basis = grounds.speaker, _basis(grounds.was_queued)
    if peer in grounds.observers:
        return (
            f"{peer} observes {speaker} ({basis}), yet has no copy. It may have begun observing "
            "later, or its copy was merged or deleted."
        )
    return (
        f"{speaker} said it, and {peer} does not observe {speaker} ({basis}). Honcho's chat may "
        "still find the raw message."
    )
