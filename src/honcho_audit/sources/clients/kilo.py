"""The block of Kilo Code's plugin in the shared config.json."""

import re
from collections.abc import Iterator
from dataclasses import replace

from ...honcho import Client, member_flags
from ...honcho.client import Read
from ...honcho.promises import Promises
from .host_block import HostBlock, lower_id, user_or_login

_SAME_PEER = "peerName and aiPeer are the same peer, so it refuses to save or recall."


def kilo_clients(host: HostBlock) -> Iterator[Client]:
    own = host.own

    def named(key: str) -> str:
        return lower_id((own.text(key) or "").strip() or "kilo") or "default"

    given, known = user_or_login((host.top.text("peerName") or "").strip())
    user, agent = re.sub(r"[^A-Za-z0-9_-]", "-", given), named("aiPeer")
    directional = own.text("observationMode") == "directional"
    on_request = own.text("recallMode") == "tools"
    by_mode: Read = (agent if directional else None, None)
    # Whatever its mode, a session starts with each peer's memory of itself.
    at_start: tuple[Read, ...] = () if on_request else ((None, None), (agent, agent))
    client = Client(
        name="kilo",
        kind="kilo",
        path=host.path,
        workspace=named("workspace"),
        agent=agent,
        users=(user,),
        reads=tuple(dict.fromkeys((*at_start, by_mode))),
        reasoning_level="low",
        chosen_level="low",
        flags=member_flags((True, False), (own.flag(False, "agentObserveMe"), directional)),
        users_from=known,
        notes=("It reads a drawer only when the model asks.",) if on_request else (),
        promises=Promises(
            address=host.top.text("baseUrl") or host.both.text("endpoint", "baseUrl"),
            recalls_unasked=not on_request,
            session_strategy=own.text("sessionStrategy") or "per-directory",
        ),
    )
    is_refused = user == agent and known == "file"
    yield replace(client, reads=(), stores=False, notes=(_SAME_PEER,)) if is_refused else client
