"""A trace: the rows that hold a text or hang on an id, how they link, and the verdict."""

from collections import Counter, defaultdict
from dataclasses import dataclass, field, replace
from functools import cached_property
from typing import Any, NamedTuple

from ...errors import EmptyScopeError
from ...honcho import Drawer
from ...records import grouped
from ...settings.scope import ANY_TIME, UNSCOPED
from ...states import Fate, NoLatency, Verdict
from ...text import Needle
from ..audit import Audit
from ..matching import Search
from ..readers import readers_of
from ..rows import CardLine, Link, LinkKind, MessageHits, Observation, QueuedMessage, Removal
from ..session_groups import load_session_groups
from .fates import Case, fates_of

DECIDING_FATES = {Fate.UNMATCHED: Verdict.UNMATCHED, Fate.PENDING: Verdict.PENDING}


class Derivation(NamedTuple):
    """How one observation relates to the matching messages."""

    link: LinkKind | None
    latency: float | None
    no_latency_because: NoLatency | None = None


def latency_between(message: QueuedMessage, observation: Observation) -> float | None:
    """None if the client set the message's time, or the observation is a scope's copy."""
    seconds = (observation.created_at - message.created_at).total_seconds()
    return None if message.arrived_at or observation.copied_from or seconds < 0 else seconds


@dataclass
class Trace:
    audit: Audit
    search: Search | None
    """None in a trace by id."""
    reader: frozenset[Drawer] | None = None
    """The drawers that must hold it, in place of the known readers."""
    drawers: dict[Drawer, int] = field(default_factory=dict)
    said: MessageHits = field(default_factory=lambda: MessageHits([], 0))
    observation_ids: list[str] = field(default_factory=list)
    gone_id: str | None = None
    """The id that was traced, when only the dream history can still know it."""

    @property
    def needle(self) -> Needle | None:
        return self.search.needle if self.search else None

    @property
    def from_observation(self) -> bool:
        return not self.search and bool(self.observation_ids or self.gone_id)

    @property
    def from_message(self) -> bool:
        return not self.search and not self.from_observation

    @property
    def values(self) -> dict[str, Any]:
        return self.search.values if self.search else {}

    @property
    def cards(self) -> list[CardLine]:
        return self.search.cards.found if self.search else []

    @cached_property
    def _links_and_context(self) -> list[Link]:
        def load(query: str, ids: list[Any]) -> list[Link]:
            return self.audit.db.rows(query, Link, **self.values, ids=ids) if ids else []

        links = load("trace/links_of_observations", self.observation_ids)
        if self.search or not self.observation_ids:
            links += load("trace/links_of_messages", self.said.found)
        return list(dict.fromkeys(links))

    @cached_property
    def links(self) -> list[Link]:
        return [link for link in self._links_and_context if link.kind != "context"]

    @cached_property
    def citing(self) -> dict[int, list[Observation]]:
        """For each message, the live observations about other peers that cite it."""
        said = set(self.said.found)
        links = (k for k in self._links_and_context if k.kind == "context" and k.message in said)
        cited, citing = grouped(links, lambda link: link.observation), defaultdict(list)
        for row in self.load_observations(list(cited)):
            for link in () if row.deleted else cited[row.id]:
                citing[link.message].append(row)
        return dict(citing)

    def load_observations(self, ids: list[str]) -> list[Observation]:
        db = self.audit.db
        return db.rows("trace/observations", Observation, **self.values, ids=ids) if ids else []

    @cached_property
    def observations(self) -> dict[str, Observation]:
        """Those with the text, and all that are linked to the messages."""
        ids = {*self.observation_ids, *(link.observation for link in self.links)}
        return {row.id: row for row in self.load_observations(list(ids))}

    @cached_property
    def removals(self) -> list[Removal]:
        if self.search and not self.search.dream_records:
            return []
        ids = [] if self.search else [self.gone_id] if self.gone_id else list(self.observations)
        values = {"limit": None, "ids": ids} | self.values
        return self.audit.db.rows("trace/removals", Removal, **values)

    @cached_property
    def _messages(self) -> dict[int, QueuedMessage]:
        ids = {*self.said.found, *(link.message for link in self.links if link.has_text)}
        rows = self.audit.db.rows("trace/messages", QueuedMessage, **self.values, ids=list(ids))
        return {row.id: row for row in rows}

    @cached_property
    def cases(self) -> list[Case]:
        wanted = set(self.said.found)
        messages = [row for row in self._messages.values() if row.id in wanted]
        sessions = [message.session for message in messages]
        groups = (
            load_session_groups(self.audit, talk=False, sessions=sessions, **UNSCOPED)
            if wanted
            else []
        )
        group_of = {(group.workspace, name): group for group in groups for name in group.sessions}
        links, linked = grouped(self.links, lambda link: link.observation), defaultdict(list)
        for row in self.observations.values():
            for message_id in {link.message for link in links.get(row.id, ())}:
                linked[message_id].append(row)
        return [Case(m, linked[m.id], group_of.get((m.workspace, m.session))) for m in messages]

    @cached_property
    def fates(self) -> list[tuple[Case, Fate]]:
        return list(zip(self.cases, fates_of(self.audit, self.cases), strict=True))

    @property
    def deciding_first(self) -> list[tuple[Case, Fate]]:
        verdict = self.verdict
        return sorted(self.fates, key=lambda pair: DECIDING_FATES.get(pair[1]) is not verdict)

    @cached_property
    def _links_by_observation(self) -> dict[str, list[Link]]:
        links = (link for link in self.links if link.has_text and link.message in self._messages)
        return grouped(links, lambda link: link.observation)

    def is_explained(self, observation: Observation) -> bool:
        """Whether one of its messages has the text."""
        return observation.id in self._links_by_observation

    def in_batch(self, message: QueuedMessage, observation: Observation) -> bool:
        return Link(message.id, observation.id, "batch", True) in self._link_set

    @cached_property
    def _link_set(self) -> set[Link]:
        return set(self.links)

    def derivation(self, observation: Observation, source: int | None = None) -> Derivation:
        """Of several matching messages, the likeliest source counts, or else the first."""
        links = self._links_by_observation.get(observation.id)
        if observation.copied_from:
            return Derivation(observation.origin, None, NoLatency.COPIED)
        if not links:
            why = {"premise": NoLatency.DREAMT, None: NoLatency.POSTED}
            return Derivation(
                observation.origin, None, why.get(observation.origin, NoLatency.UNSAID)
            )
        cited = {link.message for link in links if link.kind == "cited"}
        batch = {link.message for link in links if link.kind == "batch"}
        fitting = cited & batch or batch or cited
        message = self._messages[source if source and source in fitting else min(fitting)]
        kind: LinkKind = "cited" if message.id in cited else "batch"
        if not batch:
            return Derivation(kind, None, NoLatency.CITED_LATER)
        if (seconds := latency_between(message, observation)) is None:
            is_later = observation.created_at > message.created_at
            return Derivation(kind, None, NoLatency.BACKDATED if is_later else NoLatency.POSTDATED)
        return Derivation(kind, seconds)

    @property
    def holders(self) -> set[Drawer]:
        return {*self.drawers, *(line.drawer for line in self.cards)}

    @property
    def readers(self) -> frozenset[Drawer] | None:
        return self.readers_for(self.holders)

    def readers_for(self, holders: set[Drawer]) -> frozenset[Drawer] | None:
        """None when recall is not checked. A reader says nothing about another workspace."""
        if self.reader is not None:
            return self.reader or None
        known, places = readers_of(self.audit), {drawer.workspace for drawer in holders}
        if any(drawer.workspace in places for drawer in known.cards):
            # Whoever fetches only a card reads the drawer for this fact only if the card has it.
            on_cards = known.cards.keys() & {line.drawer for line in self.cards}
            return frozenset({*known.drawers, *on_cards})
        unknown = places and len(known.unknown_in(places)) == len(places)
        return None if unknown else frozenset(known.drawers) or None

    def verdict_on(self, holders: set[Drawer]) -> Verdict:
        readers = self.readers_for(holders)
        is_stranded = readers is not None and readers.isdisjoint(holders)
        return Verdict.STRANDED if is_stranded else Verdict.STORED

    @property
    def verdict(self) -> Verdict:
        if self.holders:
            return self.verdict_on(self.holders)
        for fate, verdict in DECIDING_FATES.items():
            if any(found is fate for _, found in self.fates):
                return verdict
        if self.said.found or self.observation_ids:
            return Verdict.LOST
        if search := self.search:
            has_trace = bool(search.summaries.total or search.dream_records)
        else:
            has_trace = bool(self.removals)
        return Verdict.LOST if has_trace else Verdict.NOT_FOUND

    @property
    def unseen_by(self) -> list[tuple[str, str]]:
        return self.fellows_without(self.holders)

    def fellows_without(self, holders: set[Drawer]) -> list[tuple[str, str]]:
        """(workspace, peer) for fellow members who hold no copy."""
        fellows = {(workspace, peer) for workspace, peer in self.said.fellows}
        return sorted(fellows - {(drawer.workspace, drawer.observer) for drawer in holders})


def trace_text(scoped: Search, reader: frozenset[Drawer] | None = None) -> Trace:
    audit, said, search = scoped.audit, scoped.messages, scoped
    # The window chooses where a trace starts. A recall reads rows of any age, so all of them count.
    if (audit.scope.since or audit.scope.until) and (said.total or scoped.observations.total):
        search = scoped.within(**ANY_TIME)
    held = search.observations
    trace = Trace(
        audit=audit,
        search=search,
        reader=reader,
        drawers=held.drawers,
        said=said,
        observation_ids=held.found,
    )
    if said.total > len(said.found) and trace.verdict in (Verdict.PENDING, Verdict.LOST):
        witnesses = audit.db.column("trace/witnesses", **scoped.values)
        if witnesses and witnesses[0] not in said.found:
            return replace(trace, said=replace(said, found=[*said.found[:-1], witnesses[0]]))
    return trace


def trace_id(audit: Audit, row_id: str) -> Trace:
    number = int(row_id) if row_id.isdecimal() and len(row_id) < 19 else -1
    found: dict[str, Any] = audit.db.one(
        "trace/by_id", dict, row_id=row_id, number=number, **ANY_TIME
    )
    trace = Trace(audit, None)
    if found["observations"]:
        trace.observation_ids = found["observations"]
        messages = sorted({link.message for link in trace.links})
    elif found["message"] is not None:
        messages = [found["message"]]
    elif (gone := replace(trace, gone_id=row_id)).removals:
        return gone
    else:
        scope = audit.scope
        where = " in this scope" if scope.workspace or scope.session or scope.peer else ""
        raise EmptyScopeError(
            f"No message or observation{where} has the id {row_id}.",
            "Ids are case-sensitive; `audit grep` and `audit drawers OBSERVER` show them.",
        )
    trace.said = MessageHits(messages, len(messages))
    live = Counter(row.drawer for row in trace.observations.values() if not row.deleted)
    trace.drawers = dict(sorted(live.items()))
    trace.said.fellows.extend(
        [case.group.workspace, member.peer]
        for case in trace.cases
        if case.group
        for member in case.group.participants
        if member.peer != case.message.peer
    )
    return trace
