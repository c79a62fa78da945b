"""`audit grep`: the stored rows that have a text."""

from collections.abc import Mapping, Sequence

from ..analysis import Audit, quoter_of, require_something_to_search
from ..analysis.matching import Kind, search_for
from ..analysis.rows import Observation
from ..records import IfAny, Inline, ScreenOnly
from ..text import Needle
from .base import DEFAULT_LIMIT, Cut, cut
from .elsewhere import OtherStores, other_stores, unread_warnings
from .messages import MessagesAnswer, conversation
from .near import NearMatches, near_matches
from .rows import CardRow, ObservationRow, Quoting, SummaryRow


class GrepAnswer(MessagesAnswer, kw_only=True):
    terms: Sequence[str]
    set_aside: Mapping[Kind, int]
    totals: ScreenOnly[Mapping[Kind, int]]
    observations: IfAny[Sequence[ObservationRow]]
    summaries: IfAny[Sequence[SummaryRow]]
    cards: IfAny[Sequence[CardRow]]
    near: NearMatches
    """Looked for only when nothing has the text."""
    others: Inline[OtherStores | None]


def grep_answer(audit: Audit, needle: Needle, kinds: Sequence[Kind], context: int) -> GrepAnswer:
    require_something_to_search(audit)
    limit, quoting = audit.settings.limit_or(DEFAULT_LIMIT), Quoting(audit, needle)
    search = search_for(audit, needle, limit, newest=True, live_only=True)
    messages, turns = conversation(audit, search.messages.found, search, context)
    observations = summaries = cards = None
    if "observations" in kinds:
        ids = search.observations.found
        rows = audit.db.rows("trace/observations", Observation, **search.values, ids=ids)
        observations = list(map(quoting.observation, rows))
    if "summaries" in kinds:
        summaries = list(map(quoting.summary, search.summaries.found))
    if "cards" in kinds:
        cards = list(map(quoting.card, search.cards.found[:limit]))
    hits, others = {kind: search.hits(kind) for kind in kinds}, other_stores(audit, needle, limit)
    lists: dict[str, Cut] = {k: cut(hits[k].found[:limit], hits[k].total) for k in kinds}
    total = sum(row.total for row in hits.values())
    total += others.lists["elsewhere"].total if others else 0
    return GrepAnswer(
        total,
        messages,
        turns,
        terms=quoter_of(audit).terms(needle),
        set_aside={kind: hits[kind].set_aside for kind in kinds},
        totals={kind: hits[kind].total for kind in kinds},
        observations=observations,
        summaries=summaries,
        cards=cards,
        near=NearMatches() if total else near_matches(search, kinds),
        others=others,
        lists=lists | (others.lists if others else {}),
        warnings=unread_warnings(others.unreadable if others else ()),
        missed=not total,
    )
