"""What a script asks of Honcho. A name that is not known has a hole in it."""

from collections.abc import Sequence
from dataclasses import dataclass, field, replace
from typing import Literal

from .....honcho import DEFAULT_LEVEL
from ..values import (
    HOLE,
    Atom,
    Container,
    Unknown,
    Value,
    atoms,
    each,
    just,
    paired,
    text_of,
    under,
)
from .bodies import authors_in, field_of


@dataclass
class Call:
    kind: Literal["read", "store", "search", "other", "unknown"]
    """A `search` is of messages or summaries, so it reads no drawer."""
    workspaces: list[str]
    timeout: float | None = None
    drawers: list[tuple[str, str]] = field(default_factory=list)
    levels: list[str] = field(default_factory=list)
    authors: list[str] = field(default_factory=list)
    body_unseen: bool = False
    """It comes from outside the script, and is taken to name no target."""
    choices: set[tuple[str, str | None]] = field(default_factory=set)
    """Each observer with each target that this one request may send for it."""
    only_card: bool = False
    caller: str = "script"
    """`outside` in a function for a host to call; `unknown` in one that may be dead code."""


def names(value: Value) -> list[str]:
    return [text_of(atom) for atom in atoms(_peer_name(value))]


def read_call(workspace: Value, observer: Value, target: Value) -> Call:
    """Without a target, a peer is asked about itself."""
    call = Call("read", names(workspace))
    for by, guard in _peer_name(observer):
        for about in atoms(under(guard, _peer_name(target))):
            call.choices.add((text_of(by), None if about is None else text_of(about)))
            call.body_unseen |= _is_unseen(about)
            observed = by if about is None or _is_unseen(about) else about
            call.drawers.append((text_of(by), text_of(observed)))
    return call


def peer_call(workspace: Value, peer: Value, sent: Sequence[Value]) -> Call:
    return read_call(workspace, _unless_scoped(peer, sent), field_of(sent, "target"))


def card_call(call: Call) -> Call:
    """A card holds none of its drawer's observations."""
    return replace(call, only_card=True)


def chat_call(workspace: Value, peer: Value, sent: Sequence[Value]) -> Call:
    call = peer_call(workspace, peer, sent)
    for level in atoms(field_of(sent, "reasoning_level")):
        call.levels.append(DEFAULT_LEVEL if level is None or _is_unseen(level) else text_of(level))
    return call


def session_context_call(workspace: Value, sent: Sequence[Value]) -> Call:
    """Without a `peer_target`, it holds only messages and a summary."""
    targets = field_of(sent, "peer_target")
    about = each(targets, lambda atom: just(HOLE if isinstance(atom, Unknown) else atom))
    if not (about := tuple(option for option in about if option[0] is not None)):
        return Call("search", names(workspace))
    by = paired(field_of(sent, "peer_perspective"), about, lambda one, other: one or other)
    return read_call(workspace, _unless_scoped(by, sent), about)


def store_call(workspace: Value, sent: Sequence[Value]) -> Call:
    authors = [text_of(author) for source in sent for author in authors_in(source)]
    return Call("store", names(workspace), authors=authors or [HOLE])


def _unless_scoped(observer: Value, sent: Sequence[Value]) -> Value:
    """With a scope, Honcho reads the drawer of a peer that it keeps for the scope."""

    def effective(peer: Atom, scope: Atom) -> Atom:
        return peer if scope is None or _is_unseen(scope) else HOLE

    return paired(observer, field_of(sent, "scope"), effective)


def _peer_name(value: Value) -> Value:
    """The SDKs take a peer or its name."""
    return each(
        value,
        lambda a: a.fields["id"] if isinstance(a, Container) and a.kind == "peer" else just(a),
    )


def _is_unseen(atom: Atom) -> bool:
    return isinstance(atom, Unknown) and atom.outside
