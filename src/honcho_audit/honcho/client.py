"""What a client's files say that it writes and reads."""

from collections import defaultdict
from collections.abc import Iterator, Sequence
from dataclasses import field
from pathlib import Path

from ..records import Record
from .drawer import Reader
from .promises import Promises, RecallHook
from .routing import SessionGroup

LEVELS = ("minimal", "low", "medium", "high", "max")
DEFAULT_LEVEL = "low"

Read = tuple[str | None, str | None]
"""(observer, observed), where None stands for the client's user."""


class Client(Record):
    name: str
    kind: str
    path: Path
    workspace: str | None
    agent: str | None = None
    users: tuple[str, ...] = ()
    reads: tuple[Read, ...] = ()
    cards: tuple[Read, ...] = ()
    """The drawers of which it fetches the card, and no observation."""
    reasoning_level: str | None = None
    chosen_level: str | None = None
    http_timeout: float | None = None
    hook_timeout: float | None = None
    """How long the host waits for the recall before it goes on without it."""
    stores: bool = True
    opted_out: bool = False
    """The file says not to save messages, which a client may ignore."""
    writes_as: tuple[str, ...] = ()
    flags: dict[tuple[str, str], bool] = field(default_factory=dict)
    """By role and setting: what the client asks for when it joins a session."""
    users_from: str = "file"
    """`file`; `file and ids` if platform ids are users too; the plugin's `default`; or `guess`."""
    partly_read: bool = False
    """A hook may also ask a drawer whose name could not be worked out."""
    unsettled: tuple[str, ...] = ()
    """`store` or `recall`, if the files do not tell whether the client does that."""
    notes: tuple[str, ...] = ()
    schema: int = 1
    """From config schema 2 on, each peer observes only itself, and no setting changes that."""
    linked_workspaces: tuple[str, ...] = ()
    """Where it also reads its user's own drawer."""
    likely_workspaces: tuple[str, ...] = ()
    """For an unknown plugin whose block names none. If there are none either, it may be in any."""
    blocked: bool = False
    """Its host keeps the conversation from it, although the file does not ask for that."""

    may_chat: bool = True
    """False for a hook whose calls are all known, and none is to the chat route."""

    waits_for_chat: bool = False
    """A plugin that holds each turn for a chat answer, and drops one that is late."""

    searches_with_perspective: bool = False
    """A hook that searches messages, and names peer_perspective."""
    promises: Promises | None = None
    """Only a plugin has any."""
    recall_hooks: tuple[RecallHook, ...] = ()

    @property
    def heuristic(self) -> bool:
        return self.kind == "hook"

    @property
    def is_plugin(self) -> bool:
        return self.kind not in ("hook", "unknown")

    @property
    def understood(self) -> bool:
        """If not, it may write as anyone and read any drawer of its workspace."""
        return self.kind != "unknown"

    @property
    def may_read_anything(self) -> bool:
        return self.partly_read or not self.understood

    def may_be_in(self, workspace: str | None) -> bool:
        if workspace and not self.workspace and self.likely_workspaces:
            return _letters(workspace) in map(_letters, self.likely_workspaces)
        return None in (workspace, self.workspace) or workspace == self.workspace

    @property
    def timeout_seconds(self) -> float | None:
        return min(filter(None, (self.http_timeout, self.hook_timeout)), default=None)

    def named_reads(self) -> list[Read]:
        """With the users that the file names filled in."""
        return self._named(self.reads)

    def named_cards(self) -> list[Read]:
        return self._named(self.cards)

    def _named(self, reads: Sequence[Read]) -> list[Read]:
        users = self.users or (None,)
        pairs = [(by or user, about or user) for by, about in reads for user in users]
        return list(dict.fromkeys(pairs))

    def groups_by_user(self, groups: list[SessionGroup]) -> dict[str, list[SessionGroup]]:
        """The client's users, each with the sessions that it shares with the client's agent."""
        partners: dict[str, list[SessionGroup]] = defaultdict(list)
        for group in groups:
            names = {member.peer for member in group.participants}
            if group.workspace == self.workspace and self.agent in names:
                for name in sorted(names - {self.agent}):
                    partners[name].append(group)
        users = list(self.users)
        if self.kind == "openclaw":
            # It puts `owner` into every session, and asks about whoever wrote.
            users = list(partners) or users
        elif self.users_from in ("default", "guess") and partners.keys().isdisjoint(users):
            users = list(partners) or users
        elif self.users_from == "file and ids":
            users += [name for name in partners if name[-5:].isdigit()]
        return {user: partners[user] for user in users}

    def readers(self, groups: list[SessionGroup]) -> Iterator[Reader]:
        yield from self._readers_for(self.reads, groups)
        if self.reads:
            for workspace in self.linked_workspaces:
                for user in self.groups_by_user(groups):
                    yield Reader(workspace, user, user, self.name)

    def card_readers(self, groups: list[SessionGroup]) -> Iterator[Reader]:
        return self._readers_for(self.cards, groups)

    def _readers_for(self, reads: Sequence[Read], groups: list[SessionGroup]) -> Iterator[Reader]:
        for observer, observed in reads:
            if observer and observed:
                yield Reader(self.workspace, observer, observed, self.name)
                continue
            for user, shared in self.groups_by_user(groups).items():
                for asked in self._observers_of(user, observer, shared):
                    yield Reader(self.workspace, asked, observed or user, self.name)

    def _observers_of(
        self, user: str, by_file: str | None, shared: list[SessionGroup]
    ) -> list[str]:
        if self.kind != "hermes" or self.schema > 1 or not shared or not self.agent:
            return [by_file or user]
        # Hermes lets a flag that is stored in the session override its file.
        agents = filter(None, (group.member(self.agent) for group in shared))
        flags = [agent.observe_others for agent in agents]
        stored = {self.agent if f.effective else user for f in flags if f.layer == "session"}
        return sorted(stored | {by_file or user for flag in flags if flag.layer != "session"})


def _letters(name: str) -> str:
    """What is left of a name however a plugin respells it."""
    return "".join(filter(str.isalnum, name.lower()))


def member_flags(user: tuple[bool, bool], agent: tuple[bool, bool]) -> dict[tuple[str, str], bool]:
    """From (observe_me, observe_others) for each role."""
    return {
        (role, setting): value
        for role, values in (("user", user), ("agent", agent))
        for setting, value in zip(("observe_me", "observe_others"), values, strict=True)
    }
