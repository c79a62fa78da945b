"""The rows of a trace as its answer gives them."""

from collections.abc import Sequence
from datetime import datetime

from ..analysis import Audit, quoter_of
from ..analysis.meaning.closest import CloseMatch
from ..analysis.meaning.later import FoldedObservation
from ..analysis.review.judged import judgement_of
from ..analysis.rows import LinkKind, Observation, QueuedMessage, Removal
from ..analysis.tracing.fates import Case, grounds_of
from ..analysis.tracing.lineage import OtherValue
from ..analysis.tracing.rewording import MOST_BECAME, Became, Rewording
from ..analysis.tracing.trace import latency_between
from ..honcho import InDrawer
from ..honcho.model_answers import ModelAnswer
from ..present.sentences.tracing import NO_LATENCY, explanation
from ..records import IfAny, Inline, Record, ScreenOnly, grouped
from ..states import DoubtReason, Fate, Judgement
from ..text import Needle, Quote, Quoter
from ..text.terms import Word
from .rows import MessageRow, ObservationRow, Quoting, SourceRow, source_row


class BecameRow(Record):
    id: str
    ids: Sequence[str]
    """Of every copy, in the order of `observers`."""
    observers: Sequence[str]
    observed: str
    content: str
    created_at: datetime
    latency_seconds: float | None
    likeliest: bool
    """False if another message of the batch fits it a little better."""
    judged: Judgement | None
    excerpt: ScreenOnly[Quote]
    certain: ScreenOnly[bool]


class TracedMessage(Record):
    message: Inline[MessageRow]
    fate: Fate
    """Never `not_queued`, which is given as `no_observation` with `never_queued`."""
    never_queued: bool
    explanation: str
    queued_at: datetime | None
    arrived_at: datetime | None
    became: Sequence[BecameRow]
    """What probably came from it, the best match for the traced words first."""
    became_unclear: bool
    """`became` is empty only because the observations of its batch could not be placed."""
    model_answer: ModelAnswer | None
    """For its batch, if Honcho's reasoning traces were given and have it."""
    instructions: str | None
    """What custom_instructions tell the deriver there today."""
    instructed_by: ScreenOnly[str]
    cited_by: Sequence[ObservationRow]
    """Observations about other peers that cite it as context. They do not change its fate."""
    became_deleted: ScreenOnly[bool]
    queued_for: ScreenOnly[Sequence[str]]
    error: ScreenOnly[str | None]
    linked: ScreenOnly[Sequence[str]]


class CloseMessage(Record):
    traced: Inline[TracedMessage]
    shared_words: Sequence[str]
    """The searched words that it or its observations have in some form."""


class SourceDoubt(Record):
    reason: DoubtReason
    message: str
    """The public id of the closest message."""
    speaker: str


class TracedObservation(Record):
    observation: Inline[ObservationRow]
    contains_text: bool | None
    """Null in a trace by id."""
    deleted: bool
    link: LinkKind | None
    latency_seconds: float | None
    no_latency_because: str | None
    source: Inline[SourceRow]
    context: IfAny[MessageRow]
    """Another speaker's message that it cites, such as the proposal behind a "yes"."""
    doubt: SourceDoubt | None
    judged: Judgement | None
    """Its verdict in the review file."""


class SimilarRow(Record):
    id: str
    ids: Sequence[str]
    """Of every copy."""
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


def traced_message(
    rewording: Rewording, case: Case, fate: Fate, row: MessageRow | None = None
) -> TracedMessage:
    audit, message = rewording.trace.audit, case.message
    error = quoter_of(audit).error(message.error or "") if fate is Fate.FAILED else None
    answers = audit.settings.model_answers.to(message.created_at, message.peer, message.content)
    layer, instructions = (case.group and case.group.custom_instructions) or ("", "")
    return TracedMessage(
        message=row or Quoting(audit, rewording.trace.needle).message(message),
        fate=Fate.NO_OBSERVATION if fate is Fate.NOT_QUEUED else fate,
        never_queued=fate is Fate.NOT_QUEUED,
        explanation=explanation(fate, grounds_of(audit, case)),
        queued_at=message.queued_at,
        arrived_at=message.arrived_at,
        became=[_became(rewording, message, entry) for entry in rewording.became(message)],
        became_unclear=rewording.is_unclear(message),
        model_answer=next(answers, None),
        instructions=quoter_of(audit).excerpt(instructions) or None,
        instructed_by=layer,
        cited_by=_citing(rewording, message),
        became_deleted=bool(rewording.deleted_from(case)),
        queued_for=case.observers,
        error=error,
        linked=[row.id for row in case.linked],
    )


def _citing(rewording: Rewording, message: QueuedMessage) -> list[ObservationRow]:
    """One of each set of copies, that of the peer's own drawer if there is one."""
    trace = rewording.trace
    rows = sorted(trace.citing.get(message.id, ()), key=lambda row: not row.drawer.is_own)
    folded = list(grouped(rows, lambda row: (row.observed, row.content)).values())
    quoting = Quoting(trace.audit, trace.needle)
    return [quoting.observation(copies[0], whole=True) for copies in folded[:MOST_BECAME]]


def close_message(rewording: Rewording, case: Case, fate: Fate, close: CloseMatch) -> CloseMessage:
    audit = rewording.trace.audit
    roots = Needle(tuple(word.root for word in close.shared), substring=True)
    # Cut around the shared words, but with none marked, since they are no match.
    row = Quoting(audit, roots if close.shared else None).message(case.message, marked=False)
    traced = traced_message(rewording, case, fate, row)
    typed = tuple(dict.fromkeys(_as_shared(word, case.message.content) for word in close.shared))
    typed = tuple(w for w in typed if not any(w != other and w in other for other in typed))
    return CloseMessage(traced, quoter_of(audit).words(typed, rewording.trace.needle))


def _as_shared(word: Word, message: str) -> str:
    """Korean, Japanese and Chinese words are compared in parts, so only that part is named."""
    is_a_part = (
        word.term in word.typed
        and not word.term.isascii()
        and word.term.lower() == word.term.upper()
    )
    if not is_a_part:
        return word.typed
    start = word.typed.index(word.term)
    longer = (word.typed[start:end] for end in range(len(word.typed), start + len(word.term), -1))
    return next((part for part in longer if part in message), word.term)


def _became(rewording: Rewording, message: QueuedMessage, entry: Became) -> BecameRow:
    trace, first = rewording.trace, entry.copies[0]
    shown = Quoting(trace.audit, trace.needle).observation(first, whole=True)
    in_batch = rewording.with_batches.in_batch(message, first)
    seconds = latency_between(message, first) if in_batch else None
    return BecameRow(
        id=first.id,
        ids=[row.id for row in entry.copies],
        observers=[row.observer for row in entry.copies],
        observed=first.observed,
        content=shown.content or "",
        created_at=first.created_at,
        latency_seconds=seconds and round(seconds, 3),
        likeliest=entry.likeliest,
        judged=judgement_of(trace.audit, first.id),
        excerpt=shown.excerpt,
        certain=rewording.sources[first.id].is_certain,
    )


def traced_observation(rewording: Rewording, row: Observation) -> TracedObservation:
    trace, source = rewording.trace, rewording.sources.get(row.id)
    shown = Quoting(trace.audit, trace.needle).observation(row, whole=True)
    link, seconds, why = trace.derivation(row, source.message.id if source else None)
    doubt = source.doubt if source else None
    return TracedObservation(
        observation=shown,
        contains_text=row.contains_text,
        deleted=row.deleted,
        link=link,
        latency_seconds=seconds and round(seconds, 3),
        no_latency_because=why and NO_LATENCY[why],
        source=source_row(source),
        context=Quoting(trace.audit).context(source, row.content),
        judged=judgement_of(trace.audit, row.id),
        doubt=SourceDoubt(doubt.reason, doubt.message.public_id, doubt.message.peer)
        if doubt
        else None,
    )


def similar_row(audit: Audit, row: OtherValue | FoldedObservation) -> SimilarRow:
    quoter = quoter_of(audit)
    quoter.observation_ids.add(row.id)
    content, excerpt = quoter.whole(row.content), quoter.quote(row.content)
    return SimilarRow(
        id=row.id,
        ids=row.ids,
        workspace=row.workspace,
        observed=row.observed,
        content=content,
        created_at=row.created_at,
        excerpt=excerpt,
    )


def removed_observation(row: Removal, quoter: Quoter, needle: Needle | None) -> RemovedObservation:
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
