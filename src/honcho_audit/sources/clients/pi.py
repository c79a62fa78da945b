"""The block of pi's plugin in the shared config.json."""

import re
from collections.abc import Iterator

from ...honcho import LEVELS, Client
from ...honcho.promises import Promises
from .documents import Layers
from .host_block import HostBlock, user_or_login

_TURN_SECONDS = 30


def pi_clients(host: HostBlock) -> Iterator[Client]:
    own, mode = host.own, _each_turn(host.own)
    user, known = user_or_login(host.both.text("peerName"))
    has_chat_tool = own.flag(True, "tools", "honcho_chat")
    has_a_tool = has_chat_tool or own.flag(True, "tools", "honcho_search")
    reads = mode != "off" or has_a_tool
    has_card = "peerCard" in own.texts_or(["peerCard"], "injection", "sessionStart")
    chats, chosen = mode == "chat" or has_chat_tool, own.text("injection", "dialecticReasoning")
    level = (chosen if chosen in LEVELS else "medium") if chats else None
    on_request = mode == "off" and has_a_tool
    yield Client(
        name="pi",
        kind="pi",
        path=host.path,
        workspace=_valid_id(_workspace(host)),
        agent=_valid_id(own.text("aiPeer") or "pi"),
        users=(_valid_id(user),),
        reads=((None, None),) if reads else (),
        cards=((None, None),) if has_card and not reads else (),
        reasoning_level=level,
        chosen_level=level,
        hook_timeout=None if mode == "off" else _TURN_SECONDS,
        may_chat=chats,
        waits_for_chat=mode == "chat",
        flags={("agent", "observe_me"): False},
        users_from=known,
        notes=("It reads a drawer only when the model asks.",) if on_request else (),
        promises=Promises(
            address=_address(own) or _address(host.top),
            recalls_unasked=mode != "off",
            session_strategy=own.text("sessionStrategy") or "per-directory",
        ),
    )


def _workspace(host: HostBlock) -> str:
    # The older key counts only in a file that has no schemaVersion.
    keys = ("workspace",) if host.top.number("schemaVersion") else ("workspace", "workspaceId")
    names = (layer.text(key) for layer in (host.own, host.top) for key in keys)
    return next(filter(None, names), "pi")


def _each_turn(own: Layers) -> str:
    """`chat`, `context` or `off`. The file has one word, or claude-honcho's list of parts."""
    given = own.value("injection", "perTurn")
    parts = own.texts("injection", "perTurn")
    if "dialectic" in parts:
        return "chat"
    if "userContext" in parts or "context" in parts:
        return "context"
    return "off" if given == "off" or isinstance(given, list) else "chat"


def _address(layer: Layers) -> str | None:
    places = ("baseUrl", "environmentUrl", "endpoint", "endpoint.baseUrl", "endpoint.environment")
    return next(filter(None, (layer.text(*place.split(".")) for place in places)), None)


def _valid_id(name: str) -> str:
    respelt = re.sub(r"[^A-Za-z0-9_-]+", "-", name)
    return name if respelt == name else respelt.strip("-") or "user"
