"""The first sentence of a trace. Guesses about single rows stand below it, beside those rows."""

from collections.abc import Sequence

from ...answers.trace import Holding, TraceAnswer
from ...honcho import memory_of
from ...records import by_workspace
from ...states import Detail, Fate, Verdict
from ...text import counted, listed, minute
from ..blocks import Tone
from ..findings import check_names
from ..rows import echo

_LONGEST_PHRASE = 8
_LOSSES = {
    Fate.DELETED: "its observation was deleted",
    Fate.FAILED: "the deriver failed on it",
    Fate.REASONING_OFF: "reasoning is off there",
    Fate.NOT_OBSERVED: "its speaker is not observed",
    Fate.NOT_QUEUED: "it was never queued for the deriver",
    Fate.DEFERRED: "its import deferred deriving it",
    Fate.NO_OBSERVATION: "no observation came of it",
}


def headline(answer: TraceAnswer) -> str:
    holding = answer.holding
    if holding.in_other_words:
        verdict = _reworded(answer)
    else:
        verdict = _held(answer) if holding.holders else _not_held(answer)
    verdict += " The log does not show whether a call reads it." if holding.maybe_read else ""
    verdict += (
        f" Its rows may be part of a fault: {check_names(answer.findings)}."
        if answer.findings
        else ""
    )
    is_bad = answer.verdict in (Verdict.STRANDED, Verdict.UNMATCHED, Verdict.LOST)
    if is_bad and answer.terms and (answer.scope.session or answer.scope.peer):
        verdict += " That holds in this scope; other rows were not read."
    if near := answer.near.count:
        verdict += f" {counted(near, 'row has', 'rows have')} a near match."
    return verdict


def tone_of(answer: TraceAnswer) -> Tone:
    if answer.verdict is Verdict.STORED:
        flawed = (
            answer.unseen_by or answer.holding.maybe_read or answer.later_values or answer.findings
        )
        return "warn" if flawed else "good"
    if answer.likely_verdict in (Verdict.STRANDED, Verdict.LOST):
        return "bad"
    return "warn" if answer.verdict in (Verdict.UNMATCHED, Verdict.PENDING) else "bad"


def _reworded(answer: TraceAnswer) -> str:
    holding = answer.holding
    unseen = sorted({peer for _, peer in holding.unseen_by})
    if answer.likely_verdict is Verdict.STRANDED:
        asker = f"{listed(holding.clients)} never" if holding.clients else "no reader"
        ending = f", but {asker} asks the drawer that has it."
    else:
        ending = f", but {listed(unseen)} {_holds(unseen)} no copy." if unseen else "."
    if answer.detail is Detail.KEPT:
        return f"PROBABLY STORED, in other words{ending}"
    if answer.detail is Detail.DROPPED:
        part = "but no observation has this part"
    else:
        part = "and whether this part was kept is unknown"
    return f"UNMATCHED. The message was derived, {part}. Below is what it became{ending}"


def _not_held(answer: TraceAnswer) -> str:
    scope, others = " in this scope" if answer.scope.flags else "", answer.others
    match answer.verdict:
        case Verdict.UNMATCHED if answer.loss is Fate.DELETED:
            return "PROBABLY LOST. The observation that it seems to have become was deleted."
        case Verdict.UNMATCHED if answer.likely_verdict:
            return "PROBABLY LOST. The deriver read it, and no observation seems to come from it."
        case Verdict.UNMATCHED:
            return (
                "UNMATCHED. It was said and the deriver read it. No observation has this text, and "
                "the rows cannot tell whether one says it in other words."
            )
        case Verdict.PENDING:
            why = answer.story.messages[0].explanation
            return f"PENDING. It was said and is not derived yet. {why}"
        case Verdict.NOT_FOUND if others and others.elsewhere:
            stores = listed(row.store for row in others.stores if row.matches)
            opening = "SAID, NEVER STORED" if answer.said_elsewhere else "ONLY ELSEWHERE"
            return f"{opening}. It is in: {stores}. Honcho has no row with it{scope}."
        case Verdict.NOT_FOUND if memory := _closest_memory(answer):
            return (
                f"CLOSEST MEMORY, by shared words: {memory}. No row{scope} has these very words, "
                "and it may be unrelated."
            )
        case Verdict.NOT_FOUND:
            return (
                f"NOT FOUND as typed. {echo(answer.terms or ())} is in no message, observation, "
                f"summary or card{scope}. It may have been said in other words."
            )
    if answer.removed_by_dreams:
        last = answer.removed_by_dreams[0]
        instead = f" It was replaced by {last.replaced_by.id}." if last.replaced_by else ""
        return f"LOST. A dream removed it from {last.drawer} at {minute(last.removed_at)}.{instead}"
    if dropped := next(
        (r for r in answer.dream_records if r.kind == "card" and r.dropped_at), None
    ):
        when = minute(dropped.dropped_at)
        return f"LOST. A dream dropped it from the card in {dropped.drawer} at {when}."
    if answer.loss:
        return f"LOST. It was said, but {_LOSSES[answer.loss]}."
    if answer.observations or answer.summaries:
        return (
            f"LOST. Only {'a deleted observation' if answer.observations else 'a summary'} has it."
        )
    return "LOST. Only a dream's notes or history have it."


def _closest_memory(answer: TraceAnswer) -> str:
    """For a question, which no row could have word for word."""
    text = " ".join(answer.terms or ())
    is_a_question = text.rstrip().endswith(("?", "？")) and len(text) > _LONGEST_PHRASE
    if is_a_question and not answer.near.count:
        for row in answer.closest[:1]:
            for became in (entry for entry in row.traced.became if entry.likeliest):
                observers = list(dict.fromkeys(became.observers))
                return f"{became.id}, in {memory_of(observers, became.observed)}"
    return ""


def _held(answer: TraceAnswer) -> str:
    holding, unseen, places = answer.holding, answer.unseen_by, _places(answer.holding)
    observers = sorted({drawer.observer for drawer in holding.holders})
    ending = f" {listed(unseen)} {_holds(unseen)} no copy." if unseen else ""
    if answer.later_values:
        ending += " A later observation has the same wording and another number."
    if answer.from_message:
        ending += _share_of_the_batch(answer)
    if answer.verdict is Verdict.STRANDED:
        unread = (
            f"not read by {listed(holding.clients)}" if holding.clients else "no reader asks there"
        )
        card = " Only the card is fetched there." if holding.read_as_card else ""
        return f"STRANDED in {places}: {unread}.{card}{ending}"
    if unseen:
        return f"STORED, but only {listed(observers)} {_holds(observers)} it.{ending}"
    if not answer.drawers:
        return f"STORED, only on the peer card in {places}.{ending}"
    return f"STORED in {places}.{ending}"


def _share_of_the_batch(answer: TraceAnswer) -> str:
    message = answer.story.messages[0]
    own = [row for row in message.became if row.likeliest]
    if message.became_unclear or (own and all(row.certain for row in own)):
        return ""
    if own:
        return f" {counted(len(own), 'observation')} probably came from this message."
    return " That is true of its batch: probably nothing came from this message."


def _places(holding: Holding) -> str:
    several = len(by_workspace([*holding.holders, *holding.readers])) > 1
    return listed(f"{d} (workspace {d.workspace})" if several else str(d) for d in holding.holders)


def _holds(names: Sequence[str]) -> str:
    return "holds" if len(names) == 1 else "hold"
