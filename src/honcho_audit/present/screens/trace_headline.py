"""The first sentence of a trace."""

from collections.abc import Sequence

from ...answers.trace import Holding, TraceAnswer
from ...records import by_workspace
from ...states import CaveatKind, Detail, DoubtReason, Fate, Verdict
from ...text import counted, listed, minute
from ..blocks import Tone
from ..findings import check_names
from ..rows import echo

_LOSSES = {
    Fate.DELETED: "its observation was deleted",
    Fate.FAILED: "the deriver failed on it",
    Fate.REASONING_OFF: "reasoning is off there",
    Fate.NOT_OBSERVED: "its speaker is not observed",
    Fate.NOT_QUEUED: "it was never queued for the deriver",
    Fate.NO_OBSERVATION: "no observation came of it",
}
_CAVEATS = {
    CaveatKind.REPLACED_BY_DEDUP: " Dedup may have replaced it with a similar fact.",
    CaveatKind.MERGED_BY_DEDUP: " Dedup may have merged it into an earlier observation.",
    CaveatKind.SAID_BY_ANOTHER: " If it is about the listener, it was never derived for them.",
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
    return verdict + "".join(_CAVEATS.get(caveat.kind, "") for caveat in answer.caveats)


def tone_of(answer: TraceAnswer) -> Tone:
    if answer.verdict is Verdict.STORED:
        flawed = (
            answer.unseen_by
            or answer.holding.maybe_read
            or answer.later_values
            or answer.later
            or answer.doubted
            or answer.findings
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
    if answer.detail is Detail.DROPPED:
        return f"PROBABLY STORED IN PART: this detail was dropped, and the rest kept{ending}"
    if answer.detail is Detail.UNSURE:
        return (
            f"PROBABLY STORED, in other words or only in part{ending} None of these words "
            f"survived, so this detail may have been dropped.{_later(answer)}"
        )
    return f"PROBABLY STORED, in other words{ending}{_later(answer)}"


def _later(answer: TraceAnswer) -> str:
    if answer.later_values:
        return " A later observation has another value."
    by_dedup = any(caveat.kind is CaveatKind.REPLACED_BY_DEDUP for caveat in answer.caveats)
    return " A later observation may replace it." if answer.later and not by_dedup else ""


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
        case Verdict.NOT_FOUND:
            return (
                f"NOT FOUND as typed. {echo(answer.terms or ())} is in no message, observation, "
                f"summary or card{scope}. It may have been said in other words."
            )
    if answer.removed_by_dreams:
        last = answer.removed_by_dreams[0]
        instead = f" It was replaced by {last.replaced_by.id}." if last.replaced_by else ""
        return f"LOST. A dream removed it from {last.drawer} at {minute(last.removed_at)}.{instead}"
    if answer.loss:
        return f"LOST. It was said, but {_LOSSES[answer.loss]}."
    return f"LOST. Only {'a deleted observation' if answer.observations else 'a summary'} has it."


def _held(answer: TraceAnswer) -> str:
    holding, unseen, places = answer.holding, answer.unseen_by, _places(answer.holding)
    observers = sorted({drawer.observer for drawer in holding.holders})
    ending = f" {listed(unseen)} {_holds(unseen)} no copy." if unseen else ""
    ending += _doubt(answer) or _later(answer)
    if answer.from_message:
        ending += _share_of_the_batch(answer)
    if answer.verdict is Verdict.STRANDED:
        unread = (
            f"not read by {listed(holding.clients)}" if holding.clients else "no reader asks there"
        )
        return f"STRANDED in {places}: {unread}.{ending}"
    if unseen:
        return f"STORED, but only {listed(observers)} {_holds(observers)} it.{ending}"
    if not answer.drawers:
        return f"STORED, only on the peer card in {places}.{ending}"
    return f"STORED in {places}.{ending}"


def _doubt(answer: TraceAnswer) -> str:
    if not answer.doubted or not (doubt := answer.doubted.doubt):
        return ""
    row = answer.doubted.observation
    if doubt.reason is DoubtReason.UNSUPPORTED:
        return " It may be invented: nothing said nearby supports it."
    return f" It may credit {row.observed} with what {doubt.speaker} said."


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
