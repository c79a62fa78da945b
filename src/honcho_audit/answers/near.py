"""The near matches that `trace` and `grep` show when the text itself is not there."""

from collections.abc import Collection, Sequence

from ..analysis.matching import Kind, Search
from ..records import Record
from .rows import CardRow, MessageRow, ObservationRow, Quoting, SummaryRow


class NearMatches(Record):
    """Live rows with the same letters and digits, but other accents, digits or marks between."""

    messages: Sequence[MessageRow] = ()
    observations: Sequence[ObservationRow] = ()
    summaries: Sequence[SummaryRow] = ()
    cards: Sequence[CardRow] = ()

    @property
    def count(self) -> int:
        return len(self.messages) + len(self.observations) + len(self.summaries) + len(self.cards)


def near_matches(search: Search, kinds: Collection[Kind]) -> NearMatches:
    rows, quoting = search.near_rows(kinds=kinds), Quoting(search.audit, search.needle.nearly())
    return NearMatches(
        [quoting.message(row) for row in rows.messages[: search.limit]],
        [quoting.observation(row) for row in rows.observations[: search.limit]],
        [quoting.summary(row) for row in rows.summaries[: search.limit]],
        [quoting.card(row) for row in rows.cards[: search.limit]],
    )
