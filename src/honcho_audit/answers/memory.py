"""`audit memory`: the cards, what is worth a look, and the newest observations."""

from collections.abc import Iterable, Sequence
from datetime import datetime
from logging import getLogger
from typing import TypeVar

from .. import own_time
from ..analysis import Audit, quoter_of, require_rows
from ..analysis.leads.changes import ChangeLead
from ..analysis.leads.doubts import DoubtLead
from ..analysis.leads.lead import MemoryLead, change_lead, doubt_lead, repeat_lead
from ..analysis.leads.of_peer import PeerLeads, leads_in
from ..analysis.leads.repeats import RepeatLead
from ..analysis.meaning.sources import LikelySource, sources_of
from ..analysis.memory.beliefs import Beliefs, beliefs_about
from ..analysis.review.entries import label_of
from ..analysis.review.judged import faults_of, rulings_of
from ..analysis.rows import Card, Observation
from ..analysis.tracing.trace import Trace
from ..checks.catalog import checks_of
from ..checks.running import run_checks
from ..honcho import InDrawer
from ..records import IfAny, Inline, Record, ScreenOnly
from ..states import DoubtReason
from ..text import Quote
from .base import DEFAULT_LIMIT, Answer, cut
from .judged import Judged, judged_rows
from .rows import MessageRow, Quoting, SourceRow, source_row

MOST_PEERS = 50
ENOUGH_FOR_ONE_RUN = 25_000
_LONGEST_SHOWN_WHOLE = 400
AnyLead = TypeVar("AnyLead", ChangeLead, RepeatLead, DoubtLead)


class CardLines(InDrawer):
    lines: Sequence[str]


class NamedObservation(Record):
    """An observation. Its copies under other observers are not listed."""

    id: str
    workspace: str
    observed: str
    session: str | None
    content: str
    created_at: datetime
    source: Inline[SourceRow]
    context: IfAny[MessageRow]
    """Another speaker's message that it cites, such as the proposal behind a "yes"."""
    copied_from: IfAny[str]
    """For a copy that Honcho made when a session joined a scope, the original's id."""
    excerpt: ScreenOnly[Quote]
    said: ScreenOnly[MessageRow | None]


class Remembered(Record):
    named: Inline[NamedObservation]
    level: str
    ids: Sequence[str]
    """Of every copy, in the order of `observers`."""
    observers: Sequence[str]


class LeadRow(Record, kw_only=True):
    label: str
    """That of one of its observations. `audit review --fine` takes it, and dismisses the lead."""
    strong: bool


class ChangeRow(LeadRow):
    older: NamedObservation
    newer: NamedObservation

    @property
    def lead(self) -> MemoryLead:
        return change_lead(self.older.workspace, self.older.id, self.newer.id)


class RepeatRow(LeadRow):
    observations: Sequence[NamedObservation]
    """Oldest first."""
    total: int

    @property
    def lead(self) -> MemoryLead:
        return repeat_lead(self.observations[0].workspace, [row.id for row in self.observations])


class DoubtLeadRow(LeadRow):
    observation: NamedObservation
    reason: DoubtReason
    message: MessageRow
    """The closest one."""
    unsaid_names: Sequence[str]

    @property
    def lead(self) -> MemoryLead:
        return doubt_lead(self.observation.workspace, self.observation.id, self.message.public_id)


class MemoryAnswer(Answer):
    about_text = True
    findings_can_fail = False

    judged: Judged
    cards: Sequence[CardLines]
    changes: Sequence[ChangeRow]
    repeats: Sequence[RepeatRow]
    doubts: Sequence[DoubtLeadRow]
    observations: Sequence[Remembered]
    sampled: Sequence[str]
    """The peers, as WORKSPACE/PEER, with too many observations to compare them all."""
    peers_skipped: int
    """Peers whose observations were not searched for leads at all."""
    words_only: bool
    about: ScreenOnly[str | None]
    strong_leads: ScreenOnly[int]
    flags: ScreenOnly[Sequence[str]] = ()
    """What `audit review` needs to find the same review file and rows."""


class _Subject(Record):
    workspace: str
    observed: str
    total: int


class _Newest(Record):
    id: str
    ids: list[str]
    observers: list[str]
    total: int


def memory_answer(audit: Audit, peer: str | None) -> MemoryAnswer:
    """`peer` is the scope's too, and keeps out what that peer remembers of others."""
    # A day on which nothing was learned is an answer, not an empty scope.
    require_rows(audit, since=None, until=None, peer=None)
    db, limit = audit.db, audit.settings.limit_or(DEFAULT_LIMIT)
    subjects = db.rows("memory/subjects", _Subject, observed=peer, most=limit and MOST_PEERS)
    found, sampled, words_only, compared = list[PeerLeads](), [], False, 0
    for subject in subjects:
        if limit and compared >= ENOUGH_FOR_ONE_RUN:
            break
        getLogger(__name__).info("Comparing the observations about %s", subject.observed)
        own_time.renew()
        beliefs = beliefs_about(audit, subject.workspace, subject.observed)
        found.append(_without_the_judged(audit, leads_in(audit, beliefs), beliefs))
        if beliefs.sampled:
            sampled.append(f"{subject.workspace}/{subject.observed}")
        words_only |= beliefs.lacks_vectors
        compared += sum(row.in_scope for row in beliefs.rows)
        # Two large drawers must not be in memory at once.
        del beliefs
    changes = _ranked(lead for leads in found for lead in leads.changes)
    repeats = _ranked(lead for leads in found for lead in leads.repeats)
    doubts = _ranked(lead for leads in found for lead in leads.doubts)
    newest = db.rows("memory/newest", _Newest, observed=peer, limit=limit)
    cards = db.rows("peer_cards", Card, observed=peer)

    findings, checks = run_checks(audit, checks_of("memory"))
    ids = [row_id for change in changes[:limit] for row_id in (change.older, change.newer)]
    ids += [row.id for repeat in repeats[:limit] for row in repeat.rows[:limit]]
    ids += [row.id for row in doubts[:limit]] + [row.id for row in newest]
    rows, sources = Trace(audit, None).load_observations(ids), sources_of(audit, ids)
    named = {row.id: _named(audit, row, sources.get(row.id)) for row in rows}
    levels, quoter = {row.id: row.level for row in rows}, quoter_of(audit)
    change_rows = [
        ChangeRow(named[c.older], named[c.newer], label=label_of(c.older), strong=c.is_strong)
        for c in changes[:limit]
    ]
    repeat_rows = [
        RepeatRow(
            [named[row.id] for row in lead.rows[:limit]],
            total=len(lead.rows),
            label=label_of(lead.rows[0].id),
            strong=lead.is_strong,
        )
        for lead in repeats[:limit]
    ]
    doubt_rows = [_doubt(audit, lead, named[lead.id]) for lead in doubts[:limit]]
    return MemoryAnswer(
        judged=judged_rows(audit, limit),
        cards=[
            CardLines(
                workspace=card.workspace,
                observer=card.observer,
                observed=card.observed,
                lines=list(map(quoter.whole, card.lines)),
            )
            for card in cards[:limit]
        ],
        changes=change_rows,
        repeats=repeat_rows,
        doubts=doubt_rows,
        guesses=[row.lead for rows in (change_rows, repeat_rows, doubt_rows) for row in rows],
        observations=[
            Remembered(named[row.id], levels[row.id], row.ids, row.observers) for row in newest
        ],
        sampled=sampled,
        peers_skipped=subjects[0].total - len(found) if subjects else 0,
        words_only=words_only or any(source.by_words_alone for source in sources.values()),
        about=peer,
        strong_leads=sum(lead.is_strong for leads in (changes, repeats, doubts) for lead in leads),
        findings=findings,
        checks=checks,
        lists={
            "cards": cut(cards[:limit], len(cards)),
            "changes": cut(changes[:limit], len(changes)),
            "repeats": cut(repeats[:limit], len(repeats)),
            "doubts": cut(doubts[:limit], len(doubts)),
            "observations": cut(newest, sum(row.total for row in newest[:1])),
        },
    )


def _ranked(leads: Iterable[AnyLead]) -> list[AnyLead]:
    return sorted(leads, key=lambda lead: (not lead.is_strong, -lead.score))


def _without_the_judged(audit: Audit, leads: PeerLeads, beliefs: Beliefs) -> PeerLeads:
    """A verdict on one of its rows settles a lead, unless another row came after that verdict."""
    rulings, written_at = rulings_of(audit), {row.id: row.fact.created_at for row in beliefs.rows}

    def is_open(*ids: str) -> bool:
        ruling = rulings.on(ids)
        if any(row_id in faults_of(audit) for row_id in ids):
            return False
        return not ruling or ruling.round.rows_until < max(map(written_at.__getitem__, ids))

    return PeerLeads(
        changes=[lead for lead in leads.changes if is_open(lead.older, lead.newer)],
        repeats=[lead for lead in leads.repeats if is_open(*(row.id for row in lead.rows))],
        doubts=[lead for lead in leads.doubts if is_open(lead.id)],
    )


def _named(audit: Audit, row: Observation, source: LikelySource | None) -> NamedObservation:
    quoting = Quoting(audit)
    shown = quoting.observation(row, whole=True)
    content = shown.content or ""
    return NamedObservation(
        id=row.id,
        workspace=row.workspace,
        observed=row.observed,
        session=row.session,
        content=content,
        created_at=row.created_at,
        source=source_row(source),
        copied_from=row.copied_from,
        context=quoting.context(source, row.content),
        excerpt=Quote(content) if len(content) <= _LONGEST_SHOWN_WHOLE else shown.excerpt,
        said=quoting.behind(source.message, row.content) if source else None,
    )


def _doubt(audit: Audit, row: DoubtLead, named: NamedObservation) -> DoubtLeadRow:
    # A name that masking took out of the text must not come back here.
    names = [name for name in row.strange_names if name in named.content]
    message = Quoting(audit).behind(row.doubt.message, named.content)
    return DoubtLeadRow(
        named, row.doubt.reason, message, names, label=label_of(row.id), strong=row.is_strong
    )
