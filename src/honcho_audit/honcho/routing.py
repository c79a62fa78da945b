"""Who observes whom: Honcho's layered settings, resolved as it does when it queues a message."""

from collections.abc import Iterator
from dataclasses import field
from functools import cache, cached_property
from typing import Any, Literal, cast

from ..records import Record
from .drawer import Drawer

MEMBER_SETTINGS = ("observe_me", "observe_others")
Layer = Literal["session", "peer", "workspace", "default"]
_FEW_MEMBERS = 8

# Honcho validates settings with pydantic, which accepts these spellings of a boolean.
_SPELLINGS = {
    **dict.fromkeys(("true", "t", "yes", "y", "on", "1", "1.0"), True),
    **dict.fromkeys(("false", "f", "no", "n", "off", "0", "0.0"), False),
}


def as_flag(value: object) -> bool | None:
    return _SPELLINGS.get(str(value).lower())


def dig(document: Any, *path: str) -> Any:
    """The value at a path in JSON of any shape, or None."""
    for key in path:
        document = document.get(key) if isinstance(document, dict) else None
    return document


class Setting(Record):
    effective: bool
    layer: Layer
    """Where the value is set."""
    stored: Any = field(compare=False)
    """What the innermost layer holds, which is often null."""


_usual_setting = cache(Setting)


def _resolve(default: bool, **layers: object) -> Setting:
    """Layers run from the innermost outward."""
    stored = next(iter(layers.values()))
    setting = _usual_setting if stored is None or isinstance(stored, bool) else Setting
    for layer, value in layers.items():
        if (flag := as_flag(value)) is not None:
            return setting(flag, cast(Layer, layer), stored)
    return setting(default, "default", stored)


def _stored_reasoning(configuration: object) -> object:
    enabled = dig(configuration, "reasoning", "enabled")
    if enabled is not None:
        return enabled
    if dig(configuration, "skip_deriver") is True:
        return False
    return dig(configuration, "deriver", "enabled")


def _derive(record: Record, **values: object) -> None:
    """A cached_property would give each record a dict, which doubles what 20,000 users take."""
    for name, value in values.items():
        object.__setattr__(record, name, value)


class Member(Record):
    peer: str
    peer_configuration: Any
    session_configuration: Any
    active: bool
    is_scope: bool
    spoke: bool
    wrote_as_agent: bool
    observe_me: Setting = field(init=False)
    observe_others: Setting = field(init=False)

    def __post_init__(self) -> None:
        here, everywhere = self.session_configuration, self.peer_configuration
        me = _resolve(True, session=dig(here, "observe_me"), peer=dig(everywhere, "observe_me"))
        others = _resolve(False, session=dig(here, "observe_others"))
        _derive(self, observe_me=me, observe_others=others)

    def setting(self, name: str) -> Setting:
        return self.observe_me if name == "observe_me" else self.observe_others

    def odd_settings(self) -> Iterator[str]:
        """Stored values that are neither a boolean nor null."""
        for configuration in (self.session_configuration, self.peer_configuration):
            if not isinstance(configuration, dict | None):
                yield "configuration"
            for name in MEMBER_SETTINGS:
                if not isinstance(dig(configuration, name), bool | None):
                    yield name


class SessionGroup(Record):
    """Sessions of one workspace that have the same members, settings and speakers."""

    workspace: str
    sessions: list[str]
    members: list[Member]
    workspace_configuration: Any
    session_configuration: Any
    reasoning_default: bool = True
    messages: int = 0
    dormant: bool = False
    of_subagent: bool = False
    by_claude_plugin: bool = False
    """The messages of each session bear claude-honcho's mark."""
    reasoning: Setting = field(init=False)
    participants: list[Member] = field(init=False)
    _watching: tuple[str, ...] = field(init=False)

    def __post_init__(self) -> None:
        reasoning = _resolve(
            self.reasoning_default,
            session=_stored_reasoning(self.session_configuration),
            workspace=_stored_reasoning(self.workspace_configuration),
        )
        active = [member for member in self.members if member.active]
        present = [member for member in active if not member.is_scope]
        _derive(
            self,
            reasoning=reasoning,
            participants=self.members if len(present) == len(self.members) else present,
            _watching=tuple(member.peer for member in active if member.observe_others.effective),
        )

    def feature(self, *path: str) -> bool:
        """A setting such as dream.enabled, which is on unless a layer turns it off."""
        session, workspace = self.session_configuration, self.workspace_configuration
        return _resolve(
            True, session=dig(session, *path), workspace=dig(workspace, *path)
        ).effective

    @property
    def custom_instructions(self) -> tuple[str, str] | None:
        """The layer that gives the deriver instructions of its own, and their text."""
        layers = {"session": self.session_configuration, "workspace": self.workspace_configuration}
        for layer, configuration in layers.items():
            if isinstance(text := dig(configuration, "reasoning", "custom_instructions"), str):
                return (layer, text) if text.strip() else None
        return None

    def member(self, peer: str) -> Member | None:
        if len(self.members) > _FEW_MEMBERS:
            return self._by_name.get(peer)
        return next((member for member in self.members if member.peer == peer), None)

    @cached_property
    def _by_name(self) -> dict[str, Member]:
        return {member.peer: member for member in self.members}

    @property
    def observer_count(self) -> int:
        return len(self._watching)

    def observers_of(self, speaker: str) -> list[str]:
        member = self.member(speaker)
        if not self.reasoning.effective or (member and not member.observe_me.effective):
            return []
        return sorted({speaker, *self._watching})

    def promised_drawers(self) -> Iterator[Drawer]:
        for speaker in self.participants:
            for observer in self.observers_of(speaker.peer):
                yield Drawer(self.workspace, observer, speaker.peer)


def sessions_of(groups: list[SessionGroup]) -> list[str]:
    return sorted(session for group in groups for session in group.sessions)
