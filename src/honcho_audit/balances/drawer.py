"""What was derived stays, and can be searched."""

from collections import Counter

from ..analysis.apart import set_apart
from ..analysis.ledger.accounts import SETTLING_TIME, Account
from ..analysis.ledger.rows import LedgerObservation
from ..analysis.ledger.spaces import break_in
from ..records import grouped
from ..states import BalanceState, CallKind, MemoryStage
from ..text import counted, minute, tallied
from ..traits import Trait
from .balance import Balance, Balances, Weight, broken_if, share, step, what_sets_apart
from .quoting import MOST_LINES, call_line, observation_lines

_FEWEST, _MOST_DRAWERS = 3, 2


def _were_cleared(rows: list[LedgerObservation]) -> bool:
    """Another vector store leaves the column empty too, but not for the older rows alone."""
    sides = grouped(rows, lambda row: row.lacks_vector)
    times = (
        [{Trait.TIME: row.created_at} for row in sides.get(side, ())] for side in (True, False)
    )
    return any(condition.most for condition in set_apart(*times).conditions)


def observation_vectors(account: Account) -> Balances:
    rows = account.observations
    if not rows:
        return
    stuck = [row for row in rows if row.is_stuck]
    missing = stuck or ([row for row in rows if row.lacks_vector] if _were_cleared(rows) else [])
    ids, part = {row.id for row in missing}, share(len(missing), len(rows), "observation")
    apart = what_sets_apart(rows, lambda row: row.id in ids, "observation") if missing else ""
    yield Balance(
        stage=MemoryStage.DRAWER,
        what="Each observation has a vector",
        expected=f"{counted(len(rows), 'vector')}, one for each observation",
        seen=f"{part} have none, and waiting will not bring one. {apart}"
        if missing
        else "None is overdue.",
        state=broken_if(len(stuck) >= _FEWEST) if missing else BalanceState.OK,
        basis="Honcho's source",
        evidence=observation_lines(account.audit, [missing[-1].id]) if missing else (),
        summary=f"{part} have no vector",
        cause=f"{part.capitalize()} have no vector, so no search finds them. With pgvector alone, "
        "Honcho never embeds an observation again.",
        step=step(
            "Have them embedded anew; do not delete them. How:", "explain", "embedding-failed"
        ),
        weight=Weight.CAUSE,
        covers=["embedding-failed"] if stuck else (),
    )


def one_embedder(account: Account) -> Balances:
    """Honcho notices a new model only if its vectors have another length."""
    largest = sorted(
        account.drawers, key=lambda name: (name not in account.read, -account.drawers[name].size)
    )
    for drawer in largest[:_MOST_DRAWERS]:
        if found := break_in(account.audit, drawer):
            yield Balance(
                stage=MemoryStage.DRAWER,
                what="One model made all vectors",
                expected="some likeness between any two observations about one peer",
                seen=f"In {drawer}, those up to {minute(found.last_old)} and those from "
                f"{minute(found.first_new)} have a mean cosine of {found.across:.2f} with each "
                f"other, and at least {found.within:.2f} among themselves.",
                state=BalanceState.ODD,
                basis="how embedding models behave",
                summary=f"vectors up to {minute(found.last_old)} seem to be of another model",
                cause=f"The embedding model seems to have changed after {minute(found.last_old)}. "
                "The older observations are still listed, but a search no longer finds them.",
                step=step(
                    "Have the older ones embedded anew; do not delete them. How:",
                    "explain",
                    "embedding-failed",
                ),
                weight=Weight.CAUSE,
            )
            return


def message_vectors(account: Account) -> Balances:
    end = account.audit.scope.as_of - 3 * SETTLING_TIME
    settled = [m for m in account.messages if m.created_at < end and not m.is_cloned]
    is_on = not account.server.is_off("EMBED_MESSAGES")
    if not is_on or "message_embeddings.sync_state" not in account.audit.db.facts:
        return
    may_be_off = not account.server and all(m.is_embedded is None for m in account.messages)
    missing = sum(not message.is_embedded and message.tokens > 0 for message in settled)
    if missing >= max(_FEWEST, len(settled) / 20):
        part = share(missing, len(settled), "message")
        apart = what_sets_apart(settled, lambda message: not message.is_embedded, "message")
        yield Balance(
            stage=MemoryStage.DRAWER,
            what="Each message has a vector",
            expected="a vector for each message within minutes",
            seen=f"{part} have none. {'EMBED_MESSAGES may be off.' if may_be_off else apart}",
            state=BalanceState.ODD,
            basis="Honcho's source",
            summary=f"{part} have no vector",
            cause=f"{part.capitalize()} have no vector, so only their words find them.",
            step=step("See that the deriver runs and that the embedder answers."),
            weight=Weight.REMARK if may_be_off else Weight.USUAL,
        )


def deletions(account: Account) -> Balances:
    requests = account.answered[CallKind.DELETE]
    kinds = Counter(_deleted_thing(call.path) for call in requests)
    deleted = sum(drawer.deleted for drawer in account.drawers.values())
    live = sum(drawer.size for drawer in account.drawers.values())
    takes_memory = kinds["session"] or kinds["workspace"] or kinds["conclusion"] >= 2 * _FEWEST
    if takes_memory or deleted >= max(10, live / 2):
        asked = f"Clients asked Honcho to delete {tallied(kinds)}. " if requests else ""
        marked = f"{counted(deleted, 'observation')} are marked as deleted, and " if deleted else ""
        by_kind = grouped(requests, lambda call: _deleted_thing(call.path)).values()
        yield Balance(
            stage=MemoryStage.DRAWER,
            what="What was learned stays",
            expected="few deletions",
            seen=f"{asked}{marked}{counted(live, 'observation')} remain.",
            state=broken_if(not live),
            basis="Honcho's source",
            evidence=[call_line(account.audit, calls) for calls in by_kind][:MOST_LINES],
            summary=f"{tallied(kinds) or counted(deleted, 'observation')} deleted",
            cause=f"{asked}Deleting a session deletes the observations that came from it."
            if kinds["session"]
            else f"{asked}{marked}{counted(live, 'observation')} remain.",
            step=step("If that is not meant, stop whatever deletes them. Only a backup has them."),
            weight=Weight.CAUSE,
        )


def _deleted_thing(path: str) -> str:
    kind = path.rstrip("/").split("/")[-2].removesuffix("s")
    return kind if kind in ("workspace", "session", "conclusion") else "other thing"
