"""The plugins of the shared config.json under schema 2, which fixes all but their names."""

import re
from collections.abc import Callable, Iterator
from dataclasses import replace
from functools import partial

from ...honcho import Client
from .host_block import HostBlock, user_or_login

_ON_REQUEST = "The model may also ask the whole workspace; nothing else reaches the agent's drawer."


def _client(host: HostBlock, kind: str, workspace: str, agent: str) -> Client:
    # A block without a user borrows another host's.
    names = (host.top.text("hosts", key, "peerName") for key in (host.key, *host.hosts))
    user, known = user_or_login(next(filter(None, names), None))
    return Client(
        name=kind,
        kind=kind,
        path=host.path,
        workspace=host.own.text("workspace") or workspace,
        agent=host.own.text("aiPeer") or agent,
        users=(user,),
        reads=((None, None),),
        users_from=known,
        schema=2,
    )


def _plain(host: HostBlock, kind: str) -> Iterator[Client]:
    yield _client(host, kind, kind, kind)


def _claude(host: HostBlock) -> Iterator[Client]:
    client = _client(host, "claude-honcho", "claude_code", "claude")
    yield replace(
        client,
        reasoning_level="medium",
        chosen_level="medium",
        http_timeout=120,
        notes=(_ON_REQUEST,),
    )


def _opencode(host: HostBlock) -> Iterator[Client]:
    def respelt(name: str | None, default: str) -> str:
        return re.sub(r"[^A-Za-z0-9_-]+", "-", name or "").strip("-") or default

    client = _client(host, "opencode", "opencode", "opencode")
    yield replace(
        client,
        workspace=respelt(client.workspace, "opencode"),
        agent=respelt(client.agent, "opencode"),
        users=(respelt(client.users[0], "user"),),
        reasoning_level="medium",
        chosen_level="medium",
        notes=(_ON_REQUEST,),
    )


READERS: dict[str, Callable[[HostBlock], Iterator[Client]]] = {
    "claude_code": _claude,
    "claude-code": _claude,
    "opencode": _opencode,
    "codex": partial(_plain, kind="codex"),
    "cursor": partial(_plain, kind="cursor"),
}
