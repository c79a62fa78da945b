"""Stored rows as answers give them: masked, and cut to an excerpt."""

from datetime import datetime

from ..analysis import Audit, quoter_of
from ..analysis.meaning.sources import LikelySource
from ..analysis.rows import CardLine, DreamRecord, Message, Observation, Summary, Worded
from ..honcho import Drawer, InDrawer
from ..records import IfAny, Inline, Record
from ..states import SourceBasis
from ..text import Needle, Quote, stored_time
from ..text.terms import terms_in, words_in


class MessageRow(Record):
    public_id: str
    workspace: str
    session: str
    peer: str
    created_at: datetime
    excerpt: Quote


class ObservationRow(InDrawer):
    id: str
    session: str | None
    level: str
    created_at: datetime
    excerpt: Quote
    content: IfAny[str] = None
    copied_from: IfAny[str] = None
    """For a copy that Honcho made when a session joined a scope, the original's id."""


class SourceRow(Record):
    source_message: str | None
    """The public id of the message that it most likely came from. Null for dreams and the API."""
    source_basis: SourceBasis | None
    source_is_guess: bool = False
    """No message of its batch resembles it, so the longest or nearest is given."""


def source_row(source: LikelySource | None) -> SourceRow:
    if not source:
        return SourceRow(None, None)
    return SourceRow(source.message.public_id, source.basis, not source.origins)


class SummaryRow(Record):
    workspace: str
    session: str
    length: str
    created_at: datetime | None
    excerpt: Quote


class CardRow(InDrawer):
    excerpt: Quote
    added_at: IfAny[datetime] = None
    added_by: IfAny[str] = None
    """The dream that put it there, where the dream history tells."""


class DreamRecordRow(InDrawer):
    kind: str
    """`observation`, `card` (a line of an earlier card) or `note`."""
    id: str | None
    created_at: datetime | None
    dropped_at: datetime | None
    """When a dream took it out of the drawer or off the card."""
    dropped_by: str | None
    added_at: datetime | None
    added_by: str | None
    """The ids of the dreams that last dropped it, and that last put it on the card."""
    excerpt: Quote


class DrawerSize(Record):
    drawer: Inline[Drawer]
    observations: int


class Quoting(Record):
    """Makes those rows, with the needle's matches marked."""

    audit: Audit
    needle: Needle | None = None

    def excerpt(self, row: Worded) -> Quote:
        return quoter_of(self.audit).quote(row.content, row.highlight(self.needle))

    def message(self, row: Message, *, marked: bool = True) -> MessageRow:
        place, excerpt = (row.workspace, row.session, row.peer), self.excerpt(row)
        shown = excerpt if marked else Quote(excerpt.text)
        return MessageRow(row.public_id, *place, row.created_at, shown)

    def behind(self, row: Message, statement: str) -> MessageRow:
        """Cut around the longest word that it shares with an observation."""
        shared = set(terms_in(statement))
        words = (word for word in words_in(row.content) if word.term in shared)
        longest = max(words, key=lambda word: len(word.typed), default=None)
        needle = Needle((longest.typed[:40],), substring=True) if longest else None
        return Quoting(self.audit, needle).message(row, marked=False)

    def context(self, source: LikelySource | None, statement: str) -> MessageRow | None:
        return self.behind(source.context, statement) if source and source.context else None

    def observation(self, row: Observation, *, whole: bool = False) -> ObservationRow:
        quoter_of(self.audit).observation_ids.add(row.id)
        texts = (self.excerpt(row), quoter_of(self.audit).whole(row.content) if whole else None)
        return ObservationRow(
            *row.drawer, row.id, row.session, row.level, row.created_at, *texts, row.copied_from
        )

    def summary(self, row: Summary) -> SummaryRow:
        written = stored_time(row.written_at)
        return SummaryRow(row.workspace, row.session, row.kind, written, self.excerpt(row))

    def card(self, row: CardLine) -> CardRow:
        return CardRow(*row.drawer, self.excerpt(row))

    def dream_record(self, row: DreamRecord) -> DreamRecordRow:
        return DreamRecordRow(
            *row.drawer,
            kind=row.kind,
            id=row.id,
            created_at=row.created_at,
            dropped_at=row.dropped_at,
            dropped_by=row.dropped_by,
            added_at=row.added_at,
            added_by=row.added_by,
            excerpt=self.excerpt(row),
        )
