"""`audit messages`: the newest messages in scope."""

from collections.abc import Sequence

from ..analysis import Audit, require_rows
from ..analysis.matching import Search
from ..analysis.rows import Message, MessageHits
from ..records import IfAny, Inline, Record, ScreenOnly, grouped
from .base import DEFAULT_LIMIT, Answer, cut
from .rows import MessageRow, Quoting

NEWEST_MESSAGES = 20


class Match(Record):
    message: Inline[MessageRow]
    context: IfAny[Sequence[MessageRow]]


class MessagesAnswer(Answer):
    about_text = True

    total: int
    messages: Sequence[Match]
    turns: ScreenOnly[Sequence[MessageRow]]
    """The messages and their context, session by session."""


def messages_answer(audit: Audit) -> MessagesAnswer:
    require_rows(audit)
    limit = audit.settings.limit_or(DEFAULT_LIMIT * 4 if audit.scope.narrowed else NEWEST_MESSAGES)
    hits = audit.db.one("newest_messages", MessageHits, limit=limit)
    messages, turns = conversation(audit, hits.found, None, 0)
    return MessagesAnswer(
        hits.total, messages, turns, lists={"messages": cut(messages, hits.total)}
    )


def conversation(
    audit: Audit, ids: list[int], search: Search | None, context: int
) -> tuple[list[Match], list[MessageRow]]:
    values, needle = (search.values, search.needle) if search else ({}, None)
    wanted = set(ids)
    rows = audit.db.rows("messages_by_id", Message, **values, ids=ids, context=context or None)
    shown = {r.id: Quoting(audit, needle if r.id in wanted else None).message(r) for r in rows}
    near, turns = {}, []
    for session in grouped(shown, lambda key: (shown[key].workspace, shown[key].session)).values():
        in_order = [shown[key] for key in (sorted(session) if context else session)]
        turns += in_order
        for at, key in enumerate(sorted(session) if context else ()):
            near[key] = in_order[max(0, at - context) : at] + in_order[at + 1 : at + context + 1]
    return [Match(shown[key], near.get(key)) for key in shown if key in wanted], turns
