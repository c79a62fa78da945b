"""What a plugin's settings say that it will do on each turn."""

from collections.abc import Mapping
from dataclasses import field

from ..records import Record


class UnreadKey(Record):
    """One that the plugin does not read as it is written."""

    key: str
    meant: str | None = None
    """The key that it resembles."""
    belongs_at_the_top: bool = False
    choices: tuple[str, ...] = ()
    """What its value may be, if the value is at fault."""


class Promises(Record):
    address: str | None = None
    """None where the plugin falls back to its environment, and then to the hosted Honcho."""
    recalls_unasked: bool = True
    chat_every: int | None = None
    """In turns. None if it does not chat by the turn."""
    chats_at_once: int = 1
    context_every: int | None = None
    """In turns. None if it may answer from a cache."""
    session_strategy: str | None = None
    context_tokens: int | None = None
    """Where it cuts what it injects."""
    saves_late: bool = False
    """It saves nothing of a conversation until the model first uses one of its tools."""
    settings: Mapping[str, str] = field(default_factory=dict, compare=False)
    """Its plain values, without credentials."""
    unread_keys: tuple[UnreadKey, ...] = ()


class RecallHook(Record):
    """An event on which a hook script reads from Honcho."""

    event: str
    is_async: bool
