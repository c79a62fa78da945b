"""`audit trace`: the verdict, the rows that it rests on, and the next step."""

from collections.abc import Mapping, Sequence
from datetime import datetime
from typing import get_args

from ..analysis import Audit, quoter_of, readers_of, require_rows, unread_history
from ..analysis.matching import Kind, Search, search_for
from ..analysis.rows import LinkKind, Observation, Removal
from ..analysis.tracing.advice import commonest_loss, next_elsewhere, next_step, why_unseen
from ..analysis.tracing.fates import Case, explain
from ..analysis.tracing.lineage import Lineage, OtherValue, lineage_of
from ..analysis.tracing.trace import Trace, trace_id, trace_text
from ..honcho import Drawer, InDrawer
from ..records import IfAny, Inline, Record, ScreenOnly
from ..states import Fate, Verdict
from ..text import Needle, Quote, Quoter
from .base import DEFAULT_LIMIT, Answer, cut
from .elsewhere import OtherStores, other_stores, unread_warnings
from .rows import CardRow, DrawerSize, MessageRow, ObservationRow, Quoting, SummaryRow


class TracedMessage(Record):
    message: Inline[MessageRow]
    fate: Fate
    """Never `not_queued`, which is given as `no_observation` with `never_queued`."""
    never_queued: bool
    explanation: str
    queued_at: datetime | None
    arrived_at: datetime | None
    queued_for: ScreenOnly[Sequence[str]]
    error: ScreenOnly[str | None]
    linked: ScreenOnly[Sequence[str]]


class TracedObservation(Record):
    observation: Inline[ObservationRow]
    contains_text: bool | None
    """Null in a trace by id."""
    deleted: bool
    link: LinkKind | None
    latency_seconds: float | None
    no_latency_because: str | None


class LaterValue(Record):
    id: str
    workspace: str
    observed: str
    content: str
    created_at: datetime
    excerpt: ScreenOnly[Quote]


class Replacement(Record):
    id: str
    content: str | None
    """Null when neither a row nor the dream history has it any more."""
    live: bool
    excerpt: ScreenOnly[Quote | None]


class RemovedObservation(InDrawer):
    id: str
    session: str | None
    level: str | None
    content: str
    removed_at: datetime
    replaced_by: Replacement | None
    excerpt: ScreenOnly[Quote]


class Story(Record):
    """The rows of the timeline, by their part in it."""

    messages: Sequence[TracedMessage]
    """Those that decide the verdict come first."""
    observations: Sequence[TracedObservation]
    premises: Sequence[TracedObservation]
    built_on: Sequence[TracedObservation]
    rests_on: Sequence[MessageRow]
    drawn_from: Sequence[MessageRow]
    premises_gone: int
    total_observations: int


class Holding(Record):
    """Who holds it, and who asks."""

    holders: Sequence[Drawer]
    cards: Sequence[Drawer]
    readers: Sequence[Drawer]
    clients: Sequence[str]
    unseen_by: Sequence[tuple[str, str]]
    why_unseen: str


class TraceAnswer(Answer, kw_only=True):
    about_text = True

    verdict: Verdict
    messages: Sequence[TracedMessage]
    observations: Sequence[TracedObservation]
    drawers: Sequence[DrawerSize]
    cards: Sequence[CardRow]
    summaries: Sequence[SummaryRow]
    unseen_by: Sequence[str]
    rests_on_messages: Sequence[str]
    later_values: Sequence[LaterValue]
    removed_by_dreams: Sequence[RemovedObservation]
    recall_checked: bool
    set_aside: IfAny[Mapping[Kind, int]]
    terms: IfAny[Sequence[str]]
    next: str
    others: Inline[OtherStores | None]
    story: ScreenOnly[Story]
    holding: ScreenOnly[Holding]
    loss: ScreenOnly[Fate | None]
    from_message: ScreenOnly[bool]
    said_elsewhere: ScreenOnly[bool]


def trace_answer(audit: Audit, wanted: Needle | str) -> TraceAnswer:
    """`wanted` is a text, or the id of a row."""
    limit = audit.settings.limit_or(DEFAULT_LIMIT)
    if isinstance(wanted, str):
        trace, others = trace_id(audit, wanted), None
    else:
        require_rows(audit)
        trace = trace_text(search_for(audit, wanted, limit))
        others = other_stores(audit, wanted, limit)
    lineage, search, quoter = lineage_of(trace, limit), trace.search, quoter_of(audit)
    story, quoting = _story(trace, lineage), Quoting(audit, trace.needle)
    related = {r.observation.id: r for r in (*story.observations, *story.built_on, *story.premises)}
    observations = sorted(related.values(), key=lambda row: row.contains_text is False)[:limit]
    with_text = sum(bool(row.contains_text) for row in related.values())
    unloaded = search.observations.total - with_text if search else 0
    messages = [_message(trace, *pair) for pair in trace.fates[:limit]]
    cards = list(map(quoting.card, trace.cards[:limit]))
    summaries = list(map(quoting.summary, search.summaries.found if search else ()))
    later = [_later(row, quoter) for row in lineage.later]
    removed = [_removed(row, quoter, trace.needle) for row in trace.removals[:limit]]
    said = next((row for row in others.elsewhere if row.kind == "speech"), None) if others else None
    only_elsewhere = trace.verdict is Verdict.NOT_FOUND and others and others.elsewhere
    lists = {
        "messages": cut(messages, trace.said.total if search else len(trace.cases)),
        "observations": cut(observations, len(related) + unloaded),
        "summaries": cut(summaries, search.summaries.total if search else 0),
        "cards": cut(cards, len(trace.cards)),
        "later_values": cut(later, sum(row.total for row in lineage.later[:1])),
        "removed_by_dreams": cut(removed, sum(row.total for row in trace.removals[:1])),
    }
    return TraceAnswer(
        verdict=trace.verdict,
        messages=messages,
        observations=observations,
        drawers=[DrawerSize(*pair) for pair in trace.drawers.items()],
        cards=cards,
        summaries=summaries,
        unseen_by=sorted({peer for _, peer in trace.unseen_by}),
        rests_on_messages=[message.public_id for message in lineage.rests_on],
        later_values=later,
        removed_by_dreams=removed,
        recall_checked=trace.readers is not None,
        set_aside=_set_aside(trace, search) if search else None,
        terms=quoter.terms(search.needle) if search else None,
        next=next_elsewhere(said) if only_elsewhere else next_step(trace, lineage),
        others=others,
        story=story,
        holding=_holding(trace),
        loss=commonest_loss(trace),
        from_message=not (search or trace.observation_ids or trace.gone_id),
        said_elsewhere=said is not None,
        lists=lists | (others.lists if others else {}),
        warnings=[
            *unread_warnings(others.unreadable if others else ()),
            *unread_history(audit, "dream_runs", "dream_run_changes"),
        ],
        missed=trace.verdict is not Verdict.STORED,
    )


def _later(row: OtherValue, quoter: Quoter) -> LaterValue:
    content, excerpt = quoter.whole(row.content), quoter.quote(row.content)
    return LaterValue(row.id, row.workspace, row.observed, content, row.created_at, excerpt)


def _removed(row: Removal, quoter: Quoter, needle: Needle | None) -> RemovedObservation:
    text, replacement = row.replacement, None
    if row.replaced_by:
        whole, excerpt = (quoter.whole(text), quoter.quote(text)) if text else (None, None)
        replacement = Replacement(row.replaced_by, whole, row.replacement_is_live, excerpt)
    return RemovedObservation(
        *row.drawer,
        id=row.id,
        session=row.session,
        level=row.level,
        content=quoter.whole(row.content),
        removed_at=row.created_at,
        replaced_by=replacement,
        excerpt=quoter.quote(row.content, row.highlight(needle)),
    )


def _set_aside(trace: Trace, search: Search) -> dict[Kind, int]:
    # The trace's messages are those in scope, while its search may be wider.
    return {
        k: (trace.said if k == "messages" else search.hits(k)).set_aside for k in get_args(Kind)
    }


def _message(trace: Trace, case: Case, fate: Fate) -> TracedMessage:
    audit, message = trace.audit, case.message
    error = quoter_of(audit).excerpt(message.error or "") if fate is Fate.FAILED else None
    return TracedMessage(
        Quoting(audit, trace.needle).message(message),
        # Programs know the fates as a closed list.
        Fate.NO_OBSERVATION if fate is Fate.NOT_QUEUED else fate,
        fate is Fate.NOT_QUEUED,
        *(explain(audit, case, fate), message.queued_at, message.arrived_at),
        *(case.observers, error, [row.id for row in case.linked]),
    )


def _story(trace: Trace, lineage: Lineage) -> Story:
    def traced(row: Observation) -> TracedObservation:
        shown = Quoting(trace.audit, trace.needle).observation(row, whole=True)
        link, seconds, why = trace.derivation(row)
        rounded = seconds and round(seconds, 3)
        return TracedObservation(shown, row.contains_text, row.deleted, link, rounded, why)

    unmatched = (case for case, fate in trace.fates if fate is Fate.UNMATCHED)
    instead = {row.id for case in unmatched for row in case.linked if not row.deleted}
    rows = trace.observations.values()
    shown = [traced(row) for row in rows if row.contains_text is not False or row.id in instead]
    return Story(
        [_message(trace, *pair) for pair in trace.deciding_first],
        shown,
        list(map(traced, lineage.premises)),
        list(map(traced, lineage.built_on)),
        list(map(Quoting(trace.audit).message, lineage.rests_on)),
        list(map(Quoting(trace.audit).message, lineage.drawn_from)),
        lineage.premises_gone,
        max(len(shown), trace.search.observations.total if trace.search else 0),
    )


def _holding(trace: Trace) -> Holding:
    readers, cards = sorted(trace.readers or ()), sorted({line.drawer for line in trace.cards})
    clients = readers_of(trace.audit).clients(readers)
    return Holding(
        sorted(trace.holders), cards, readers, clients, trace.unseen_by, why_unseen(trace)
    )
