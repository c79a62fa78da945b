"""Messages whose new number may have been merged into an observation with the old one."""

from collections.abc import Iterator, Sequence
from datetime import datetime

from ...records import Record
from ...text.terms import is_number, terms_in
from ..audit import Audit
from ..rows import Message
from .rows import LedgerMessage

_MOST_MESSAGES, _MOST_OBSERVATIONS, _FEWEST_SHARED = 50, 1000, 2


class Reinforced(Record):
    id: str
    observed: str
    content: str
    created_at: datetime


def absorbed(
    audit: Audit, workspace: str, in_vain: Sequence[LedgerMessage]
) -> Iterator[tuple[Message, Reinforced]]:
    """`in_vain` are those from which the model drew something, and no row came."""
    if not in_vain:
        return
    ids, peers = [m.id for m in in_vain[-_MOST_MESSAGES:]], sorted({m.peer for m in in_vain})
    rows = audit.db.rows(
        "ledger/reinforced", Reinforced, workspace=workspace, peers=peers, most=_MOST_OBSERVATIONS
    )
    known = [(row, set(terms_in(row.content))) for row in rows]
    for message in audit.db.rows("messages_by_id", Message, ids=ids):
        said = set(terms_in(message.content))
        earlier = [
            (row, terms)
            for row, terms in known
            if row.observed == message.peer and row.created_at < message.created_at
        ]
        if best := max(earlier, key=lambda pair: len(said & pair[1]), default=None):
            row, noted = best
            is_changed = any(map(is_number, said - noted)) and any(map(is_number, noted - said))
            if is_changed and len(said & noted) >= _FEWEST_SHARED:
                yield message, row
