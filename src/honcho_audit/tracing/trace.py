"""A trace: the rows that hold a text or hang on an id, how they link, and the verdict."""

from collections import Counter, defaultdict
from dataclasses import dataclass, field
from functools import cached_property
from typing import Any

from honcho_audit.audit import UNSCOPED, Audit
from honcho_audit.errors import EmptyScopeError
from honcho_audit.honcho.drawer import Drawer
from honcho_audit.honcho.routing import Room
from honcho_audit.text.matching import Needle
from honcho_audit.tracing.fates import Fate, fate_of
from honcho_audit.tracing.rows import CardLine, Link, Observation, QueuedMessage
from honcho_audit.tracing.search import Search


@dataclass(frozen=True)
class Derivation:
    """How one observation relates to the matching messages."""

    link: str | None
    message: QueuedMessage | None = None
    latency: float | None = None
    no_latency_because: str | None = None


@dataclass
class Trace:
    audit: Audit
    search: Search | None
    """None in a trace by id."""
    drawers: dict[Drawer, int] = field(default_factory=dict)
    message_ids: list[int] = field(default_factory=list)
    observation_ids: list[str] = field(default_factory=list)
    readers: frozenset[Drawer] | None = None
    """None when recall is not checked."""

    @property
    def needle(self) -> Needle | None:
        return self.search.needle if self.search else None

    @property
    def values(self) -> dict[str, Any]:
        return self.search.values if self.search else {}

    @property
    def cards(self) -> list[CardLine]:
        return self.search.cards if self.search else []

    @cached_property
    def links(self) -> list[Link]:
        def load(query: str, ids: list[Any]) -> list[Link]:
            return self.audit.db.rows(query, Link, **self.values, ids=ids) if ids else []

        links = load("trace/links_of_observations", self.observation_ids)
        if self.search or not self.observation_ids:
            links += load("trace/links_of_messages", self.message_ids)
        return list(dict.fromkeys(links))

    def load_observations(self, ids: list[str]) -> list[Observation]:
        db = self.audit.db
        return db.rows("trace/observations", Observation, **self.values, ids=ids) if ids else []

    def load_messages(self, ids: list[int]) -> list[QueuedMessage]:
        db = self.audit.db
        return db.rows("trace/messages", QueuedMessage, **self.values, ids=ids) if ids else []

    @cached_property
    def observations(self) -> dict[str, Observation]:
        """Those with the text, and all that are linked to the messages."""
        ids = {*self.observation_ids, *(link.observation for link in self.links)}
        return {row.id: row for row in self.load_observations(list(ids))}

    @cached_property
    def _messages(self) -> dict[int, QueuedMessage]:
        ids = {*self.message_ids, *(link.message for link in self.links if link.has_text)}
        return {row.id: row for row in self.load_messages(list(ids))}

    @property
    def messages(self) -> list[QueuedMessage]:
        wanted = set(self.message_ids)
        return [row for row in self._messages.values() if row.id in wanted]

    @cached_property
    def _linked(self) -> dict[int, list[Observation]]:
        messages_of: dict[str, set[int]] = defaultdict(set)
        for link in self.links:
            messages_of[link.observation].add(link.message)
        linked: dict[int, list[Observation]] = defaultdict(list)
        for row in self.observations.values():
            for message in messages_of[row.id]:
                linked[message].append(row)
        return linked

    def linked_to(self, message: QueuedMessage) -> list[Observation]:
        return self._linked[message.id]

    @cached_property
    def _rooms(self) -> dict[tuple[str, str], Room]:
        sessions = [message.session for message in self.messages]
        rooms = self.audit.load_rooms(talk=False, sessions=sessions, **UNSCOPED)
        return {(room.workspace, name): room for room in rooms for name in room.sessions}

    def room_of(self, message: QueuedMessage) -> Room | None:
        return self._rooms.get((message.workspace, message.session))

    @cached_property
    def fates(self) -> dict[int, Fate]:
        return {
            message.id: fate_of(self.audit, message, self.linked_to(message), self.room_of(message))
            for message in self.messages
        }

    @cached_property
    def _links_by_observation(self) -> dict[str, list[Link]]:
        grouped: dict[str, list[Link]] = defaultdict(list)
        for link in self.links:
            if link.has_text and link.message in self._messages:
                grouped[link.observation].append(link)
        return grouped

    def derivation(self, observation: Observation) -> Derivation:
        links = self._links_by_observation[observation.id]
        if not links:
            why = {"premise": "a dream concluded it", None: "it was written through the API"}
            reason = why.get(observation.origin, "no message of its batch has the text")
            return Derivation(observation.origin, no_latency_because=reason)
        cited = {link.message for link in links if link.kind == "cited"}
        batch = {link.message for link in links if link.kind == "batch"}
        message = self._messages[min(cited & batch or batch or cited)]
        kind = "cited" if message.id in cited else "batch"
        seconds = (observation.created_at - message.created_at).total_seconds()
        if not batch:
            return Derivation(kind, message, None, "dedup added this citation later")
        if message.arrived_at or seconds < 0:
            dated = "backdated" if seconds > 0 else "postdated"
            return Derivation(kind, message, None, f"the client {dated} the message")
        return Derivation(kind, message, seconds)

    @property
    def holders(self) -> set[Drawer]:
        return {*self.drawers, *(line.drawer for line in self.cards)}

    @property
    def verdict(self) -> str:
        if self.holders:
            seen = self.readers is None or not self.readers.isdisjoint(self.holders)
            return "stored" if seen else "stranded"
        fates = {fate.name for fate in self.fates.values()}
        for verdict in ("unmatched", "pending"):
            if verdict in fates:
                return verdict
        if self.message_ids or self.observation_ids or (self.search and self.search.summaries):
            return "lost"
        return "not_found"

    @property
    def unseen_by(self) -> list[tuple[str, str]]:
        """(workspace, peer) for fellow members who hold no copy."""
        if self.search:
            fellows = {(workspace, peer) for workspace, peer in self.search.messages.fellows}
        else:
            fellows = {
                (room.workspace, member.peer)
                for message in self.messages
                if (room := self.room_of(message))
                for member in room.participants
                if member.peer != message.peer
            }
        return sorted(fellows - {(drawer.workspace, drawer.observer) for drawer in self.holders})


def known_readers(audit: Audit) -> frozenset[Drawer] | None:
    return frozenset(audit.readers) if audit.readers else None


def trace_text(search: Search, readers: frozenset[Drawer] | None) -> Trace:
    audit, scoped = search.audit, search
    # The scope chooses where a trace starts. A recall reads whole drawers, so all of them count.
    if audit.narrowed and (search.messages.total or search.observations.total):
        search = search.everywhere()
    found = search.observations

    def showing(message_ids: list[int]) -> Trace:
        return Trace(audit, search, found.drawers, message_ids, found.ids, readers)

    shown = search.messages.ids
    trace = showing(shown)
    if search.messages.total > len(shown) and trace.verdict in ("pending", "lost"):
        witnesses = audit.db.column("trace/witnesses", **scoped.values)
        if witnesses and witnesses[0] not in shown:
            return showing([*shown[:-1], witnesses[0]])
    return trace


def trace_id(audit: Audit, row_id: str) -> Trace:
    number = int(row_id) if row_id.isdecimal() and len(row_id) < 19 else -1
    found: dict[str, Any] = audit.db.one("trace/by_id", dict, row_id=row_id, number=number)
    trace = Trace(audit, None, readers=known_readers(audit))
    if found["observations"]:
        trace.observation_ids = found["observations"]
        trace.message_ids = sorted({link.message for link in trace.links})
    elif found["message"] is not None:
        trace.message_ids = [found["message"]]
    else:
        raise EmptyScopeError(
            f"No message or observation has the id {row_id}.",
            "Ids are case-sensitive; `audit grep` and `audit drawers OBSERVER` show them.",
        )
    live = Counter(row.drawer for row in trace.observations.values() if not row.deleted)
    trace.drawers = dict(sorted(live.items()))
    return trace
