"""Lines of the log and stored rows, as evidence."""

from collections.abc import Iterable

from ..analysis import Audit, quoter_of, work_units
from ..analysis.ledger.rows import LedgerMessage
from ..analysis.rows import Message, Observation
from ..honcho.log_digest import Complaint, HttpCall, Occurrence
from ..records import grouped
from ..text import counted, minute
from ..text.quoting import without_middle

MOST_LINES = 3
_LONGEST_ENTRY = 130


def complaint_text(audit: Audit, complaint: Complaint) -> str:
    text, reason = (quoter_of(audit).error(part) for part in (complaint.text, complaint.reason))
    if reason.partition(": ")[2] in text and (": " in reason or reason in text):
        return text
    return " ← ".join(filter(None, [without_middle(text, _LONGEST_ENTRY), reason]))


def complaint_lines(audit: Audit, found: Iterable[Occurrence], most: int = MOST_LINES) -> list[str]:
    """One for each wording: errors first, then the commonest. A reason is given once."""
    groups = sorted(
        grouped(found, lambda occurrence: occurrence.complaint).values(),
        key=lambda group: (not group[0].complaint.is_error, -len(group)),
    )
    lines: list[str] = []
    repeats: list[str] = []
    for group in groups[: 4 * most]:
        text = complaint_text(audit, group[0].complaint)
        is_told = any(line.endswith(text[-40:]) for line in lines)
        (repeats if is_told else lines).append(f"{group[0].place} {len(group):,}× {text}")
    return [*lines, *repeats][: most if most > MOST_LINES else min(most, len(lines))]


def call_line(audit: Audit, calls: list[HttpCall]) -> str:
    first = calls[0]
    reason = next(
        (f" ← {quoter_of(audit).error(call.reason)}" for call in calls if call.reason), ""
    )
    path = quoter_of(audit).error(first.path)
    return f"{first.place} {len(calls):,}× {first.method} {path} {first.status}{reason}"


def message_lines(audit: Audit, messages: Iterable[LedgerMessage]) -> list[str]:
    rows = audit.db.rows("messages_by_id", Message, ids=[message.id for message in messages])
    return [f"{row.public_id} {row.peer}: {quoter_of(audit).excerpt(row.content)}" for row in rows]


def observation_lines(audit: Audit, ids: Iterable[str]) -> list[str]:
    rows = audit.db.rows("trace/observations", Observation, ids=list(ids))
    quoter_of(audit).observation_ids.update(row.id for row in rows)
    return [f"{row.id} {quoter_of(audit).excerpt(row.content)}" for row in rows]


def waiting_units(audit: Audit, workspace: str | None, most: int) -> list[str]:
    units = [unit for unit in work_units(audit) if workspace in (None, unit.workspace)]
    return [f"{u.key}: {counted(u.items, 'item')} since {minute(u.oldest)}" for u in units[:most]]
