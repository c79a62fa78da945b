from collections import defaultdict
from datetime import datetime, timedelta
from typing import Any

from ..analysis import Audit
from ..analysis.repeated_texts import MARGIN, repeated_texts
from ..analysis.rows import Touched
from ..findings import Check, Extent, Found, of_kind
from ..honcho import role_in_session
from ..records import Record
from ..settings.scope import unscoped
from ..states import Severity, Stage
from ..text import counted, listed, minute

CHECK = Check(
    "relayed-message",
    24,
    Stage.CAPTURE,
    Severity.WARNING,
    heuristic=True,
    also_in=["trace", "memory"],
    expects="an agent's words are not stored as a person's",
)
SHORTEST_BYTES = 80
FEWEST_TOKENS = 16
LONGEST_GAP = MARGIN
SOON = timedelta(minutes=10)
# How many messages a trace reads around its own, in all.
TRACE_BUDGET = 8000


class Relays(Record):
    workspace: str
    peer: str
    source: str
    wrote_as_agent: bool
    passed_on: bool
    """Into another session, and soon."""
    settings: Any
    source_settings: Any
    messages: int
    last_at: datetime
    ids: list[int]
    examples: list[str]
    content: str


def find(audit: Audit) -> Found:
    if (repeated := repeated_texts(audit)) != []:
        yield from _findings(audit, ids=None, repeated=repeated)


def touching(audit: Audit, rows: Touched) -> Found:
    sizes = {message.id: len(message.content.encode()) for message in rows.messages}
    if long := {id_: size for id_, size in sizes.items() if size >= SHORTEST_BYTES}:
        around = {"ids": list(long), "sizes": list(long.values())}
        reach = max(20, TRACE_BUDGET // (2 * len(long)))
        yield from _findings(audit, **around, reach=reach, **unscoped(rows.workspace))


def _is_miscredited(audit: Audit, row: Relays) -> bool:
    """People forward the same text, and agents repeat what they are given. Neither is a fault."""
    agents = audit.settings.agents
    if role_in_session(row.peer, row.settings, agents) == "agent":
        return False
    source = role_in_session(row.source, row.source_settings, agents)
    return row.wrote_as_agent or source == "agent" or (source == "undecided" and row.passed_on)


def _findings(audit: Audit, **values: Any) -> Found:
    found: dict[tuple[str, str], list[Relays]] = defaultdict(list)
    for row in audit.db.stream(
        "checks/relayed_message",
        Relays,
        shortest=SHORTEST_BYTES,
        fewest_tokens=FEWEST_TOKENS,
        longest_gap=LONGEST_GAP,
        soon=SOON,
        **values,
    ):
        if _is_miscredited(audit, row):
            found[row.workspace, row.peer].append(row)
    for (workspace, peer), rows in found.items():
        count = sum(row.messages for row in rows)
        yield CHECK.finding(
            workspace,
            [peer],
            f"{peer} is credited with {counted(count, 'long message')} that "
            f"{listed(sorted({row.source for row in rows}))} wrote first, word for word, most "
            f"recently at {minute(max(row.last_at for row in rows))}.",
            count,
            rows=of_kind("message", (example for row in rows for example in row.examples)),
            quotes=[rows[0].content],
            extent=Extent(newest=max(row.last_at for row in rows)),
            doubted_messages=[number for row in rows for number in row.ids],
            more=["trace", f"--id={rows[0].examples[0]}"],
        )
