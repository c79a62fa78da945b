import re
from collections import defaultdict
from collections.abc import Iterator
from datetime import datetime
from typing import Any

from ..analysis import Audit, once
from ..analysis.rows import Touched
from ..findings import Check, Extent, Finding, Found, of_kind
from ..honcho import AGENT_NAMES, chats, is_agent_name, role_in_session
from ..records import Record
from ..settings.scope import UNSCOPED, unscoped
from ..states import Severity, Stage
from ..text import counted, listed, minute, named

CHECK = Check(
    "merged-people",
    23,
    Stage.CAPTURE,
    Severity.WARNING,
    heuristic=True,
    also_in=["trace", "memory"],
    expects="each person has a peer of their own",
)
# A newcomer can have the last word, and the one before it.
FEWEST_MESSAGES = 3
# Senders who were quiet for this many messages had left before.
RECENT_MESSAGES = 200


class ChatPair(Record):
    workspace: str
    chats: int
    sessions: list[str]
    settings: dict[str, Any]
    opener_first: list[str]


class Takeover(Record):
    workspace: str
    session: str
    peer: str
    senders: list[str]
    since: datetime
    messages: int
    examples: list[str]


@once
def everywhere(audit: Audit) -> list[Finding]:
    """Whatever -s, -p and the window say, since a repair reaches beyond them."""
    return [
        *_shared_by_chats(audit, None, **UNSCOPED),
        *_shared_by_senders(audit, None, **UNSCOPED),
    ]


def find(audit: Audit) -> Found:
    if not audit.scope.narrowed:
        yield from everywhere(audit)
        return
    for findings in (_shared_by_chats(audit, None), _shared_by_senders(audit, None)):
        yield from (f for f in findings if audit.scope.peer in (None, *f.subjects))


def touching(audit: Audit, rows: Touched) -> Found:
    involved = {message.peer for message in rows.messages}
    involved |= {row.observed for row in rows.observations} | {row.observed for row in rows.cards}
    scope = unscoped(rows.workspace)
    if peers := sorted(peer for peer in involved if not is_agent_name(peer)):
        yield from (f for f in _shared_by_chats(audit, peers, **scope) if f.subjects[0] in peers)
    if catch_alls := [peer for peer in peers if re.match(chats.CATCH_ALL, peer)]:
        yield from _shared_by_senders(audit, catch_alls, **scope)


def _person(audit: Audit, pair: ChatPair) -> str | None:
    """Where neither names nor settings tell, it is the person who opens a chat."""
    agents = audit.settings.agents
    roles = {peer: role_in_session(peer, pair.settings[peer], agents) for peer in pair.opener_first}
    people: Iterator[str] = (
        peer for wanted in ("user", "undecided") for peer, role in roles.items() if role == wanted
    )
    return next(people, None)


def _shared_by_chats(audit: Audit, peers: list[str] | None, **scope: Any) -> Found:
    found: dict[tuple[str, str], list[ChatPair]] = defaultdict(list)
    for pair in audit.db.rows(
        "checks/merged_people",
        ChatPair,
        peers=peers,
        channel=chats.CHANNEL,
        without_accounts=chats.WITHOUT_ACCOUNTS,
        before_chat=chats.BEFORE_CHAT,
        after_chat=chats.AFTER_CHAT,
        **scope,
    ):
        if person := _person(audit, pair):
            found[pair.workspace, person].append(pair)
    for (workspace, peer), pairs in found.items():
        most = max(pairs, key=lambda pair: pair.chats)
        yield CHECK.finding(
            workspace,
            [peer],
            f"{peer} may be several people: it writes from {most.chats:,} accounts on one "
            f"platform, in {named('session', most.sessions, most.chats)}.",
            sum(pair.chats for pair in pairs),
            keys=[f"{peer}: direct chats"],
            rows=of_kind("session", most.sessions),
            more=["messages", f"--peer={peer}"],
        )


def _shared_by_senders(audit: Audit, peers: list[str] | None, **scope: Any) -> Found:
    found: dict[tuple[str, str], list[Takeover]] = defaultdict(list)
    for row in audit.db.rows(
        "checks/merged_senders",
        Takeover,
        peers=peers,
        catch_all=chats.CATCH_ALL,
        agent_names=AGENT_NAMES,
        agents=list(audit.settings.agents),
        fewest=FEWEST_MESSAGES,
        recent=RECENT_MESSAGES,
        **scope,
    ):
        found[row.workspace, row.peer].append(row)
    for (workspace, peer), rows in found.items():
        messages = sum(row.messages for row in rows)
        senders = sorted({sender for row in rows for sender in row.senders})
        yield CHECK.finding(
            workspace,
            [peer],
            f"{peer} may be several people: {listed(senders)} fell silent in "
            f"{named('session', [row.session for row in rows])} when it began to speak, at "
            f"{minute(min(row.since for row in rows))}. It has sent "
            f"{counted(messages, 'message')} there since.",
            messages,
            keys=[f"{peer}: senders"],
            extent=Extent(newest=max(row.since for row in rows)),
            rows=[("session", rows[0].session), *of_kind("message", rows[0].examples)],
            more=["messages", f"--session={rows[0].session}"],
        )
