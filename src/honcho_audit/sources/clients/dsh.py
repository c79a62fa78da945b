"""The block of DeepSeek Harness's plugin in the shared config.json."""

from collections.abc import Iterator

from ...honcho import Client
from ...honcho.client import Read
from ...honcho.promises import Promises
from .host_block import HostBlock, user_or_login

_NOT_SET_UP = (
    "It reads its agent's memory of the user, but does not turn on observe_others, which fills it."
)


def dsh_clients(host: HostBlock) -> Iterator[Client]:
    own, top = host.own, host.top
    user, known = user_or_login(host.both.text("peerName"))
    agent, directional = own.text("aiPeer") or "dsh", own.text("observationMode") == "directional"
    drawer: Read = (agent if directional else None, None)
    at_start = own.texts_or(["peerCard"], "injection", "sessionStart")
    each_turn = own.texts_or(["userContext", "dialectic"], "injection", "perTurn")
    chats = own.flag(True, "injection", "tools") or "dialectic" in each_turn
    reads = chats or "userContext" in each_turn or "representation" in at_start
    level = (own.text("injection", "dialectic", "reasoning") or "low") if chats else None
    saves = own.flag(True, "capture", "saveMessages")
    yield Client(
        name="dsh",
        kind="dsh",
        path=host.path,
        workspace=host.both.text("workspace") or "dsh",
        agent=agent,
        users=(user,),
        reads=(drawer,) if reads else (),
        cards=(drawer,) if "peerCard" in at_start and not reads else (),
        reasoning_level=level,
        chosen_level=level,
        http_timeout=(top.number("timeoutMs") or 30_000) / 1000,
        stores=saves,
        opted_out=not saves,
        may_chat=chats,
        users_from=known,
        notes=(_NOT_SET_UP,) if directional else (),
        promises=Promises(
            address=top.text("baseUrl")
            or top.text("endpoint", "baseUrl")
            or top.text("endpoint", "environment"),
            recalls_unasked="userContext" in each_turn,
            session_strategy=own.text("sessionStrategy") or "per-directory",
        ),
    )
