"""`audit trace`: the verdict, the rows that it rests on, and the next step."""

from collections.abc import Collection, Mapping, Sequence
from dataclasses import replace

from ..analysis import Audit, quoter_of, readers_of, require_something_to_search, unread_history
from ..analysis.audit import is_large
from ..analysis.ignoring import heeded
from ..analysis.matching import KINDS, Kind, Search, search_for
from ..analysis.meaning.closest import closest_messages
from ..analysis.meaning.later import MOST_LATER
from ..analysis.meaning.sources import LikelySource
from ..analysis.rows import DreamRecord, MessageHits
from ..analysis.tracing.caveats import caveats_of
from ..analysis.tracing.fates import grounds_of
from ..analysis.tracing.lineage import lineage_of
from ..analysis.tracing.next_steps import commonest_loss, next_steps, when_only_elsewhere
from ..analysis.tracing.rewording import Rewording
from ..analysis.tracing.trace import Trace, trace_id, trace_text
from ..checks.catalog import checks_of
from ..checks.running import run_checks
from ..concerns import NextStep
from ..honcho import Drawer
from ..present.sentences.next_steps import advice
from ..present.sentences.tracing import why_no_copy
from ..records import IfAny, Inline, Record, ScreenOnly
from ..states import CaveatKind, Detail, Fate, Verdict
from ..text import Needle
from .base import DEFAULT_LIMIT, Answer, cut
from .elsewhere import OtherStores, other_stores, unread_warnings
from .near import NearMatches, near_matches
from .rows import CardRow, DrawerSize, DreamRecordRow, Quoting, SummaryRow
from .trace_rows import (
    CloseMessage,
    RemovedObservation,
    SimilarRow,
    TracedMessage,
    TracedObservation,
    close_message,
    removed_observation,
    similar_row,
    traced_message,
    traced_observation,
)
from .trace_story import Story, story_of


class Holding(Record):
    """Who holds it, and who asks."""

    holders: Sequence[Drawer]
    in_other_words: bool
    """The holders have what it probably became, and not the text."""
    cards: Sequence[Drawer]
    readers: Sequence[Drawer]
    clients: Sequence[str]
    unseen_by: Sequence[tuple[str, str]]
    why_unseen: str
    maybe_read: bool
    """The log shows no call that surely reads it."""
    doubtful_readers: Collection[Drawer]
    read_as_card: Collection[Drawer]
    """The holders of which a client fetches the card, and none any observation."""


class CaveatRow(Record):
    kind: CaveatKind
    text: str
    observation: SimilarRow | None


class TraceAnswer(Answer, kw_only=True):
    about_text = True
    findings_can_fail = False

    verdict: Verdict
    likely_verdict: Verdict | None
    """For `unmatched`: `stored`, `stranded` or `lost` by `became`, unless that is unclear."""
    messages: Sequence[TracedMessage]
    closest: Sequence[CloseMessage]
    """For `not_found`: messages that share words with the text, best first. None is a match."""
    near: NearMatches
    """Looked for only when no drawer or card has the text."""
    observations: Sequence[TracedObservation]
    drawers: Sequence[DrawerSize]
    cards: Sequence[CardRow]
    summaries: Sequence[SummaryRow]
    unseen_by: Sequence[str]
    rests_on_messages: Sequence[str]
    later_values: Sequence[SimilarRow]
    later: Sequence[SimilarRow]
    """Observations that may replace or correct it, however they are worded."""
    later_sampled: bool
    """There were too many later observations to compare them all."""
    removed_by_dreams: Sequence[RemovedObservation]
    dream_records: Sequence[DreamRecordRow]
    """What else dreams keep of it: lines of earlier cards, notes, and observations they made."""
    caveats: Sequence[CaveatRow]
    words_only: bool
    """Some of the guesses had no stored vectors to go by."""
    recall_checked: bool
    set_aside: IfAny[Mapping[Kind, int]]
    terms: IfAny[Sequence[str]]
    next: str
    next_steps: ScreenOnly[Sequence[NextStep]]
    others: Inline[OtherStores | None]
    story: ScreenOnly[Story]
    holding: ScreenOnly[Holding]
    loss: ScreenOnly[Fate | None]
    doubted: ScreenOnly[TracedObservation | None]
    detail: ScreenOnly[Detail]
    from_message: ScreenOnly[bool]
    said_elsewhere: ScreenOnly[bool]


def trace_answer(audit: Audit, wanted: Needle | str) -> TraceAnswer:
    """`wanted` is a text, or the id of a row."""
    limit = audit.settings.limit_or(DEFAULT_LIMIT)
    if isinstance(wanted, str):
        trace, others = trace_id(audit, wanted), None
    else:
        require_something_to_search(audit)
        trace = trace_text(search_for(audit, wanted, limit))
        others = other_stores(audit, wanted, limit)
    lineage, search, quoter = lineage_of(trace, limit), trace.search, quoter_of(audit)
    rewording, quoting = Rewording(trace, lineage.premises), Quoting(audit, trace.needle)
    story = story_of(rewording, lineage)
    instead = {row.id for case in rewording.unmatched for row in case.linked if not row.deleted}
    own = (
        r for r in trace.observations.values() if r.contains_text is not False or r.id in instead
    )
    related = {row.id: row for row in (*own, *lineage.built_on, *lineage.premises)}
    in_order = sorted(related.values(), key=lambda row: row.contains_text is False)
    observations = [traced_observation(rewording, row) for row in in_order[:limit]]
    with_text = sum(bool(row.contains_text) for row in related.values())
    unloaded = search.observations.total - with_text if search else 0
    messages = [traced_message(rewording, *pair) for pair in trace.fates[:limit]]
    closest, close_sources = _closest(trace)
    cards = _card_rows(trace, quoting, limit)
    summaries = list(map(quoting.summary, search.summaries.found if search else ()))
    later_values = [similar_row(audit, row) for row in lineage.later]
    caveats = caveats_of(rewording)
    replacing = [
        c.look_alike for c in caveats if c.look_alike and c.kind is CaveatKind.REPLACED_BY_DEDUP
    ]
    later = list({row.id: row for row in (*replacing, *rewording.later.rows)}.values())[:MOST_LATER]
    removed = [removed_observation(row, quoter, trace.needle) for row in trace.removals[:limit]]
    said = next((row for row in others.elsewhere if row.kind == "speech"), None) if others else None
    only_elsewhere = trace.verdict is Verdict.NOT_FOUND and others and others.elsewhere
    sources = [*rewording.sources.values(), *close_sources]
    lists = {
        "messages": cut(messages, trace.said.total if search else len(trace.cases)),
        "observations": cut(observations, len(related) + unloaded),
        "summaries": cut(summaries, search.summaries.total if search else 0),
        "cards": cut(cards, len(trace.cards)),
        "later_values": cut(later_values, sum(row.total for row in lineage.later[:1])),
        "removed_by_dreams": cut(removed, sum(row.total for row in trace.removals[:1])),
    }
    touched = rewording.touched()
    findings, checks = run_checks(audit, checks_of("trace") if touched else (), touched)
    standing = heeded(audit.settings, findings)
    near = NearMatches()
    if search and not trace.holders and not (closest and _is_slow_and_needless(search)):
        near = near_matches(search, KINDS)
    if only_elsewhere:
        steps = when_only_elsewhere(said)
    else:
        steps = next_steps(rewording, lineage, standing, has_closest=bool(closest or near.count))
    return TraceAnswer(
        verdict=trace.verdict,
        likely_verdict=rewording.likely_verdict,
        messages=messages,
        closest=closest,
        near=near,
        observations=observations,
        drawers=[DrawerSize(*pair) for pair in trace.drawers.items()],
        cards=cards,
        summaries=summaries,
        unseen_by=sorted({peer for _, peer in trace.unseen_by}),
        rests_on_messages=[message.public_id for message in lineage.rests_on],
        later_values=later_values,
        later=[similar_row(audit, row) for row in later],
        later_sampled=rewording.later.sampled,
        removed_by_dreams=removed,
        dream_records=list(map(quoting.dream_record, _other_dream_records(trace)[:limit])),
        caveats=[
            CaveatRow(c.kind, c.text, similar_row(audit, c.look_alike) if c.look_alike else None)
            for c in caveats
        ],
        words_only=any(source.by_words_alone for source in sources)
        or any(not row.wording.vectors for row in later),
        recall_checked=trace.readers_for(trace.holders or rewording.likely_holders) is not None,
        set_aside=_set_aside(trace, search) if search else None,
        terms=quoter.terms(search.needle) if search else None,
        next=advice(steps),
        next_steps=steps,
        guesses=[replace(caveat, look_alike=None) for caveat in caveats],
        others=others,
        story=story,
        holding=_holding(rewording, suspect=bool(standing or rewording.doubted)),
        loss=Fate.DELETED if rewording.was_deleted else commonest_loss(trace),
        doubted=traced_observation(rewording, rewording.doubted) if rewording.doubted else None,
        detail=rewording.detail,
        from_message=trace.from_message,
        said_elsewhere=said is not None,
        findings=findings,
        checks=checks,
        lists=lists | (others.lists if others else {}),
        warnings=[
            *unread_warnings(others.unreadable if others else ()),
            *unread_history(audit, "dream_runs", "dream_run_changes"),
        ],
        missed=trace.verdict is not Verdict.STORED,
    )


def _card_rows(trace: Trace, quoting: Quoting, limit: int | None) -> list[CardRow]:
    records = trace.search.dream_records if trace.search else []
    history = {(row.drawer, row.content): row for row in records if row.kind == "card"}
    rows = []
    for line in trace.cards[:limit]:
        row, record = quoting.card(line), history.get((line.drawer, line.content))
        # Dropped after it was last added, it came back through the API.
        if record and record.added_at and record.added_at >= (record.dropped_at or record.added_at):
            row = replace(row, added_at=record.added_at, added_by=record.added_by)
        rows.append(row)
    return rows


def _other_dream_records(trace: Trace) -> list[DreamRecord]:
    """Without those that a removal, a live observation or today's card tells already."""
    told = {*trace.observations, *(row.id for row in trace.removals)}
    on_cards = {(line.drawer, line.content) for line in trace.cards}
    records = trace.search.dream_records if trace.search else []
    return [
        row
        for row in records
        if row.id not in told and (row.drawer, row.content) not in on_cards
        if not (row.kind == "observation" and trace.drawers)
    ]


def _is_slow_and_needless(search: Search) -> bool:
    """Of a phrase, a near match shares words, which the closest messages show already."""
    return is_large(search.audit) and all(len(term.split()) > 2 for term in search.needle.terms)


def _closest(trace: Trace) -> tuple[list[CloseMessage], list[LikelySource]]:
    needle = trace.needle
    if not needle or needle.regex or trace.verdict is not Verdict.NOT_FOUND:
        return [], []
    found = closest_messages(trace.audit, "\n".join(needle.terms))
    near = Rewording(replace(trace, said=MessageHits([close.id for close in found], len(found))))
    fates = {case.message.id: (case, fate) for case, fate in near.trace.fates}
    return [close_message(near, *fates[row.id], row) for row in found], [*near.sources.values()]


def _set_aside(trace: Trace, search: Search) -> dict[Kind, int]:
    # The trace's messages are those in scope, while its search may be wider.
    return {k: (trace.said if k == "messages" else search.hits(k)).set_aside for k in KINDS}


def _holding(rewording: Rewording, *, suspect: bool) -> Holding:
    trace = rewording.trace
    holders = trace.holders or rewording.likely_holders
    readers, known = sorted(trace.readers_for(holders) or ()), readers_of(trace.audit)
    as_card = (holders & known.cards.keys()) - known.drawers.keys() - (trace.reader or set())
    return Holding(
        holders=sorted(holders),
        in_other_words=holders != trace.holders,
        cards=sorted({line.drawer for line in trace.cards}),
        readers=readers,
        clients=sorted({*known.clients(readers), *known.card_clients(as_card)}),
        unseen_by=trace.fellows_without(holders),
        why_unseen="" if suspect else _why_unseen(trace, holders),
        maybe_read=known.only_maybe_reads(holders),
        doubtful_readers=known.in_doubt & {*readers},
        read_as_card=as_card,
    )


def _why_unseen(trace: Trace, holders: set[Drawer]) -> str:
    """For the first fellow member without a copy."""
    if holders:
        for workspace, peer in trace.fellows_without(holders):
            for case in trace.cases:
                group = case.group
                is_listener = group and group.workspace == workspace and group.member(peer)
                if is_listener and case.message.peer != peer:
                    return why_no_copy(peer, grounds_of(trace.audit, case))
    return ""
