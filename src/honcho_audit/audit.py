"""One look at one database: the snapshot, the scope and what several reports share."""

from collections import defaultdict
from collections.abc import Callable
from dataclasses import dataclass, field
from datetime import UTC, datetime, timedelta
from functools import cached_property
from typing import TYPE_CHECKING, Any

from honcho_audit.errors import EmptyScopeError, UsageError, suggest
from honcho_audit.honcho.comparison import DEFAULT_REFERENCE, Comparison, compare
from honcho_audit.honcho.drawer import Drawer, InDrawer, Reader
from honcho_audit.honcho.dreams import DreamState
from honcho_audit.honcho.queueing import DeriverSigns, WorkUnit
from honcho_audit.honcho.routing import Member, Room, dig
from honcho_audit.report import Finding, by_workspace
from honcho_audit.settings.model import Ignore, LiveSource, Settings
from honcho_audit.text.quoting import Quoter
from honcho_audit.text.times import stored_time
from honcho_audit.text.words import counted, iso, listed

if TYPE_CHECKING:
    from honcho_audit.database.snapshot import Snapshot

UNSCOPED: dict[str, Any] = dict.fromkeys(("session", "peer", "since", "until"))


@dataclass(frozen=True)
class DrawerStats(InDrawer):
    observations: int = 0
    explicit: int = 0
    deductive: int = 0
    inductive: int = 0
    first_at: datetime | None = None
    last_at: datetime | None = None
    dream: Any = None

    @property
    def last_dream_at(self) -> datetime | None:
        return stored_time(dig(self.dream, "last_dream_at"))

    @property
    def levels(self) -> dict[str, int]:
        known = {
            "explicit": self.explicit,
            "deductive": self.deductive,
            "inductive": self.inductive,
        }
        levels = known | {"other": self.observations - sum(known.values())}
        return {level: count for level, count in levels.items() if count}


@dataclass
class Audit:
    db: "Snapshot"
    settings: Settings
    source: str
    progress: Callable[[str], None]
    warnings: list[str] = field(default_factory=list)
    ignored: list[tuple[Finding, Ignore]] = field(default_factory=list)

    def __post_init__(self) -> None:
        settings = self.settings
        self.quoter = Quoter(settings.reveal)
        self.as_of = self._find_as_of()
        self.since, self.until = (
            self.as_of - moment if isinstance(moment, timedelta) else moment
            for moment in (settings.since, settings.until)
        )
        if self.since and self.until and self.since > self.until:
            raise UsageError("--since is later than --until.", "Swap them.")
        self.db.values |= {
            "workspace": settings.workspace,
            "session": settings.session,
            "peer": settings.peer,
            "since": self.since,
            "until": self.until,
            "as_of": self.as_of,
        }
        self.require("workspace", settings.workspace)
        self.require("session", settings.session, settings.workspace)
        self.require("peer", settings.peer, settings.workspace)

    def _find_as_of(self) -> datetime:
        wanted = self.settings.as_of
        if isinstance(wanted, datetime):
            return wanted
        live = isinstance(self.settings.source, LiveSource)
        latest = wanted == "latest" or not live
        now: datetime = self.db.value("as_of", latest=latest)
        return (now - wanted if isinstance(wanted, timedelta) else now).astimezone(UTC)

    def require(self, kind: str, name: str | None, workspace: str | None = None) -> None:
        """A mistyped name must not pass for a clean result."""
        if name is None or self.workspaces_with(kind, name, workspace):
            return
        known = self.db.column("names", **{f"of_{kind}": True}, name=None, workspace=workspace)
        place = f" in workspace {workspace}" if workspace else ""
        raise EmptyScopeError(f"There is no {kind} named {name}{place}.", suggest(name, known))

    def workspaces_with(self, kind: str, name: str, workspace: str | None = None) -> list[str]:
        return self.db.column("names", **{f"of_{kind}": True}, name=name, workspace=workspace)

    def require_rows(self) -> None:
        if not self.db.value("any_row"):
            raise EmptyScopeError(
                "There is nothing to audit: no message or observation is in scope.",
                "Check that this is Honcho's database, or widen -w, -s, -p, --since and --until.",
            )

    @property
    def narrowed(self) -> bool:
        """Whether the scope is less than whole workspaces."""
        return any(self.db.values[name] is not None for name in UNSCOPED)

    @property
    def scope(self) -> str:
        """The filters in force, as flags."""
        settings = self.settings
        given = {"-w": settings.workspace, "-s": settings.session, "-p": settings.peer}
        given |= {"--since": iso(self.since)} if self.since else {}
        given |= {"--until": iso(self.until)} if self.until else {}
        return " ".join(f"{flag} {value}" for flag, value in given.items() if value)

    def in_window(self, time: datetime | None) -> bool:
        return time is None or (self.since or time) <= time <= (self.until or time)

    def age(self, moment: datetime) -> float:
        return (self.as_of - moment).total_seconds()

    def load_rooms(self, *, talk: bool, **scope: Any) -> list[Room]:
        """Without `talk`, messages are not scanned and nobody is marked as having spoken."""

        def room(members: list[dict[str, Any]], **columns: Any) -> Room:
            return Room(
                members=[Member(**member) for member in members],
                reasoning_default=self.settings.thresholds.deriver_enabled,
                **columns,
            )

        return self.db.rows("rooms", room, talk=talk, **{"sessions": None} | scope)

    @cached_property
    def rooms(self) -> dict[str, list[Room]]:
        """By workspace."""
        rooms = self.load_rooms(talk=True)
        odd = {
            f"{room.workspace}/{member.peer} ({name})"
            for room in rooms
            for member in room.members
            for name in member.odd_settings()
        }
        if odd:
            self.warnings.append(
                f"{counted(len(odd), 'stored setting')} of an unexpected type: "
                f'{listed(sorted(odd))}. Spellings such as "true" count as Honcho reads them, '
                "anything else as unset."
            )
        return by_workspace(rooms)

    @property
    def all_rooms(self) -> list[Room]:
        return [room for rooms in self.rooms.values() for room in rooms]

    @cached_property
    def drawers(self) -> dict[Drawer, DrawerStats]:
        """Drawers with live observations in scope."""
        return {row.drawer: row for row in self.db.rows("drawers", DrawerStats)}

    @cached_property
    def _sizes(self) -> dict[Drawer, int]:
        rows = (
            self.db.rows("drawers", DrawerStats, **UNSCOPED)
            if self.narrowed
            else self.drawers.values()
        )
        return {row.drawer: row.observations for row in rows}

    def size_of(self, drawer: Drawer) -> int:
        """All that a recall would get, whatever the scope."""
        return self._sizes.get(drawer, 0)

    @cached_property
    def readers(self) -> dict[Drawer, list[Reader]]:
        """The drawers in scope that are read."""
        drawers: dict[Drawer, list[Reader]] = defaultdict(list)
        for reader in (*self.settings.readers, *self.client_readers):
            found = [
                d
                for d in self.drawers_read_by(reader)
                if self.settings.workspace in (None, d.workspace)
            ]
            for drawer in found:
                drawers[drawer].append(reader)
            if not found and not reader.workspace:
                by = f" of {reader.client}" if reader.client else ""
                self.warnings.append(f"Reader {reader}{by} does not apply: its peers are not here.")
        return dict(drawers)

    @cached_property
    def client_readers(self) -> list[Reader]:
        clients = self.settings.clients
        needs_users = any(None in read for client in clients for read in client.reads)
        rooms = self.load_rooms(talk=False, **UNSCOPED) if needs_users else []
        return list(dict.fromkeys(reader for client in clients for reader in client.readers(rooms)))

    def drawers_read_by(self, reader: Reader) -> list[Drawer]:
        peers = (reader.observer, reader.observed)
        # A client's file says what it asks for; that Honcho lacks the peer is then a finding.
        if reader.client and reader.workspace:
            return [reader.drawer_in(reader.workspace)]
        for peer in () if reader.client else peers:
            self.require("workspace", reader.workspace)
            self.require("peer", peer, reader.workspace)
        homes = [set(self.workspaces_with("peer", peer, reader.workspace)) for peer in peers]
        if not reader.client and not homes[0] & homes[1]:
            raise EmptyScopeError(f"No workspace has both {listed(peers)}.", "Correct the reader.")
        return [reader.drawer_in(name) for name in sorted(homes[0] & homes[1] or homes[0])]

    @cached_property
    def comparison(self) -> Comparison:
        settings = self.settings
        home, _, peer = (settings.reference or "").rpartition("/")
        self.require("workspace", home or None)
        self.require("peer", peer if settings.reference else None, home or None)
        for agent in settings.agents:
            self.require("peer", agent)
            if not self.workspaces_with("peer", agent, settings.workspace):
                self.warnings.append(f"Agent {agent} is not in workspace {settings.workspace}.")
        # The reference and the signs of a role may lie outside the scope.
        workspace = None if home or settings.agents else settings.workspace
        wider: list[Room] = []
        if self.narrowed or workspace != settings.workspace:
            wider = self.load_rooms(talk=True, **UNSCOPED, workspace=workspace)
        reference = settings.reference or DEFAULT_REFERENCE
        if home and settings.workspace not in (None, home) and not settings.agents:
            raise UsageError(
                f"The reference is in workspace {home}, which is not the one audited.",
                "Name the agents to compare with --agent.",
            )
        return compare(self.rooms, reference, settings.agents, by_workspace(wider))

    @cached_property
    def work_units(self) -> list[WorkUnit]:
        return self.db.rows("work_units", WorkUnit, gate=self.settings.thresholds.batch_tokens)

    @cached_property
    def deriver(self) -> DeriverSigns:
        return self.db.one("pipeline/deriver", DeriverSigns, workspace=None)

    @cached_property
    def dreams(self) -> list[DreamState]:
        return self.db.rows("pipeline/dreams", DreamState)
