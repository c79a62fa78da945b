"""The ledger of one workspace: how much reached each stage."""

from collections.abc import Sequence
from dataclasses import fields
from datetime import datetime

from ...records import Record
from ...states import Arrival, CallKind, HookEnd
from .accounts import Account
from .rows import SpeakerCounts

RECALLS = (CallKind.CONTEXT, CallKind.CHAT, CallKind.LOOK_UP)


class Ledger(Record, kw_only=True):
    """A count is null where the file that would give it was not read."""

    workspace: str
    typed: int | None
    """A person's turns, in the transcripts."""
    arrived: int | None
    """Those of them that are stored."""
    posts: int | None
    """Requests to store messages, in the log."""
    posts_refused: int | None
    stored: int
    queued: int
    """The messages that were meant to be derived."""
    waiting: int
    failed: int
    derived: int
    observations: int
    embedded: int
    copied: int
    """Copies that Honcho made for scopes. They are not among the observations."""
    summaries_due: int
    summarised: int
    dreamt: int
    """The drawers in which a dream left a conclusion or a card."""
    dreamt_in_vain: int
    recalls: int | None
    recalls_refused: int | None
    injected: int | None
    """Runs of a hook that gave the agent some text."""
    last_message_at: datetime | None


def ledger_of(account: Account, speakers: Sequence[SpeakerCounts]) -> Ledger:
    def messages(column: str) -> int:
        return sum(getattr(row, column) for row in speakers)

    def calls(*kinds: CallKind, refused: bool = False) -> int | None:
        found = (c for c in account.calls if c.kind in kinds and not (refused and c.succeeded))
        return sum(1 for _ in found) if account.calls else None

    hooks = account.capture.hooks.by_event.values() if account.capture else ()
    dreamt = [drawer for drawer in account.drawers.values() if drawer.was_dreamt]
    typed, learned = account.typed, [row for row in account.observations if row.origin != "copy"]
    return Ledger(
        workspace=account.workspace,
        typed=len(typed) or None,
        arrived=sum(turn.arrival is not Arrival.LOST for turn in typed) if typed else None,
        posts=calls(CallKind.POST),
        posts_refused=calls(CallKind.POST, refused=True),
        stored=messages("stored"),
        queued=messages("stored") - sum(map(messages, ("not_observed", "not_queued", "deferred"))),
        waiting=messages("waiting"),
        failed=messages("failed"),
        derived=messages("derived"),
        observations=len(learned),
        embedded=sum(not row.is_stuck for row in learned),
        copied=len(account.observations) - len(learned),
        summaries_due=len(account.due_summaries),
        summarised=sum(due.is_current for due in account.due_summaries),
        dreamt=sum(drawer.dream_left_something for drawer in dreamt),
        dreamt_in_vain=sum(not drawer.dream_left_something for drawer in dreamt),
        recalls=calls(*RECALLS),
        recalls_refused=calls(*RECALLS, refused=True),
        injected=sum(runs.ends[HookEnd.DELIVERED] for runs in hooks) if hooks else None,
        last_message_at=max((row.last_message_at for row in speakers), default=None),
    )


def summed(ledgers: Sequence[Ledger]) -> Ledger:
    totals = {}
    for name in (field.name for field in fields(Ledger) if field.name != "workspace"):
        known = [value for ledger in ledgers if (value := getattr(ledger, name)) is not None]
        totals[name] = (max if name == "last_message_at" else sum)(known) if known else None
    return Ledger(workspace="", **totals)  # type: ignore[arg-type]
