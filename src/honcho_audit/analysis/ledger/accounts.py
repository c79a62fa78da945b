"""All that is known of one workspace, in one place for the balances."""

from collections import defaultdict
from collections.abc import Sequence
from dataclasses import dataclass
from datetime import timedelta
from functools import cached_property
from pathlib import Path

from ...honcho import DEFAULT_REFERENCE, Client, Drawer, SessionGroup, dig
from ...honcho.log_digest import HttpCall
from ...honcho.prompting import agents_in
from ...honcho.server_keys import GATES
from ...records import Record, by_workspace, grouped
from ...settings.server_setup import ServerSetup
from ...states import CallKind, Fate, WorkKind
from ...traits import Trait
from ..audit import Audit
from ..capture.comparison import Capture, TypedTurn
from ..capture.expected import saves
from ..deriver import work_units
from ..projects import MixedSession, mixed_sessions
from ..readers import readers_of
from ..session_groups import session_groups_of
from .logged import logged_entries
from .rows import (
    DrawerContents,
    LedgerMessage,
    LedgerObservation,
    drawer_contents,
    newest_messages,
    newest_observations,
    summarised_up_to,
)

SETTLING_TIME = timedelta(minutes=10)
"""What is younger may still be on its way."""
_MOST_BATCHES = 500
_POSTING_TIME = timedelta(seconds=30)


class DueSummary(Record):
    message: LedgerMessage
    """The newest one at which the session was to be summarised."""
    exists: bool
    is_current: bool


@dataclass
class Account:
    audit: Audit
    server: ServerSetup
    workspace: str
    groups: list[SessionGroup]
    messages: list[LedgerMessage]
    observations: list[LedgerObservation]
    drawers: dict[Drawer, DrawerContents]
    summarised: dict[tuple[str, str], int | None]
    calls: list[HttpCall]
    typed: list[TypedTurn]
    capture: Capture | None
    """Its transcripts, if any belongs here."""
    mixed: list[MixedSession]

    @cached_property
    def clients(self) -> list[Client]:
        return [c for c in self.audit.settings.clients if c.workspace in (None, self.workspace)]

    @cached_property
    def agents(self) -> set[str]:
        settings = self.audit.settings
        named = [*settings.agents, *(client.agent for client in self.clients if client.agent)]
        reference = (settings.reference or DEFAULT_REFERENCE).rpartition("/")[2]
        return agents_in(self.groups, reference, named) | set(named)

    @cached_property
    def spoken(self) -> list[LedgerMessage]:
        """What people said."""
        return [m for m in self.messages if m.peer not in self.agents and not m.is_machine_text]

    @cached_property
    def by_session(self) -> dict[str, list[LedgerMessage]]:
        return grouped(self.messages, lambda message: message.session)

    @cached_property
    def group_of(self) -> dict[str, SessionGroup]:
        return {session: group for group in self.groups for session in group.sessions}

    @cached_property
    def read(self) -> list[Drawer]:
        """The drawers that are surely read."""
        readers = readers_of(self.audit)
        return [d for d in readers.in_workspace(self.workspace) if readers.surely_reads(d)]

    @cached_property
    def answered(self) -> dict[CallKind, list[HttpCall]]:
        succeeded = (call for call in self.calls if call.succeeded)
        return defaultdict(list, grouped(succeeded, lambda call: call.kind))

    @cached_property
    def derived_in_vain(self) -> list[LedgerMessage]:
        """Messages with no observation, although the log counts some for their batch."""
        silent = [message for message in self.messages if message.fate is Fate.NO_OBSERVATION]
        by_id, spans = {message.id: message for message in self.messages}, defaultdict(list)
        for work in logged_entries(self.audit).work_of(WorkKind.DERIVER) if silent else ():
            last = by_id.get(work.metrics.get("ending_message_id", -1))
            if last and work.metrics.get("observation_count"):
                first = work.metrics.get("starting_message_id", last.id)
                spans[last.session].append((range(first, last.id + 1), work.name))
        return [
            message
            for message in silent
            if any(
                message.id in ids and name.endswith(f"_{message.peer}")
                for ids, name in spans[message.session][-_MOST_BATCHES:]
            )
        ]

    def sessions_of(self, client: Client) -> set[str]:
        names = {client.agent, *client.writes_as}
        return {
            name for name, g in self.group_of.items() if any(m.peer in names for m in g.members)
        }

    @cached_property
    def due_summaries(self) -> list[DueSummary]:
        units = (unit for unit in work_units(self.audit) if unit.workspace == self.workspace)
        waiting = {unit.session for unit in units if unit.task_type == "summary"}
        due = []
        for session, messages in self.by_session.items():
            every = self._summarised_every(session)
            marks = [m for m in messages if every and not m.number % every and not m.is_cloned]
            if marks and session not in waiting:
                exists = (self.workspace, session) in self.summarised
                covered = self.summarised.get((self.workspace, session)) or marks[-1].id
                due.append(DueSummary(marks[-1], exists, exists and covered >= marks[-1].id))
        return due

    def _summarised_every(self, session: str) -> int | None:
        """In messages. None where summaries are off."""
        key, group = "SUMMARY_MESSAGES_PER_SHORT_SUMMARY", self.group_of.get(session)
        if not group or not group.feature("summary", "enabled"):
            return None
        if self.server.is_off("SUMMARY_ENABLED"):
            return None
        for layer in (group.session_configuration, group.workspace_configuration):
            if isinstance(every := dig(layer, "summary", "messages_per_short_summary"), int):
                return every
        return self.server.number(key, "api") or GATES[key]


def accounts_of(audit: Audit, server: ServerSetup, capture: Capture | None) -> list[Account]:
    messages, observations = newest_messages(audit), newest_observations(audit)
    groups, summarised = session_groups_of(audit).by_workspace, summarised_up_to(audit)
    calls, drawers = by_workspace(logged_entries(audit).calls), drawer_contents(audit)
    drawers_in = by_workspace(drawers)
    names = sorted({*groups, *messages, *observations, *filter(None, [audit.scope.workspace])})
    typed = _typed_by_workspace(audit, capture, names) if capture else {}
    mixed = by_workspace(mixed_sessions(audit, capture.typed if capture else ()))
    return [
        Account(
            audit=audit,
            server=server,
            workspace=name,
            groups=groups.get(name, []),
            messages=messages.get(name, []),
            observations=observations.get(name, []),
            drawers={drawer: drawers[drawer] for drawer in drawers_in.get(name, ())},
            summarised=summarised,
            calls=calls.get(name, []),
            typed=typed.get(name, []),
            capture=capture if name in typed else None,
            mixed=mixed.get(name, []),
        )
        for name in names
    ]


def compared(audit: Audit, transcripts: Sequence[Path]) -> Capture:
    capture = Capture(audit, limit=1)
    capture.compare(transcripts)
    return capture


def _typed_by_workspace(
    audit: Audit, capture: Capture, names: list[str]
) -> dict[str, list[TypedTurn]]:
    """A conversation of which nothing is stored goes where its client should have stored it."""
    homes = {turn.client: turn.workspace for turn in capture.typed if turn.workspace}
    for kind in capture.conversations.keys() - homes.keys():
        savers = (client for client in audit.settings.clients if saves(client, kind))
        places = (c.workspace or names[0] for c in savers if c.workspace or len(names) == 1)
        if home := next((place for place in places if place in names), None):
            homes[kind] = home
    # A dump ends where it was taken.
    end = audit.scope.as_of - _POSTING_TIME
    settled = (t for t in capture.typed if not t.lost or (t.traits[Trait.TIME] or end) <= end)
    placed = grouped(settled, lambda turn: turn.workspace or homes.get(turn.client))
    return {name: turns for name, turns in placed.items() if name}
