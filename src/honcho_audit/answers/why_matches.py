"""The stored text that a complaint may be about, and whether a recall delivers it."""

from collections.abc import Sequence
from datetime import datetime
from logging import getLogger

from ..analysis import Audit, quoter_of, readers_of
from ..analysis.ledger.accounts import Account
from ..analysis.meaning.about import Topical, topic_of
from ..analysis.memory.cards import without_kind
from ..analysis.review.judged import judgement_of
from ..analysis.rows import DreamRecord, Message
from ..honcho import Drawer
from ..honcho.model_answers import ModelAnswer
from ..records import IfAny, Record, ScreenOnly
from ..states import Arrival, CallKind, Fate, Judgement
from ..text import Needle, Quote
from ..text.terms import Rarity, terms_in
from .rows import DreamRecordRow, MessageRow, Quoting

_FEWEST_POSTS = 6
_MOST_DROPPED, _FEW_WORDS = 2000, 4


class MatchRow(Record):
    id: str
    workspace: str
    observed: str
    content: str
    source_message: str | None
    context: IfAny[MessageRow]
    """Another speaker's message that it cites, such as the proposal behind a "yes"."""
    delivered: bool | None
    """Whether a drawer that is read holds it. Null if no reader is known."""
    observers: Sequence[str]
    """Those in whose drawers it is."""
    is_rejected: bool
    """It has a text of --reject."""
    has_vector: bool | None
    judged: Judgement | None
    """Its verdict in the review file."""
    created_at: ScreenOnly[datetime]
    excerpt: ScreenOnly[Quote]
    said: ScreenOnly[MessageRow | None]
    is_near: ScreenOnly[bool]
    """It has a rare word of a short complaint."""
    is_sure: ScreenOnly[bool]
    """It shares more than a stray word."""
    is_the_fact: ScreenOnly[bool]
    """It has so much of the words that advice can rest on it."""

    @property
    def is_judged_wrong(self) -> bool:
        return bool(self.judged and self.judged.is_a_fault)

    @property
    def drawers(self) -> list[Drawer]:
        return [Drawer(self.workspace, observer, self.observed) for observer in self.observers]


class LooseRow(Record):
    place: str
    """A message's id, or a place in a transcript."""
    speaker: str | None
    created_at: datetime | None
    excerpt: Quote
    fate: Fate | Arrival | None
    workspace: str | None = None
    model_answer: ModelAnswer | None = None
    """For a message that gave nothing, if Honcho's reasoning traces were given and have it."""


def matches_of(
    audit: Audit, accounts: list[Account], words: str, expect: Sequence[str], reject: Sequence[str]
) -> tuple[list[MatchRow], LooseRow | None]:
    if not (words or expect or reject):
        return [], None
    getLogger(__name__).info("Looking for the stored text")
    topic = topic_of(audit, words, [*expect, *reject])
    by_name = {account.workspace: account for account in accounts}
    wrong = Needle.of(reject) if reject else None
    matches = [_match(audit, by_name.get(t.row.workspace), t, wrong) for t in topic.observations]
    most_shared = max((found.shared for found in topic.observations), default=0)
    loose = _lost_turn(audit, accounts, " ".join([words, *expect]), most_shared)
    if topic.message and not loose:
        loose = _underived(audit, accounts, topic.message, words)
    return matches, loose


def dropped_line(audit: Audit, words: str) -> DreamRecordRow | None:
    """The line that fits the words best, of those that dreams took off cards."""
    wanted = set(terms_in(words))
    rows = audit.db.rows("dropped_card_lines", DreamRecord, most=_MOST_DROPPED) if wanted else []

    def shared(row: DreamRecord) -> int:
        return len(wanted.intersection(terms_in(without_kind(row.content))) - {row.observed})

    best = max(rows, key=shared, default=None)
    is_meant = best and shared(best) >= (1 if len(wanted) <= _FEW_WORDS else 2)
    return Quoting(audit).dream_record(best) if best and is_meant else None


def _match(audit: Audit, account: Account | None, found: Topical, wrong: Needle | None) -> MatchRow:
    row, quoting = found.row, Quoting(audit)
    shown = quoting.observation(row, whole=True)
    own = (known for known in (account.observations if account else ()) if known.id == row.id)
    return MatchRow(
        id=row.id,
        workspace=row.workspace,
        observed=row.observed,
        content=shown.content or "",
        source_message=found.source.message.public_id if found.source else None,
        context=quoting.context(found.source, row.content),
        delivered=_is_delivered(audit, account, found.holders),
        observers=[drawer.observer for drawer in found.holders],
        is_rejected=bool(wrong and wrong.found_in(row.content)),
        has_vector=next((not known.is_stuck for known in own), None),
        judged=judgement_of(audit, row.id),
        created_at=row.created_at,
        excerpt=shown.excerpt,
        said=quoting.behind(found.source.message, row.content) if found.source else None,
        is_near=found.shared >= 1 and found.coverage >= 1 / 4,
        is_sure=found.has_text or found.shared >= 2,
        is_the_fact=found.has_text or (found.shared >= 2 and found.coverage >= 1 / 3),
    )


def _is_delivered(audit: Audit, account: Account | None, holders: list[Drawer]) -> bool | None:
    readers = readers_of(audit)
    if account and len(account.answered[CallKind.POST]) >= _FEWEST_POSTS:
        reads = len(account.answered[CallKind.CONTEXT]) + len(account.answered[CallKind.CHAT]) // 2
        if not reads:
            return False
    if any(map(readers.surely_reads, holders)):
        return True
    known = (*readers.drawers, *readers.cards)
    is_known = bool(holders) and any(drawer.workspace == holders[0].workspace for drawer in known)
    return False if is_known and readers.drawers.keys().isdisjoint(holders) else None


def _lost_turn(audit: Audit, accounts: list[Account], words: str, to_beat: int) -> LooseRow | None:
    lost = [turn.lost for account in accounts for turn in account.typed if turn.lost]
    wanted = set(terms_in(words))
    shared = [wanted.intersection(terms_in(entry.text)) for _, entry in lost]
    rarity = Rarity(shared)
    best = max(range(len(lost)), key=lambda at: sum(map(rarity, shared[at])), default=None)
    if best is None or len(shared[best]) < max(2, to_beat):
        return None
    file, entry = lost[best]
    excerpt = quoter_of(audit).quote(entry.text)
    return LooseRow(f"{file.path.name}, {entry.place}", None, entry.time, excerpt, Arrival.LOST)


def _underived(audit: Audit, accounts: list[Account], message: Message, words: str) -> LooseRow:
    known = (row for account in accounts for row in account.messages if row.id == message.id)
    fate = next((row.fate for row in known), None)
    answers = audit.settings.model_answers.to(message.created_at, message.peer, message.content)
    return LooseRow(
        place=message.public_id,
        speaker=message.peer,
        created_at=message.created_at,
        excerpt=Quoting(audit).behind(message, words).excerpt,
        fate=fate,
        workspace=message.workspace,
        model_answer=next(answers, None) if fate is Fate.NO_OBSERVATION else None,
    )
