"""Honcho's SDKs, whose Python and TypeScript names differ only in spelling."""

import re

from ..values import (
    NOTHING,
    Arguments,
    Atom,
    Container,
    Unknown,
    Value,
    atoms,
    each,
    just,
    number,
    under,
    unknown,
)
from ..walk import Walk
from .bodies import field_of
from .calls import (
    Call,
    card_call,
    chat_call,
    names,
    peer_call,
    read_call,
    session_context_call,
    store_call,
)

_KINDS = ("honcho", "peer", "session", "conclusions")
_SNAKE_CASE = {
    "reasoningLevel": "reasoning_level",
    "peerTarget": "peer_target",
    "peerPerspective": "peer_perspective",
}
_HOUSEKEEPING = re.compile(
    r"(set|add|remove|update|delete|create|schedule|poll)\w*|\w*(metadata|config(uration)?|status)"
    r"|peers|sessions|scopes?|workspaces|refresh|clone|close|tostring"
)
MEMORY_METHOD = re.compile(
    r"(?i)(get_?)?(chat(_?stream)?|representation|context|card)|add_?messages"
)


def is_sdk_object(atom: Atom) -> bool:
    return isinstance(atom, Container) and atom.kind in _KINDS


def new_client(walk: Walk, arguments: Arguments, per_second: int) -> Value:
    options = [*arguments.positional, just(Container(arguments.named))]
    workspace = walk.default(
        field_of(options, "workspace_id", "workspaceId"),
        lambda: walk.member(just(walk.environment), just("HONCHO_WORKSPACE_ID")),
    )
    timeout = number(field_of(options, "timeout"))
    seconds = just(timeout and timeout / per_second)
    return just(Container({"workspace": workspace, "seconds": seconds}, "honcho"))


def sdk_method(walk: Walk, owner: Atom, method: str, arguments: Arguments) -> Value | None:
    """None if it is not one. An owner that is not known may be any of the SDK's objects."""
    known = (
        owner
        if isinstance(owner, Container) and is_sdk_object(owner)
        else Container(kind="unknown")
    )
    path = owner.path.lower() if isinstance(owner, Unknown) else ""
    name = method.replace("_", "").lower().removeprefix("get")
    if made := _made(known, path, name, arguments):
        return made
    if known.kind == "unknown" and not walk.mentions_honcho:
        return None
    # The branch that picked this peer rules out the targets of the other branches.
    on_this_path = {key: under(walk.guard, held) for key, held in known.fields.items()}
    if not (call := _call(Container(on_this_path, known.kind), path, name, arguments)):
        return None
    walk.record(call, number(known.fields.get("seconds", NOTHING)))
    return unknown()


def _made(owner: Container, path: str, name: str, arguments: Arguments) -> Value | None:
    """The object that a method returns."""
    peer = owner.fields.get("id") or unknown()
    inherited = {key: owner.fields.get(key) or unknown() for key in ("workspace", "seconds")}
    match owner.kind, name:
        case "honcho" | "unknown", "peer":
            return just(Container(inherited | {"id": arguments.at(0, "id")}, "peer"))
        case "honcho" | "unknown", "session" if owner.kind == "honcho" or "honcho" in path:
            return just(Container(inherited | {"id": arguments.at(0, "id")}, "session"))
        case "peer", "message":
            return just(Container({"peer_id": peer}))
        case "peer" | "unknown", "conclusions" | "conclusionsof":
            target = peer if name == "conclusions" else arguments.at(0, "target")
            return just(Container(inherited | {"id": peer, "target": target}, "conclusions"))
    return None


def _call(owner: Container, path: str, name: str, arguments: Arguments) -> Call | None:
    workspace, peer = (owner.fields.get(key) or unknown() for key in ("workspace", "id"))
    positional = [each(value, _in_snake_case) for value in arguments.positional]
    named = just(Container(arguments.named))

    def options(target_at: int) -> list[Value]:
        """Python takes the target by position too. TypeScript takes it there or in an object."""
        before = (each(value, _if_options) for value in positional[:target_at])
        there = (each(value, _as_options) for value in positional[target_at : target_at + 1])
        return [*there, *before, named]

    match owner.kind, name:
        case "peer" | "unknown", "chat" | "chatstream":
            return chat_call(workspace, peer, [*positional[1:], named])
        case "session", "context":
            return session_context_call(workspace, [*positional, named])
        case "unknown", "context" if any(atoms(field_of([*positional, named], "peer_target"))):
            return session_context_call(workspace, [*positional, named])
        case "peer" | "unknown", "context":
            return peer_call(workspace, peer, options(target_at=0))
        case "peer" | "unknown", "card" | "peercard":
            return card_call(peer_call(workspace, peer, options(target_at=0)))
        case "peer" | "unknown", "representation" | "workingrep":
            return peer_call(workspace, peer, options(target_at=1))
        case "session", "representation" | "workingrep":
            return peer_call(workspace, arguments.at(0, "peer"), options(target_at=1))
        case "conclusions", "list" | "query" | "representation":
            return read_call(workspace, peer, owner.fields["target"] or unknown())
        case "unknown", "list" | "query" if "conclusions" in path:
            return read_call(workspace, peer, unknown())
        case "session" | "unknown", "addmessages":
            return store_call(workspace, [arguments.at(0, "messages")])
        case "unknown", "create" if path.endswith("sessions.messages"):
            return store_call(workspace, [*(each(v, _if_options) for v in positional[1:]), named])
        case "session", "uploadfile":
            return Call("store", names(workspace), authors=names(arguments.at(1, "peer")))
        case "unknown", _:
            return None
        case _, "search" | "summaries" | "messages" | "message":
            return Call("search", names(workspace))
    return Call("other" if _HOUSEKEEPING.fullmatch(name) else "unknown", names(workspace))


def _is_object(atom: Atom) -> bool:
    return isinstance(atom, Container) and atom.kind == "object"


def _in_snake_case(atom: Atom) -> Value:
    if not (isinstance(atom, Container) and _is_object(atom)):
        return just(atom)
    return just(Container({_SNAKE_CASE.get(key, key): held for key, held in atom.fields.items()}))


def _if_options(atom: Atom) -> Value:
    return just(atom) if _is_object(atom) else unknown() if isinstance(atom, Unknown) else NOTHING


def _as_options(atom: Atom) -> Value:
    return just(atom if _is_object(atom) else Container({"target": just(atom)}))
